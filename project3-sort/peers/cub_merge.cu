// CUB's merge.
#include "common/bench/peer_calls.cuh"
#include "peers.h"

#if __has_include(<cub/device/device_merge.cuh>)
#include <cub/device/device_merge.cuh>

upsw_status merge_cub(const problem *p)
{
    uint32_t *keys = (uint32_t *)p->in.data;
    return call_cub(p, [=](void *scratch, size_t &bytes, int count, cudaStream_t stream) {
        const int middle = count / 2;
        return cub::DeviceMerge::MergeKeys(scratch, bytes, keys, middle, keys + middle,
                                           count - middle, (uint32_t *)p->out.data, {}, stream);
    });
}
#else
upsw_status merge_cub(const problem *p)
{
    return decline(p);
}
#endif
