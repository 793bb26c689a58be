// How segments enter the sort. A long one becomes a bucket. A short one becomes a piece; or, where
// there are many, the array is cut into windows, and those that start in a window make one piece.
#pragma once

#include "lib/gpu/split/count.cuh"

namespace upsw
{

struct segment_pieces {
    upsw_offsets table;
    piece *pieces;            // one for each window, maybe empty
    uint64_t *first_segments; // for each window, and one more
    size_t windows;
};

// A piece's last segment overhangs its window. This leaves room for a short one.
__host__ __device__ inline uint32_t window_size(uint32_t finish_size)
{
    return finish_size - finish_size / 8;
}

// One block, with a thread for each offset. A whole array is one segment.
template <class Rank>
__global__ void start_few(work_lists<Rank> lists, upsw_offsets table, uint64_t needed,
                          const char **bad_data, const char *complaint)
{
    wait_for_earlier_kernels();
    const size_t segment = min((size_t)threadIdx.x, table.segment_count);
    if (threadIdx.x == 0)
        *lists.lengths = {};
    if (__syncthreads_or(!upsw_offset_is_sound(table, segment))) {
        if (threadIdx.x == 0) {
            lists.lengths->bad_offsets = 1;
            *bad_data = complaint;
        }
    } else if (segment < table.segment_count) {
        const uint64_t start = upsw_offset_at(table, segment);
        lists.add_segment(start, upsw_offset_at(table, segment + 1) - start, needed);
    }
}

static __global__ void check_offsets(upsw_offsets table, list_lengths *lengths,
                                     const char **bad_data, const char *complaint)
{
    wait_for_earlier_kernels();
    size_t segment = thread_index();
    if (segment <= table.segment_count && !upsw_offset_is_sound(table, segment) &&
        atomicOr(&lengths->bad_offsets, 1) == 0)
        *bad_data = complaint;
}

// A thread for each window.
template <class Rank>
__global__ void start_segments(work_lists<Rank> lists, segment_pieces segments, uint64_t needed)
{
    wait_for_earlier_kernels();
    const size_t window = thread_index(), size = window_size(lists.finish_size);
    const upsw_offsets table = segments.table;
    if (window >= segments.windows)
        return;
    segments.pieces[window] = {};
    if (lists.lengths->bad_offsets)
        return;
    size_t first = upsw_first_segment_from(table, window * size);
    size_t end = upsw_first_segment_from(table, min((window + 1) * size, table.item_count));
    segments.first_segments[window] = first;
    if (window + 1 == segments.windows)
        segments.first_segments[window + 1] = end;
    if (first == end)
        return;

    uint64_t start = upsw_offset_at(table, first), stop = upsw_offset_at(table, end);
    uint64_t last_start = upsw_offset_at(table, end - 1);
    if (stop - start > lists.finish_size || start == last_start) {
        lists.add_segment(last_start, stop - last_start, needed);
        stop = last_start;
    }
    segments.pieces[window] = {start, uint32_t(stop - start), in_input};
}

// The segments within one piece: a bit for each item that starts one, and for each word of those
// bits the nearest start on either side of it.
template <int most_items>
struct segment_map {
    static constexpr int words = most_items / warp_size;
    uint32_t heads[words];
    uint16_t start_before[words], start_after[words];

    // Every thread calls; ends with a barrier.
    __device__ void fill(const segment_pieces &segments, size_t window, piece own)
    {
        const int word = threadIdx.x, used = pieces_of(own.count, warp_size);
        if (word < used)
            heads[word] = 0;
        __syncthreads();
        for (size_t segment = segments.first_segments[window] + threadIdx.x;
             segment < segments.first_segments[window + 1]; segment += blockDim.x)
            if (size_t item = upsw_offset_at(segments.table, segment) - own.start; item < own.count)
                atomicOr(&heads[item / warp_size], 1u << item % warp_size);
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

// Top-k sorts the start of each segment in scratch; this copies it out. A thread for each place.
static __global__ void copy_tops(sort_job job, sort_arrays arrays, const list_lengths *lengths)
{
    wait_for_earlier_kernels();
    const upsw_offsets table = job.segments;
    const size_t place = thread_index(), segment = place / job.top;
    if (segment >= table.segment_count || (table.offsets && lengths->bad_offsets))
        return;
    const size_t item = upsw_offset_at(table, segment) + place % job.top;
    auto copy = [&](const void *sorted, void *tops, size_t size) {
        if (tops && item < upsw_offset_at(table, segment + 1))
            with_width(size, [&](auto width) {
                ((decltype(width) *)tops)[place] = ((const decltype(width) *)sorted)[item];
            });
    };
    copy(arrays.keys.output, job.keys_out, job.key_size);
    copy(arrays.values.output, job.values_out, job.value_size);
}

} // namespace upsw
