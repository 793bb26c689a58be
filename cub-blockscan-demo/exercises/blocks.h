// The check of a block's scan. Each block scans its own tile, which zeros fill up.
#pragma once

#include "common/exercises/exercise.h"

using scan_of_items = uint32_t (*)(uint32_t *items, int count);

template <uint32_t (*Scan)(uint32_t item, uint32_t *total)>
__device__ uint32_t of_one_item(uint32_t *items, int)
{
    uint32_t total = 0;
    items[0] = Scan(items[0], &total);
    return total;
}

template <scan_of_items Scan, int Items>
__global__ void __launch_bounds__(1024)
    scan_tiles(const uint32_t *in, uint32_t *before, uint32_t *totals, size_t count)
{
    const size_t first = upsw::thread_index() * Items;
    uint32_t items[Items];
    for (int i = 0; i < Items; i++)
        items[i] = first + i < count ? in[first + i] : 0;
    const uint32_t total = Scan(items, Items);
    for (int i = 0; i < Items; i++)
        if (first + i < count)
            before[first + i] = items[i];
    if (first < count)
        totals[upsw::thread_index()] = total;
}

template <scan_of_items Scan, int Items = 1>
void check_blocks(trial &t)
{
    const size_t size = (size_t)t.block_size * Items;
    const words in = t.random();
    words before(t.count), sums(upsw::pieces_of(t.count, size)),
        totals(upsw::pieces_of(t.count, Items));
    for (size_t i = 0; i < t.count; i++) {
        before[i] = sums[i / size];
        sums[i / size] += in[i];
    }
    for (size_t thread = 0; thread < totals.size(); thread++)
        totals[thread] = sums[thread / t.block_size];
    const uint32_t *items = t.input("items", in);
    uint32_t *scanned = t.output("before", before);
    t.launch({sums.size(), t.block_size}, scan_tiles<Scan, Items>, items, scanned,
             t.output("total", totals), t.count);
}
