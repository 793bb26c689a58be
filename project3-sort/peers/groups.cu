// The usual ways to sum by id and to search.
#include "common/bench/peer_calls.cuh"
#include "peers.h"

#include <cub/version.cuh>
#include <upsweep/device/launch.cuh>
#if CUB_VERSION >= 300600
#include <cub/device/device_find.cuh>
#endif

static __global__ void add_atomically(const int *ids, const float *items, size_t count, float *sums)
{
    if (const size_t item = upsw::thread_index(); item < count)
        atomicAdd(sums + ids[item], items[item]);
}

upsw_status sum_by_atomics(const problem *p)
{
    UPSW_TRY(upsw_zero(p->ctx, p->out.data, upsw_bytes(p->out)));
    return upsw::launch(p->ctx, upsw::thread_for_each(p->in.count, 256), add_atomically,
                        (const int *)p->second_in.data, (const float *)p->in.data, p->in.count,
                        (float *)p->out.data);
}

upsw_status search_cub(const problem *p)
{
#if CUB_VERSION >= 300600
    return call_cub(p, [=](void *scratch, size_t &bytes, int count, cudaStream_t stream) {
        return cub::DeviceFind::LowerBound(scratch, bytes, (const float *)p->second_in.data,
                                           (int)p->second_in.count, (const float *)p->in.data,
                                           count, (int *)p->out.data, cuda::std::less<>(),
                                           cuda::stream_ref(stream));
    });
#else
    return decline(p);
#endif
}
