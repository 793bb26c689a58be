// What the GPU sort's kernels hand to one another: the arrays, and lists of work. The lists are
// made and read on the device, so the host queues the same launches whatever the keys are.
#pragma once

#include "common/lib/order/key_rank.cuh"
#include "lib/sort_job.h"

#include <upsweep/device/tile.cuh>

namespace upsw
{

constexpr int most_depth = 8, most_bins = 1 << most_depth, most_levels = 8, most_threads = 512;

// Which copy of the arrays holds an item. It keeps its index from one copy to the next, unless it
// is being moved within its bucket.
enum side : uint32_t { in_input, in_output, in_spare };

struct array_copies {
    const void *input;
    void *output, *spare;

    template <class T>
    __device__ T *at(side where) const
    {
        return (T *)(where == in_input ? input : (where == in_output ? output : spare));
    }
};

struct sort_arrays {
    array_copies keys, values; // values without an input are indices within a segment
    int value_size;
    bool wants_keys; // if not, the output's keys are only working space
    key_order order;
    uint32_t most_written; // of a piece: a short array's top goes straight to its k places
    uint32_t seed;         // of the samples
};

// A job's arrays, with spare copies of `spare` items.
inline sort_arrays arrays_for(const upsw_context *ctx, upsw_arena &arena, const sort_job &job,
                              size_t spare)
{
    auto take_items = [&](size_t size) { return upsw_take(&arena, spare, size); };
    return {{job.keys_in, job.keys_out ? job.keys_out : take_items(job.key_size),
             take_items(job.key_size)},
            {job.values_in, job.values_out, take_items(job.value_size)},
            (int)job.value_size,
            job.keys_out != nullptr,
            job.order,
            0,
            ctx->sample_seed};
}

// Spreads the ranks from `low` to `high` evenly over at most 2^16 bins.
template <class Rank>
struct linear_map {
    Rank low, high;
    int shift; // brings the top bit of high - low to the top of a Rank
    uint32_t scale;

    linear_map() = default;
    __device__ linear_map(Rank low, Rank high, uint32_t bins) : low(low), high(high)
    {
        shift = __clzll((high - low) | 1) - (64 - 8 * (int)sizeof(Rank));
        // This is bins * 2^32 / (top + 1), rounded down, by a division that fits 32 bits.
        uint32_t top = top_word(((high - low) | 1) << shift);
        scale = (bins << 15) / ((top >> 17) + 1);
    }
    __device__ Rank stretch(Rank rank) const { return (rank - low) << shift; }
    __device__ static uint32_t top_word(Rank wide) { return wide >> (8 * sizeof(Rank) - 32); }
    __device__ unsigned bin(Rank rank) const { return __umulhi(top_word(stretch(rank)), scale); }
    __device__ Rank nearest(Rank rank) const { return min(max(rank, low), high); }

    // The bin in the high word, and the fraction of it in the low.
    __device__ uint64_t place(Rank rank) const { return (uint64_t)top_word(stretch(rank)) * scale; }
};

// How a bucket's keys are given their digits.
enum digit_kind { by_line, by_curve, by_splitters };

template <class Rank>
struct digit_rule {
    linear_map<Rank> map; // to a line's bins, or a curve's cells
    int bins;
    digit_kind kind;
    uint32_t first_bin; // of a line's, which is digit 0

    __device__ int depth() const { return 32 - __clz(bins - 1); } // of a tree of splitters
};

// A range that is too long for one block, and so will be split by digit.
template <class Rank>
struct bucket {
    uint64_t start, count;
    uint64_t needed; // how much of its start has to end up sorted: less than all for top-k
    uint32_t first_tile, tiles_counted;
    uint32_t first_entry; // in the tables of bins
    int needed_bins;
    digit_rule<Rank> rule;
    const uint4 *table; // what the rule looks up
    int table_size;
};

// A range that one block moves (a tile of a bucket) or finishes.
struct piece {
    uint64_t start;
    uint32_t count;
    uint32_t from; // a tile's bucket, or the side of a piece to finish
};

// Where a bin's items lie within one tile, once it is in the order of their digits.
struct alignas(4) tile_share {
    uint16_t start, count;
};

struct list_lengths {
    // A level's buckets in the high word and their tiles in the low, so that one addition takes a
    // place in both lists, and the buckets stay in the order of their tiles.
    unsigned long long levels[most_levels + 1];
    uint32_t to_finish, windows;
    uint32_t bad_offsets;
    uint32_t counted_ahead; // keys
};

template <class Rank>
struct work_lists {
    uint32_t tile_size, finish_size; // the most that a block moves, and finishes, at once
    list_lengths *lengths;
    bucket<Rank> *even_buckets, *odd_buckets;
    piece *tiles, *to_finish;

