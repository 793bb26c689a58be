// The second half of a level: moving every tile's items to their bins.
#pragma once

#include "count.cuh"
#include "tile.cuh"

namespace upsw
{

// The most that the registers hold, with two blocks on each multiprocessor.
template <class Key, bool stable>
constexpr int scatter_rows = sizeof(Key) < 8 ? 32 : (stable ? 16 : 20);
constexpr int leftover_rows = 8;

// Blocks start in order, so neighbouring tiles write at about the same time and L2 can join their
// partial sectors. A stable tile's places were counted; others just take the next free.
template <class Key, bool stable, class Rank = rank_for<Key>>
__global__ __launch_bounds__(most_threads, 2) void scatter_tiles(sort_arrays arrays,
                                                                 work_lists<Rank> lists, int level)
{
    __shared__ digit_table<Rank> table;
    __shared__ int needed_bins;
    wait_for_earlier_kernels();
    const key_order order = {arrays.order.flip, arrays.order.infinity, stable};
    for (uint32_t tile = blockIdx.x; tile < lists.tile_count(level); tile += gridDim.x) {
        tile_mover<Key, stable, scatter_rows<Key, stable>> mover = {arrays, lists.tiles[tile]};
        mover.load_keys(source_of(level));
        const bucket<Rank> &parent = lists.buckets(level)[mover.tile.from];
        const digit_rule<Rank> rule = parent.rule;
        if ((int)threadIdx.x < parent.table_size)
            table.vectors[threadIdx.x] = parent.table[threadIdx.x];
        if (threadIdx.x == 0)
            needed_bins = parent.needed_bins;

        auto find = [&](auto take) {
            find_digits<Key>(mover.keys, mover.rows, order, rule, table, take);
        };
        auto reserve = [&](int bin, uint32_t count) -> uint64_t {
            uint64_t *bin_start = lists.bin_starts + parent.first_entry + bin;
            if constexpr (!stable)
                return atomicAdd((unsigned long long *)bin_start, count);
            const uint32_t stripe_length = lists.tiles_per_stripe(level),
                           stripe = tile / stripe_length;
            return *bin_start + lists.tile_counts[(size_t)tile * most_bins + bin] +
                   (stripe * stripe_length > parent.first_tile
                        ? lists.stripe_row(stripe, false)[bin]
                        : 0);
        };
        mover.run({source_of(level), source_of(level + 1), parent.start, needed_bins,
                   parent.needed < parent.count},
                  find, reserve);
    }
}

// A bucket outlasts the levels only if its samples misled again and again. One block then sorts it
// a byte at a time from the lowest: slowly, but in linear time whatever the keys.
template <class Key, class Rank = rank_for<Key>>
__global__ __launch_bounds__(most_threads) void sort_leftovers(sort_arrays arrays,
                                                               work_lists<Rank> lists, int level)
{
    __shared__ unsigned long long next_free[most_bins];
    wait_for_earlier_kernels();
    const int bin = threadIdx.x;
    for (uint32_t index = blockIdx.x; index < lists.bucket_count(level); index += gridDim.x) {
        const uint64_t start = lists.buckets(level)[index].start;
        const uint64_t end = start + lists.buckets(level)[index].count;
        side from = source_of(level);

        // A pass beyond the last byte is a plain copy, which reaches the output if need be.
        for (unsigned shift = 0; shift < 8 * sizeof(Key) || from != in_output; shift += 8) {
            auto digit_of = [&](Rank key) -> unsigned {
                return shift < 8 * sizeof(Key) ? rank_of<Key>(arrays.order, key) >> shift & 0xff
                                               : 0;
            };
            if (bin < most_bins)
                next_free[bin] = 0;
            __syncthreads();
            for (uint64_t i = start + threadIdx.x; i < end; i += blockDim.x)
                atomicAdd(&next_free[digit_of(arrays.keys.at<Key>(from)[i])], 1ull);
            __syncthreads();
            uint64_t count = bin < most_bins ? next_free[bin] : 0;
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
                        mover.for_rows(
                            [&](int row, bool) { take(row, digit_of(mover.keys[row])); });
                    },
                    [&](int, uint32_t taken) { return (next += taken) - taken; });
            }
            from = to;
        }
    }
}

} // namespace upsw
