// The first half of a level: choosing each bucket's digit, counting its keys by digit, and deciding
// what becomes of each bin.
#pragma once

#include "sample.cuh"

namespace upsw
{

// The rows that a thread counts at once: a whole share of a full tile.
template <class Key, bool stable>
constexpr int count_rows = sizeof(Key) < 8 ? 16 : (stable ? 8 : 10);

// The bucket that a tile belongs to. The whole block searches, a probe for each thread.
template <class Rank>
__device__ uint32_t bucket_of_tile(const bucket<Rank> *buckets, uint32_t count, uint32_t tile)
{
    uint32_t low = 0, high = count;
    while (high - low > 1) {
        uint32_t stride = (high - low + blockDim.x - 1) / blockDim.x;
        uint32_t probe = low + threadIdx.x * stride;
        low +=
            stride * (__syncthreads_count(probe < high && buckets[probe].first_tile <= tile) - 1);
        high = min(high, low + stride);
    }
    return low;
}

// Adds up one bin over the stripes that share a bucket. If stable, each stripe's count becomes the
// sum before it.
template <bool stable, class Rank>
__device__ uint64_t add_up_stripes(const work_lists<Rank> &lists, uint32_t first, uint32_t last,
                                   int bin)
{
    constexpr int at_once = 32; // loads in flight: the whole card waits for this
    uint64_t total = lists.stripe_row(first, true)[bin];
#pragma unroll 1
    for (uint32_t stripe = first + 1; stripe <= last; stripe += at_once) {
        uint64_t *column = lists.stripe_row(stripe, false) + bin;
        const int left = last - stripe, stride = 2 * most_bins;
        uint32_t counts[at_once];
#pragma unroll
        for (int k = 0; k < at_once; k++)
            counts[k] = (uint32_t)column[min(k, left) * stride];
#pragma unroll
        for (int k = 0; k < at_once; k++) {
            if (stable && k <= left)
                column[k * stride] = total;
            total += k <= left ? counts[k] : 0;
        }
    }
    return total;
}

// Joins small neighbouring bins into pieces to finish: each takes the widest aligned group of 2, 4,
// 8 ... bins that fits. A bin that must stay out weighs more than a piece may. A thread is a bin.
template <class Rank>
__device__ void join_small_bins(const work_lists<Rank> &lists, uint32_t weight, uint64_t start,
                                side where)
{
    __shared__ uint32_t weight_before[most_bins + 1];
    const int bin = threadIdx.x;
    scanned<uint32_t> weights = block_scan(weight, sum<uint32_t>());
    if (bin < most_bins)
        weight_before[bin + 1] = weights.before + weight;
    if (bin == 0)
        weight_before[0] = 0;
    __syncthreads();
    for (int width = most_bins; width > 0 && bin < most_bins; width /= 2) {
        int first = bin & -width;
        uint32_t joined = weight_before[first + width] - weight_before[first];
        if (joined > lists.finish_size)
            continue;
        if (bin == first && joined > 0)
            lists.add_to_finish(start, joined, where);
        break;
    }
}

// A bin of equal keys is sorted already, and only has to reach the output: finishing it copies it,
// in pieces. Each lane brings a range, which may be empty and may be most of the array.
template <class Rank>
__device__ void copy_to_output(const work_lists<Rank> &lists, uint64_t own_start,
                               uint64_t own_count)
{
    const uint64_t size = lists.finish_size;
    uint32_t own_first = 0;
    if (own_count > 0)
        own_first = atomicAdd(&lists.lengths->to_finish, (uint32_t)pieces_of(own_count, size));
    for (unsigned lanes = __ballot_sync(all_lanes, own_count > 0); lanes; lanes &= lanes - 1) {
        int lane = __ffs(lanes) - 1;
        uint64_t start = from_lane(own_start, lane), count = from_lane(own_count, lane);
        piece *pieces = lists.to_finish + from_lane(own_first, lane);
        for (uint64_t i = lane_index(); i * size < count; i += warp_size)
            pieces[i] = {start + i * size, (uint32_t)min(size, count - i * size), in_spare};
    }
}

// The vectors that a bucket's table may fill. A level's only bucket has no neighbour to respect.
template <class Rank>
__device__ int table_room(const work_lists<Rank> &lists, int level, int bins)
{
    return lists.bucket_count(level) == 1 ? most_bins : bins;
}

// Run by the last block to count part of a bucket; thread d brings bin d's count. Records where the
// bins start, and lists each for the next level or the finish.
template <class Key, class Rank>
__device__ void close_bucket(const work_lists<Rank> &lists, int level, bucket<Rank> *parent,
                             digit_rule<Rank> rule, const digit_table<Rank> &table, uint64_t count,
                             Rank *splitters)
{
    const int bin = threadIdx.x;
    // A bin is known to hold one value by its ends.
    const bool mapped = rule.kind != by_splitters, too_wide = is_wide(rule);
    if (mapped && !too_wide && bin < rule.bins)
        splitters[bin] = last_rank_of<Key>(rule, table, bin);
    const uint64_t before = block_scan(count, sum<uint64_t>()).before;
    const uint64_t start = parent->start + before;
    const bool needed = bin < rule.bins && before < parent->needed;
    const int needed_bins = __syncthreads_count(needed);
    const uint32_t first_entry = parent->start / lists.items_per_bin();
    const int table_size = rule.kind == by_line ? 0 : table_room(lists, level, rule.bins);
    if (bin == 0) {
        parent->table = lists.digit_tables + first_entry;
        parent->table_size = table_size;
        parent->rule = rule;
        parent->first_entry = first_entry;
        parent->needed_bins = needed_bins;
    }
    if (bin < rule.bins)
        lists.bin_starts[first_entry + bin] = start;
    if (bin < table_size)
        lists.digit_tables[first_entry + bin] = table.vectors[bin];

    // A few equal keys are cheaper to finish with their neighbours than to keep apart.
    const uint64_t wanted = needed ? min(count, parent->needed - before) : 0;
    const bool done = needed && !too_wide && count >= lists.finish_size / 8 &&
                      (mapped || bin < rule.bins - 1) &&
                      splitters[bin] == (bin == 0 ? 0 : splitters[bin - 1] + 1);
    const bool too_long = needed && !done && count > lists.finish_size;
    const side where = lists.source_of(level + 1);
    if (too_long)
        lists.add_bucket(level + 1, start, count, wanted);
    if (where == in_spare)
        copy_to_output(lists, start, done ? wanted : 0);
    join_small_bins(lists, done || too_long ? lists.finish_size + 1 : (needed ? count : 0), start,
                    where);
}

// Adds a tile's digits to `counts`. If stable, it first saves them as they stand in `before`.
template <class Key, bool stable, class Rank>
__device__ void count_tile(const Key *keys, int count, key_order order, digit_rule<Rank> rule,
                           const digit_table<Rank> &table, uint32_t *counts, uint32_t *before)
{
    constexpr int rows = count_rows<Key, stable>;
    for (int first = 0; first < count; first += rows * blockDim.x) {
        Rank own[rows];
        unsigned digits[rows];
        load_rows(own, keys + first, count - first);
        if (stable && first == 0) {
            __syncthreads();
            if (threadIdx.x < most_bins)
                before[threadIdx.x] = counts[threadIdx.x];
            __syncthreads();
        }
        find_digits<Key>(own, rows, order, rule, table,
                         [&](int row, unsigned digit) { digits[row] = digit; });
        for_own_rows<rows>(count - first, [&](int row) { atomicAdd(&counts[digits[row]], 1); });
    }
}

// Each block counts one stripe of neighbouring tiles, which may reach into several buckets.
template <class Key, bool stable, class Rank = rank_for<Key>>
__global__ __launch_bounds__(most_threads, 2) void count_digits(sort_arrays arrays,
                                                                work_lists<Rank> lists, int level)
{
    __shared__ Rank sample[most_samples], splitters[most_bins];
    __shared__ digit_table<Rank> table;
    __shared__ uint32_t counts[most_bins];
    wait_for_earlier_kernels();
    const key_order order = {arrays.order.flip, arrays.order.infinity, stable};
    const Key *keys = arrays.keys.at<Key>(lists.source_of(level));
    const uint32_t bin = threadIdx.x, stripe_length = lists.tiles_per_stripe(level);
    uint32_t tile = blockIdx.x * stripe_length;
    const uint32_t stripe_end = min(tile + stripe_length, lists.tile_count(level));
    if (tile >= stripe_end || (!stable && lists.was_counted_ahead(level)))
        return;

    uint32_t index = bucket_of_tile(lists.buckets(level), lists.bucket_count(level), tile);
    for (; tile < stripe_end; index++) {
        bucket<Rank> *own = lists.buckets(level) + index;
        const uint64_t start = own->start, count = own->count;
        const uint32_t first_tile = own->first_tile, tiles = pieces_of(count, lists.tile_size);
        const uint32_t first_here = tile, end_here = min(stripe_end, first_tile + tiles);
        if (bin < most_bins)
            counts[bin] = 0;
        int bins = (int)min((uint64_t)most_bins, count / lists.items_per_bin());
        digit_rule<Rank> rule = choose_digit<Key, Rank>(
            {keys + start, count, own->needed, order, arrays.seed}, bins, sample, splitters, table,
            table_room(lists, level, bins), counts);
        __syncthreads();

        for (; tile < end_here; tile++) {
            uint64_t offset = uint64_t(tile - first_tile) * lists.tile_size;
            uint32_t size = (uint32_t)min((uint64_t)lists.tile_size, count - offset);
            if (threadIdx.x == 0)
                lists.tiles[tile] = {start + offset, size, index};
            count_tile<Key, stable>(keys + start + offset, size, order, rule, table, counts,
                                    stable ? lists.tile_counts + (size_t)tile * most_bins
                                           : nullptr);
        }
        __syncthreads();
        if (bin < most_bins)
            lists.stripe_row(blockIdx.x, first_here == first_tile)[bin] = counts[bin];

        __threadfence(); // the row comes before the ticket, and the ticket before others' rows
        __syncthreads();
        const uint32_t here = end_here - first_here;
        if (__syncthreads_or(bin == 0 && atomicAdd(&own->tiles_counted, here) + here == tiles)) {
            __threadfence();
            uint64_t total =
                bin < most_bins
                    ? add_up_stripes<stable>(lists, first_tile / stripe_length,
                                             (first_tile + tiles - 1) / stripe_length, bin)
                    : 0;
            close_bucket<Key>(lists, level, own, rule, table, total, splitters);
        }
    }
}

} // namespace upsw
