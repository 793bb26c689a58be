// Selection in one launch. It has the scan's shape with another middle: mark the tile's items,
// learn from the chain how many were kept before it, and squeeze the marked ones out.
//
// A warp works through its share of the tile in rows of 32 neighbouring items, one to a lane, so
// that a ballot gives a row's marks as one word.
#include "lib/select_job.h"
#include "select_rules.cuh"

#include <upsweep/device/chain.cuh>

using namespace upsw;

// Rows are taken two at a time at least, which is a vector of the widest items for each lane.
template <class T>
constexpr int rows_at_once = sizeof(T) == 8 ? 2 : 4;

// One warp's share of a tile.
template <class T>
struct share {
    T *tile;
    int first_place, rows;
    unsigned *marks; // a word for each row

    __device__ int place(int row) const { return first_place + row * warp_size + lane_index(); }
};

// Marks the items to keep, and counts them. Places outside the array hold anything, so their marks
// are cleared afterwards, a word at a time.
template <class T, class Rule>
__device__ static unsigned mark(share<T> own, tile_span span, Rule rule, bool invert)
{
#pragma unroll 1
    for (int row = 0; row < own.rows; row += rows_at_once<T>) {
        unsigned marks[rows_at_once<T>];
        for (int k = 0; k < rows_at_once<T>; k++)
            marks[k] = __ballot_sync(all_lanes, rule.keeps(own.tile, own.place(row + k)));
        for (int k = 0; k < rows_at_once<T> && lane_index() == 0; k++)
            own.marks[row + k] = marks[k];
    }
    __syncwarp();

    unsigned count = 0;
#pragma unroll 1
    for (int row = lane_index(); row < own.rows; row += warp_size) {
        int first = own.first_place + row * warp_size;
        unsigned inside = bits_below(span.end - first) & ~bits_below(span.begin - first);
        own.marks[row] = (invert ? ~own.marks[row] : own.marks[row]) & inside;
        count += __popc(own.marks[row]);
    }
    return warp_reduce(count, sum<unsigned>());
}

// Moves the marked items to the front of the share. None moves forward, so a row never overwrites
// one that is still to be read.
template <class T>
__device__ static void squeeze(share<T> own)
{
    T *next = own.tile + own.first_place;
#pragma unroll 1
    for (int row = 0; row < own.rows; row += rows_at_once<T>) {
        T items[rows_at_once<T>];
        unsigned marks[rows_at_once<T>];
        for (int k = 0; k < rows_at_once<T>; k++) {
            items[k] = own.tile[own.place(row + k)];
            marks[k] = own.marks[row + k];
        }
        __syncwarp();
        for (int k = 0; k < rows_at_once<T>; k++) {
            if (marks[k] >> lane_index() & 1)
                next[lanes_before(marks[k])] = items[k];
            next += __popc(marks[k]);
        }
    }
}

template <class Index, class T>
__device__ static void write_indices(share<T> own, ptrdiff_t tile_first, void *out, size_t position)
{
    Index *next = (Index *)out + position;
#pragma unroll 2
    for (int row = 0; row < own.rows; row++) {
        unsigned marks = own.marks[row];
        if (marks >> lane_index() & 1)
            next[lanes_before(marks)] = Index(tile_first + own.place(row));
        next += __popc(marks);
    }
}

// Writes the unmarked items from `last` backwards. `kept` items were marked before this share.
template <class T>
__device__ static void write_others(share<T> own, tile_span span, T *last, size_t kept)
{
    T *next = last - (span.first - (ptrdiff_t)kept);
#pragma unroll 4
    for (int row = 0; row < own.rows; row++) {
        const unsigned marks = own.marks[row];
        const int place = own.place(row);
        if (!(marks >> lane_index() & 1) && place >= span.begin && place < span.end)
            next[lanes_before(marks) - place] = own.tile[place];
        next += __popc(marks);
    }
}

// A block's shared memory: the tile, a mark for each place, and the mask if there is one.
template <class T>
struct select_room {
    int tile_size;

    size_t bytes(bool has_mask) const
    {
        return tile_size * sizeof(T) + tile_size / 8 + (has_mask ? tile_size + vector_bytes : 0);
    }
    __device__ T *tile() const { return dynamic_shared<T>(); }
    __device__ unsigned *marks() const { return (unsigned *)(tile() + tile_size); }
    __device__ void *mask() const { return marks() + tile_size / warp_size; }
};

