// The least and the greatest of a block's ranks.
#pragma once

#include <upsweep/device/warp.cuh>

namespace upsw
{

template <class Rank>
struct rank_range {
    Rank low, high;
};

// The block's warps must be a power of two. A barrier must separate two calls.
template <class Rank>
__device__ rank_range<Rank> block_range(rank_range<Rank> own)
{
    __shared__ rank_range<Rank> by_warp[warp_size];
    auto join_warp = [](rank_range<Rank> range) -> rank_range<Rank> {
        return {warp_min(range.low), warp_max(range.high)};
    };
    own = join_warp(own);
    if (lane_index() == 0)
        by_warp[warp_index()] = own;
    __syncthreads();
    return join_warp(by_warp[lane_index() & (blockDim.x / warp_size - 1)]);
}

} // namespace upsw
