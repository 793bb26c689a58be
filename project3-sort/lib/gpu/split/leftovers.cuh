// The last resort, for a range that its samples failed to cut small enough. Nobody can arrange
// that, since each context samples at places of its own, so such a range is rare and barely too
// long.
#pragma once

#include "tile.cuh"

namespace upsw
{

constexpr int leftover_rows = 8;

// One block sorts a range a byte at a time from the lowest, in linear time whatever the keys.
template <class Key, class Rank = rank_for<Key>>
__device__ void sort_by_bytes(const sort_arrays &arrays, uint64_t start, uint64_t end, side from)
{
    auto *const counts = (unsigned long long *)dynamic_shared<tile_room<true>>()->stage();
    const int bin = threadIdx.x;
    // A pass beyond the last byte is a plain copy, which reaches the output if need be.
    for (unsigned shift = 0; shift < 8 * sizeof(Key) || from != in_output; shift += 8) {
        auto digit_of = [&](Rank key) -> unsigned {
            return shift < 8 * sizeof(Key) ? rank_of<Key>(arrays.order, key) >> shift & 0xff : 0;
        };
        __syncthreads(); // the stage is free
        if (bin < most_bins)
            counts[bin] = 0;
        __syncthreads();
        bool varies = false;
        const unsigned first_digit = digit_of(arrays.keys.at<Key>(from)[start]);
#pragma unroll 4
        for (uint64_t i = start + threadIdx.x; i < end; i += blockDim.x) {
            const unsigned digit = digit_of(arrays.keys.at<Key>(from)[i]);
            varies |= digit != first_digit;
            if (end - start <= UINT32_MAX) // the wider atomic is a loop
                atomicAdd((uint32_t *)&counts[digit], 1);
            else
                atomicAdd(&counts[digit], 1ull);
        }
        if (!__syncthreads_or(varies) && shift < 8 * sizeof(Key))
            continue;
        uint64_t count = bin < most_bins ? counts[bin] : 0;
        uint64_t next = start + block_scan(count, sum<uint64_t>()).before;

        const side to = from == in_output ? in_spare : in_output;
        const uint64_t tile_size = blockDim.x * leftover_rows;
        for (uint64_t first = start; first < end; first += tile_size) {
            tile_mover<Key, true, leftover_rows> mover = {
                arrays, {first, (uint32_t)min(tile_size, end - first)}};
            mover.load_keys(from);
            mover.run(
                {from, to, 0, int(most_bins)},
                [&](auto take) {
                    mover.for_rows([&](int row, bool) { take(row, digit_of(mover.keys[row])); });
                },
                [&](int, bin_span span) { return (next += span.count) - span.count; });
        }
        from = to;
    }
}

} // namespace upsw
