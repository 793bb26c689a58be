// The one place that knows how segments are given. For a block's tile it turns keys, flags, offsets
// or rows into a head bit for each place, in shared memory; and it sends totals to their places.
//
// Item 0 is always a head, and so is the place after the last item, which ends the last segment.
#pragma once

#include "lib/segmented_job.h"
#include "tile_offsets.cuh"

namespace upsw
{

struct segment_source {
    const uint8_t *labels; // keys or flags, one for each item; NULL for offsets and rows
    int label_size;        // offsets become flags, and so have 1; rows have 0
    bool by_keys;
    uint32_t row_pattern; // the heads among 32 places from the start of a row
    tile_offsets offsets; // its table's item_count holds for every kind
};

inline segment_source source_of(const upsw_context *ctx, const segmented_job *job)
{
    segment_source source = {
        nullptr, 0, false, 0, {job->table, nullptr, ctx->bad_data, upsw_bad_offsets}};
    if (upsw_has_labels(job->segments)) {
        source.labels = (const uint8_t *)job->segments.array.data;
        source.label_size = (int)upsw_type_size(job->segments.array.type);
        source.by_keys = job->segments.kind == UPSW_BY_KEYS;
    } else if (job->table.offsets) {
        source.label_size = sizeof(uint8_t);
    } else {
        for (size_t place = 0; place < warp_size; place += job->table.row_length)
            source.row_pattern |= 1u << place;
    }
    return source;
}

class tile_heads {
public:
    // For each warp. With more, an H100 would hold four tiles of i32 keys and items, not five.
    static constexpr int most_listed = 184;
    uint32_t *const bits;

    // The bits, and then the labels with a vector to spare on each side.
    static size_t shared_bytes(int label_size, int tile_size)
    {
        return tile_size / 8 + tile_size * label_size + 2 * vector_bytes;
    }

    // Make it between begin_copies and finish_copies.
    __device__ tile_heads(void *room, const segment_source &source, tiling cut)
        : bits((uint32_t *)room), source(source), cut(cut),
          span(span_of(cut, source.offsets.table.item_count)),
          labels((uint8_t *)room + cut.tile_size / 8 + vector_bytes)
    {
        if (source.labels) {
            load_labels();
        } else if (source.offsets.table.offsets) {
#pragma unroll 1
            for (int i = threadIdx.x; i < cut.tile_size / vector_bytes; i += blockDim.x)
                ((uint4 *)labels)[i] = {};
            source.offsets.find_own_borders(cut);
            source.offsets.prefetch(cut);
        }
    }

    // Fills in the bits. Afterwards a warp may read those of its own share of the tile, whose
    // rows are a multiple of `at_once`.
    template <int at_once>
    __device__ void mark() const
    {
        if (source.offsets.table.offsets) {
            source.offsets.flag_heads(labels, span.first, cut.tile_size);
            __syncthreads();
        }
        if (source.label_size)
            with_width(source.label_size, [&](auto label) { compare<decltype(label), at_once>(); });
        else
            mark_rows();
        __syncwarp();
        if (own_tile(cut) == 0 || span.end < cut.tile_size)
            mark_ends();
    }

    // At each head, `ended` has the total of the segment that ends there. A warp has `count` heads,
    // and there are `earlier` ones before them. If they are few, it has listed them in `places`.
    template <class T>
    __device__ void write_totals(const T *ended, uint16_t *places, int count, uint64_t earlier,
                                 T empty, T *out, void *keys_out) const
    {
        if (!source.labels) {
            __syncthreads();
            return source.offsets.write_totals(ended, empty, out, span.first, cut.tile_size);
        }
        __syncwarp();
        with_width(source.label_size, [&](auto key) {
            using Key = decltype(key);
            auto write = [&](int head, int place) {
                if (head > 0 || earlier > 0)
                    out[earlier + head - 1] = ended[place];
                if (keys_out && place < span.end)
                    ((Key *)keys_out)[earlier + head] = ((const Key *)labels)[place];
            };
#pragma unroll 1
            for (int row = 0, done = 0, listed; done < count; done += listed) {
                listed = count <= most_listed ? count : list_rows(row, places);
                row += most_listed / warp_size;
#pragma unroll 1
                for (int head = lane_index(); head < listed; head += warp_size)
                    write(done + head, places[head]);
            }
        });
    }

private:
    const segment_source &source;
    const tiling cut;
    const tile_span span;
    uint8_t *labels;

    // A warp's share of the tile is this many rows of 32 places.
    __device__ int rows() const
    {
        return cut.tile_size / tiling::threads;
    }

    // Lists the heads of as many of a warp's rows as are sure to fit, and gives their count.
    __device__ int list_rows(int first, uint16_t *places) const
    {
        int listed = 0;
        __syncwarp();
        for (int i = 0; i < most_listed / warp_size; i++) {
            const int row = warp_index() * rows() + first + i;
            const unsigned in_row = first + i < rows() ? bits[row] : 0;
            if (in_row >> lane_index() & 1)
                places[listed + lanes_before(in_row)] = row * warp_size + lane_index();
            listed += __popc(in_row);
        }
        __syncwarp();
        return listed;
    }

    // Labels of every width move as bytes. The one before the tile comes too.
    __device__ void load_labels()
    {
        const int size = source.label_size;
        tiling in_bytes = cut;
        in_bytes.tile_size *= size;
        in_bytes.lead *= size;
        labels =
            load_tile(labels, source.labels, source.offsets.table.item_count * size, in_bytes, 1);
        if (int byte = lane_index() - size; own_tile(cut) > 0 && warp_index() == 2 && byte < 0)
            labels[byte] = source.labels[span.first * size + byte];
    }

    // A key is compared with its neighbour, and a flag with zero.
    template <class Label, int at_once>
    __device__ void compare() const
    {
        const int first = own_share(cut) * rows();
        const Label *own = (const Label *)labels + first * warp_size + lane_index();
#pragma unroll 1
        for (int row = first; row < first + rows(); row += at_once) {
            bool differs[at_once]; // a ballot would hold up the loads after it
            for (int k = 0; k < at_once; k++, own += warp_size)
                differs[k] = own[0] != (source.by_keys ? own[-1] : 0);
            for (int k = 0; k < at_once; k++)
                if (unsigned heads = __ballot_sync(all_lanes, differs[k]); lane_index() == 0)
                    bits[row + k] = heads;
        }
    }

    // The heads of rows are known without reading anything.
    __device__ void mark_rows() const
    {
        const size_t length = source.offsets.table.row_length;
#pragma unroll 1
        for (int i = lane_index(); i < rows(); i += warp_size) {
            const int row = own_share(cut) * rows() + i;
            const ptrdiff_t item = span.first + row * warp_size;
            const size_t gap = item > 0 ? length - 1 - (item - 1) % length : -item;
            bits[row] = gap < warp_size ? source.row_pattern << gap : 0;
        }
    }

    // Clears the bits outside the array, whose labels were never loaded, and sets those at its
    // ends.
    __device__ void mark_ends() const
    {
        const int opening = own_tile(cut) == 0 ? span.begin : -1;
#pragma unroll 1
        for (int i = lane_index(); i < rows(); i += warp_size) {
            const int row = own_share(cut) * rows() + i;
            const int begin = opening - row * warp_size, end = span.end - row * warp_size;
            bits[row] = (bits[row] | bits_below(begin + 1) | ~bits_below(end)) &
                        ~bits_below(begin) & bits_below(end + 1);
        }
        __syncwarp();
    }
};

} // namespace upsw
