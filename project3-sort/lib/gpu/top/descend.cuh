// One block finds a segment's top by descending its part of the pyramid. It keeps a bound that at
// least k entries pass, and opens only the groups under those.
#pragma once

#include "lib/gpu/range.cuh"
#include "pyramid.cuh"

#include <upsweep/device/block_scan.cuh>

namespace upsw
{

constexpr int most_descent_threads = 1024, bins_per_thread = 4;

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

// The entries of one tier that may be in the top: those of some whole groups, and those at the
// segment's ends, which no group within the segment holds.
template <class Key, class Rank = rank_for<Key>>
struct open_entries {
    using vector = entry_vector<Key>;
    const Key *entries;
    key_order order;
    uint32_t begin, end;
    const candidate<Rank> *groups; // NULL for all that are whole
    uint32_t group_count;

    // Shares out calls of visit(ranks, the index of the first of them).
    template <class Visit>
    __device__ void for_each(Visit visit) const
    {
        constexpr int at_once = 4;
        const uint32_t head_end = min((begin + group_size - 1) & ~(group_size - 1u), end);
        const uint32_t tail = max(end & ~(group_size - 1u), head_end);
        const uint32_t vectors =
            groups ? group_count * vector::per_group : (tail - head_end) / vector::size;
        const uint32_t loose = warp_index() ? tail + lane_index() : begin + lane_index();
        const bool has_loose = warp_index() < 2 && loose < (warp_index() ? end : head_end);
        const Key loose_key = has_loose ? entries[loose] : 0;
#pragma unroll 1
        for (uint32_t first = threadIdx.x; first < vectors; first += at_once * blockDim.x) {
            vector loaded[at_once];
            uint32_t index[at_once];
            for (int i = 0; i < at_once; i++) {
                const uint32_t own = min(first + i * blockDim.x, vectors - 1);
                index[i] = groups ? groups[own / vector::per_group].index * group_size +
                                        own % vector::per_group * vector::size
                                  : head_end + own * vector::size;
                loaded[i] = *(const vector *)(entries + index[i]);
            }
            with_known_order<Key>(order, [&](key_order known) {
#pragma unroll
                for (int i = 0; i < at_once; i++) {
                    if (first + i * blockDim.x >= vectors)
                        break;
                    Rank ranks[vector::size];
                    loaded[i].rank(known, ranks);
                    visit(ranks, index[i]);
                }
            });
        }
        const Rank loose_rank[] = {rank_of<Key>(order, loose_key)};
        if (has_loose)
            visit(loose_rank, loose);
    }

    // Calls visit(candidate) for those up to `bound`.
    template <class Visit>
    __device__ void for_passing(candidate<Rank> bound, Visit visit) const
    {
        for_each([&](const auto &ranks, uint32_t index) {
            for (Rank rank : ranks)
                if (const candidate<Rank> own = {index++, rank}; !(bound < own))
                    visit(own);
        });
    }
};

// Lists the entries up to `bound`, as far as there is room, and gives a count that is true if there
// is. `*count` starts as 0.
template <class Key, class Rank>
__device__ uint32_t collect(const open_entries<Key> &open, candidate<Rank> bound,
                            candidate<Rank> *list, uint32_t room, uint32_t *count)
{
    uint32_t place = 0;
    open.for_each([&](const auto &ranks, uint32_t index) {
        constexpr int size = sizeof ranks / sizeof(Rank);
        bool passes[size];
        int passing = 0;
        for (int i = 0; i < size; i++)
            passing += passes[i] = !(bound < candidate<Rank>{index + i, ranks[i]});
        if (passing == 0 || place > room)
            return;
        uint32_t next = atomicAdd(count, passing);
        place = next + passing;
        for (int i = 0; i < size; i++)
            if (passes[i] && place <= room)
                list[next++] = {index + i, ranks[i]};
    });
    __syncthreads();
    return *count;
}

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

// Lowers a bound that over `enough` entries pass, until between k and `enough` do. Each round
// counts a range of ranks in bins, and keeps the bin of the kth. Once that is one rank, it goes by
// index.
template <class Key, class Rank>
__device__ candidate<Rank> tighten(const open_entries<Key> &open, candidate<Rank> bound, uint32_t k,
                                   uint32_t enough, uint4 *bins)
{
    rank_range<Rank> range = {~Rank(0), 0};
    bins[threadIdx.x] = {};
    open.for_passing(bound, [&](candidate<Rank> own) {
        range = {min(range.low, own.rank), max(range.high, own.rank)};
    });
    range = block_range(range);
    bound.index = range.high < bound.rank ? no_index : bound.index;
    bound.rank = range.high;

    const int bin_bits = 31 - __clz(blockDim.x * bins_per_thread);
    bool by_index = false;
    for (uint32_t before = 0;;) {
        if (range.low == range.high) {
            range = {open.begin, min(bound.index, open.end - 1)};
            by_index = true;
        }
        const int shift = max(0, 64 - __clzll(range.high - range.low) - bin_bits);
        open.for_passing(bound, [&](candidate<Rank> own) {
            const Rank value = by_index ? own.index : own.rank;
            if (value >= range.low && (!by_index || own.rank == bound.rank))
                atomicAdd((uint32_t *)bins + uint32_t((value - range.low) >> shift), 1);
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

    candidate<Rank> bound = {no_index, ~Rank(0)};
    open_entries<Key> open = {};
    for (;; tier--) {
        open.entries = tower.tier(tier) + (origin >> group_bits * tier);
        open.order = tier ? key_order{} : key_order{job.order.flip, job.order.infinity, true};
        open.begin = begin_in(tier);
        open.end = end >> group_bits * tier;
        uint32_t count, *counter = counts + 2 * tier;
        bool crowded = !open.groups && open.end - open.begin > enough;
        do {
            if (crowded)
                bound = tighten(open, bound, k, enough, room.bins());
            count = collect(open, bound, room.list(tier), room.list_size, counter++);
            crowded = count > (uint32_t)room.list_size;
        } while (crowded);
        open.groups = room.list(tier);
        open.group_count = count;
        if (tier == 0)
            break;
        bound.index = min(bound.index, open.end) * group_size + group_size - 1;
    }

    const candidate<Rank> *sorted = sort_candidates(room.list(0), room.list(1), open.group_count);
    for (uint32_t place = threadIdx.x; place < min(k, open.group_count); place += blockDim.x)
        write_top<Key>(job, segment, start, place, sorted[place].index - begin);
}

} // namespace upsw
