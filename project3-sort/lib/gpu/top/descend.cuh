// One block finds a segment's top by descending its part of the pyramid. It keeps a bound that at
// least k entries pass, and opens only the groups under those.
#pragma once

#include "candidate_sort.cuh"
#include "open_entries.cuh"

namespace upsw
{

constexpr int most_descent_threads = 1024;

// The fewest entries that a descent may start from. With fewer, nearly every group is opened.
__host__ __device__ inline size_t fewest_entries(size_t k)
{
    return k + k / 2 + 8;
}

// A block's shared memory: a histogram, and two lists that take turns.
template <class Rank>
struct descent_room {
    int threads, list_size;

    __host__ __device__ size_t bytes() const
    {
        return threads * sizeof(uint4) + 2 * list_size * sizeof(candidate<Rank>);
    }
    __device__ uint4 *bins() const { return dynamic_shared<uint4>(); }
    __device__ candidate<Rank> *list(int tier) const
    {
        return (candidate<Rank> *)(bins() + threads) + tier % 2 * list_size;
    }
};

// The bin of the block's histogram at which the count reaches some number.
struct crossing {
    uint32_t bin, before, through;
};

__device__ inline crossing find_crossing(uint4 own, uint32_t wanted)
{
    __shared__ crossing found;
    const uint32_t counts[bins_per_thread] = {own.x, own.y, own.z, own.w};
    uint32_t before = block_scan(own.x + own.y + own.z + own.w, sum<uint32_t>()).before;
    for (int i = 0; i < bins_per_thread; before += counts[i++])
        if (before < wanted && before + counts[i] >= wanted)
            found = {threadIdx.x * bins_per_thread + i, before, before + counts[i]};
    __syncthreads();
    return found;
}

// Lowers a bound that over `enough` entries pass, until between k and `enough` do. The threads
// bring a range of ranks that holds at least k entries, and any below it are not counted. Each
// round counts the range in bins, and keeps the bin of the kth. Once that is one rank, it goes by
// index.
template <class Key, class Rank>
__device__ candidate<Rank> tighten(const open_entries<Key> &open, rank_range<Rank> range,
                                   candidate<Rank> bound, uint32_t k, uint32_t enough, uint4 *bins)
{
    __shared__ uint32_t outside;
    bins[threadIdx.x] = {};
    range = block_range(range);
    if (range.high < bound.rank)
        bound = {no_index, range.high};
    range.high = bound.rank;

    bool by_index = false;
    for (uint32_t before = 0;;) {
        if (range.low == range.high) {
            range = {open.begin, min(bound.index, open.end - 1)};
            by_index = true;
        }
        const int shift = shift_into_bins(range);
        open.for_each([&](candidate<Rank> own) {
            const Rank value = !by_index ? own.rank : own.rank == bound.rank ? own.index : no_index;
            const bool inside = value - range.low <= range.high - range.low;
            const uint32_t bin = uint32_t((value - range.low) >> shift);
            // Adding to a spare count is quicker than a branch.
            atomicAdd(inside ? (uint32_t *)bins + bin : &outside, 1);
        });
        __syncthreads();
        const uint4 counts = bins[threadIdx.x];
        bins[threadIdx.x] = {};
        const crossing kth = find_crossing(counts, k - before);

        range.low += Rank(kth.bin) << shift;
        range.high = range.low + min(Rank(range.high - range.low), (Rank(1) << shift) - 1);
        if (by_index)
            bound.index = (uint32_t)range.high;
        else if (range.high < bound.rank)
            bound = {no_index, range.high};
        if (before + kth.through <= enough)
            return bound;
        before += kth.before;
    }
}

// A block for each segment, which must have fewer than 2^31 keys.
template <class Key, class Rank = rank_for<Key>>
__global__ __launch_bounds__(most_descent_threads) void descend(sort_job job, pyramid<Key> tower,
                                                                descent_room<Rank> room,
                                                                const char **bad_data,
                                                                const char *complaint)
{
    __shared__ uint32_t counts[2 * most_tiers];
    if (threadIdx.x < 2 * most_tiers)
        counts[threadIdx.x] = 0;
    __shared__ const Key *tiers[most_tiers]; // indexing the argument would copy it to local memory
    for (int i = 0; i < most_tiers && threadIdx.x == 0; i++)
        tiers[i] = tower.tiers[i];
    wait_for_earlier_kernels();
    const size_t segment = blockIdx.x, start = upsw_offset_at(job.segments, segment);
    const size_t stop = upsw_offset_at(job.segments, segment + 1);
    if (!upsw_segment_is_sound(job.segments, segment, start, stop)) {
        if (threadIdx.x == 0)
            *bad_data = complaint;
        return;
    }

    // Indices count from a place that begins a group in every tier.
    const size_t origin = (start + tower.lead) & -(size_t(1) << group_bits * most_tiers);
    const uint32_t begin = start + tower.lead - origin, end = stop + tower.lead - origin;
    const uint32_t k = job.top, enough = k + k / 4 + 16;
    auto begin_in = [&](int tier) {
        return (begin + (1u << group_bits * tier) - 1) >> group_bits * tier;
    };
    int tier = tower.highest;
    while (tier > 0 && end >> group_bits * tier < begin_in(tier) + fewest_entries(k))
        tier--;
    __syncthreads();

    // If the tier above the first has k entries, their range serves, and is a shorter read. Only
    // entries at the segment's ends can lie below it.
    auto range_of = [&](const open_entries<Key> &open) {
        rank_range<Rank> range = {~Rank(0), 0};
        auto take = [&](Rank rank) { range = {min(range.low, rank), max(range.high, rank)}; };
        const uint32_t first = begin_in(tier + 1), last = open.end / group_size;
        if (open.groups || tier == tower.highest || last < first + k)
            open.for_each([&](candidate<Rank> own) { take(own.rank); });
        else
            for (uint32_t i = first + threadIdx.x; i < last; i += blockDim.x)
                take(tiers[tier + 1][(origin >> group_bits * (tier + 1)) + i]);
        return range;
    };
    candidate<Rank> bound = {no_index, ~Rank(0)};
    open_entries<Key> open = {};
    for (;; tier--) {
        open.entries = tiers[tier] + (origin >> group_bits * tier);
        open.flip = tier ? 0 : job.order.flip;
        open.infinity = tier ? 0 : job.order.infinity;
        open.begin = begin_in(tier);
        open.end = end >> group_bits * tier;
        uint32_t count, *counter = counts + 2 * tier;
        bool crowded = !open.groups && open.end - open.begin > enough;
        do {
            if (crowded)
                bound = tighten(open, range_of(open), bound, k, enough, room.bins());
            count = open.collect(bound, room.list(tier), room.list_size, counter++);
            crowded = count > (uint32_t)room.list_size;
        } while (crowded);
        open.groups = room.list(tier);
        open.group_count = count;
        if (tier == 0)
            break;
        bound.index = min(bound.index, open.end) * group_size + group_size - 1;
    }

    const candidate<Rank> *sorted =
        sort_candidates(room.list(0), room.list(1), open.group_count, room.bins());
    for (uint32_t place = threadIdx.x; place < min(k, open.group_count); place += blockDim.x)
        write_top<Key>(job, segment, start, place, sorted[place].index - begin);
}

} // namespace upsw
