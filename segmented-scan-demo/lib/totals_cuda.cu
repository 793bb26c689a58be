// Totals by offsets or rows that need no head flags, and so cost little more than one read.
#include "common/lib/reduce_range.cuh"
#include "common/lib/search.cuh"
#include "common/lib/with_operator.cuh"
#include "segmented_job.h"

#include <algorithm>

using namespace upsw;

constexpr int block_warps = 16, block_size = block_warps * warp_size;

template <class In, class Out, class Op, class Value = value_for<Op>>
struct totals {
    const In *in;
    Out *out;
    upsw_offsets table;
    Value initial;
    Op op;

    __device__ void write(size_t segment, Value total) const
    {
        out[segment] = Out(op(initial, total));
    }
};

// Rows of whole, aligned vectors. A row has a power of two of lanes, and each reads a round's
// bytes.
template <class In, class Out, class Op, class Value = value_for<Op>>
__global__ static void reduce_short_rows(totals<In, Out, Op> job, int lane_bits)
{
    struct alignas(vector_bytes) vector {
        In items[vector_bytes / sizeof(In)];
    };
    constexpr int most = round_bytes / vector_bytes;
    const int per_row = int(job.table.row_length * sizeof(In) / vector_bytes);
    const size_t row = thread_index() >> lane_bits;
    const int first = threadIdx.x % (1 << lane_bits) * most;
    const int left = row < job.table.segment_count ? per_row - first : 0;
    wait_for_earlier_kernels();
    vector own[most] = {};
    for (int i = 0; i < most; i++)
        if (i < left)
            own[i] = ((const vector *)job.in)[row * per_row + first + i];
    Value total = job.op.identity();
    for (int i = 0; i < most; i++)
        if (i < left)
            for (In item : own[i].items)
                total = job.op(total, Value(item));
    for (int gap = 1; gap < 1 << lane_bits; gap *= 2)
        total = job.op(total, from_lane(total, lane_index() + gap));
    if (first == 0 && left > 0)
        job.write(row, total);
}

// In a large array, a segment that is too long for one warp is cut where the array's chunks meet. A
// chunk then holds parts of at most two: one that began earlier, and one that begins in it.
template <class Value>
struct chunk_parts {
    size_t size, count;
    Value *continued, *begun;
    size_t *segments; // of the part that begins, or segment_count
};

// Who adds up a segment: a warp, a block, or the chunks' warps.
struct division {
    int per_block; // segments, at most one for each warp
    size_t blocks, most_for_warp, most_for_block;
};

template <class In, class Out, class Op, class Value>
__device__ static void reduce_chunk(const totals<In, Out, Op> &job, chunk_parts<Value> parts,
                                    size_t chunk, size_t shortest)
{
    const upsw_offsets table = job.table;
    const size_t first = chunk * parts.size, end = min(first + parts.size, table.item_count);
    size_t begun = table.segment_count;
#pragma unroll 1
    for (size_t item = first; item < end;) {
        const size_t segment = max(warp_first_segment_from(table, item + 1), size_t(1)) - 1;
        const size_t start = upsw_offset_at(table, segment);
        const size_t stop = upsw_offset_at(table, segment + 1);
        if (upsw_segment_is_sound(table, segment, start, stop) && stop - start >= shortest &&
            start <= item && item < stop) {
            const size_t from = max(start, first);
            const Value part =
                warp_reduce_range<Value>(job.in + from, min(stop, end) - from, job.op);
            begun = start < first ? begun : segment;
            if (lane_index() == 0)
                (start < first ? parts.continued : parts.begun)[chunk] = part;
        }
        item = item + 1 == end || stop >= end ? end : end - 1;
    }
    if (lane_index() == 0)
        parts.segments[chunk] = begun;
}

// The first blocks have neighbouring segments, and the rest have chunks.
template <class In, class Out, class Op, class Value = value_for<Op>>
__global__ static void __launch_bounds__(block_size, resident_blocks(sizeof(Value) > 8   ? 2
                                                                     : sizeof(Value) > 4 ? 3
                                                                                         : 4,
                                                                     block_size))
    reduce_segments(totals<In, Out, Op> job, division work, chunk_parts<Value> parts,
                    const char **bad_data, const char *complaint)
{
    __shared__ size_t starts[block_warps], lengths[block_warps];
    wait_for_earlier_kernels();
    if (blockIdx.x >= work.blocks) {
        if (size_t chunk = (blockIdx.x - work.blocks) * block_warps + warp_index();
            chunk < parts.count)
            reduce_chunk(job, parts, chunk, work.most_for_block + 1);
        return;
    }

    const size_t first = (size_t)blockIdx.x * work.per_block, own = first + warp_index();
    size_t start = 0, length = 0;
    if (warp_index() < work.per_block && own < job.table.segment_count) {
        start = upsw_offset_at(job.table, own);
        const size_t stop = upsw_offset_at(job.table, own + 1);
        if (!upsw_segment_is_sound(job.table, own, start, stop)) {
            *bad_data = complaint;
        } else if (stop - start <= work.most_for_warp) {
            const Value total = warp_reduce_range<Value>(job.in + start, stop - start, job.op);
            if (lane_index() == 0)
                job.write(own, total);
        } else if (stop - start <= work.most_for_block) {
            length = stop - start;
        }
    }
    if (work.most_for_block == work.most_for_warp || !__syncthreads_or(length > 0))
        return;

    if (lane_index() == 0) {
        starts[warp_index()] = start;
        lengths[warp_index()] = length;
    }
    for (int i = 0; i < work.per_block; i++) {
        __syncthreads();
        if (lengths[i] == 0)
            continue;
        const size_t share = share_of<In>(lengths[i], block_warps);
        const Value total =
            block_reduce_range<Value>(job.in + starts[i], lengths[i], share, job.op);
        if (threadIdx.x == 0)
            job.write(first + i, total);
    }
}

