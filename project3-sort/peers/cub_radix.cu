// CUB's radix sort of keys and of pairs.
#include "common/bench/peer_calls.cuh"
#include "peers.h"

#include <cub/device/device_radix_sort.cuh>

template <class Key>
static upsw_status sort_keys(const problem *p)
{
    return call_cub(p, [=](void *scratch, size_t &bytes, int count, cudaStream_t stream) {
        return cub::DeviceRadixSort::SortKeys(scratch, bytes, (const Key *)p->in.data,
                                              (Key *)p->out.data, count, 0, 8 * sizeof(Key),
                                              stream);
    });
}

upsw_status sort_cub(const problem *p)
{
    if (upsw_is_float(p->in.type))
        return p->in.type == UPSW_F32 ? sort_keys<float>(p) : sort_keys<double>(p);
    return p->in.type == UPSW_U32 ? sort_keys<uint32_t>(p) : sort_keys<uint64_t>(p);
}

template <class Key>
static upsw_status sort_pairs(const problem *p)
{
    const int key_bits = p->details ? *(const int *)p->details : 8 * sizeof(Key);
    return call_cub(p, [=](void *scratch, size_t &bytes, int count, cudaStream_t stream) {
        return cub::DeviceRadixSort::SortPairs(
            scratch, bytes, (const Key *)p->in.data, (Key *)p->out.data,
            (const uint32_t *)p->second_in.data, (uint32_t *)p->second_out.data, count, 0, key_bits,
            stream);
    });
}

upsw_status pairs_cub(const problem *p)
{
    switch (p->in.type) {
    case UPSW_U8:
        return sort_pairs<uint8_t>(p);
    case UPSW_I16:
        return sort_pairs<int16_t>(p);
    case UPSW_U32:
        return sort_pairs<uint32_t>(p);
    case UPSW_U64:
        return sort_pairs<uint64_t>(p);
    default:
        return decline(p);
    }
}
