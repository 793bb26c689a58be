// The second half of a level: moving every tile's items to their bins.
#pragma once

#include "count.cuh"
#include "tile.cuh"

namespace upsw
{

// The most that the registers hold, with two blocks on each multiprocessor.
template <class Key, bool stable>
constexpr int scatter_rows = sizeof(Key) < 8 ? 32 : (stable ? 16 : 20);

// A kernel that moves or finishes items declares less than this, beside its dynamic shared memory.
constexpr size_t static_shared_bytes = 5 << 10;

template <class Key, bool stable>
size_t longest_tile(const upsw_context *ctx, int threads, size_t value_size)
{
    const size_t room = upsw_card_of(ctx).shared_bytes - static_shared_bytes;
    size_t size = threads * (value_size == 8 ? most_wide_rows : scatter_rows<Key, stable>);
    while (tile_room<stable>::bytes(threads, size, sizeof(Key), value_size) > room)
        size -= 4 * threads;
    return size;
}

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
        mover.load_keys(lists.source_of(level));
        const bucket<Rank> &parent = lists.buckets(level)[mover.tile.from];
        const digit_rule<Rank> rule = parent.rule;
        if ((int)threadIdx.x < parent.table_size)
            table.vectors[threadIdx.x] = parent.table[threadIdx.x];
        if (threadIdx.x == 0)
            needed_bins = parent.needed_bins;

        auto find = [&](auto take) {
            find_digits<Key>(mover.keys, mover.rows, order, rule, table, take);
        };
        auto reserve = [&](int bin, bin_span span) -> uint64_t {
            uint64_t *bin_start = lists.bin_starts + parent.first_entry + bin;
            if constexpr (!stable)
                return atomicAdd((unsigned long long *)bin_start, span.count);
            const uint32_t stripe_length = lists.tiles_per_stripe(level),
                           stripe = tile / stripe_length;
            return *bin_start + lists.tile_counts[(size_t)tile * most_bins + bin] +
                   (stripe * stripe_length > parent.first_tile
                        ? lists.stripe_row(stripe, false)[bin]
                        : 0);
        };
        mover.run({lists.source_of(level), lists.source_of(level + 1), parent.start, needed_bins,
                   parent.needed < parent.count},
                  find, reserve);
    }
}

} // namespace upsw
