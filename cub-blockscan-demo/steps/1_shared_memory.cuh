// A block's scan in shared memory, of one item a thread. It is the naive scan: in each round every
// item adds the one `distance` before it. Barriers take the place of launches, and one array does
// for two, since all the threads read before any of them writes.
#pragma once

#include <cuda_runtime.h>
#include <stdint.h>

// Gives the sum of the items of all earlier threads in the block, and sets `*total` to the sum of
// them all. Every thread of the block must call.
__device__ inline uint32_t scan_in_shared_memory(uint32_t item, uint32_t *total)
{
    __shared__ uint32_t sums[1024]; // a word for each thread of the largest block
    // begin exercise barriers
    const unsigned own = threadIdx.x;
    sums[own] = item;
    __syncthreads();
    for (unsigned distance = 1; distance < blockDim.x; distance *= 2) {
        uint32_t earlier = own >= distance ? sums[own - distance] : 0;
        __syncthreads(); // all have read
        sums[own] += earlier;
        __syncthreads(); // all have written
    }
    *total = sums[blockDim.x - 1];
    return sums[own] - item;
    // end exercise; the starter has: return 0;
}
