// Totals by offsets or rows that need no head flags, and so cost little more than one read.
#include "common/lib/gpu/reduce_range.cuh"
#include "common/lib/gpu/search.cuh"
#include "common/lib/gpu/with_operator.cuh"
#include "lib/segmented_job.h"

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

// Who adds up a segment: a warp, a block, or the blocks of the chunks that it crosses.
struct division {
    int per_block; // segments, at most one for each warp
    size_t most_for_warp, most_for_block;
    size_t prefetched; // items for each block
};

// A chunk of the array is as long as the most for a block. So it holds parts of at most two longer
// segments: one that began earlier, and one that begins in it.
template <class Value>
struct chunk_parts {
    size_t count;
    Value *continued, *begun;
    size_t *segments; // of the part that begins, or segment_count
};

// Some items that a whole block must add up, and where their total goes.
template <class Value>
struct block_task {
    size_t start, count;
    Value *part; // or NULL for the total of the segment of the warp that found it
};

// The first warp finds the part at the chunk's start, and the second the one that begins in it.
template <class Value>
__device__ static block_task<Value> find_part(upsw_offsets table, chunk_parts<Value> parts,
                                              size_t chunk, size_t size)
{
    const bool begins = warp_index() == 1;
    const size_t first = chunk * size, end = min(first + size, table.item_count);
    const size_t item = begins ? end - 1 : first;
    const size_t segment = max(warp_first_segment_from(table, item + 1), size_t(1)) - 1;
    const size_t start = upsw_offset_at(table, segment), stop = upsw_offset_at(table, segment + 1);
    const bool found = upsw_segment_is_sound(table, segment, start, stop) && stop - start > size &&
                       start <= item && item < stop && begins == (start >= first);
    if (begins && lane_index() == 0)
        parts.segments[chunk] = found ? segment : table.segment_count;
    const size_t from = max(start, first);
    return {from, found ? min(stop, end) - from : 0,
            (begins ? parts.begun : parts.continued) + chunk};
}

// On each multiprocessor: the most that leave a thread the registers it needs.
template <class Value>
constexpr int most_resident = sizeof(Value) > 8 ? 2 : (sizeof(Value) > 4 ? 3 : 4);

// The first blocks have a chunk each, and the rest have neighbouring segments.
template <class In, class Out, class Op, class Value = value_for<Op>>
__global__ static void __launch_bounds__(block_size,
                                         resident_blocks(most_resident<Value>, block_size))
    reduce_segments(totals<In, Out, Op> job, division work, chunk_parts<Value> parts,
                    const char **bad_data, const char *complaint)
{
    __shared__ block_task<Value> tasks[block_warps];
    wait_for_earlier_kernels();
    if (size_t from = blockIdx.x * work.prefetched;
        threadIdx.x == blockDim.x - 1 && work.prefetched && from < job.table.item_count)
        prefetch_items(job.in + from, (int)min(work.prefetched, job.table.item_count - from));

    const bool has_chunk = blockIdx.x < parts.count;
    const size_t first = (blockIdx.x - parts.count) * work.per_block, own = first + warp_index();
    const int finders = has_chunk ? 2 : work.per_block;
    block_task<Value> task = {};
    if (has_chunk && warp_index() < finders) {
        task = find_part(job.table, parts, blockIdx.x, work.most_for_block);
    } else if (warp_index() < finders && own < job.table.segment_count) {
        const size_t start = upsw_offset_at(job.table, own);
        const size_t stop = upsw_offset_at(job.table, own + 1);
        if (!upsw_segment_is_sound(job.table, own, start, stop)) {
            *bad_data = complaint;
        } else if (stop - start <= work.most_for_warp) {
            const Value total = warp_reduce_range<Value>(job.in + start, stop - start, job.op);
            if (lane_index() == 0)
                job.write(own, total);
        } else if (stop - start <= work.most_for_block) {
            task = {start, stop - start};
        }
    }
    if (lane_index() == 0)
        tasks[warp_index()] = task;
    if (!__syncthreads_or(task.count > 0))
        return;

#pragma unroll 1
    for (int i = 0; i < finders; i++) {
        if (tasks[i].count == 0)
            continue;
        const size_t share = share_of<In>(tasks[i].count, blockDim.x / warp_size);
        const Value total =
            block_reduce_range<Value>(job.in + tasks[i].start, tasks[i].count, share, job.op);
        if (threadIdx.x == 0 && tasks[i].part)
            *tasks[i].part = total;
        else if (threadIdx.x == 0)
            job.write(first + i, total);
        if (i + 1 < finders)
            __syncthreads();
    }
}

