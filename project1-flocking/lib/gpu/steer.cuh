// The kernels that search the grid, where nearly all of a step's time goes. A thread takes one of
// the sorted boids, so a warp's threads read nearly the same candidates.
#pragma once

#include "lib/flock_job.h"
#include "search.cuh"

// The sorted boids, in the 24 bytes that a candidate needs: reading them from L1 bounds the search.
struct packed_boids {
    float4 *fronts; // the position, and the velocity's x
    float2 *backs;
    uint32_t *ids;

    __device__ explicit packed_boids(const upsw_flock &flock)
        : fronts((float4 *)flock.sorted.positions), backs((float2 *)flock.sorted.velocities),
          ids((uint32_t *)(backs + flock.count + FLOCK_LANES))
    {
    }
    __device__ boid at(size_t place) const
    {
        const float4 front = fronts[place];
        const float2 back = backs[place];
        return {{front.x, front.y, front.z}, {front.w, back.x, back.y}};
    }
    __device__ void store(uint32_t place, vector3 position, vector3 velocity, uint32_t id) const
    {
        fronts[place] = {position.x, position.y, position.z, velocity.x};
        backs[place] = {velocity.y, velocity.z};
        ids[place] = id;
    }
};

// Stores a boid, and counts it in its cell for the next step's sort.
__device__ inline void settle(const upsw_flock &flock, uint32_t index, boid which, uint32_t id)
{
    uint32_t arrival = atomicAdd(&flock.cell_counts[cell_of_boid(&flock, which.position, id)], 1);
    store_boid(flock.boids, index, which, id, arrival);
}

// What a kernel is compiled for, so that a model does not pay for what it lacks.
enum steering_needs {
    usual = 1,     // one member in a cube with walls, and a grid that is not hashed
    wide_rows = 2, // a plain model, and rows as wide as the radius
    half_rows = 4, // a plain model, and rows half as wide
    two_radii = 8, // cohesion and alignment may have different neighbours
    narrow_view = 16,
    folded = 32
};

// On each multiprocessor: the most that leave a thread the registers it needs.
template <int needs>
constexpr int steering_blocks = needs == (usual | narrow_view) ? 8 : ((needs & usual) != 0 ? 7 : 6);

template <int needs>
__global__ static void __launch_bounds__(search_block_size, steering_blocks<needs>)
    steer(upsw_flock flock)
{
    upsw::wait_for_earlier_kernels();
    const uint32_t place = upsw::thread_index();
    if (place >= flock.count)
        return;
    upsw_flock_model &model = flock.model;
    if (needs & usual) {
        model.boundary = UPSW_TELEPORT;
        flock.members = 1;
        flock.grid.hashed = flock.grid.flat = false;
        flock.grid.period[0] = flock.grid.period[1] = flock.grid.period[2] = 0;
    }
    if (needs & (wide_rows | half_rows))
        flock.grid.shifts = needs & wide_rows ? 1 : MOST_SHIFTS;
    if (!(needs & two_radii))
        model.cohesion.radius = model.alignment.radius;

    const packed_boids sorted(flock);
    const uint32_t id = sorted.ids[place];
    const boid self = sorted.at(place);
    const field_of_view view = view_of(&model, self.velocity);
    sightings seen = {};
    for_each_candidate(
        flock.grid, starts_for(&flock, id), self.position, 0,
        [&](size_t candidate) { return sorted.at(candidate); },
        [&](boid other, vector3 from, bool is_real) {
            vector3 offset = offset_between(from, other.position, model.box,
                                            needs & folded ? UPSW_PERIODIC : UPSW_TELEPORT);
            see_if(is_real & (!(needs & narrow_view) | in_view(view, offset)), &seen, &model,
                   offset, other.velocity);
        });
    if (!(needs & two_radii))
        seen.cohesion_count = seen.alignment_count;
    if (needs & (wide_rows | half_rows) || (!(needs & narrow_view) && is_plain_flock(&flock)))
        settle(flock, place, advanced(&model, self, &seen), id);
    else
        settle(flock, place, advanced_in(&flock, id, self, &seen), id);
}

__global__ static void count_neighbours(upsw_flock flock, uint32_t *counts)
{
    upsw::wait_for_earlier_kernels();
    const uint32_t place = upsw::thread_index();
    if (place >= flock.count)
        return;
    const packed_boids sorted(flock);
    const upsw_boundary folding = folds_offsets(&flock) ? UPSW_PERIODIC : UPSW_TELEPORT;
    uint32_t seen = 0;
    for_each_candidate(
        flock.grid, starts_for(&flock, sorted.ids[place]), sorted.at(place).position, 0,
        [&](size_t candidate) { return sorted.at(candidate).position; },
        [&](vector3 other, vector3 from, bool is_real) {
            seen += is_real & in_sight(offset_between(from, other, flock.model.box, folding),
                                       flock.model.alignment.radius);
        });
    counts[sorted.ids[place]] = seen - (seen > 0); // it has seen itself, unless the radius is 0
}
