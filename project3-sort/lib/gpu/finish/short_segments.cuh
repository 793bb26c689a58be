// Keys in very short segments. A warp brings some neighbouring segments into shared memory, and
// each lane sorts whole segments in its registers.
#pragma once

#include "segments.cuh"

namespace upsw
{

template <class Key>
constexpr int longest_short = sizeof(Key) == 8 ? 32 : 64;
constexpr int short_threads = 128, most_per_lane = 8;

// Batcher's odd-even merge sort. This is the step that compares ranks `gap` apart, while sorted
// runs of `run` are being merged.
template <int run = 1, int gap = 1, class Rank, int size>
__device__ __forceinline__ void sort_by_network(Rank (&ranks)[size])
{
#pragma unroll
    for (int i = 0; i + gap < size; i++) {
        if (i / (2 * run) == (i + gap) / (2 * run) && (gap == run) == !(i & gap)) {
            const Rank least = min(ranks[i], ranks[i + gap]);
            ranks[i + gap] = max(ranks[i], ranks[i + gap]);
            ranks[i] = least;
        }
    }
    if constexpr (gap > 1)
        sort_by_network<run, gap / 2>(ranks);
    else if constexpr (2 * run < size)
        sort_by_network<2 * run, 2 * run>(ranks);
}

// A warp's shared memory.
template <class Key, class Rank = rank_for<Key>>
struct short_stage {
    static constexpr int capacity = warp_size * longest_short<Key>;
    Rank padded[capacity + capacity / warp_size]; // so that equal segments start in different banks
    uint16_t starts[most_per_lane * warp_size + 1];

    __device__ Rank &at(unsigned item) { return padded[item + item / warp_size]; }

    // Every lane calls, with its own segment. The network is the least that holds the `longest`.
    template <int size = 4>
    __device__ void sort(unsigned start, int length, int longest)
    {
        if constexpr (size < longest_short<Key>)
            if (longest > size)
                return sort<2 * size>(start, length, longest);
        Rank ranks[size];
#pragma unroll
        for (int i = 0; i < size; i++)
            ranks[i] = i < length ? at(start + i) : ~Rank(0);
        sort_by_network(ranks);
        start = opaque(start); // or every address would wait in a register
#pragma unroll
        for (int i = 0; i < size; i++)
            if (i < length)
                at(start + i) = ranks[i];
    }

    __device__ void load(const Key *keys, int count, key_order order)
    {
        constexpr int at_once = longest_short<Key> / 2;
#pragma unroll 1
        for (int first = lane_index(); first < count; first += at_once * warp_size) {
            Rank bits[at_once], *own = &at(first);
            for (int row = 0; row < at_once; row++)
                bits[row] = row * warp_size < count - first ? keys[first + row * warp_size] : 0;
            for (int row = 0; row < at_once; row++)
                own[row * (warp_size + 1)] = rank_of<Key>(order, bits[row]);
        }
    }

    __device__ void store(Key *keys, int count, key_order order)
    {
        const Rank *own = &at(lane_index());
#pragma unroll 8
        for (int item = lane_index(); item < count; item += warp_size, own += warp_size + 1)
            keys[item] = key_of<Key>(order, *own);
    }
};

// A warp takes `per_lane` * 32 segments, and checks their offsets. If they are not all short, it
// leaves them, and marks their windows as unsorted.
template <class Key>
__global__ __launch_bounds__(short_threads, 5) void sort_short_segments(sort_job job, int per_lane,
                                                                        segment_windows windows)
{
    __shared__ short_stage<Key> stages[short_threads / warp_size];
    short_stage<Key> &stage = *held_in_register(stages + warp_index());
    const upsw_offsets table = job.segments;
    const size_t first = thread_index() / warp_size * warp_size * per_lane;
    wait_for_earlier_kernels();
    if (first >= table.segment_count)
        return;

    const size_t start = upsw_offset_at(table, first), own = first + lane_index();
    size_t ends[most_per_lane], stop = start;
    for (int i = 0; i < most_per_lane && i < per_lane; i++)
        ends[i] = upsw_offset_at(table, min(own + i * warp_size + 1, table.segment_count));
    bool sound = true, all_short = true;
    if (lane_index() == 0)
        stage.starts[0] = 0;
    for (int i = 0; i < most_per_lane && i < per_lane; i++) {
        const size_t earlier = from_earlier_lane(ends[i], 1), begin = lane_index() ? earlier : stop;
        stop = from_lane(ends[i], warp_size - 1);
        sound &= begin <= ends[i];
        all_short &= ends[i] - begin <= longest_short<Key>;
        stage.starts[i * warp_size + lane_index() + 1] = uint16_t(ends[i] - start);
    }
    const bool is_last = first + per_lane * warp_size >= table.segment_count;
    if (!__all_sync(all_lanes, sound) || (first == 0 && start != 0) ||
        (is_last ? stop != table.item_count : stop > table.item_count))
        return windows.complain();
    if (!__all_sync(all_lanes, all_short))
        return windows.mark_unsorted(start, stop);

    job.order.ties = false;
    // As many rows of 32 segments at a time as fit.
#pragma unroll 1
    for (int row = 0, end; row < per_lane * warp_size; row = end) {
        __syncwarp();
        const int from = stage.starts[row];
        for (end = per_lane * warp_size; stage.starts[end] - from > stage.capacity;)
            end -= warp_size;
        const int count = stage.starts[end] - from;
        with_known_order<Key>(job.order, [&](key_order order) {
            stage.load((const Key *)job.keys_in + start + from, count, order);
        });
        __syncwarp();
#pragma unroll 1
        for (int segment = row + lane_index(); segment < end; segment += warp_size) {
            const int length = stage.starts[segment + 1] - stage.starts[segment];
            stage.sort(stage.starts[segment] - from, length, (int)warp_max(uint32_t(length)));
        }
        __syncwarp();
        with_known_order<Key>(job.order, [&](key_order order) {
            stage.store((Key *)job.keys_out + start + from, count, order);
        });
    }
}

} // namespace upsw