template <class T, class Rule>
__global__ static void select_tiles(select_job job, int index_size, Rule rule, tiling cut,
                                    tile_chain chain)
{
    const T *in = (const T *)job.in.data;
    const int rows = cut.vectors * vector_bytes / sizeof(T);
    const select_room<T> room = {cut.tile_size};
    T *tile = room.tile();
    share<T> own = {tile, warp_index() * rows * warp_size, rows,
                    room.marks() + warp_index() * rows};
    tile_span span = span_of(cut, job.in.count);

    wait_for_earlier_kernels();
    begin_copies();
    chain_link<uint64_t> link(chain);
    load_tile(tile, in, job.in.count, cut);
    rule.load(room.mask(), in, job.in.count, cut);
    finish_copies();

    unsigned count = mark(own, span, rule, job.invert);
    uint64_t start = blockIdx.x == 0 && job.start ? *job.start : 0;
    uint64_t position = link.before_warp(count, start, sum<uint64_t>());
    if (job.kept && is_last_thread())
        *job.kept = position + count;

    if (job.partitions)
        write_others(own, span, (T *)job.out.data + job.in.count - 1, position);
    if (index_size == 0) {
        squeeze(own);
        store_items((T *)job.out.data + position, tile + own.first_place, count);
    } else {
        with_width(index_size, [&](auto index) {
            write_indices<decltype(index)>(own, span.first, job.out.data, position);
        });
    }
}

constexpr ptrdiff_t swaps_per_thread = 4;

// Every thread reads `kept`, so that is in scratch: the caller's `kept_out` may be in host memory.
template <class T>
__global__ static void reverse_others(T *items, size_t count, const uint64_t *kept,
                                      uint64_t *kept_out)
{
    wait_for_earlier_kernels();
    if (thread_index() == 0)
        *kept_out = *kept;
    const size_t first = (size_t)blockIdx.x * blockDim.x * swaps_per_thread + threadIdx.x;
    const ptrdiff_t left = (ptrdiff_t)((count - *kept) / 2 - first);
    if (left <= 0)
        return;
    T *front = items + *kept + first, *back = items + count - 1 - first;
    T fronts[swaps_per_thread], backs[swaps_per_thread];
    for (int k = 0, i = 0; k < swaps_per_thread && i < left; k++, i += (int)blockDim.x) {
        fronts[k] = front[i];
        backs[k] = back[-i];
    }
    for (int k = 0, i = 0; k < swaps_per_thread && i < left; k++, i += (int)blockDim.x) {
        front[i] = backs[k];
        back[-i] = fronts[k];
    }
}

template <class T, class Rule>
static upsw_status run(upsw_context *ctx, upsw_arena arena, const select_job *job, Rule rule)
{
    // Twice the scan's, as less output competes for L2.
    const size_t prefetch_bytes = 2 * upsw_tuning_of(ctx).prefetch_bytes;
    tiling cut = cut_into_tiles(ctx, (const T *)job->in.data, job->in.count,
                                vector_bytes / sizeof(T), prefetch_bytes);
    const size_t shared_bytes = select_room<T>{cut.tile_size}.bytes(job->mask);
    int index_size = job->writes_indices ? (int)upsw_type_size(job->out.type) : 0;

    tile_chain chain;
    UPSW_TRY(make_chain<uint64_t>(ctx, cut.most_tiles, &chain));
    chain.overwrites_input = job->in.data == job->out.data;
    select_job pass = *job;
    if (job->partitions)
        pass.kept = take<uint64_t>(arena, 1);
    UPSW_TRY(launch(ctx, {cut.tile_count, cut.threads, shared_bytes, true}, select_tiles<T, Rule>,
                    pass, index_size, rule, cut, chain));
    const size_t swappers = job->partitions ? pieces_of(job->in.count, 2 * swaps_per_thread) : 0;
    return launch(ctx, thread_for_each(swappers, cut.threads, true), reverse_others<T>,
                  (T *)job->out.data, job->in.count, pass.kept, job->kept);
}

template <class T>
static upsw_status select_as(upsw_context *ctx, upsw_arena arena, const select_job *job)
{
    upsw_type type = job->in.type;
    bool real = upsw_is_float(type);
    if (job->rule == UPSW_KEEP_MASKED)
        return run<T>(ctx, arena, job, masked<T>{job->mask});
    if (job->rule == UPSW_KEEP_UNIQUE)
        return run<T>(ctx, arena, job,
                      first_of_run<T>{T(real ? upsw_bits_of(upsw_highest(type), type) : 0)});
    return run<T>(ctx, arena, job,
                  in_range<T>{T(job->low), T(job->span), T(real ? T(~T(0)) >> 1 : 0)});
}

upsw_status upsw_select_cuda(upsw_context *ctx, upsw_arena arena, const select_job *job)
{
    return with_width(upsw_type_size(job->in.type),
                      [&](auto item) { return select_as<decltype(item)>(ctx, arena, job); });
}
