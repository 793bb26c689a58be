/* The three rules' arithmetic for one boid, in C that both backends and the ladder compile. */
#pragma once

#include "vectors.h"

#include <upsweep/flock.h>

/* With lengths and speeds up to this, no sum over a flock overflows a float. */
#define FLOCK_LARGEST 1e9f

/* One row of a state. */
typedef struct {
    vector3 position, velocity;
} boid;

/* What a boid has seen. It sees itself too, which spares the inner loop a test. */
typedef struct {
    vector3 cohesion, separation; /* sums of offsets */
    vector3 alignment;            /* a sum of velocities */
    float cohesion_count, alignment_count;
} sightings;

FLOCK_INLINE bool is_allowed(const upsw_flock_model *model, boid which)
{
    const bool leaves_plane =
        model->dimensions == 2 && (which.position.z != 0 || which.velocity.z != 0);
    return within(which.position, model->box / 2) && within(which.velocity, FLOCK_LARGEST) &&
           !leaves_plane;
}

FLOCK_INLINE float largest_radius(const upsw_flock_model *model)
{
    if (model->kind == UPSW_VICSEK)
        return model->alignment.radius;
    return fmaxf(fmaxf(model->cohesion.radius, model->alignment.radius), model->separation.radius);
}

FLOCK_INLINE float nearest_image(float offset, float box)
{
    return offset - copysignf(box, offset) * (float)(fabsf(offset) > box / 2);
}

/* Inner loops give `boundary` as a constant, so that each compiles to its own code. */
FLOCK_INLINE vector3 offset_between(vector3 from, vector3 to, float box, upsw_boundary boundary)
{
    vector3 offset = minus(to, from);
    if (boundary == UPSW_PERIODIC) {
        offset.x = nearest_image(offset.x, box);
        offset.y = nearest_image(offset.y, box);
        offset.z = nearest_image(offset.z, box);
    }
    return offset;
}

FLOCK_INLINE bool in_sight(vector3 offset, float radius)
{
    return dot(offset, offset) < radius * radius;
}

/* Adds a boid at `offset` to the sums of the rules that see it. */
FLOCK_INLINE void see_if(bool visible, sightings *seen, const upsw_flock_model *model,
                         vector3 offset, vector3 velocity)
{
    if (visible & in_sight(offset, model->cohesion.radius)) {
        seen->cohesion = plus(seen->cohesion, offset);
        seen->cohesion_count++;
    }
    if (visible & in_sight(offset, model->separation.radius))
        seen->separation = plus(seen->separation, offset);
    if (visible & in_sight(offset, model->alignment.radius)) {
        seen->alignment = plus(seen->alignment, velocity);
        seen->alignment_count++;
    }
}

FLOCK_INLINE void see(sightings *seen, const upsw_flock_model *model, vector3 offset,
                      vector3 velocity)
{
    see_if(true, seen, model, offset, velocity);
}

/* A count without the boid itself. A rule of radius 0 has not even seen that. */
FLOCK_INLINE float others(float count)
{
    return count > 1 ? count - 1 : 0;
}

FLOCK_INLINE vector3 weighted_mean(vector3 sum, float count, float weight)
{
    return scaled(sum, count > 0 ? weight / count : 0);
}

FLOCK_INLINE float kept_in_box(const upsw_flock_model *model, float place)
{
    float wall = model->box / 2;
    if (fabsf(place) <= wall)
        return place;
    if (model->boundary == UPSW_TELEPORT)
        return place > 0 ? -wall : wall;
    float wrapped = place - model->box * rintf(place / model->box);
    return fminf(fmaxf(wrapped, -wall), wall); /* rounding may have left it just outside */
}

/* The velocity plus the three terms. */
FLOCK_INLINE vector3 steered(const upsw_flock_model *model, vector3 velocity, const sightings *seen)
{
    vector3 cohesion =
        weighted_mean(seen->cohesion, others(seen->cohesion_count), model->cohesion.weight);
    vector3 separation = scaled(seen->separation, -model->separation.weight);
    vector3 alignment = weighted_mean(minus(seen->alignment, velocity),
                                      others(seen->alignment_count), model->alignment.weight);
    return plus(velocity, plus(plus(cohesion, separation), alignment));
}

FLOCK_INLINE vector3 within_speed_limit(const upsw_flock_model *model, vector3 velocity)
{
    float speed = sqrtf(dot(velocity, velocity));
    return speed > model->max_speed ? scaled(velocity, model->max_speed / speed) : velocity;
}

FLOCK_INLINE vector3 moved(const upsw_flock_model *model, vector3 position, vector3 velocity)
{
    vector3 to = plus(position, scaled(velocity, model->time_step));
    vector3 kept = {kept_in_box(model, to.x), kept_in_box(model, to.y), kept_in_box(model, to.z)};
    return kept;
}

/* Whether the model has nothing but the three rules, in a cube. */
FLOCK_INLINE bool is_plain(const upsw_flock_model *model)
{
    return model->kind == UPSW_BOIDS && model->dimensions == 3 &&
           model->steering == UPSW_ADD_VELOCITY && model->field_of_view == 360 &&
           model->min_speed == 0 && model->noise == 0 && model->predator.radius == 0;
}

/* The boid one step later, in a plain model. */
FLOCK_INLINE boid advanced(const upsw_flock_model *model, boid self, const sightings *seen)
{
    vector3 velocity = within_speed_limit(model, steered(model, self.velocity, seen));
    boid next = {moved(model, self.position, velocity), velocity};
    return next;
}
