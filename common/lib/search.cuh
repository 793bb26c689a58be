// Searches in kernels. Each gives the first index from `low` on for which `is_before` is false, or
// `high` if there is none.
#pragma once

#include "segments.h"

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

} // namespace upsw
