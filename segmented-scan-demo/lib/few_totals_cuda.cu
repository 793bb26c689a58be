// The totals of the segments of a small array, where finding each tile's offsets would take longer
// than the adding. A warp takes a short segment, and its whole block a long one.
#include "common/lib/reduce_range.cuh"
#include "common/lib/with_operator.cuh"
#include "segmented_job.h"

#include <algorithm>

using namespace upsw;

constexpr int block_warps = 16;
constexpr size_t long_segment = 2048;

// A block has `per_block` neighbouring segments, at most one for each warp.
template <class In, class Out, class Op, class Value = value_for<Out>>
__global__ static void __launch_bounds__(block_warps *warp_size)
    reduce_segments(const In *in, upsw_offsets table, int per_block, Value initial, Op op, Out *out,
                    const char **bad_data, const char *complaint)
{
    __shared__ size_t starts[block_warps], lengths[block_warps];
    const size_t first = (size_t)blockIdx.x * per_block, own = first + warp_index();
    size_t start = 0, length = 0;
    if (warp_index() < per_block && own < table.segment_count) {
        start = upsw_offset_at(table, own);
        const size_t end = upsw_offset_at(table, own + 1);
        const bool sound = start <= end && end <= table.item_count && (own > 0 || start == 0) &&
                           (own + 1 < table.segment_count || end == table.item_count);
        length = sound ? end - start : 0;
        if (!sound && lane_index() == 0)
            *bad_data = complaint;
        if (sound && length < long_segment) {
            const Value total = warp_reduce_range<Value>(in + start, length, op);
            if (lane_index() == 0)
                out[own] = Out(op(initial, total));
        }
    }
    if (!__syncthreads_or(length >= long_segment))
        return;

    if (lane_index() == 0) {
        starts[warp_index()] = start;
        lengths[warp_index()] = length;
    }
    for (int i = 0; i < per_block; i++) {
        __syncthreads();
        if (lengths[i] < long_segment)
            continue;
        const size_t share = share_of<In>(lengths[i], block_warps);
        const Value total = block_reduce_range<Value>(in + starts[i], lengths[i], share, op);
        if (threadIdx.x == 0)
            out[first + i] = Out(op(initial, total));
    }
}

bool upsw_has_few_totals(const upsw_context *ctx, const segmented_job *job)
{
    // The first two are for each multiprocessor; beyond any of them, tiles are quicker. One block
    // may get nearly all of the items, so they also bound the worst case.
    const size_t most_segments = 256, most_items = 1 << 14, longest_mean = 1 << 17;
    const size_t multiprocessors = upsw_card_of(ctx).multiprocessors, segments = job->out.count;
    return job->kind == SEGMENTED_TOTALS && !job->count &&
           segments <= most_segments * multiprocessors &&
           job->in.count <= std::min(most_items * multiprocessors, longest_mean * segments);
}

upsw_status upsw_few_totals_cuda(upsw_context *ctx, const segmented_job *job)
{
    const upsw_offsets table = upsw_offsets_of(job->segments, job->in.count);
    const bool mostly_short = table.item_count / table.segment_count < long_segment / 2;
    const size_t spread =
        pieces_of(table.segment_count, (size_t)2 * upsw_card_of(ctx).multiprocessors);
    const int per_block = mostly_short ? (int)std::min<size_t>(spread, block_warps) : 1;
    const grid shape = {pieces_of(table.segment_count, per_block), block_warps * warp_size};
    return with_operator(job->in.type, job->out.type, job->op, [&](auto in, auto out, auto op) {
        using In = decltype(in);
        using Out = decltype(out);
        return launch(ctx, shape, reduce_segments<In, Out, decltype(op)>, (const In *)job->in.data,
                      table, per_block, value_of<Out>(job->initial, job->out.type), op,
                      (Out *)job->out.data, ctx->bad_data, (const char *)upsw_bad_offsets);
    });
}
