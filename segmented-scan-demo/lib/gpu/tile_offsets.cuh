// The offsets, or the starts of rows, that fall in a block's tile.
//
// Empty segments can put any number of offsets in one tile. So the offsets are cut into batches,
// each longer than a tile. A batch that lies wholly in one tile is checked, and its empty segments
// get their totals, in an earlier launch; the tile only searches it for the other segments.
#pragma once

#include "common/lib/gpu/search.cuh"

#include <upsweep/device/tile.cuh>

namespace upsw
{

__host__ __device__ inline size_t batch_size(int tile_size)
{
    return 2 * (size_t)tile_size;
}

// This block's offsets are those from the first of these up to the second.
__device__ inline size_t (&own_borders())[2]
{
    __shared__ size_t borders[2];
    return borders;
}

// The first and the last border are fixed, so that even bad offsets are each seen by some tile.
template <class Search>
__device__ size_t border_of(upsw_offsets table, tiling cut, size_t tile, Search first_segment_from)
{
    if (tile == 0 || tile == cut.tile_count)
        return tile ? table.segment_count + 1 : 0;
    table.segment_count++; // an open end's last offset may lie in any tile
    return first_segment_from(table, tile * cut.tile_size - cut.lead);
}

struct tile_offsets {
    upsw_offsets table;
    size_t *borders; // of every tile, or NULL where a few tiles each find their own
    const char **bad_data, *complaint;

    // Fills in own_borders. A barrier must follow.
    __device__ void find_own_borders(tiling cut) const
    {
        const int which = warp_index() - 2;
        if (which != 0 && which != 1)
            return;
        // Offsets that the block can read all at once are not worth a search.
        const bool takes_all = !borders && table.segment_count <= 8 * tiling::threads;
        const size_t tile = takes_all ? which * cut.tile_count : own_tile(cut) + which;
        const size_t border =
            borders ? borders[tile] : border_of(table, cut, tile, warp_first_segment_from);
        if (lane_index() == 0)
            own_borders()[which] = border;
    }

    // Fetches a later block's offsets into L2.
    __device__ void prefetch(tiling cut) const
    {
        const unsigned tile = own_tile(cut) + cut.prefetch;
        if (threadIdx.x != warp_size || !borders || !cut.prefetch || tile >= gridDim.x)
            return;
        const size_t size = table.wide ? 8 : 4, most = 1 << 14;
        const size_t begin = borders[tile], end = borders[tile + 1];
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

    // The segment of an item in this block's tile, or of the one before the tile.
    __device__ size_t segment_of(size_t item) const
    {
        if (!table.offsets)
            return item / table.row_length;
        const size_t last = table.segment_count;
        const size_t next = bisect(min(own_borders()[0], last), min(own_borders()[1], last),
                                   [&](size_t i) { return upsw_offset_at(table, i) <= item; });
        return max(next, (size_t)1) - 1;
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
            return table.wide
                       ? for_each_of((const uint64_t *)table.offsets, first, tile_size, visit)
                       : for_each_of((const uint32_t *)table.offsets, first, tile_size, visit);
        const size_t length = max(table.row_length, (size_t)1);
        const size_t end = first + tile_size;
#pragma unroll 1
        for (size_t row = pieces_of(max(first, (ptrdiff_t)1), length) + threadIdx.x;
             row <= table.segment_count && row * length < end; row += blockDim.x)
            visit(row, row * length, (row - 1) * length);
    }

    template <class Offset, class Visit>
    __device__ void for_each_of(const Offset *offsets, ptrdiff_t first, int tile_size,
                                Visit visit) const
    {
        const size_t batch = batch_size(tile_size), end = own_borders()[1];
        size_t begin = max(own_borders()[0], (size_t)1), stop = end;
        if (begin + batch < end)
            stop = pieces_of(begin, batch) * batch + 1;
#pragma unroll 1
        while (true) {
            for_all(offsets, begin, stop, visit);
            if (stop == end)
                return;
            begin = (end - 1) / batch * batch + 1;
            for_distinct(offsets, stop, begin, first, tile_size, visit);
            stop = end;
        }
    }

    // Whole batches.
    template <class Offset, class Visit>
    __device__ void for_distinct(const Offset *offsets, size_t begin, size_t end, ptrdiff_t first,
                                 int tile_size, Visit visit) const
    {
        const size_t batch = batch_size(tile_size);
#pragma unroll 1
        for (size_t i = begin + threadIdx.x * batch; i < end; i += tiling::threads * batch)
            if (size_t(offsets[i + batch - 1]) - offsets[i - 1] > (size_t)tile_size)
                *bad_data = complaint; // and the earlier launch has passed over the batch
        for_distinct_offsets(table, begin, end, first, tile_size,
                             [&](size_t i) { visit(i, offsets[i], offsets[i - 1]); });
    }

    template <class Offset, class Visit>
    __device__ void for_all(const Offset *offsets, size_t begin, size_t end, Visit visit) const
    {
        constexpr int at_once =
            32 / sizeof(Offset); // loads in flight, within the registers to spare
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

// Where the totals go, if the call has any, and the bits of an empty segment's.
struct empty_totals {
    void *out;
    size_t size;
    uint64_t bits;
};

// The first blocks have a batch each, and the rest a thread for each border.
static __global__ void prepare_tiles(tile_offsets offsets, tiling cut, unsigned batches,
                                     empty_totals empty)
{
    wait_for_earlier_kernels();
    const upsw_offsets table = offsets.table;
    if (blockIdx.x >= batches) {
        if (size_t tile = thread_index() - (size_t)batches * blockDim.x; tile <= cut.tile_count)
            offsets.borders[tile] = border_of(table, cut, tile, upsw_first_segment_from);
        return;
    }
    const size_t first = blockIdx.x * batch_size(cut.tile_size);
    const size_t end = first + batch_size(cut.tile_size);
    if (upsw_offset_at(table, end) - upsw_offset_at(table, first) > (size_t)cut.tile_size)
        return;
    constexpr int at_once = 4; // a batch is a multiple of this many rounds of the block
#pragma unroll 1
    for (size_t next = first + threadIdx.x; next < end; next += at_once * blockDim.x) {
        size_t starts[at_once], stops[at_once];
        for (int k = 0; k < at_once; k++) {
            starts[k] = upsw_offset_at(table, next + k * blockDim.x);
            stops[k] = upsw_offset_at(table, next + k * blockDim.x + 1);
        }
        for (int k = 0; k < at_once; k++) {
            if (starts[k] > stops[k])
                *offsets.bad_data = offsets.complaint;
            if (starts[k] == stops[k] && empty.out)
                with_width(empty.size, [&](auto total) {
                    ((decltype(total) *)empty.out)[next + k * blockDim.x] = empty.bits;
                });
        }
    }
}

inline upsw_status share_out_offsets(upsw_context *ctx, upsw_arena &arena, tile_offsets *offsets,
                                     tiling cut, empty_totals empty)
{
    const int threads = 128;
    const size_t batches = offsets->table.segment_count / batch_size(cut.tile_size);
    size_t *borders = take<size_t>(arena, cut.most_tiles + 1);
    if (batches == 0 && cut.tile_count <= (size_t)4 * upsw_card_of(ctx).multiprocessors)
        return UPSW_OK;
    offsets->borders = borders;
    return launch(ctx, {batches + pieces_of(cut.tile_count + 1, threads), threads, 0, true},
                  prepare_tiles, *offsets, cut, (unsigned)batches, empty);
}

} // namespace upsw
