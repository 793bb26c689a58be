// CUB's top-k, asked for as little as it allows: any of the keys that tie, and of one array in any
// order. The indices are counted on chip.
#define CUB_DISABLE_TOPK_UNSUPPORTED_ARCH_ASSERT // a card before sm_90 declines long rows
#include "common/bench/peer_calls.cuh"
#include "peers.h"

#include <cub/version.cuh>

#if CUB_VERSION >= 300600
#include <cub/device/device_batched_topk.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_topk.cuh>
#include <cuda/iterator>
#include <cuda_bf16.h>

namespace execution = cuda::execution;

upsw_status top_cub(const problem *p)
{
    if (p->in.type != UPSW_F32 || top_rows(p) != 1)
        return decline(p);
    const float *keys = (const float *)p->in.data;
    float *top = (float *)p->out.data;
    const int k = (int)p->out.count;
    return call_cub(p, [=](void *scratch, size_t &bytes, int count, cudaStream_t stream) {
        const cuda::std::execution::env asked = {
            cuda::stream_ref{stream}, execution::require(execution::determinism::not_guaranteed,
                                                         execution::output_ordering::unsorted)};
        if (p->second_out.count == 0)
            return cub::DeviceTopK::MaxKeys(scratch, bytes, keys, top, count, k, asked);
        return cub::DeviceTopK::MaxPairs(scratch, bytes, keys, top, cuda::counting_iterator<int>(0),
                                         (int *)p->second_out.data, count, k, asked);
    });
}

template <class T>
static auto rows_of(upsw_array items, int length)
{
    return cuda::make_strided_iterator(cuda::make_counting_iterator((T *)items.data), length);
}

template <class Key, int length, int k>
static upsw_status top_of_rows(const problem *p)
{
    return call_cub(p, [=](void *scratch, size_t &bytes, int count, cudaStream_t stream) {
        const cuda::std::execution::env asked = {
            cuda::stream_ref{stream}, execution::require(execution::determinism::not_guaranteed,
                                                         execution::tie_break::unspecified,
                                                         execution::output_ordering::sorted)};
        return cub::DeviceBatchedTopK::MaxPairs(
            scratch, bytes, rows_of<Key>(p->in, length), rows_of<Key>(p->out, k),
            cuda::make_constant_iterator(cuda::counting_iterator<int>(0)),
            rows_of<int>(p->second_out, k), cuda::args::constant<length>{},
            cuda::args::constant<k>{}, count / length, asked);
    });
}

// CUB picks its kernel by what it knows at compile time, so each shape of the studies has its own.
struct compiled_shape {
    upsw_type type;
    size_t length, k;
    upsw_status (*run)(const problem *p);
};

template <int length, int k, class Key = float>
constexpr compiled_shape shape = {sizeof(Key) == 2 ? UPSW_BF16 : UPSW_F32, length, k,
                                  top_of_rows<Key, length, k>};

upsw_status top_cub_batched(const problem *p)
{
    const size_t rows = top_rows(p);
    for (compiled_shape each : {shape<65536, 1000>, shape<131072, 50>, shape<131072, 1024>,
                                shape<8192, 64>, shape<4609, 50>, shape<256, 8>,
                                shape<256, 8, __nv_bfloat16>, shape<4096, 32, __nv_bfloat16>})
        if (each.type == p->in.type && rows * each.length == p->in.count &&
            rows * each.k == p->out.count)
            return each.run(p);
    return decline(p);
}

struct store_greatest {
    float *keys;
    int *indices;

    template <class Pair>
    __device__ void operator()(ptrdiff_t row, Pair greatest) const
    {
        indices[row] = greatest.first;
        keys[row] = greatest.second;
    }
};

upsw_status top_cub_argmax(const problem *p)
{
    const int rows = (int)top_rows(p);
    if (p->in.type != UPSW_F32 || p->out.count != (size_t)rows)
        return decline(p);
    auto out = cuda::make_tabulate_output_iterator(
        store_greatest{(float *)p->out.data, (int *)p->second_out.data});
    return call_cub(p, [=](void *scratch, size_t &bytes, int count, cudaStream_t stream) {
        return cub::DeviceSegmentedReduce::ArgMax(scratch, bytes, (const float *)p->in.data, out,
                                                  rows, count / rows, stream);
    });
}
#else
upsw_status top_cub(const problem *p)
{
    return decline(p);
}

upsw_status top_cub_batched(const problem *p)
{
    return decline(p);
}

upsw_status top_cub_argmax(const problem *p)
{
    return decline(p);
}
#endif
