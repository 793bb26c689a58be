/* One boid against every other, and one point against another. */
#include "flock.h"

#include <math.h>

enum { AXES = 3, BOID_FLOATS = 2 * AXES };

typedef struct {
    double sum[AXES];
    size_t count;
} tally;

static void add_if_near(tally *seen, reference_rule rule, double distance_squared,
                        const double value[AXES])
{
    if (distance_squared >= rule.radius * rule.radius)
        return;
    for (int axis = 0; axis < AXES; axis++)
        seen->sum[axis] += value[axis];
    seen->count++;
}

static double mean(const tally *seen, int axis)
{
    return seen->count ? seen->sum[axis] / (double)seen->count : 0;
}

static double kept_in_box(const reference_model *model, double place)
{
    double wall = model->box / 2;
    if (fabs(place) <= wall)
        return place;
    return model->periodic ? remainder(place, model->box) : -copysign(wall, place);
}

static double dot(const double a[AXES], const double b[AXES])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static uint64_t split_mix(uint64_t start, uint64_t index)
{
    uint64_t word = start + (index + 1) * 0x9e3779b97f4a7c15u;
    word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9u;
    word = (word ^ word >> 27) * 0x94d049bb133111ebu;
    return word ^ word >> 31;
}

static double share(uint64_t word, int which)
{
    return (double)(word >> (40 - 24 * which) & 0xffffff) / 0x1p24;
}

/* Uniform among the directions within `angle` of the z axis. */
static void near_pole(double angle, uint64_t word, double direction[AXES])
{
    const double from_pole = acos(1 - share(word, 0) * (1 - cos(angle))),
                 round = 2 * M_PI * share(word, 1);
    direction[0] = sin(from_pole) * cos(round);
    direction[1] = sin(from_pole) * sin(round);
    direction[2] = cos(from_pole);
}

/* Turns a unit vector by the noise; a zero one gets any direction. */
static void turn(const reference_model *model, size_t id, double heading[AXES])
{
    const uint64_t word = split_mix(split_mix(split_mix(model->seed, 1), model->step), id);
    const bool at_rest = dot(heading, heading) == 0;
    const double bearing = atan2(heading[1], heading[0]);
    if (model->flat) {
        const double angle = at_rest ? 2 * M_PI * share(split_mix(word, 0), 0)
                                     : bearing + model->noise * (share(word, 0) - 0.5);
        heading[0] = cos(angle);
        heading[1] = sin(angle);
    } else if (at_rest) {
        near_pole(M_PI, split_mix(word, 0), heading);
    } else { /* tilt the nearer pole to the heading, in the plane that holds both */
        const double pole = heading[2] < 0 ? -1 : 1, tilt = acos(fmin(fabs(heading[2]), 1));
        double point[AXES];
        near_pole(fmin(model->noise / 2.0, M_PI), word, point);
        const double out = pole * (point[0] * cos(bearing) + point[1] * sin(bearing));
        const double aside = pole * (point[1] * cos(bearing) - point[0] * sin(bearing));
        const double tilted = out * cos(tilt) + point[2] * sin(tilt);
        heading[0] = tilted * cos(bearing) - aside * sin(bearing);
        heading[1] = tilted * sin(bearing) + aside * cos(bearing);
        heading[2] = pole * (point[2] * cos(tilt) - out * sin(tilt));
    }
}

bool reference_is_near(const float *query, const float *point, int dimensions,
                       const float box[AXES], double radius, double offset[AXES])
{
    offset[2] = 0;
    for (int axis = 0; axis < dimensions; axis++) {
        offset[axis] = (double)point[axis] - query[axis];
        if (box[axis] > 0 && fabs(offset[axis]) > box[axis] / 2)
            offset[axis] = remainder(offset[axis], box[axis]);
    }
    return dot(offset, offset) < radius * radius;
}

