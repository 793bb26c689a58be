// A block's scan by shuffles, of one item a thread. The lanes of a warp can read each other's
// registers, so a warp scans with no shared memory and no barrier. Only the warps' sums pass
// through shared memory, where one warp scans them in the same way.
#pragma once

#include <cuda_runtime.h>
#include <stdint.h>

// Gives the sum of this lane's item and those of all earlier lanes. All 32 lanes must call.
__device__ inline uint32_t scan_warp(uint32_t item)
{
    const unsigned lane = threadIdx.x % 32;
    // begin exercise warp_scan
    uint32_t sum = item;
    for (unsigned distance = 1; distance < 32; distance *= 2) {
        uint32_t earlier = __shfl_up_sync(0xffffffff, sum, distance);
        if (lane >= distance)
            sum += earlier;
    }
    return sum;
    // end exercise; the starter has: return 0;
}

// Gives the sum of the items of all earlier threads in the block, and sets `*total` to the sum of
// them all. The block is made of whole warps, and every thread of it must call.
__device__ inline uint32_t scan_by_warps(uint32_t item, uint32_t *total)
{
    __shared__ uint32_t warp_sums[32]; // a word for each warp of the largest block
    const unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32, warps = blockDim.x / 32;
    // begin exercise block_scan
    const uint32_t in_warp = scan_warp(item);
    if (lane == 31)
        warp_sums[warp] = in_warp;
    __syncthreads();
    if (warp == 0)
        warp_sums[lane] = scan_warp(lane < warps ? warp_sums[lane] : 0);
    __syncthreads();
    *total = warp_sums[warps - 1];
    const uint32_t before_warp = warp > 0 ? warp_sums[warp - 1] : 0;
    return before_warp + in_warp - item;
    // end exercise; the starter has: return 0;
}
