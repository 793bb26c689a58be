// Many segments in one piece. The array is cut into windows, and the segments that start in a
// window are finished together.
#pragma once

#include "common/lib/gpu/search.cuh"
#include "lib/gpu/lists.cuh"

#include <upsweep/device/block_scan.cuh>

namespace upsw
{

struct segment_range {
    uint64_t first, end;
};

// A piece's last segment overhangs its window. This leaves room for a short one.
inline uint32_t window_size(uint32_t finish_size)
{
    return finish_size - finish_size / 8;
}

struct segment_windows {
    upsw_offsets table;
    size_t count;
    uint32_t size;
    bool *unsorted; // for each window, or NULL if all are

    // Two lists, with an entry for each window that has a piece.
    piece *pieces;
    segment_range *segments;

    list_lengths *lengths;
    const char **bad_data, *complaint;

    __device__ void complain() const
    {
        if (atomicOr(&lengths->bad_offsets, 1) == 0)
            *bad_data = complaint;
    }

    // A warp marks the windows of a range of items.
    __device__ void mark_unsorted(size_t start, size_t stop) const
    {
        for (size_t window = start / size + lane_index(); window * size < stop; window += warp_size)
            unsorted[window] = true;
    }
};

// The segments within one piece: a bit for each item that starts one, and for each word of those
// bits the nearest start on either side of it.
template <int most_items>
struct segment_map {
    static constexpr int words = most_items / warp_size;
    uint32_t heads[words];
    uint16_t start_before[words], start_after[words];

    // Every thread calls; ends with a barrier.
    __device__ void fill(upsw_offsets table, segment_range segments, piece own)
    {
        const int word = threadIdx.x, used = pieces_of(own.count, warp_size);
        if (word < used)
            heads[word] = 0;
        __syncthreads();
        auto mark = [&](size_t segment) {
            if (size_t item = upsw_offset_at(table, segment) - own.start; item < own.count)
                atomicOr(&heads[item / warp_size], 1u << item % warp_size);
        };
        if (segments.end - segments.first > 2 * most_items)
            for_distinct_offsets(table, segments.first, segments.end, own.start, own.count, mark);
        else
            for (size_t i = segments.first + threadIdx.x; i < segments.end; i += blockDim.x)
                mark(i);
        __syncthreads();

        uint32_t bits = word < used ? heads[word] : 0;
        uint32_t last = bits ? word * warp_size + 31 - __clz(bits) : 0;
        last = block_scan(last, extreme<uint32_t>{0}).before;
        __syncthreads();
        const int mirror = used - 1 - word; // the second scan runs from the right
        bits = word < used ? heads[mirror] : 0;
        uint32_t next = bits ? mirror * warp_size + __ffs(bits) - 1 : own.count;
        next = block_scan(next, extreme<uint32_t>{~0u}).before;
        if (word < used) {
            start_before[word] = last;
            start_after[mirror] = min(next, own.count);
        }
        __syncthreads();
    }

    __device__ uint32_t start_of(uint32_t item) const
    {
        uint32_t bits = heads[item / warp_size] << (31 - item % warp_size);
        return bits ? item - __clz(bits) : start_before[item / warp_size];
    }

    __device__ uint32_t end_of(uint32_t item) const
    {
        uint32_t bits = heads[item / warp_size] >> item % warp_size >> 1;
        return bits ? item + __ffs(bits) : start_after[item / warp_size];
    }
};

} // namespace upsw
