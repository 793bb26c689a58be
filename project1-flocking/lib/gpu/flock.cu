// The CUDA backend of flocking: the sort by cell, reading and setting, and the order of launches.
#include "lib/flock_measures.h"
#include "steer.cuh"

using namespace upsw;

constexpr int block_size = 256;

// Launches a kernel with a thread for each boid. Each begins by waiting for the one before it.
template <class Kernel, class... Arguments>
static upsw_status for_each_boid(const upsw_flock *flock, int threads, Kernel kernel,
                                 Arguments... arguments)
{
    return launch(flock->ctx, thread_for_each(flock->count, threads, true), kernel, *flock,
                  arguments...);
}

__global__ static void place_ids(upsw_flock flock, after_placing then)
{
    wait_for_earlier_kernels();
    if (thread_index() < flock.count)
        place_id(&flock, thread_index(), then);
}

__global__ static void order_by_id(upsw_flock flock)
{
    wait_for_earlier_kernels();
    if (thread_index() >= flock.count)
        return;
    const tagged_vector position = flock.boids.positions[thread_index()];
    const tagged_vector velocity = flock.boids.velocities[thread_index()];
    packed_boids(flock).store(sorted_place(&flock, position), position.vector, velocity.vector,
                              position.tag);
}

static upsw_status sort_by_cell(const upsw_flock *flock, after_placing then)
{
    UPSW_TRY(upsw_flock_scan_cells(flock));
    UPSW_TRY(for_each_boid(flock, block_size, place_ids, then));
    return for_each_boid(flock, block_size, order_by_id);
}

// The least general kernel that can do the job is the quickest.
static auto steering_for(const upsw_flock *flock)
{
    const upsw_flock_model &model = flock->model;
    const bool sees_all = model.field_of_view == 360;
    const bool is_usual = model.dimensions == 3 && model.boundary == UPSW_TELEPORT &&
                          !flock->grid.hashed && flock->members == 1;
    if (folds_offsets(flock))
        return steer<two_radii | narrow_view | folded>;
    if (model.kind != UPSW_VICSEK && model.cohesion.radius != model.alignment.radius)
        return sees_all ? steer<two_radii> : steer<two_radii | narrow_view>;
    if (is_usual && is_plain_flock(flock))
        return flock->grid.shifts == 1 ? steer<usual | wide_rows> : steer<usual | half_rows>;
    if (is_usual)
        return sees_all ? steer<usual> : steer<usual | narrow_view>;
    return sees_all ? steer<0> : steer<narrow_view>;
}

upsw_status upsw_flock_step_cuda(upsw_context *ctx, const upsw_flock *flock)
{
    UPSW_TRY(sort_by_cell(flock, CLEAR_COUNTS));
    return for_each_boid(flock, search_block_size, steering_for(flock));
}

upsw_status upsw_flock_neighbours_cuda(upsw_context *ctx, const upsw_flock *flock, uint32_t *counts)
{
    UPSW_TRY(sort_by_cell(flock, KEEP_COUNTS));
    return for_each_boid(flock, search_block_size, count_neighbours, counts);
}

__global__ static void find_terms(upsw_flock flock)
{
    wait_for_earlier_kernels();
    if (thread_index() < flock.count)
        write_terms(&flock, thread_index());
}

upsw_status upsw_flock_terms_cuda(upsw_context *ctx, const upsw_flock *flock)
{
    return for_each_boid(flock, block_size, find_terms);
}

__global__ static void find_means(upsw_flock flock)
{
    wait_for_earlier_kernels();
    if (thread_index() < flock.members)
        write_means(&flock, thread_index());
}

upsw_status upsw_flock_means_cuda(upsw_context *ctx, const upsw_flock *flock)
{
    return launch(ctx, thread_for_each(flock->members, block_size, true), find_means, *flock);
}

__global__ static void read_boids(upsw_flock flock, boid *state)
{
    wait_for_earlier_kernels();
    if (thread_index() < flock.count)
        state[flock.boids.positions[thread_index()].tag] = boid_at(flock.boids, thread_index());
}

upsw_status upsw_flock_get_state_cuda(upsw_context *ctx, const upsw_flock *flock, boid *state)
{
    return for_each_boid(flock, block_size, read_boids, state);
}

// `from_end` starts at 0, and becomes the count of boids from the first bad one to the end.
__global__ static void find_bad_boid(upsw_flock flock, const boid *state, uint32_t *from_end)
{
    wait_for_earlier_kernels();
    uint32_t id = thread_index();
    if (id < flock.count && !is_allowed(&flock.model, state[id]))
        atomicMax(from_end, flock.count - id);
}

// If the state is refused, the old boids settle again, since their counts have been cleared.
__global__ static void set_boids(upsw_flock flock, const boid *state, const uint32_t *bad_from_end,
                                 const char *complaint, const char **bad_data, uint64_t *bad_item)
{
    wait_for_earlier_kernels();
    uint32_t index = thread_index();
    if (index >= flock.count)
        return;
    if (*bad_from_end == 0)
        return settle(flock, index, state[index], index);
    settle(flock, index, boid_at(flock.boids, index), flock.boids.positions[index].tag);
    if (index == 0) {
        *bad_data = complaint;
        *bad_item = flock.count - *bad_from_end;
    }
}

upsw_status upsw_flock_set_state_cuda(upsw_context *ctx, const upsw_flock *flock, const boid *state)
{
    const char *complaint =
        "a position outside the box or its plane, or a bad velocity, was given for boid ";
    size_t cells = all_cells(flock);
    uint32_t *bad_from_end = flock->cell_counts + cells;
    UPSW_TRY(upsw_zero(ctx, flock->cell_counts, (cells + 1) * sizeof(uint32_t)));
    UPSW_TRY(for_each_boid(flock, block_size, find_bad_boid, state, bad_from_end));
    return for_each_boid(flock, block_size, set_boids, state, bad_from_end, complaint,
                         ctx->bad_data, upsw_bad_item(ctx));
}
