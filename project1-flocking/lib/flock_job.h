/* The inside of a flock, as both backends take it.
 *
 * A step is a counting sort and then the rules:
 *
 *     scan    the cells' counts into their starts
 *     place   each boid's id in its cell, in the order of arrival; clear the counts; count the step
 *     order   each boid into its cell by id, so that no sum depends on that order of arrival
 *     steer   each boid, and count it in its next cell
 *
 * Boids stay where the last sort put them, so the next one moves each only a little. */
#pragma once

#include "common/lib/context/context.h"
#include "flock_options.h"
#include "grid.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A position's tag is the boid's id. A velocity's is how many reached the boid's cell before it. */
typedef struct {
    tagged_vector *positions, *velocities;
} boid_arrays;

/* A backend reads up to this many boids at once, so `sorted` has room for as many more. */
enum { FLOCK_LANES = 8 };

struct upsw_flock {
    upsw_context *ctx;
    upsw_flock_model model;
    point_grid grid;         /* each member has its cells, after those of the one before */
    uint32_t count, members; /* of all the boids, and of the flocks that share them */
    uint32_t member_size;
    bool has_own_noises;
    upsw_array memory; /* holds all that follows */

    uint64_t *steps, *seeds;
    float *noises;
    boid_arrays boids;
    uint32_t *cell_counts; /* and after them a word for upsw_flock_set_state_cuda */

    /* Between calls these hold nothing. The sorted arrays are one block, which each backend lays
     * out in its own way. */
    uint32_t *cell_starts, *placed_ids;
    boid_arrays sorted;
    float *terms;
    double *sums;
};

upsw_status upsw_check_flock(const upsw_flock *flock);

/* Checks an array in any memory that has so many items. */
upsw_status upsw_check_flock_array(const upsw_flock *flock, const char *name, upsw_array array,
                                   upsw_type type, size_t count);

/* Lays the caller's model over the defaults, and checks it. */
upsw_status upsw_read_flock_model(upsw_context *ctx, const upsw_flock_model *given,
                                  upsw_flock_model *model);

/* Refuses a host state, unless the model allows all of its boids. */
upsw_status upsw_check_boids(const upsw_flock *flock, const upsw_flock_model *model,
                             const boid *state);

/* A flock with its seeds, whose boids must be set before anything else is done with it. */
upsw_status upsw_open_flock(upsw_context *ctx, upsw_flock **flock, const upsw_flock_model *model,
                            size_t count, upsw_array seeds);

upsw_status upsw_flock_scan_cells(const upsw_flock *flock);

/* Adds up each member's `terms`, of which a boid has `width` floats. */
upsw_status upsw_flock_add_up(const upsw_flock *flock, const void *terms, size_t width,
                              double *sums);

/* The flock is never empty, and arrays are in backend memory. The CPU's state has been checked. */
upsw_status upsw_flock_step_cpu(upsw_context *ctx, const upsw_flock *flock);
upsw_status upsw_flock_step_cuda(upsw_context *ctx, const upsw_flock *flock);
upsw_status upsw_flock_get_state_cpu(upsw_context *ctx, const upsw_flock *flock, boid *state);
upsw_status upsw_flock_get_state_cuda(upsw_context *ctx, const upsw_flock *flock, boid *state);
upsw_status upsw_flock_set_state_cpu(upsw_context *ctx, const upsw_flock *flock, const boid *state);
upsw_status upsw_flock_set_state_cuda(upsw_context *ctx, const upsw_flock *flock,
                                      const boid *state);

/* Counts the neighbours of the alignment rule, all round. `counts` may be `placed_ids`. */
upsw_status upsw_flock_neighbours_cpu(upsw_context *ctx, const upsw_flock *flock, uint32_t *counts);
upsw_status upsw_flock_neighbours_cuda(upsw_context *ctx, const upsw_flock *flock,
                                       uint32_t *counts);

/* The two steps of measuring that go boid by boid, and member by member: see flock_measures.h. */
upsw_status upsw_flock_terms_cpu(upsw_context *ctx, const upsw_flock *flock);
upsw_status upsw_flock_terms_cuda(upsw_context *ctx, const upsw_flock *flock);
upsw_status upsw_flock_means_cpu(upsw_context *ctx, const upsw_flock *flock);
upsw_status upsw_flock_means_cuda(upsw_context *ctx, const upsw_flock *flock);

#ifdef __cplusplus
}
#endif

FLOCK_INLINE size_t all_cells(const upsw_flock *flock)
{
    return (size_t)flock->grid.cells * flock->members;
}

FLOCK_INLINE uint32_t member_of(const upsw_flock *flock, uint32_t id)
{
    return flock->members > 1 ? id / flock->member_size : 0;
}

FLOCK_INLINE uint32_t cell_of_boid(const upsw_flock *flock, vector3 position, uint32_t id)
{
    return member_of(flock, id) * flock->grid.cells + cell_of_point(&flock->grid, position, 0);
}

/* The starts of the cells of a boid's own flock. */
FLOCK_INLINE const uint32_t *starts_for(const upsw_flock *flock, uint32_t id)
{
    return flock->cell_starts + member_of(flock, id) * flock->grid.cells;
}

/* In a periodic box so small that the grid gives no images, each offset goes to its nearest. */
FLOCK_INLINE bool folds_offsets(const upsw_flock *flock)
{
    return flock->model.boundary == UPSW_PERIODIC && flock->grid.period[0] == 0;
}

FLOCK_INLINE bool is_plain_flock(const upsw_flock *flock)
{
    return is_plain(&flock->model) && !flock->has_own_noises;
}

/* The boid one step later, in any model. The step has been counted already. */
FLOCK_INLINE boid advanced_in(const upsw_flock *flock, uint32_t id, boid self,
                              const sightings *seen)
{
    const uint32_t member = member_of(flock, id);
    return advanced_freely(
        &flock->model, self, seen,
        flock->has_own_noises ? flock->noises[member] : flock->model.noise,
        chance_for(flock->seeds[member], *flock->steps, id - member * flock->member_size));
}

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
    uint32_t cell = cell_of_boid(flock, position.vector, position.tag);
    uint32_t arrival = flock->boids.velocities[index].tag;
    flock->placed_ids[flock->cell_starts[cell] + arrival] = position.tag;
    if (arrival == 0 && then == CLEAR_COUNTS)
        flock->cell_counts[cell] = 0;
    if (index == 0 && then == CLEAR_COUNTS)
        ++*flock->steps;
}

/* A boid's place among all boids: its cell's start, plus the smaller ids in its cell. */
FLOCK_INLINE uint32_t sorted_place(const upsw_flock *flock, tagged_vector position)
{
    uint32_t cell = cell_of_boid(flock, position.vector, position.tag);
    uint32_t begin = flock->cell_starts[cell], end = flock->cell_starts[cell + 1], place = begin;
    for (uint32_t other = begin; other < end; other++)
        place += flock->placed_ids[other] < position.tag;
    return place;
}