static bool is_near(const reference_model *model, const float *self, const float *other,
                    double radius, double offset[AXES])
{
    const float period = model->periodic ? model->box : 0;
    return reference_is_near(self, other, model->flat ? 2 : 3,
                             (const float[]){period, period, period}, radius, offset);
}

/* By how much the cosine of a neighbour's bearing exceeds that at the edge of the view. */
static double into_view(const reference_model *model, const double velocity[AXES],
                        const double offset[AXES])
{
    const double lengths = sqrt(dot(velocity, velocity) * dot(offset, offset));
    if (model->field_of_view >= 360 || lengths == 0)
        return INFINITY;
    return dot(velocity, offset) / lengths - cos(model->field_of_view * M_PI / 360);
}

/* Sets the velocity that the neighbours and the predator ask for, and counts the neighbours. */
static void steer(const reference_model *model, const float *state, size_t count, const float *self,
                  reference_boid *next)
{
    const double own[AXES] = {self[3], self[4], self[5]};
    const double radius = model->vicsek
                              ? model->alignment.radius
                              : fmaxf(fmaxf(model->cohesion.radius, model->separation.radius),
                                      model->alignment.radius);
    tally cohesion = {{0}}, separation = {{0}}, alignment = {{0}};
    double offset[AXES];
    for (const float *other = state; other < state + count * BOID_FLOATS; other += BOID_FLOATS) {
        if (other == self || !is_near(model, self, other, radius, offset))
            continue;
        next->neighbours++;
        const double margin = into_view(model, own, offset);
        next->by_rounding |= fabs(margin) < 5e-7;
        if (margin < 0)
            continue;
        add_if_near(&cohesion, model->cohesion, dot(offset, offset), offset);
        add_if_near(&separation, model->separation, dot(offset, offset), offset);
        add_if_near(&alignment, model->alignment, dot(offset, offset),
                    (const double[]){other[3], other[4], other[5]});
    }

    const bool flees =
        is_near(model, self, model->predator_position, model->predator.radius, offset);
    const double distance = sqrt(dot(offset, offset));
    const double fear =
        flees && distance > 0 ? (1 - distance / model->predator.radius) / distance : 0;
    for (int axis = 0; axis < AXES; axis++) {
        const double to_match = model->matches_velocity && alignment.count ? own[axis] : 0;
        const double change = model->cohesion.weight * mean(&cohesion, axis) -
                              model->separation.weight * separation.sum[axis] +
                              model->alignment.weight * (mean(&alignment, axis) - to_match) -
                              model->predator.weight * fear * offset[axis];
        next->velocity[axis] = own[axis] + (model->vicsek ? alignment.sum[axis] : change);
    }
}

reference_boid reference_step_boid(const reference_model *model, const float *state, size_t count,
                                   size_t id)
{
    const float *self = state + id * BOID_FLOATS;
    reference_boid next = {{0}};
    steer(model, state, count, self, &next);
    const double wanted = sqrt(dot(next.velocity, next.velocity));
    const double speed =
        model->vicsek ? model->max_speed : fmax(fmin(wanted, model->max_speed), model->min_speed);
    if (wanted > 0) /* Vicsek's heading is a sum, with an error from each neighbour */
        next.stretch = speed / wanted * (model->vicsek ? (double)next.neighbours + 1 : 1);
    /* At the equator, rounding chooses the pole that `turn` tilts. Either gives fair noise. */
    next.by_rounding |= wanted > 0 && model->noise > 0 && !model->flat &&
                        fabs(next.velocity[2]) < 1e-7 * ((double)next.neighbours + 1);
    for (int axis = 0; axis < AXES && wanted > 0; axis++)
        next.velocity[axis] /= wanted;
    if (wanted == 0 || model->noise > 0)
        turn(model, id, next.velocity);
    for (int axis = 0; axis < AXES; axis++) {
        next.velocity[axis] *= speed;
        const double velocity = model->vicsek ? self[AXES + axis] : next.velocity[axis];
        next.position[axis] = kept_in_box(model, self[axis] + model->time_step * velocity);
    }
    return next;
}
