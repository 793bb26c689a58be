// Radix sort, a byte at a time from the lowest. Each warp counts the digits of its own tile. One
// scan of all the counts, ordered by digit and then by tile, says where each tile's keys of each
// digit go. The warp then reads its tile again, and sends the keys there in their old order.
#include "steps.h"

#include <upsweep/device/launch.cuh>
#include <upsweep/device/warp.cuh>
#include <upsweep/scan.h>

using namespace upsw;

constexpr int digits = 256;
constexpr size_t tile_size = 2048; // so that there is only one count for every eight keys

struct radix_pass {
    const uint32_t *from;
    size_t count, tiles;
    int shift;
    uint32_t *places; // for each digit and tile: a count, and after the scan a place

    __device__ int digit_at(size_t i) const { return (int)(from[i] >> shift) & (digits - 1); }
};

static __global__ void count_tiles(radix_pass pass)
{
    const size_t tile = thread_index() / warp_size, end = min((tile + 1) * tile_size, pass.count);
    uint32_t *counts = dynamic_shared<uint32_t[digits]>()[warp_index()];
    if (tile >= pass.tiles)
        return;
    // begin exercise count_digits
    for (int digit = lane_index(); digit < digits; digit += warp_size)
        counts[digit] = 0;
    __syncwarp();
    for (size_t i = tile * tile_size + lane_index(); i < end; i += warp_size)
        atomicAdd(&counts[pass.digit_at(i)], 1);
    __syncwarp();
    for (int digit = lane_index(); digit < digits; digit += warp_size)
        pass.places[digit * pass.tiles + tile] = counts[digit];
    // end exercise
}

// Atomics would hand out places in any order, and undo the earlier passes. So the lanes that have
// the same digit find each other, and take neighbouring places in the order of the lanes.
static __global__ void scatter_in_order(radix_pass pass, uint32_t *to)
{
    const size_t tile = thread_index() / warp_size, end = min((tile + 1) * tile_size, pass.count);
    uint32_t *next_places = dynamic_shared<uint32_t[digits]>()[warp_index()];
    if (tile >= pass.tiles)
        return;
    for (int digit = lane_index(); digit < digits; digit += warp_size)
        next_places[digit] = pass.places[digit * pass.tiles + tile];

    for (size_t row = tile * tile_size; row < end; row += warp_size) {
        const size_t i = row + lane_index();
        const int digit = i < end ? pass.digit_at(i) : digits;
        const unsigned alike = __match_any_sync(all_lanes, digit);
        __syncwarp();
        if (i < end)
            to[next_places[digit] + lanes_before(alike)] = pass.from[i];
        __syncwarp();
        if (i < end && lanes_before(alike) == 0)
            next_places[digit] += __popc(alike);
    }
}

upsw_status sort_radix_byte(const problem *p)
{
    const size_t count = p->in.count, tiles = pieces_of(count, tile_size);
    grid warp_for_each = thread_for_each(tiles * warp_size, p->block_size);
    warp_for_each.shared_bytes = p->block_size / warp_size * sizeof(uint32_t[digits]);
    uint32_t *spare;
    UPSW_TRY(scratch(p->ctx, count + digits * tiles, &spare));
    radix_pass pass = {(const uint32_t *)p->in.data, count, tiles, 0, spare + count};
    const upsw_array places = UPSW_ARRAY(pass.places, digits * tiles);

    for (; pass.shift < 32; pass.shift += 8) {
        uint32_t *to = pass.shift % 16 ? (uint32_t *)p->out.data : spare;
        UPSW_TRY(launch(p->ctx, warp_for_each, count_tiles, pass));
        UPSW_TRY(upsw_scan(p->ctx, places, places, UPSW_SUM, UPSW_EXCLUSIVE));
        UPSW_TRY(launch(p->ctx, warp_for_each, scatter_in_order, pass, to));
        pass.from = to;
    }
    return UPSW_OK;
}
