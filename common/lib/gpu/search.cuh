// Searches in kernels. Each gives the first index from `low` on for which `is_before` is false, or
// `high` if there is none.
#pragma once

#include "common/lib/segments.h"

#include <upsweep/device/launch.cuh>
#include <upsweep/device/warp.cuh>

namespace upsw
{

template <class Index, class IsBefore>
__device__ Index bisect(Index low, Index high, IsBefore is_before)
{
    UPSW_BISECT(low, high, middle, is_before(middle))
    return low;
}

// Every probe is a trip to memory, so a whole warp makes 32 at once.
template <class IsBefore>
__device__ size_t search_as_warp(size_t low, size_t high, IsBefore is_before)
{
    while (low < high) {
        size_t step = pieces_of(high - low, warp_size), probe = low + lane_index() * step;
        int passed = __popc(__ballot_sync(all_lanes, probe < high && is_before(probe)));
        high = min(high, low + passed * step);
        low = passed ? low + (passed - 1) * step + 1 : low;
    }
    return low;
}

// upsw_first_segment_from, for a whole warp.
__device__ inline size_t warp_first_segment_from(upsw_offsets table, size_t position)
{
    if (!table.offsets)
        return upsw_first_segment_from(table, position);
    return search_as_warp(0, table.segment_count, [&](size_t segment) {
        return upsw_offset_at(table, segment) < position;
    });
}

// Calls visit(i) for the first of each run of equal offsets, among those from `begin` up to `end`
// that lie in the `size` items from `first` on. Each thread searches for those of a few
// neighbouring items, so a crowd of empty segments costs little.
template <class Visit>
__device__ void for_distinct_offsets(upsw_offsets table, size_t begin, size_t end, ptrdiff_t first,
                                     int size, Visit visit)
{
    auto first_from = [&](size_t low, size_t item) {
        return bisect(low, end, [&](size_t i) {
            return (ptrdiff_t)upsw_offset_at(table, i) < (ptrdiff_t)item;
        });
    };
    const int share = (size + blockDim.x - 1) / blockDim.x;
    begin = first_from(begin, first + min(int(threadIdx.x) * share, size));
    end = first_from(begin, first + min(int(threadIdx.x + 1) * share, size));
#pragma unroll 1
    for (; begin < end; begin = first_from(begin + 1, upsw_offset_at(table, begin) + 1))
        visit(begin);
}

} // namespace upsw
