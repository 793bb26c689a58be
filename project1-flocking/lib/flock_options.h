/* All that a model may have besides the three rules, in C that both backends compile. */
#pragma once

#include "flock_rules.h"

/* The `index`th word of SplitMix64. */
FLOCK_INLINE uint64_t mixed(uint64_t start, uint64_t index)
{
    uint64_t word = start + (index + 1) * 0x9e3779b97f4a7c15u;
    word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9u;
    word = (word ^ word >> 27) * 0x94d049bb133111ebu;
    return word ^ word >> 31;
}

/* A boid's random word for the step of that number, from 1; step 0 is its start. */
FLOCK_INLINE uint64_t chance_for(uint64_t seed, uint64_t step, uint64_t id)
{
    return mixed(mixed(mixed(seed, 1), step), id);
}

/* From 0 up to 1, by a word's top 24 bits. Shifted up by as many, the word gives another. */
FLOCK_INLINE float share_of_word(uint64_t word)
{
    return (float)(uint32_t)(word >> 40) * 0x1p-24f;
}

/* The cosine and the sine of so many half turns, as x and y. */
FLOCK_INLINE vector3 on_circle(float half_turns)
{
    vector3 point = {0, 0, 0};
#ifdef __CUDA_ARCH__
    sincospif(half_turns, &point.y, &point.x);
#else
    point.x = (float)cos(half_turns * M_PI);
    point.y = (float)sin(half_turns * M_PI);
#endif
    return point;
}

/* A direction that is uniform over the sphere's cap around z that is `height` deep. */
FLOCK_INLINE vector3 in_cap(float height, uint64_t chance)
{
    const float depth = height * share_of_word(chance);
    vector3 point = scaled(on_circle(2 * share_of_word(chance << 24)), sqrtf(depth * (2 - depth)));
    point.z = 1 - depth;
    return point;
}

FLOCK_INLINE vector3 random_heading(const upsw_flock_model *model, uint64_t chance)
{
    chance = mixed(chance, 0);
    return model->dimensions == 2 ? on_circle(2 * share_of_word(chance)) : in_cap(2, chance);
}

/* In space, the cap is carried from its pole to the heading by the shortest turn. The pole is the
 * end of the z axis that is nearer. */
FLOCK_INLINE vector3 turned(const upsw_flock_model *model, vector3 heading, float noise,
                            uint64_t chance)
{
    const float half_turns = noise * (float)M_1_PI;
    if (model->dimensions == 2) {
        const vector3 turn = on_circle(half_turns * (share_of_word(chance) - 0.5f));
        const vector3 result = {heading.x * turn.x - heading.y * turn.y,
                                heading.x * turn.y + heading.y * turn.x, 0};
        return result;
    }
    const float sine = on_circle(fminf(half_turns, 2) / 4).y;
    const vector3 pole = {0, 0, heading.z < 0 ? -1.0f : 1.0f}, axis = cross(pole, heading);
    const vector3 point = scaled(in_cap(2 * sine * sine, chance), pole.z),
                  aside = cross(axis, point);
    return plus(plus(point, aside), scaled(cross(axis, aside), 1 / (1 + fabsf(heading.z))));
}

/* Squares that keep their signs compare a cosine with no square root. */
typedef struct {
    vector3 heading;
    float signed_square; /* of the cosine at the edge */
} field_of_view;

FLOCK_INLINE field_of_view view_of(const upsw_flock_model *model, vector3 velocity)
{
    field_of_view view = {direction_of(velocity), -2};
    const float cosine = on_circle(model->field_of_view / 360).x;
    if (model->field_of_view < 360 && dot(view.heading, view.heading) > 0)
        view.signed_square = cosine * fabsf(cosine);
    return view;
}

FLOCK_INLINE bool in_view(field_of_view view, vector3 offset)
{
    const float ahead = dot(view.heading, offset);
    return ahead * fabsf(ahead) >= view.signed_square * dot(offset, offset);
}

FLOCK_INLINE vector3 flight_from_predator(const upsw_flock_model *model, vector3 position)
{
    const float *place = model->predator_position;
    vector3 predator = {place[0], place[1], model->dimensions == 2 ? 0 : place[2]};
    if (model->boundary == UPSW_PERIODIC) {
        predator.x = kept_in_box(model, predator.x);
        predator.y = kept_in_box(model, predator.y);
        predator.z = kept_in_box(model, predator.z);
    }
    const vector3 away = offset_between(predator, position, model->box, model->boundary);
    const float fear = 1 - sqrtf(dot(away, away)) / model->predator.radius;
    return scaled(direction_of(away), fear > 0 ? fear * model->predator.weight : 0);
}

/* The boid one step later, in any model. */
FLOCK_INLINE boid advanced_freely(const upsw_flock_model *model, boid self, const sightings *seen,
                                  float noise, uint64_t chance)
{
    vector3 velocity = seen->alignment_count > 0 ? seen->alignment : self.velocity;
    float speed = model->max_speed;
    if (model->kind == UPSW_BOIDS) {
        velocity = steered(model, self.velocity, seen);
        if (model->steering == UPSW_MATCH_VELOCITY && seen->alignment_count > 1)
            velocity = minus(velocity, scaled(self.velocity, model->alignment.weight));
        if (model->predator.radius > 0)
            velocity = plus(velocity, flight_from_predator(model, self.position));
        speed = fmaxf(fminf(sqrtf(dot(velocity, velocity)), speed), model->min_speed);
    }
    vector3 heading = direction_of(velocity);
    if (dot(heading, heading) == 0)
        heading = random_heading(model, chance);
    else if (noise > 0)
        heading = turned(model, heading, noise, chance);
    velocity = scaled(heading, speed);
    const boid next = {
        moved(model, self.position, model->kind == UPSW_VICSEK ? self.velocity : velocity),
        velocity};
    return next;
}
