// Thrust as people call it on host memory: into a device vector, sort, and back.
#include "common/bench/peer_calls.cuh"
#include "peers.h"

#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/sort.h>

template <class Key>
static upsw_status sort_keys(const problem *p)
{
    const Key *in = (const Key *)p->in.data;
    return call_thrust(p->ctx, [=](cudaStream_t) {
        thrust::device_vector<Key> keys(in, in + p->in.count);
        thrust::sort(keys.begin(), keys.end());
        thrust::copy(keys.begin(), keys.end(), (Key *)p->out.data);
    });
}

upsw_status sort_thrust(const problem *p)
{
    if (upsw_is_float(p->in.type))
        return p->in.type == UPSW_F32 ? sort_keys<float>(p) : sort_keys<double>(p);
    return p->in.type == UPSW_I32 ? sort_keys<int32_t>(p) : sort_keys<int64_t>(p);
}
