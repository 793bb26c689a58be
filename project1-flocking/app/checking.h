/* Checking a simulation against the all-pairs reference, and against other programs' results. */
#pragma once

#include "simulation.h"

/* Takes one step, and compares up to `most_boids` boids, spread over the flock, and their counts of
 * neighbours. Gives a fault, or empty text. The boids are first moved a little, onto a
 * lattice where distances are exact: rounding then cannot decide who is a neighbour. */
short_text check_one_step(simulation *sim, size_t most_boids);

/* The same, and gives the step's time unless `microseconds` is NULL. */
short_text check_timed_step(simulation *sim, size_t most_boids, double *microseconds);

/* The mean speed of the default model after KNOWN_STEPS steps from rest. The figures come from
 * FLAME GPU 2, and hardly depend on the seed. */
typedef struct {
    size_t count;
    float box;
    double mean_speed;
} known_flock;

/* Half way through those steps, flocks have formed. */
enum { KNOWN_STEPS = 200, FORMING_STEPS = KNOWN_STEPS / 2, KNOWN_FLOCKS = 4 };
extern const known_flock known_flocks[KNOWN_FLOCKS];

simulation open_known_flock(upsw_context *ctx, const known_flock *known);
short_text check_mean_speed(const known_flock *known, double mean_speed);

/* Writes the mean polarisation of Vicsek's model over steps 1,000 to `steps`, with each of
 * `noises`, at 4 particles to a unit square. They start in step, which a large flock would take
 * long to find. Gives the microseconds for a step of one flock. */
double measure_vicsek(upsw_context *ctx, size_t count, size_t steps, upsw_array noises,
                      double *polarisations);
