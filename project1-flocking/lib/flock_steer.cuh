// The kernels that search the grid, where nearly all of a step's time goes. A thread takes one of
// the sorted boids, so a warp's threads read nearly the same candidates.
#pragma once

#include "flock_job.h"

#include <upsweep/device/launch.cuh>

constexpr int steering_block_size = 128;
constexpr int steering_blocks = 8; // with fewer registers, the compiler spreads out the reads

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
    uint32_t arrival = atomicAdd(&flock.cell_counts[cell_of(&flock.grid, which.position)], 1);
    store_boid(flock.boids, index, which, id, arrival);
}

// Two candidates are read together. One that is past the span's end is put out of sight.
template <upsw_boundary boundary>
__device__ void look_along(sightings *seen, packed_boids boids, boid_span span,
                           const upsw_flock_model &model, vector3 from)
{
    constexpr int at_once = 2;
#pragma unroll 1
    for (uint32_t first = span.begin; first < span.end; first += at_once) {
        boid others[at_once];
        for (int k = 0; k < at_once; k++)
            others[k] = boids.at((size_t)first + k);
        for (int k = 0; k < at_once; k++) {
            vector3 offset = offset_between(from, others[k].position, model.box, boundary);
            if (k > 0 && first + k >= span.end)
                offset.x = INFINITY;
            see(seen, &model, offset, others[k].velocity);
        }
    }
}

// The spans come in layers of three rows, whose ends are read together too.
template <upsw_boundary boundary>
__device__ sightings look_around(const upsw_flock &flock, const upsw_flock_model &model,
                                 vector3 from)
{
    sightings seen = {};
#pragma unroll
    for (int first = 0; first < chord_span_count(boundary); first += 3) {
        boid_span spans[3];
#pragma unroll
        for (int k = 0; k < 3; k++)
            spans[k] = chord_span(&flock.grid, flock.cell_starts, from, first + k, boundary);
#pragma unroll
        for (boid_span span : spans)
            look_along<boundary>(&seen, packed_boids(flock), span, model, from);
    }
    return seen;
}

// With `one_radius`, cohesion and alignment have the same neighbours, and the compiler is shown so.
template <upsw_boundary boundary, bool one_radius>
__global__ static void __launch_bounds__(steering_block_size, steering_blocks)
    steer(upsw_flock flock)
{
    upsw::wait_for_earlier_kernels();
    uint32_t place = upsw::thread_index();
    if (place >= flock.count)
        return;
    upsw_flock_model model = flock.model;
    model.boundary = boundary;
    if (one_radius)
        model.alignment.radius = model.cohesion.radius;

    const packed_boids sorted(flock);
    const uint32_t id = sorted.ids[place];
    const boid self = sorted.at(place);
    sightings seen = look_around<boundary>(flock, model, self.position);
    if (one_radius)
        seen.alignment_count = seen.cohesion_count;
    settle(flock, place, advanced(&model, self, &seen), id);
}

template <upsw_boundary boundary>
__global__ static void count_neighbours(upsw_flock flock, uint32_t *counts)
{
    upsw::wait_for_earlier_kernels();
    uint32_t place = upsw::thread_index();
    if (place >= flock.count)
        return;
    const packed_boids sorted(flock);
    sightings seen = look_around<boundary>(flock, flock.model, sorted.at(place).position);
    counts[sorted.ids[place]] = (uint32_t)others(seen.cohesion_count);
}