    // A bucket has a bin for each items_per_bin() of its keys, up to most_bins. So it can own the
    // entries from start / items_per_bin() on, and these two tables stay small.
    uint64_t *bin_starts;
    uint4 *digit_tables;

    // Rows of most_bins counts. A block counts a stripe of tiles, and has two rows: for a bucket
    // that began before its stripe, and for the last that begins in it.
    uint64_t *stripe_counts;
    uint32_t *tile_counts; // if stable: for each tile, the keys before it in its stripe and bucket
    uint32_t stripes;
    uint32_t count_ahead; // all the keys, if count_ahead is tried; otherwise 0
    bool output_first;

    // Level 0 reads the input; from then on the spare copy and the output take turns.
    __device__ side source_of(int level) const
    {
        return level == 0 ? in_input : (level % 2 == output_first ? in_output : in_spare);
    }

    // A little under a quarter of a piece, so that four bins still join into one.
    __host__ __device__ uint32_t items_per_bin() const { return finish_size / 9 * 2; }
    __device__ bucket<Rank> *buckets(int level) const
    {
        return level % 2 ? odd_buckets : even_buckets;
    }
    __device__ uint32_t bucket_count(int level) const { return lengths->levels[level] >> 32; }
    __device__ uint32_t tile_count(int level) const { return (uint32_t)lengths->levels[level]; }
    __device__ bool was_counted_ahead(int level) const
    {
        return count_ahead && level < 2 && lengths->counted_ahead == count_ahead;
    }
    __device__ uint32_t tiles_per_stripe(int level) const
    {
        return (tile_count(level) + stripes - 1) / stripes;
    }
    __device__ uint64_t *stripe_row(uint32_t stripe, bool begins_here) const
    {
        return stripe_counts + (2 * stripe + begins_here) * most_bins;
    }

    __device__ void add_bucket(int level, uint64_t start, uint64_t count, uint64_t needed) const
    {
        uint64_t before =
            atomicAdd(&lengths->levels[level], 1ull << 32 | pieces_of(count, tile_size));
        // Assigning a whole bucket would also zero the rest of it, which is slow enough to show.
        bucket<Rank> &added = buckets(level)[before >> 32];
        added.start = start;
        added.count = count;
        added.needed = min(needed, count);
        added.first_tile = (uint32_t)before;
        added.tiles_counted = 0;
    }
    __device__ void add_to_finish(uint64_t start, uint32_t count, side where) const
    {
        to_finish[atomicAdd(&lengths->to_finish, 1)] = {start, count, where};
    }
    __device__ void add_segment(uint64_t start, uint64_t count, uint64_t needed) const
    {
        if (count > finish_size)
            add_bucket(0, start, count, needed);
        else
            add_to_finish(start, count, in_input);
    }
};

// Each warp has rows * 32 neighbouring items of a piece; this is a lane's item in one of its rows.
template <int rows>
__device__ int item_in_row(int row)
{
    return (warp_index() * rows + row) * warp_size + lane_index();
}

// Calls `visit(row)` for a thread's items among the first `count`. Most warps have all of their
// rows, and those take a path without tests.
template <int rows, class Visit>
__device__ void for_own_rows(int count, Visit visit)
{
    const int left = count - warp_index() * rows * warp_size;
    if (left >= rows * warp_size) {
#pragma unroll
        for (int row = 0; row < rows; row++)
            visit(row);
    } else if (left > 0) {
#pragma unroll
        for (int row = 0; row < rows; row++)
            if (row * warp_size + lane_index() < left)
                visit(row);
    }
}

// Calls `visit(row)` for every `step`th of the first `rows`, rounded up to eight. The loop is
// unrolled, so that rows can live in registers.
template <int most_rows, int step, class Visit>
__device__ void for_first_rows(int rows, Visit visit)
{
    static_assert(most_rows % step == 0, "the last visit must not pass the last row");
#pragma unroll
    for (int row = 0; row < most_rows; row += step) {
        if (row > 0 && row % 8 == 0 && row >= rows)
            break;
        visit(row);
    }
}

// Loads a thread's items. Those past `count` become `padding`.
template <class T, class Wide, int rows>
__device__ void load_rows(Wide (&items)[rows], const T *from, int count, Wide padding = 0)
{
    const T *own = from + item_in_row<rows>(0);
    for (Wide &item : items)
        item = padding;
    for_own_rows<rows>(count, [&](int row) { items[row] = own[row * warp_size]; });
}

// Starts bringing a piece of an array into L2, so that its block will not wait for memory.
__device__ inline void prefetch_piece(const void *array, int item_size, piece range)
{
    if (threadIdx.x == 0 && array)
        prefetch_items((const char *)array + range.start * item_size, (int)range.count * item_size);
}

} // namespace upsw
