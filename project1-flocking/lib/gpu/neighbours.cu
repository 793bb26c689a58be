// Neighbour lists on the GPU. A thread takes one of the sorted queries.
#include "lib/neighbours_job.h"
#include "search.cuh"

#include <upsweep/device/warp.cuh>

using namespace upsw;

constexpr int block_size = 256;

__global__ static void visit_points(neighbour_job job, point_set set, point_task task)
{
    wait_for_earlier_kernels();
    const uint32_t index = thread_index();
    if (index >= set.count)
        return;
    if (task == GATHER_POINT)
        set.sorted[index] = gathered_point(&job, &set, index);
    else if (!label_point(&job, &set, index))
        atomicMax(set.bad_from_end, set.count - index);
}

upsw_status upsw_for_points_cuda(upsw_context *ctx, const neighbour_job *job, const point_set *set,
                                 point_task task)
{
    return launch(ctx, thread_for_each(set->count, block_size, true), visit_points, *job, *set,
                  task);
}

// Calls take(index) for each neighbour of a query.
template <class Take>
__device__ static void for_each_neighbour(const neighbour_job &job, tagged_vector query, Take take)
{
    const eligible_points eligible = eligible_for(&job, query.tag);
    point_grid grid = job.grid;
    grid.hashed = true;
    if (is_finite(query.vector))
        for_each_candidate(
            grid, job.cell_starts, query.vector, eligible.salt,
            [&](size_t place) { return ((const float4 *)job.points.sorted)[place]; },
            [&](float4 point, vector3 from, bool is_real) {
                const uint32_t index = bit_cast<uint32_t>(point.w);
                if (is_real & is_neighbour(job.radius_squared, eligible, from,
                                           {point.x, point.y, point.z}, index))
                    take(index);
            });
}

__global__ static void __launch_bounds__(search_block_size) count_neighbours(neighbour_job job)
{
    wait_for_earlier_kernels();
    if (thread_index() >= job.queries.count)
        return;
    const tagged_vector query = job.queries.sorted[thread_index()];
    uint32_t count = 0;
    for_each_neighbour(job, query, [&](uint32_t) { count++; });
    job.counts[query.tag] = count;
}

upsw_status upsw_count_neighbours_cuda(upsw_context *ctx, const neighbour_job *job)
{
    return launch(ctx, thread_for_each(job->queries.count, search_block_size, true),
                  count_neighbours, *job);
}

// A list's first items wait in shared memory, and leave by whole warps. An odd number puts the
// threads' stages in different banks.
constexpr unsigned stage_size = 55;

template <class Index>
__global__ static void __launch_bounds__(search_block_size) list_neighbours(neighbour_job job)
{
    __shared__ uint32_t stages[search_block_size][stage_size];
    wait_for_earlier_kernels();
    Index *list = (Index *)job.indices.data;
    uint32_t count = 0;
    if (thread_index() < job.queries.count) {
        const tagged_vector query = job.queries.sorted[thread_index()];
        list += job.list_starts[query.tag];
        if (list_fits(&job, query.tag))
            for_each_neighbour(job, query, [&](uint32_t index) {
                if (count < stage_size)
                    stages[threadIdx.x][count] = index;
                else
                    list[count] = (Index)index;
                count++;
            });
    }
    __syncwarp();
#pragma unroll 4
    for (int lane = 0; lane < warp_size; lane++) {
        Index *to = from_lane(list, lane);
        const unsigned staged = min(from_lane(count, lane), stage_size);
        for (unsigned i = lane_index(); i < staged; i += warp_size)
            to[i] = (Index)stages[threadIdx.x - lane_index() + lane][i];
    }
}

__global__ static void write_offsets(neighbour_job job)
{
    wait_for_earlier_kernels();
    if (thread_index() <= job.queries.count)
        write_offset(&job, thread_index());
}

// A warp for each query.
__global__ static void write_displacements(neighbour_job job)
{
    wait_for_earlier_kernels();
    const size_t query = thread_index() / warp_size;
    if (query >= job.queries.count || !list_fits(&job, query))
        return;
    const vector3 own = point_at(&job, &job.queries, query);
    for (size_t place = job.list_starts[query] + lane_index(); place < job.list_starts[query + 1];
         place += warp_size)
        write_displacement(&job, own, place);
}

upsw_status upsw_list_neighbours_cuda(upsw_context *ctx, const neighbour_job *job)
{
    const size_t count = job->queries.count;
    UPSW_TRY(launch(ctx, thread_for_each(count + 1, block_size, true), write_offsets, *job));
    UPSW_TRY(with_width(job->index_size, [&](auto index) {
        return launch(ctx, thread_for_each(job->indices.count ? count : 0, search_block_size, true),
                      list_neighbours<decltype(index)>, *job);
    }));
    return launch(ctx,
                  thread_for_each(job->displacements ? count * warp_size : 0, block_size, true),
                  write_displacements, *job);
}
