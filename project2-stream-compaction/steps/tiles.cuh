// A scan of any length, from a kernel that scans tiles. Each block scans a tile of two items a
// thread, and reports the tile's sum. The sums are scanned in the same way, and then added to their
// tiles.
#pragma once

#include "steps.h"

#include <upsweep/device/launch.cuh>

using tile_kernel = void (*)(const uint32_t *in, uint32_t *out, size_t count, uint32_t *sums);

static __global__ void add_to_tiles(uint32_t *items, size_t count, const uint32_t *before_tile)
{
    const size_t first = (size_t)blockIdx.x * 2 * blockDim.x;
    const unsigned low = threadIdx.x, high = threadIdx.x + blockDim.x;
    const uint32_t before = before_tile[blockIdx.x];
    if (first + low < count)
        items[first + low] += before;
    if (first + high < count)
        items[first + high] += before;
}

// `sums` has room for this level's sums, and after them for those of the levels above.
static upsw_status scan_level(const problem *p, tile_kernel kernel, size_t shared_bytes,
                              const uint32_t *in, uint32_t *out, size_t count, uint32_t *sums)
{
    size_t tiles = upsw::pieces_of(count, 2 * (size_t)p->block_size);
    upsw::grid block_for_each_tile = {tiles, p->block_size, shared_bytes};
    UPSW_TRY(upsw::launch(p->ctx, block_for_each_tile, kernel, in, out, count, sums));
    if (tiles <= 1)
        return UPSW_OK;
    UPSW_TRY(scan_level(p, kernel, shared_bytes, sums, sums, tiles, sums + tiles));
    return upsw::launch(p->ctx, {tiles, p->block_size}, add_to_tiles, out, count, sums);
}

// Each block of `kernel` gets `shared_bytes` of shared memory.
static upsw_status scan_by_tiles(const problem *p, tile_kernel kernel, size_t shared_bytes)
{
    // The levels above the first have fewer sums, all together, than the first.
    uint32_t *sums;
    size_t tiles = upsw::pieces_of(p->in.count, 2 * (size_t)p->block_size);
    UPSW_TRY(upsw::scratch(p->ctx, 2 * tiles, &sums));
    return scan_level(p, kernel, shared_bytes, (const uint32_t *)p->in.data,
                      (uint32_t *)p->out.data, p->in.count, sums);
}
