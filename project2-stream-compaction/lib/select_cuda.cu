// Selection in one launch. It has the scan's shape with another middle: mark the tile's items,
// learn from the chain how many were kept before it, and squeeze the marked ones out.
//
// A warp works through its share of the tile in rows of 32 neighbouring items, one to a lane, so
// that a ballot gives a row's marks as one word.
#include "select_job.h"

#include <upsweep/device/chain.cuh>
#include <upsweep/device/tile.cuh>

using namespace upsw;

// Rows are taken two at a time at least, which is a vector of the widest items for each lane.
template <class T>
constexpr int rows_at_once = sizeof(T) == 8 ? 2 : 4;

// A rule has `load`, which fetches what it needs besides the tile, and `keeps`.
template <class T>
struct in_range {
    T low, span;
    T float_flip; // every bit but the sign for floats, and none for integers

    __device__ void load(void *room, const T *in, size_t count, tiling cut) {}
    __device__ bool keeps(const T *tile, int place) const
    {
        T item = tile[place], key = std::make_signed_t<T>(item) < 0 ? item ^ float_flip : item;
        return T(key - low) <= span;
    }
};

template <class T>
struct masked {
    const uint8_t *mask;

    __device__ void load(void *room, const T *in, size_t count, tiling cut)
    {
        mask = load_tile(room, mask, count, cut, 1);
    }
    __device__ bool keeps(const T *tile, int place) const { return mask[place] != 0; }
};

template <class T>
struct first_of_run {
    T infinity; // a float's bits for it, or 0 for integers
    T before_tile;
    int first_place; // of the whole array, if this tile has it

    // In place, the item before the tile can be overwritten only by itself, or by a later item; and
    // those wait for this tile's count.
    __device__ void load(void *room, const T *in, size_t count, tiling cut)
    {
        first_place = blockIdx.x == 0 ? cut.lead : -1;
        if (blockIdx.x > 0 && threadIdx.x == 0)
            before_tile = in[span_of(cut, count).first - 1];
    }
    __device__ T canonical(T item) const
    {
        T size = item & T(T(~T(0)) >> 1);
        if (sizeof(T) == 1 || !infinity)
            return item;
        return size > infinity ? T(infinity + 1) : (size == 0 ? size : item);
    }
    __device__ bool keeps(const T *tile, int place) const
    {
        T previous = place > 0 ? tile[place - 1] : before_tile;
        return place == first_place || canonical(tile[place]) != canonical(previous);
    }
};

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

// Shared memory holds the tile, then the marks, then whatever the rule loads.
template <class T, class Rule>
__global__ static void select_tiles(select_job job, int index_size, Rule rule, tiling cut,
                                    tile_chain chain)
{
    const T *in = (const T *)job.in.data;
    const int rows = cut.vectors * vector_bytes / sizeof(T);
    T *tile = dynamic_shared<T>();
    unsigned *marks = (unsigned *)(tile + cut.tile_size);
    share<T> own = {tile, warp_index() * rows * warp_size, rows, marks + warp_index() * rows};
    tile_span span = span_of(cut, job.in.count);

    wait_for_earlier_kernels();
    begin_copies();
    chain_link<uint64_t> link(chain);
    load_tile(tile, in, job.in.count, cut);
    rule.load(marks + cut.tile_size / warp_size, in, job.in.count, cut);
    finish_copies();

    unsigned count = mark(own, span, rule, job.invert);
    uint64_t start = blockIdx.x == 0 && job.start ? *job.start : 0;
    uint64_t position = link.before_warp(count, start, sum<uint64_t>());
    if (job.kept && is_last_thread())
        *job.kept = position + count;

    if (index_size == 0) {
        squeeze(own);
        store_items((T *)job.out.data + position, tile + own.first_place, count);
    } else {
        with_width(index_size, [&](auto index) {
            write_indices<decltype(index)>(own, span.first, job.out.data, position);
        });
    }
}

template <class T, class Rule>
static upsw_status run(upsw_context *ctx, const select_job *job, Rule rule)
{
    const size_t prefetch_bytes = 4 << 20; // twice the scan's, as less output competes for L2
    tiling cut = cut_into_tiles(ctx, (const T *)job->in.data, job->in.count,
                                vector_bytes / sizeof(T), prefetch_bytes);
    size_t shared_bytes = cut.tile_size * sizeof(T) + cut.tile_size / 8;
    if (job->mask)
        shared_bytes += cut.tile_size + vector_bytes;
    int index_size = job->writes_indices ? (int)upsw_type_size(job->out.type) : 0;

    tile_chain chain;
    UPSW_TRY(make_chain<uint64_t>(ctx, cut.most_tiles, &chain));
    chain.overwrites_input = job->in.data == job->out.data;
    return launch(ctx, {cut.tile_count, cut.threads, shared_bytes, true}, select_tiles<T, Rule>,
                  *job, index_size, rule, cut, chain);
}

template <class T>
static upsw_status select_as(upsw_context *ctx, const select_job *job)
{
    upsw_type type = job->in.type;
    bool real = upsw_is_float(type);
    if (job->rule == UPSW_KEEP_MASKED)
        return run<T>(ctx, job, masked<T>{job->mask});
    if (job->rule == UPSW_KEEP_UNIQUE)
        return run<T>(ctx, job,
                      first_of_run<T>{T(real ? upsw_bits_of(upsw_highest(type), type) : 0)});
    return run<T>(ctx, job, in_range<T>{T(job->low), T(job->span), T(real ? T(~T(0)) >> 1 : 0)});
}

upsw_status upsw_select_cuda(upsw_context *ctx, const select_job *job)
{
    return with_width(upsw_type_size(job->in.type),
                      [&](auto item) { return select_as<decltype(item)>(ctx, job); });
}
