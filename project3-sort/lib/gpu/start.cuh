// How segments enter the sort. A long one becomes a bucket. A short one becomes a piece; or, where
// there are many, those that start in one window make one piece.
#pragma once

#include "common/lib/gpu/search.cuh"
#include "finish/segments.cuh"

namespace upsw
{

// One block, with a thread for each offset. A whole array is one segment.
template <class Rank>
__global__ __launch_bounds__(2 * most_threads) void start_few(work_lists<Rank> lists,
                                                              segment_windows windows,
                                                              uint64_t needed)
{
    wait_for_earlier_kernels();
    const upsw_offsets table = windows.table;
    const size_t segment = min((size_t)threadIdx.x, table.segment_count);
    if (threadIdx.x == 0)
        *lists.lengths = {};
    if (__syncthreads_or(!upsw_offset_is_sound(table, segment))) {
        windows.complain();
    } else if (segment < table.segment_count) {
        const uint64_t start = upsw_offset_at(table, segment);
        lists.add_segment(start, upsw_offset_at(table, segment + 1) - start, needed);
    }
}

static __global__ void check_offsets(segment_windows windows)
{
    wait_for_earlier_kernels();
    const size_t segment = thread_index();
    if (segment <= windows.table.segment_count && !upsw_offset_is_sound(windows.table, segment))
        windows.complain();
}

// A warp for each window.
template <class Rank>
__global__ void start_segments(work_lists<Rank> lists, segment_windows windows, uint64_t needed)
{
    wait_for_earlier_kernels();
    const size_t window = thread_index() / warp_size;
    const upsw_offsets table = windows.table;
    if (window >= windows.count || (windows.unsorted && !windows.unsorted[window]) ||
        lists.lengths->bad_offsets)
        return;
    const size_t first = warp_first_segment_from(table, window * windows.size);
    const size_t end =
        warp_first_segment_from(table, min((window + 1) * windows.size, table.item_count));
    if (first == end || lane_index() > 0)
        return;

    uint64_t start = upsw_offset_at(table, first), stop = upsw_offset_at(table, end);
    uint64_t last_start = upsw_offset_at(table, end - 1);
    if (stop - start > lists.finish_size || start == last_start) {
        lists.add_segment(last_start, stop - last_start, needed);
        stop = last_start;
    }
    if (stop > start) {
        const uint32_t entry = atomicAdd(&lists.lengths->windows, 1);
        windows.pieces[entry] = {start, uint32_t(stop - start), in_input};
        windows.segments[entry] = {first, end};
    }
}

} // namespace upsw
