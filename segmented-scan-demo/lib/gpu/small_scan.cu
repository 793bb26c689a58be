// Scans of a small array by offsets. A warp takes a short segment and a block a longer one, so no
// block waits for another.
#include "common/lib/gpu/with_operator.cuh"
#include "lib/segmented_job.h"

#include <algorithm>
#include <upsweep/device/block_scan.cuh>
#include <upsweep/device/tile.cuh>

using namespace upsw;

constexpr int block_warps = 16, per_thread = 8;

template <class In, class Out, class Op, class Value = value_for<Op>>
struct small_scan {
    const In *in;
    Out *out;
    upsw_offsets table;
    Value initial;
    Op op;
    bool exclusive, reversed;

    // A team of `members` threads scans one segment. `scan_team` is their scan of one value each.
    template <class ScanTeam>
    __device__ void run(int start, int count, int member, int members, ScanTeam scan_team) const
    {
        const int step = reversed ? -1 : 1;
        Value running = initial;
#pragma unroll 1
        for (int first = member * per_thread; first < count + member * per_thread;
             first += members * per_thread) {
            const int place = start + (reversed ? count - 1 - first : first);
            Value items[per_thread], total = op.identity();
            for (int i = 0; i < per_thread; i++)
                items[i] = first + i < count ? Value(in[place + i * step]) : op.identity();
            for (Value item : items)
                total = op(total, item);
            const scanned<Value> team = scan_team(total);
            Value before = op(running, team.before);
            running = op(running, team.total);
            for (int i = 0; i < per_thread; i++) {
                const Value after = op(before, items[i]);
                if (first + i < count)
                    out[place + i * step] = Out(exclusive ? before : after);
                before = after;
            }
        }
    }
};

// A block has `per_block` segments, at most one for each warp.
template <class In, class Out, class Op, class Value = value_for<Op>>
__global__ static void __launch_bounds__(block_warps *warp_size)
    scan_segments(small_scan<In, Out, Op> job, int per_block, int prefetched, const char **bad_data,
                  const char *complaint)
{
    __shared__ int starts[block_warps], counts[block_warps];
    wait_for_earlier_kernels();
    if (int from = blockIdx.x * prefetched, left = (int)job.table.item_count - from;
        threadIdx.x == blockDim.x - 1 && left > 0)
        prefetch_items(job.in + from, min(prefetched, left));

    const size_t own = blockIdx.x * per_block + warp_index();
    int start = 0, count = 0;
    if (warp_index() < per_block && own < job.table.segment_count) {
        const size_t from = upsw_offset_at(job.table, own), to = upsw_offset_at(job.table, own + 1);
        if (upsw_segment_is_sound(job.table, own, from, to))
            start = (int)from, count = int(to - from);
        else
            *bad_data = complaint;
    }
    if (count <= 2 * per_thread * warp_size) {
        job.run(start, count, lane_index(), warp_size,
                [&](Value value) { return warp_scan(value, job.op); });
        count = 0;
    }
    if (lane_index() == 0)
        starts[warp_index()] = start, counts[warp_index()] = count;
    if (!__syncthreads_or(count > 0))
        return;
#pragma unroll 1
    for (int i = 0; i < per_block; i++)
        job.run(starts[i], counts[i], threadIdx.x, blockDim.x, [&](Value value) {
            __syncthreads();
            return block_scan(value, job.op);
        });
}

bool upsw_is_small_scan(const upsw_context *ctx, const segmented_job *job)
{
    // One block may get nearly all of the items, so this limit bounds the worst case.
    const size_t most_items = 1 << 15;
    const size_t segments = job->table.segment_count;
    return job->kind != SEGMENTED_TOTALS && job->table.offsets && job->in.count <= most_items &&
           segments > job->in.count / 512 &&
           segments <= 2 * (size_t)block_warps * upsw_card_of(ctx).multiprocessors;
}

upsw_status upsw_small_scan_cuda(upsw_context *ctx, const segmented_job *job)
{
    const upsw_offsets table = job->table;
    const int per_block = (int)std::min<size_t>(
        pieces_of(table.segment_count, upsw_card_of(ctx).multiprocessors), block_warps);
    const size_t blocks = pieces_of(table.segment_count, per_block);
    return with_operator(job->in.type, job->out.type, job->op, [&](auto in, auto out, auto op) {
        using In = decltype(in);
        using Out = decltype(out);
        using Op = decltype(op);
        const small_scan<In, Out, Op> all = {(const In *)job->in.data,
                                             (Out *)job->out.data,
                                             table,
                                             value_of<Out, Op>(job->initial, job->out.type),
                                             op,
                                             job->kind == SEGMENTED_EXCLUSIVE,
                                             job->reversed};
        return launch(ctx, {blocks, block_warps * warp_size, 0, true}, scan_segments<In, Out, Op>,
                      all, per_block, (int)pieces_of(table.item_count, blocks), ctx->bad_data,
                      (const char *)upsw_bad_offsets);
    });
}
