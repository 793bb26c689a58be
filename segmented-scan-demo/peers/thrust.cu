// Thrust at its best: its temporary storage is kept between calls, and it does not wait.
#include "common/bench/peer_calls.cuh"
#include "peers.h"

#include <cuda/std/functional>
#include <thrust/scan.h>
#include <thrust/system/cuda/execution_policy.h>

template <class Key, class Equal>
static upsw_status scan_by(upsw_context *ctx, const Key *keys, upsw_array in, upsw_array out,
                           unsigned flags, Equal equal)
{
    auto *items = (const uint32_t *)in.data;
    auto *sums = (uint32_t *)out.data;
    return call_thrust(ctx, [&](cudaStream_t stream) {
        scratch_lender lender = {ctx};
        auto policy = thrust::cuda::par_nosync(lender).on(stream);
        if (flags & UPSW_EXCLUSIVE)
            thrust::exclusive_scan_by_key(policy, keys, keys + in.count, items, sums, 0u, equal);
        else
            thrust::inclusive_scan_by_key(policy, keys, keys + in.count, items, sums, equal);
    });
}

upsw_status segmented_scan_thrust(upsw_context *ctx, upsw_segments segments, upsw_array in,
                                  upsw_array out, unsigned flags)
{
    const void *marks = segments.array.data;
    if (segments.kind == UPSW_BY_KEYS)
        return scan_by(ctx, (const int *)marks, in, out, flags, cuda::std::equal_to<>());
    return scan_by(ctx, (const uint8_t *)marks, in, out, flags, right_is_no_head());
}

upsw_status scan_heads_thrust(const problem *p)
{
    return segmented_scan_thrust(p->ctx, upsw_by_heads(p->second_in), p->in, p->out, 0);
}
