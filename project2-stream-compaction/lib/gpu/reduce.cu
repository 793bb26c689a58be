// A reduction in one launch. Nothing is written on the way, so the items go straight to registers,
// and the blocks meet only once, at the end.
#include "common/lib/gpu/reduce_range.cuh"
#include "common/lib/gpu/with_operator.cuh"
#include "lib/scan_job.h"

#include <algorithm>
#include <upsweep/device/chain.cuh>

using namespace upsw;

constexpr int most_threads = 512, blocks_per_multiprocessor = 2;

// Each warp has a share of neighbouring items.
template <class In, class Out, class Op, class Value = value_for<Op>>
__global__ static void __launch_bounds__(most_threads, blocks_per_multiprocessor)
    reduce_shares(const In *in, size_t count, size_t share, Value initial, Op op, tile_chain chain,
                  Out *out)
{
    if (__builtin_expect(blockDim.x == warp_size, 1)) { // a lone warp has nobody to meet
        const Value total = warp_reduce_range<Value>(in, count, op);
        if (threadIdx.x == 0)
            *out = Out(op(initial, total));
        return;
    }
    chain_link<Value> link(chain);
    const size_t most = share * (most_threads / warp_size), first = blockIdx.x * most;
    const Value own = block_reduce_range<Value>(in + first, min(most, count - first), share, op);
    const Value before = gridDim.x > 1 ? link.before_warp(own, initial, op) : initial;
    if (blockIdx.x == gridDim.x - 1 && threadIdx.x == 0)
        *out = Out(op(before, own));
}

template <class In, class Out, class Op>
static upsw_status run(upsw_context *ctx, const scan_job *job, Op op)
{
    const size_t count = std::max<size_t>(job->in.count, 1), block_warps = most_threads / warp_size;
    const size_t most_blocks = blocks_per_multiprocessor * upsw_card_of(ctx).multiprocessors;
    const size_t share = share_of<In>(count, block_warps * most_blocks);
    const size_t warps = pieces_of(count, share);

    tile_chain chain;
    UPSW_TRY(make_chain<value_for<Op>>(ctx, most_blocks, &chain));
    const grid shape = {pieces_of(warps, block_warps),
                        int(std::min(warps, block_warps) * warp_size)};
    return launch(ctx, shape, reduce_shares<In, Out, Op>, (const In *)job->in.data, job->in.count,
                  share, value_of<Out, Op>(job->initial, job->out.type), op, chain,
                  (Out *)job->out.data);
}

upsw_status upsw_reduce_cuda(upsw_context *ctx, upsw_arena arena, const scan_job *job)
{
    return with_operator(job->in.type, job->out.type, job->op, [&](auto in, auto out, auto op) {
        return run<decltype(in), decltype(out)>(ctx, job, op);
    });
}
