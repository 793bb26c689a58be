// Placing: finding where each of a block's items goes when they are put in the order of a digit.
#pragma once

#include "lists.cuh"

#include <upsweep/device/block_scan.cuh>

namespace upsw
{

// The lanes whose digit is the same as this lane's.
__device__ inline unsigned lanes_alike(unsigned digit)
{
    unsigned alike = all_lanes;
#pragma unroll
    for (unsigned bit = 1; bit < most_bins; bit *= 2)
        alike &= lanes_agreeing(digit & bit);
    return alike;
}

// A bin's range among the placed items, and how many bins before it are not empty.
struct bin_span {
    uint32_t start, count, ordinal;
};

// The steps are clear, count for each item, close, and take_place for each item, with a barrier
// between one and the next. There are several copies of each bin's counter.
//
// Unstable placing is an atomic for each item. Lanes use different copies, since atomics that meet
// on one word take turns. Stable placing gives each warp a copy, and has the lanes of a row find
// their equals by ballot, which is several times the work.
template <bool stable>
struct placer {
    static constexpr int lane_copies = 8, stride = most_bins + 1; // copies in different banks
    static constexpr unsigned no_bin = most_bins; // a counter for lanes without an item
    uint32_t *counters;                           // shared memory

    __host__ __device__ static constexpr int copies(int threads)
    {
        return stable ? threads / warp_size : lane_copies;
    }
    __device__ uint32_t *own() const
    {
        return counters + (stable ? warp_index() : lane_index() % lane_copies) * stride;
    }

    __device__ void clear() const
    {
        if (threadIdx.x < most_bins)
#pragma unroll 8
            for (int copy = 0; copy < copies(blockDim.x); copy++)
                counters[copy * stride + threadIdx.x] = 0;
    }

    __device__ void count(unsigned digit) const
    {
        atomicAdd(own() + digit, 1);
    }

    // Gives thread d the span of bin d.
    __device__ bin_span close() const
    {
        uint32_t *column = counters + threadIdx.x, count = 0;
        if (threadIdx.x < most_bins)
#pragma unroll 8
            for (int copy = 0; copy < copies(blockDim.x); copy++)
                count += column[copy * stride];
        const uint32_t both = block_scan(count | (count > 0) << 16, sum<uint32_t>()).before;
        uint32_t next = both & 0xffff;
        if (threadIdx.x < most_bins)
#pragma unroll 8
            for (int copy = 0; copy < copies(blockDim.x); copy++) {
                uint32_t in_copy = column[copy * stride];
                column[copy * stride] = next;
                next += in_copy;
            }
        return {both & 0xffff, count, both >> 16};
    }

    // If stable, the whole warp calls it for each row in turn. Lanes past the piece's end may bring
    // any digit: no item comes after them.
    __device__ uint32_t take_place(unsigned digit) const
    {
        if constexpr (!stable)
            return atomicAdd(own() + digit, 1);
        uint32_t first = own()[digit];
        __syncwarp();
        count(digit);
        __syncwarp();
        return first + lanes_before(lanes_alike(digit));
    }
};

} // namespace upsw
