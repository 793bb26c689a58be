// A pyramid over the keys. Tier 0 is the keys themselves, and each entry of a higher tier is the
// least rank in a group of 32 entries below it. The first k keys all lie under the first k entries
// of a tier: a key under any other entry has a key from each of those k before it.
#pragma once

#include "candidate.cuh"

namespace upsw
{

constexpr int group_bits = 5, group_size = 1 << group_bits, most_tiers = 5;

// The order of entries that are ranks already.
constexpr key_order as_ranks = {0, 0, true};

// Groups are aligned in memory and know nothing of segments. A group that reaches outside the keys
// has an entry that means nothing.
template <class Key>
struct pyramid {
    const Key *tiers[most_tiers];
    int highest;
    int lead; // places of tier 0 before key 0
};

template <class Key>
struct alignas(vector_bytes) entry_vector {
    static constexpr int size = vector_bytes / sizeof(Key), per_group = group_size / size;
    uint4 bits;

    __device__ void rank(key_order order, rank_for<Key> (&ranks)[size]) const
    {
        Key keys[size];
        memcpy(keys, &bits, sizeof keys);
        for (int i = 0; i < size; i++)
            ranks[i] = rank_of<Key>(order, keys[i]);
    }
};

// Makes the two tiers above `entries`, of which the groups from `first` up to `end` are whole. A
// warp reads 32 groups.
template <class Key, class Rank = rank_for<Key>>
__global__ void rank_groups(const Key *entries, size_t first, size_t end, key_order any_order,
                            Key *above, Key *two_above)
{
    using vector = entry_vector<Key>;
    constexpr int rows = vector::per_group;
    const size_t warp = thread_index() / warp_size;
    const int lane = lane_index();
    wait_for_earlier_kernels();
    if (warp * group_size >= end)
        return;

    const vector *own = (const vector *)entries + warp * rows * warp_size + lane;
    vector loaded[rows] = {};
    for (int row = 0; row < rows; row++)
        if (size_t group = warp * group_size + row * vector::size + lane / rows;
            group >= first && group < end)
            loaded[row] = own[row * warp_size];
    Rank least[rows];
    with_known_order<Key>(any_order, [&](key_order order) {
#pragma unroll
        for (int row = 0; row < rows; row++) {
            Rank ranks[vector::size];
            loaded[row].rank(order, ranks);
            least[row] = ranks[0];
            for (Rank rank : ranks)
                least[row] = min(least[row], rank);
        }
    });

    // The lanes that share groups halve their rows at each exchange, until each has one group.
#pragma unroll
    for (int gap = rows / 2; gap > 0; gap /= 2) {
#pragma unroll
        for (int row = 0; row < rows / 2; row++) {
            if (row >= gap)
                continue;
            const Rank low = least[row], high = least[row + gap];
            least[row] = min(lane & gap ? high : low,
                             __shfl_xor_sync(all_lanes, lane & gap ? low : high, gap));
        }
    }
    above[warp * group_size + lane % rows * vector::size + lane / rows] = Key(least[0]);
    if (const Rank of_warp = warp_min(least[0]); lane == 0)
        two_above[warp] = Key(of_warp);
}

// Builds tiers, two at a time, until there is tier `wanted`.
template <class Key>
upsw_status build_pyramid(upsw_context *ctx, upsw_arena &arena, const sort_job &job, int wanted,
                          pyramid<Key> *built)
{
    const int threads = 128, lead = bytes_past(job.keys_in, line_bytes) / (int)sizeof(Key);
    *built = {{(const Key *)job.keys_in - lead}, 0, lead};
    size_t entries = job.count + lead, most_entries = job.count + line_bytes;
    for (int tier = 0; tier < wanted; tier += 2) {
        const size_t groups = entries / group_size;
        entries = groups / group_size;
        most_entries = pieces_of(most_entries, size_t(group_size) * group_size);
        Key *above = take<Key>(arena, most_entries * group_size);
        Key *two_above = take<Key>(arena, most_entries);
        UPSW_TRY(launch(ctx, thread_for_each(groups, threads, true), rank_groups<Key>,
                        built->tiers[tier], tier ? 0 : pieces_of(lead, group_size), groups,
                        tier ? as_ranks : job.order, above, two_above));
        built->tiers[tier + 1] = above;
        built->tiers[built->highest = tier + 2] = two_above;
    }
    return UPSW_OK;
}

} // namespace upsw
