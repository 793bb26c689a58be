/* Flocking as a plain loop over all pairs, in double precision: the oracle of the tests. It has a
 * model of its own, since it may not use the subproject that defines one. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    float radius, weight;
} reference_rule;

typedef struct {
    reference_rule cohesion, separation, alignment;
    float max_speed, time_step, box;
    bool periodic, vicsek, flat, matches_velocity;
    float field_of_view, min_speed, noise;
    reference_rule predator;
    float predator_position[3];
    uint64_t seed, step; /* the step that is to be taken, from 1 */
} reference_model;

typedef struct {
    double position[3], velocity[3]; /* after the step */
    size_t neighbours;               /* before it, within the largest radius */
    double stretch; /* the factor by which its speed was raised, and its rounding errors with it */
    bool by_rounding; /* whether rounding decides what it sees, or which way noise turns it */
} reference_boid;

/* Steps one of `count` boids. `state` has six floats for each: a position and a velocity. */
reference_boid reference_step_boid(const reference_model *model, const float *state, size_t count,
                                   size_t id);

/* Whether the point is strictly within the radius of the query, whose `offset` to it is given too.
 */
bool reference_is_near(const float *query, const float *point, int dimensions, const float box[3],
                       double radius, double offset[3]);