// A warp for each chunk adds up the parts of the long segment that begins in it.
template <class In, class Out, class Op, class Value = value_for<Op>>
__global__ static void join_parts(totals<In, Out, Op> job, chunk_parts<Value> parts, size_t size)
{
    wait_for_earlier_kernels();
    const size_t chunk = thread_index() / warp_size;
    const size_t segment = chunk < parts.count ? parts.segments[chunk] : job.table.segment_count;
    if (segment == job.table.segment_count)
        return;
    const size_t later = (upsw_offset_at(job.table, segment + 1) - 1) / size - chunk;
    const Value rest = warp_reduce_range<Value>(parts.continued + chunk + 1, later, job.op);
    if (lane_index() == 0)
        job.write(segment, job.op(parts.begun[chunk], rest));
}

// A small array, where finding each tile's offsets would take longer than the adding. One block may
// get nearly all of the items, so the limits also bound the worst case.
static bool is_small(const upsw_context *ctx, upsw_offsets table)
{
    const upsw_tuning tuned = upsw_tuning_of(ctx);
    const size_t longest_mean = 1 << 17;
    const size_t multiprocessors = upsw_card_of(ctx).multiprocessors;
    return table.segment_count <= tuned.few_segments * multiprocessors &&
           table.item_count <=
               std::min(tuned.few_items * multiprocessors, longest_mean * table.segment_count);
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
    const upsw_offsets table = job->table;
    const size_t least_mean = 2 * warp_size * round_bytes / upsw_type_size(job->in.type);
    return table.segment_count > 0 && (is_small(ctx, table) || has_short_rows(table, job->in) ||
                                       table.item_count >= least_mean * table.segment_count);
}

template <class In, class Out, class Op, class Value = value_for<Op>>
static upsw_status reduce_by_ranges(upsw_context *ctx, upsw_arena arena, totals<In, Out, Op> job)
{
    const upsw_offsets table = job.table;
    const size_t round = round_size<In>, mean = table.item_count / table.segment_count;
    const size_t multiprocessors = upsw_card_of(ctx).multiprocessors;
    int warps = block_warps;
    division work = {block_warps, 8 * round};
    chunk_parts<Value> parts = {};
    if (is_small(ctx, table)) {
        const size_t spread = pieces_of(table.segment_count, 4 * multiprocessors);
        work = {mean < 2 * round ? (int)std::min<size_t>(spread, block_warps) : 1, 2 * round,
                SIZE_MAX};
        if (mean < 2 * round)
            warps = std::max(work.per_block, block_warps / 4);
        work.prefetched =
            pieces_of(table.item_count, pieces_of(table.segment_count, work.per_block));
    } else {
        // Warps with few rounds each leave the card little to wait for at the end.
        if (mean >= 3 * round) {
            warps = block_warps / (mean < 6 * round ? 4 : 2);
            work = {1};
        }
        const size_t share = table.item_count / (4 * multiprocessors * round);
        work.most_for_block = round * std::clamp<size_t>(share, 16, 128);
    }
    if (upsw_longest_segment(table) > work.most_for_block) {
        parts.count = pieces_of(table.item_count, work.most_for_block);
        parts.continued = take<Value>(arena, parts.count);
        parts.begun = take<Value>(arena, parts.count);
        parts.segments = take<size_t>(arena, parts.count);
    }
    const size_t blocks = pieces_of(table.segment_count, work.per_block);
    UPSW_TRY(launch(ctx, {parts.count + blocks, warps * warp_size, 0, true},
                    reduce_segments<In, Out, Op>, job, work, parts, ctx->bad_data,
                    (const char *)upsw_bad_offsets));
    return launch(ctx, thread_for_each(parts.count * warp_size, block_size, true),
                  join_parts<In, Out, Op>, job, parts, work.most_for_block);
}

upsw_status upsw_plain_totals_cuda(upsw_context *ctx, upsw_arena arena, const segmented_job *job)
{
    const upsw_offsets table = job->table;
    return with_operator(job->in.type, job->out.type, job->op, [&](auto in, auto out, auto op) {
        using In = decltype(in);
        using Out = decltype(out);
        using Op = decltype(op);
        const totals<In, Out, Op> all = {(const In *)job->in.data, (Out *)job->out.data, table,
                                         value_of<Out, Op>(job->initial, job->out.type), op};
        if (!has_short_rows(table, job->in))
            return reduce_by_ranges(ctx, arena, all);
        int lane_bits = 0;
        while (size_t(round_bytes) << lane_bits < table.row_length * sizeof(In))
            lane_bits++;
        return launch(ctx, thread_for_each(table.segment_count << lane_bits, block_size / 2, true),
                      reduce_short_rows<In, Out, Op>, all, lane_bits);
    });
}