// A warp for each chunk adds up the parts of the long segment that begins in it.
template <class In, class Out, class Op, class Value = value_for<Op>>
__global__ static void join_parts(totals<In, Out, Op> job, chunk_parts<Value> parts)
{
    wait_for_earlier_kernels();
    const size_t chunk = thread_index() / warp_size;
    const size_t segment = chunk < parts.count ? parts.segments[chunk] : job.table.segment_count;
    if (segment == job.table.segment_count)
        return;
    const size_t later = (upsw_offset_at(job.table, segment + 1) - 1) / parts.size - chunk;
    const Value rest = warp_reduce_range<Value>(parts.continued + chunk + 1, later, job.op);
    if (lane_index() == 0)
        job.write(segment, job.op(parts.begun[chunk], rest));
}

// A small array, where finding each tile's offsets would take longer than the adding. One block may
// get nearly all of the items, so the limits also bound the worst case.
static bool is_small(const upsw_context *ctx, upsw_offsets table)
{
    const size_t most_segments = 256, most_items = 1 << 14, longest_mean = 1 << 17;
    const size_t multiprocessors = upsw_card_of(ctx).multiprocessors;
    return table.segment_count <= most_segments * multiprocessors &&
           table.item_count <=
               std::min(most_items * multiprocessors, longest_mean * table.segment_count);
}

static bool has_short_rows(upsw_offsets table, upsw_array in)
{
    const size_t bytes = table.row_length * upsw_type_size(in.type);
    return !table.offsets && bytes <= warp_size * round_bytes &&
           (bytes | (uintptr_t)in.data) % vector_bytes == 0;
}

bool upsw_has_plain_totals(const upsw_context *ctx, const segmented_job *job)
{
    if (job->kind != SEGMENTED_TOTALS || job->count)
        return false;
    const upsw_offsets table = upsw_offsets_of(job->segments, job->in.count);
    const size_t least_mean = 2 * warp_size * round_bytes / upsw_type_size(job->in.type);
    return table.segment_count > 0 && (is_small(ctx, table) || has_short_rows(table, job->in) ||
                                       table.item_count >= least_mean * table.segment_count);
}

template <class In, class Out, class Op, class Value = value_for<Op>>
static upsw_status reduce_by_warps(upsw_context *ctx, upsw_arena arena, totals<In, Out, Op> job)
{
    const upsw_offsets table = job.table;
    const size_t chunk_size = 8 * round_size<In>, long_when_small = 2048;
    division work = {block_warps, 0, 2 * chunk_size, 2 * chunk_size};
    chunk_parts<Value> parts = {chunk_size};
    if (is_small(ctx, table)) {
        const bool mostly_short = table.item_count / table.segment_count < long_when_small / 2;
        const size_t spread =
            pieces_of(table.segment_count, (size_t)2 * upsw_card_of(ctx).multiprocessors);
        work = {mostly_short ? (int)std::min<size_t>(spread, block_warps) : 1, 0, long_when_small,
                SIZE_MAX};
    } else if (upsw_longest_segment(table) > work.most_for_block) {
        parts.count = pieces_of(table.item_count, parts.size);
        parts.continued = take<Value>(arena, parts.count);
        parts.begun = take<Value>(arena, parts.count);
        parts.segments = take<size_t>(arena, parts.count);
    }
    work.blocks = pieces_of(table.segment_count, work.per_block);
    UPSW_TRY(launch(ctx, {work.blocks + pieces_of(parts.count, block_warps), block_size, 0, true},
                    reduce_segments<In, Out, Op>, job, work, parts, ctx->bad_data,
                    (const char *)upsw_bad_offsets));
    return launch(ctx, thread_for_each(parts.count * warp_size, block_size, true),
                  join_parts<In, Out, Op>, job, parts);
}

upsw_status upsw_plain_totals_cuda(upsw_context *ctx, upsw_arena arena, const segmented_job *job)
{
    const upsw_offsets table = upsw_offsets_of(job->segments, job->in.count);
    return with_operator(job->in.type, job->out.type, job->op, [&](auto in, auto out, auto op) {
        using In = decltype(in);
        using Out = decltype(out);
        using Op = decltype(op);
        const totals<In, Out, Op> all = {(const In *)job->in.data, (Out *)job->out.data, table,
                                         value_of<Out, Op>(job->initial, job->out.type), op};
        if (!has_short_rows(table, job->in))
            return reduce_by_warps(ctx, arena, all);
        int lane_bits = 0;
        while (size_t(round_bytes) << lane_bits < table.row_length * sizeof(In))
            lane_bits++;
        return launch(ctx, thread_for_each(table.segment_count << lane_bits, block_size / 2, true),
                      reduce_short_rows<In, Out, Op>, all, lane_bits);
    });
}
