// A reduction in one launch. Nothing is written on the way, so the items go straight to registers,
// and the blocks meet only once, at the end.
#include "common/lib/gpu/reduce_range.cuh"
#include "common/lib/gpu/with_operator.cuh"
#include "lib/scan_job.h"

#include <algorithm>
#include <upsweep/device/chain.cuh>

using namespace upsw;

constexpr int most_threads = 512, block_warps = most_threads / warp_size,
              blocks_per_multiprocessor = 2;

// A short array takes one block, with a round for each warp. Fetching the code is much of such a
// launch's time, so it has a short kernel of its own.
template <class In, class Out, class Op, class Value = value_for<Op>>
__global__ static void __launch_bounds__(most_threads, blocks_per_multiprocessor)
    reduce_rounds(const In *in, unsigned count, Value initial, Op op, Out *out)
{
    const unsigned round = round_size<In>, first = warp_index() * round;
    Value total = warp_reduce_range<Value>(in + first, min(count - first, round), op);
    if (blockDim.x > warp_size)
        total = total_of_warps(total, op);
    if (threadIdx.x == 0)
        *out = Out(op(initial, total));
}

// Each warp has a share of neighbouring items.
template <class In, class Out, class Op, class Value = value_for<Op>>
__global__ static void __launch_bounds__(most_threads, blocks_per_multiprocessor)
    reduce_shares(const In *in, size_t count, size_t share, Value initial, Op op, tile_chain chain,
                  Out *out)
{
    chain_link<Value> link(chain);
    const size_t most = share * block_warps, first = blockIdx.x * most;
    const Value own = block_reduce_range<Value>(in + first, min(most, count - first), share, op);
    const Value before = link.before_warp(own, initial, op);
    if (blockIdx.x == gridDim.x - 1 && threadIdx.x == 0)
        *out = Out(op(before, own));
}

template <class In, class Out, class Op>
static upsw_status run(upsw_context *ctx, const scan_job *job, Op op)
{
    const In *in = (const In *)job->in.data;
    Out *out = (Out *)job->out.data;
    const auto initial = value_of<Out, Op>(job->initial, job->out.type);
    const size_t count = job->in.count;
    const size_t rounds = std::max<size_t>(pieces_of(count, round_size<In>), 1);
    const size_t most_blocks = blocks_per_multiprocessor * upsw_card_of(ctx).multiprocessors;

    tile_chain chain; // even for a short array, so that any later reduction can be captured
    UPSW_TRY(make_chain<value_for<Op>>(ctx, most_blocks, &chain));
    if (rounds <= block_warps)
        return launch(ctx, grid{1, int(rounds * warp_size)}, reduce_rounds<In, Out, Op>, in,
                      unsigned(count), initial, op, out);
    const size_t share = share_of<In>(count, block_warps * most_blocks);
    return launch(ctx, grid{pieces_of(count, share * block_warps), most_threads},
                  reduce_shares<In, Out, Op>, in, count, share, initial, op, chain, out);
}

upsw_status upsw_reduce_cuda(upsw_context *ctx, upsw_arena arena, const scan_job *job)
{
    return with_operator(job->in.type, job->out.type, job->op, [&](auto in, auto out, auto op) {
        return run<decltype(in), decltype(out)>(ctx, job, op);
    });
}
