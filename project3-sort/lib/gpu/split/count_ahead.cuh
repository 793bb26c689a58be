// Counting two levels in one read. Where a straight line spreads a long array's keys, the line goes
// on to cut each of its bins, so one table of 65,536 counts serves the first two levels. Keys alone
// need no more than that, since their tiles take the next free places.
#pragma once

#include "count.cuh"

namespace upsw
{

constexpr int fine_bins = most_bins * most_bins, ahead_threads = 2 * most_threads;

// Zeros at first.
template <class Rank>
struct counts_ahead {
    unsigned long long pairs[fine_bins / 2]; // two 32-bit counts in each
    uint32_t totals[most_bins];
    digit_rule<Rank> line;

    __device__ uint32_t count(uint32_t bin) const { return pairs[bin / 2] >> bin % 2 * 32; }
};

// A block's shared memory.
template <class Rank>
struct ahead_room {
    uint32_t pairs[fine_bins / 2]; // two 16-bit counts in each
    Rank sample[most_samples];
    uint32_t totals[most_bins];

    __device__ void clear()
    {
        for (int i = threadIdx.x; i < fine_bins / 2; i += blockDim.x)
            pairs[i] = 0;
    }
    // Gives the count as it was.
    __device__ uint16_t add(uint32_t bin)
    {
        return atomicAdd(&pairs[bin / 2], 1u << bin % 2 * 16) >> bin % 2 * 16;
    }
};

// Whether runs of neighbouring keys meet in the fine bins hardly more than random ones would.
// Clusters would crowd the second level's bins, and sorted keys the counters.
template <class Key, class Rank>
__device__ bool seldom_meet(sampled_keys<Key> from, linear_map<Rank> fine, ahead_room<Rank> &room)
{
    constexpr int runs = most_samples / warp_size;
    constexpr int by_chance = most_samples * most_samples / (2 * fine_bins);
    bool met = false;
    for (int run = warp_index(); run < runs; run += ahead_threads / warp_size) {
        const Key key = from.keys[from.count / runs * run + lane_index()];
        met |= room.add(fine.bin(fine.nearest(rank_of<Key>(from.order, key)))) > 0;
    }
    return __syncthreads_count(met) < 2 * by_chance;
}

// Every block makes the same choice. It gives up, and leaves the work to count_digits, if the line
// does not suit the keys; a count that overflows shows in the total.
template <class Key, class Rank = rank_for<Key>>
__global__ __launch_bounds__(ahead_threads, 1) void count_ahead(sort_arrays arrays, uint32_t count,
                                                                counts_ahead<Rank> *all,
                                                                list_lengths *lengths)
{
    ahead_room<Rank> &room = *dynamic_shared<ahead_room<Rank>>();
    room.clear();
    if (threadIdx.x < most_bins)
        room.totals[threadIdx.x] = 0;
    wait_for_earlier_kernels();
    const sampled_keys<Key> from = {(const Key *)arrays.keys.input,
                                    count,
                                    count,
                                    {arrays.order.flip, arrays.order.infinity},
                                    arrays.seed};
    const digit_rule<Rank> line =
        line_over(take_sample(room.sample, most_samples, from), most_bins);
    linear_map<Rank> fine = line.map;
    fine.scale *= most_bins;
    const auto &no_table = *(const digit_table<Rank> *)room.pairs;
    if (!is_wide(line) || !spreads_well(line, no_table, room.sample, most_samples, room.totals) ||
        !seldom_meet(from, fine, room))
        return;
    room.clear();
    __syncthreads();

    constexpr int rows = count_rows<Key, false>, step = rows * ahead_threads;
    with_known_order<Key>(from.order, [&](key_order order) {
        for (size_t first = blockIdx.x * step; first < count; first += gridDim.x * step) {
            const int left = (int)min(count - first, (size_t)step);
            Rank own[rows];
            load_rows(own, from.keys + first, left);
            for_own_rows<rows>(left, [&](int row) {
                room.add(fine.bin(fine.nearest(rank_of<Key>(order, own[row]))));
            });
        }
    });
    __syncthreads();

    for (int i = threadIdx.x; i < fine_bins / 2; i += ahead_threads) {
        const uint32_t even = room.pairs[i] & 0xffff, odd = room.pairs[i] >> 16;
        atomicAdd(&all->pairs[i], (unsigned long long)odd << 32 | even);
        if (uint32_t in_warp = warp_reduce(even + odd, sum<uint32_t>()); lane_index() == 0)
            atomicAdd(&room.totals[2 * i / most_bins], in_warp);
    }
    __syncthreads();
    if (threadIdx.x >= most_bins)
        return;
    atomicAdd(&all->totals[threadIdx.x], room.totals[threadIdx.x]);
    if (uint32_t in_warp = warp_reduce(room.totals[threadIdx.x], sum<uint32_t>()); !lane_index())
        atomicAdd(&lengths->counted_ahead, in_warp);
    if (thread_index() == 0)
        all->line = line;
}

// The rest of count_digits' work, for level 0 or 1. A block for each bucket.
template <class Key, class Rank = rank_for<Key>>
__global__ __launch_bounds__(most_threads) void close_ahead(sort_arrays arrays,
                                                            work_lists<Rank> lists, int level,
                                                            const counts_ahead<Rank> *all)
{
    __shared__ digit_table<Rank> no_table;
    wait_for_earlier_kernels();
    if (!lists.was_counted_ahead(level) || blockIdx.x >= lists.bucket_count(level))
        return;
    bucket<Rank> *own = lists.buckets(level) + blockIdx.x;
    const uint64_t start = own->start, count = own->count, size = lists.tile_size;
    for (uint32_t tile = threadIdx.x; tile * size < count; tile += blockDim.x)
        lists.tiles[own->first_tile + tile] = {
            start + tile * size, (uint32_t)min(size, count - tile * size), blockIdx.x};

    const int bin = threadIdx.x;
    digit_rule<Rank> rule = all->line;
    uint32_t in_bin = level == 0 && bin < most_bins ? all->totals[bin] : 0;
    if (level == 1) {
        const key_order order = {arrays.order.flip, arrays.order.infinity};
        const Rank any = rank_of<Key>(order, arrays.keys.at<Key>(lists.source_of(level))[start]);
        const uint32_t parent = mapped_digit(rule, no_table, any);
        const uint32_t room = (uint32_t)min((uint64_t)most_bins, count / lists.items_per_bin());
        rule.bins = 1 << (31 - __clz(room));
        rule.map.scale *= rule.bins;
        rule.first_bin = parent * rule.bins;
        const int joined = most_bins / rule.bins;
        for (int i = 0; i < joined && bin < rule.bins; i++)
            in_bin += all->count(parent * most_bins + bin * joined + i);
    }
    close_bucket<Key, Rank>(lists, level, own, rule, no_table, in_bin, nullptr);
}

} // namespace upsw
