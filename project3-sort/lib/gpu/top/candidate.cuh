// What top-k compares. A rank and an index together never tie, and their order is the stable one.
#pragma once

#include "common/lib/order/key_rank.cuh"
#include "lib/sort_job.h"

#include <upsweep/device/tile.cuh>

namespace upsw
{

constexpr uint32_t no_index = ~0u;

template <class Rank>
struct alignas(2 * sizeof(Rank)) candidate {
    uint32_t index;
    Rank rank;

    __device__ bool operator<(candidate other) const
    {
        if constexpr (sizeof(Rank) == sizeof(index))
            return bit_cast<uint64_t>(*this) < bit_cast<uint64_t>(other);
        else
            return rank < other.rank || (rank == other.rank && index < other.index);
    }
};

// Writes one place of a segment's top, from the item `index` places after the segment's start. The
// key is read again, since ranks that tie have lost its bits.
template <class Key>
__device__ void write_top(const sort_job &job, size_t segment, size_t start, uint32_t place,
                          uint32_t index)
{
    const size_t to = segment * job.top + place;
    if (job.keys_out)
        ((Key *)job.keys_out)[to] = ((const Key *)job.keys_in)[start + index];
    if (job.value_size)
        with_width(job.value_size, [&](auto width) {
            using Value = decltype(width);
            ((Value *)job.values_out)[to] =
                job.values_in ? ((const Value *)job.values_in)[start + index] : Value(index);
        });
}

} // namespace upsw
