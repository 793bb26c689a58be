// A block's scan of several neighbouring items a thread. A thread adds up its own in registers,
// which costs one addition an item. The shuffles and barriers are then paid once for them all.
#pragma once

#include "2_warp_shuffles.cuh"

// Replaces each of this thread's `count` items with the sum of all that come before it in the
// block, and gives the block's total. Where the caller's `count` is a constant, the compiler
// unrolls the loops and the items stay in registers.
__device__ inline uint32_t scan_several_items(uint32_t *items, int count)
{
    // begin exercise several_items
    uint32_t own_sum = 0;
#pragma unroll
    for (int i = 0; i < count; i++)
        own_sum += items[i];

    uint32_t total;
    uint32_t before = scan_by_warps(own_sum, &total);
#pragma unroll
    for (int i = 0; i < count; i++) {
        uint32_t item = items[i];
        items[i] = before;
        before += item;
    }
    return total;
    // end exercise; the starter has: return 0;
}
