// The offsets, or the starts of rows, that fall in a block's tile.
#pragma once

#include "common/lib/segments.h"

#include <upsweep/device/tile.cuh>

namespace upsw
{

struct tile_offsets {
    upsw_offsets table;
    size_t *borders; // tile t has the offsets from borders[t] up to borders[t + 1]
    const char **bad_data, *complaint;

    // Fetches the offsets of the tile that is `ahead` of this one into L2.
    __device__ void prefetch(int ahead) const
    {
        if (threadIdx.x != warp_size || !table.offsets || !ahead || blockIdx.x + ahead >= gridDim.x)
            return;
        const size_t size = table.wide ? 8 : 4, most = 1 << 14;
        const size_t begin = borders[blockIdx.x + ahead], end = borders[blockIdx.x + ahead + 1];
        if (begin < end)
            prefetch_items((const char *)table.offsets + begin * size,
                           int(min(end - begin, most) * size));
    }

    // Sets the flags of a tile whose place 0 is item `first`, and checks the offsets on the way.
    __device__ void flag_heads(uint8_t *flags, ptrdiff_t first, int tile_size) const
    {
        bool sound = thread_index() > 0 || (upsw_offset_at(table, 0) == 0 &&
                                            upsw_offset_is_sound(table, table.segment_count));
        for_each(first, tile_size, [&](size_t segment, size_t offset, size_t previous) {
            sound &= previous <= offset;
            size_t place = offset - first;
            if (place < (size_t)tile_size && offset != previous) // one writer for each flag
                flags[place] = 1;
        });
        if (!sound)
            *bad_data = complaint;
    }

    // Writes the total of each segment that ends in the tile.
    template <class T>
    __device__ void write_totals(const T *ended, T empty, T *out, ptrdiff_t first,
                                 int tile_size) const
    {
        for_each(first, tile_size, [&](size_t segment, size_t offset, size_t previous) {
            if (size_t place = offset - first; place < (size_t)tile_size)
                out[segment - 1] = offset == previous ? empty : ended[place];
        });
    }

    // Shares out calls of visit(i, offset i, offset i - 1), for the tile's offsets from 1 on.
    template <class Visit>
    __device__ void for_each(ptrdiff_t first, int tile_size, Visit visit) const
    {
        if (table.offsets)
            return table.wide ? for_each_of((const uint64_t *)table.offsets, visit)
                              : for_each_of((const uint32_t *)table.offsets, visit);
        const size_t length = max(table.row_length, (size_t)1);
        const size_t end = first + tile_size;
#pragma unroll 1
        for (size_t row = pieces_of(max(first, (ptrdiff_t)1), length) + threadIdx.x;
             row <= table.segment_count && row * length < end; row += blockDim.x)
            visit(row, row * length, (row - 1) * length);
    }

    template <class Offset, class Visit>
    __device__ void for_each_of(const Offset *offsets, Visit visit) const
    {
        constexpr int at_once =
            32 / sizeof(Offset); // loads in flight, within the registers to spare
        const size_t begin = max(borders[blockIdx.x], (size_t)1), end = borders[blockIdx.x + 1];
#pragma unroll 1
        for (size_t next = begin + threadIdx.x; next < end; next += at_once * tiling::threads) {
            const int left = (int)min(end - next, (size_t)at_once * tiling::threads);
            Offset own[at_once], previous[at_once];
            for (int k = 0; k < at_once; k++) {
                if (k * tiling::threads < left) {
                    own[k] = offsets[next + k * tiling::threads];
                    previous[k] = offsets[next + k * tiling::threads - 1];
                }
            }
            for (int k = 0; k < at_once; k++)
                if (k * tiling::threads < left)
                    visit(next + k * tiling::threads, own[k], previous[k]);
        }
    }
};

// A thread for each border. The first and the last are fixed, so that even bad offsets are each
// seen by some tile.
static __global__ void find_borders(tile_offsets offsets, tiling cut)
{
    wait_for_earlier_kernels();
    const size_t tile = thread_index();
    if (tile == 0)
        offsets.borders[0] = 0;
    else if (tile < cut.tile_count)
        offsets.borders[tile] =
            upsw_first_segment_from(offsets.table, tile * cut.tile_size - cut.lead);
    else if (tile == cut.tile_count)
        offsets.borders[tile] = offsets.table.segment_count + 1;
}

inline upsw_status share_out_offsets(upsw_context *ctx, upsw_arena &arena, tile_offsets *offsets,
                                     tiling cut)
{
    const int threads = 64;
    offsets->borders = take<size_t>(arena, cut.most_tiles + 1);
    return launch(ctx, thread_for_each(cut.tile_count + 1, threads, true), find_borders, *offsets,
                  cut);
}

} // namespace upsw
