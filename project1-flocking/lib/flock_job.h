/* The inside of a flock, as both backends take it.
 *
 * A step is a counting sort and then the rules:
 *
 *     scan    the cells' counts into their starts
 *     place   each boid's id in its cell, in the order of arrival; and clear the counts
 *     order   each boid into its cell by id, so that no sum depends on that order of arrival
 *     steer   each boid, and count it in its next cell
 *
 * Boids stay where the last sort put them, so the next one moves each only a little. */
#pragma once

#include "common/lib/context/context.h"
#include "flock_grid.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A float4 whose spare lane is a number. */
typedef struct __attribute__((aligned(16))) {
    vector3 vector;
    uint32_t tag;
} tagged_vector;

/* A position's tag is the boid's id. A velocity's is how many reached the boid's cell before it. */
typedef struct {
    tagged_vector *positions, *velocities;
} boid_arrays;

/* A backend reads up to this many boids at once, so `sorted` has room for as many more. */
enum { FLOCK_LANES = 8 };

struct upsw_flock {
    upsw_context *ctx;
    upsw_flock_model model;
    flock_grid grid;
    uint32_t count;
    upsw_array memory; /* holds all that follows */

    boid_arrays boids;
    uint32_t *cell_counts; /* and after them a word for upsw_flock_set_state_cuda */

    /* Between calls these hold nothing. The sorted arrays are one block, which each backend lays
     * out in its own way. */
    uint32_t *cell_starts, *placed_ids;
    boid_arrays sorted;
};

upsw_status upsw_flock_scan_cells(const upsw_flock *flock);

/* The flock is never empty, and arrays are in backend memory. The CPU's state has been checked. */
upsw_status upsw_flock_step_cpu(upsw_context *ctx, const upsw_flock *flock);
upsw_status upsw_flock_step_cuda(upsw_context *ctx, const upsw_flock *flock);
upsw_status upsw_flock_get_state_cpu(upsw_context *ctx, const upsw_flock *flock, boid *state);
upsw_status upsw_flock_get_state_cuda(upsw_context *ctx, const upsw_flock *flock, boid *state);
upsw_status upsw_flock_set_state_cpu(upsw_context *ctx, const upsw_flock *flock, const boid *state);
upsw_status upsw_flock_set_state_cuda(upsw_context *ctx, const upsw_flock *flock,
                                      const boid *state);

/* Counts the neighbours of the cohesion rule. `counts` may be `placed_ids`. */
upsw_status upsw_flock_neighbours_cpu(upsw_context *ctx, const upsw_flock *flock, uint32_t *counts);
upsw_status upsw_flock_neighbours_cuda(upsw_context *ctx, const upsw_flock *flock,
                                       uint32_t *counts);

#ifdef __cplusplus
}
#endif

FLOCK_INLINE boid boid_at(boid_arrays arrays, uint32_t index)
{
    tagged_vector position = arrays.positions[index], velocity = arrays.velocities[index];
    boid found = {position.vector, velocity.vector};
    return found;
}

FLOCK_INLINE void store_boid(boid_arrays arrays, uint32_t index, boid which, uint32_t id,
                             uint32_t arrival)
{
    tagged_vector position = {which.position, id}, velocity = {which.velocity, arrival};
    arrays.positions[index] = position;
    arrays.velocities[index] = velocity;
}

/* Counting neighbours sorts the boids without moving them, and so keeps the cells' counts. */
typedef enum { CLEAR_COUNTS, KEEP_COUNTS } after_placing;

FLOCK_INLINE void place_id(const upsw_flock *flock, uint32_t index, after_placing then)
{
    tagged_vector position = flock->boids.positions[index];
    uint32_t cell = cell_of(&flock->grid, position.vector);
    uint32_t arrival = flock->boids.velocities[index].tag;
    flock->placed_ids[flock->cell_starts[cell] + arrival] = position.tag;
    if (arrival == 0 && then == CLEAR_COUNTS)
        flock->cell_counts[cell] = 0;
}

/* A boid's place among all boids: its cell's start, plus the smaller ids in its cell. */
FLOCK_INLINE uint32_t sorted_place(const upsw_flock *flock, tagged_vector position)
{
    uint32_t cell = cell_of(&flock->grid, position.vector);
    uint32_t begin = flock->cell_starts[cell], end = flock->cell_starts[cell + 1], place = begin;
    for (uint32_t other = begin; other < end; other++)
        place += flock->placed_ids[other] < position.tag;
    return place;
}
