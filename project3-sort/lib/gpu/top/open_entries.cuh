// Going through the entries of one tier that a descent has opened.
#pragma once

#include "pyramid.cuh"

namespace upsw
{

// The entries of one tier that may be in the top: those of some whole groups, and those at the
// segment's ends, which no group within the segment holds.
template <class Key, class Rank = rank_for<Key>>
struct open_entries {
    using vector = entry_vector<Key>;
    const Key *entries;
    uint64_t flip, infinity; // of the order
    uint32_t begin, end;
    const candidate<Rank> *groups; // NULL for all that are whole
    uint32_t group_count;

    __device__ key_order order() const { return {flip, infinity, true}; }

    static constexpr int at_once = sizeof(Key) == 1 ? 2 : 4; // so that a word has a bit for each
    struct batch {
        vector loaded[at_once];
        uint32_t index[at_once];
        int size;

        // Calls visit(its number in the batch, candidate) for each entry.
        template <class Visit>
        __device__ void for_each(key_order any_order, Visit visit) const
        {
            with_known_order<Key>(any_order, [&](key_order order) {
#pragma unroll
                for (int i = 0; i < at_once && i < size; i++) {
                    Rank ranks[vector::size];
                    loaded[i].rank(order, ranks);
                    for (int j = 0; j < vector::size; j++)
                        visit(i * vector::size + j, candidate<Rank>{index[i] + j, ranks[j]});
                }
            });
        }
    };

    // Shares out calls of visit_batch(batch) for the whole groups, and visit(candidate) for the
    // rest.
    template <class VisitBatch, class Visit>
    __device__ void share_out(VisitBatch visit_batch, Visit visit) const
    {
        const uint32_t head_end = min((begin + group_size - 1) & ~(group_size - 1u), end);
        const uint32_t tail = max(end & ~(group_size - 1u), head_end);
        const uint32_t vectors =
            groups ? group_count * vector::per_group : (tail - head_end) / vector::size;
        const uint32_t loose = warp_index() ? tail + lane_index() : begin + lane_index();
        const bool has_loose = warp_index() < 2 && loose < (warp_index() ? end : head_end);
        const Key loose_key = has_loose ? entries[loose] : 0;
#pragma unroll 1
        for (uint32_t first = threadIdx.x; first < vectors; first += at_once * blockDim.x) {
            batch own = {};
#pragma unroll
            for (int i = 0; i < at_once && first + i * blockDim.x < vectors; i++) {
                const uint32_t next = first + i * blockDim.x;
                own.index[i] = groups ? groups[next / vector::per_group].index * group_size +
                                            next % vector::per_group * vector::size
                                      : head_end + next * vector::size;
                own.loaded[i] = *(const vector *)(entries + own.index[i]);
                own.size = i + 1;
            }
            visit_batch(own);
        }
        if (has_loose)
            visit(candidate<Rank>{loose, rank_of<Key>(order(), loose_key)});
    }

    template <class Visit>
    __device__ void for_each(Visit visit) const
    {
        share_out(
            [&](const batch &some) {
                some.for_each(order(), [&](int, candidate<Rank> own) { visit(own); });
            },
            visit);
    }

    // Lists the entries up to `bound`, as far as there is room, and gives a count that is true if
    // there is. `*count` starts as 0. Few pass, so a batch is first sifted into a word of bits.
    __device__ uint32_t collect(candidate<Rank> bound, candidate<Rank> *list, uint32_t room,
                                uint32_t *count) const
    {
        uint32_t place = 0;
        auto take = [&](candidate<Rank> own) {
            if (!(bound < own) && (place = atomicAdd(count, 1)) < room)
                list[place] = own;
        };
        share_out(
            [&](const batch &some) {
                unsigned sifted = 0;
                some.for_each(order(), [&](int number, candidate<Rank> own) {
                    sifted |= own.rank <= bound.rank ? 1u << number : 0;
                });
                for (; sifted && place < room; sifted &= sifted - 1) {
                    const unsigned number = __ffs(sifted) - 1;
                    uint32_t index = some.index[0];
                    for (unsigned i = 1; i < at_once; i++)
                        index = number >= i * vector::size ? some.index[i] : index;
                    index += number % vector::size;
                    take({index, rank_of<Key>(order(), entries[index])});
                }
            },
            take);
        __syncthreads();
        return *count;
    }
};

} // namespace upsw
