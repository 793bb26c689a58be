/* A flock that any step of the ladder can advance. Failures end the program with a message. */
#pragma once

#include "common/test/arrays.h"
#include "steps/steps.h"

enum { FLOCK_BLOCK_SIZE = 128 };

typedef struct {
    upsw_context *ctx;
    const step *method;
    int block_size;
    workspace work;
    upsw_array state, next; /* where the boids are while the method is not the library */

    /* A trajectory on the host, if it has items: a step then shows its next state, or its first. */
    upsw_array recording;
    size_t frame;
} simulation;

typedef struct {
    double mean_speed, polarisation, angular_momentum, mean_neighbours;
} flock_statistics;

/* The library's step on the context's backend, and whether a step runs there. */
const step *library_step(const upsw_context *ctx);
bool runs_on(const step *method, const upsw_context *ctx);

/* Whether a sweep over the methods should leave this one out: all pairs of too many boids. */
bool is_too_slow(const step *method, size_t count);

/* Each starts with the library as its method. The members have the seeds from 0 on. */
simulation open_simulation(upsw_context *ctx, upsw_flock_model model, size_t count, uint64_t seed);
simulation open_members(upsw_context *ctx, upsw_flock_model model, size_t count, size_t members);
simulation adopt_flock(upsw_context *ctx, upsw_flock *flock);
void close_simulation(simulation *sim);

/* The ladder has only plain models, and one flock. */
bool suits_ladder(const simulation *sim);

/* Goes back to the library, if the ladder cannot follow. */
upsw_status change_model(simulation *sim, upsw_flock_model model);

uint64_t steps_of(simulation *sim);

void use_method(simulation *sim, const step *method);
upsw_status advance(simulation *sim, size_t steps);

/* Advances, and gives the microseconds that it took, as time_once does. */
double time_steps(simulation *sim, size_t steps);

/* Host memory for a state, for free(). */
upsw_array host_state(size_t count);

/* These take host or backend memory. Setting gives the library's verdict on the state. */
void read_state(simulation *sim, upsw_array state);
upsw_status set_state(simulation *sim, upsw_array state);
void read_neighbours(simulation *sim, upsw_array counts);

/* For each flock, for free(); and the mean of those. */
flock_statistics *measure_members(simulation *sim);
flock_statistics measure_flock(simulation *sim);
