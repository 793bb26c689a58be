// What the kernels on ids share: reading them, and finding a warp's lanes that have one group.
#pragma once

#include "lib/ids_job.h"

#include <upsweep/device/launch.cuh>
#include <upsweep/device/warp.cuh>

namespace upsw
{

// The groups of the items `first`, first + stride and so on. Those from `end` on are left out.
template <class Group, int rows>
__device__ void load_groups(Group (&groups)[rows], const id_list &ids, size_t first, int stride,
                            size_t end)
{
    const int left = (int)min(end - min(first, end), (size_t)rows * stride);
    with_width(ids.size, [&](auto width) {
        const auto *own = (const decltype(width) *)ids.data + first;
        decltype(width) bits[rows];
        for (int row = 0; row < rows; row++)
            bits[row] = row * stride < left ? own[row * stride] : 0;
        for (int row = 0; row < rows; row++)
            groups[row] = row * stride < left ? group_of(&ids, bits[row]) : ids.groups;
    });
}

// The lanes whose group is the same as this lane's. None is above `highest`, which has at most
// `bits` bits.
template <int bits>
__device__ unsigned lanes_in_group(unsigned group, unsigned highest)
{
    unsigned alike = all_lanes;
#pragma unroll
    for (int bit = 0; bit < bits; bit++) {
        if (bit == bits - 2 && highest >> bit == 0)
            break;
        const bool set = group >> bit & 1; // lanes_agreeing would run ptxas out of predicates
        alike &= __ballot_sync(all_lanes, set) ^ (set ? 0 : all_lanes);
    }
    return alike;
}

__device__ inline void store_index(upsw_array array, size_t size, size_t place, uint64_t index)
{
    with_width(size, [&](auto width) { ((decltype(width) *)array.data)[place] = index; });
}

} // namespace upsw
