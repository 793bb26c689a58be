// CUB at its best: its scratch is ready beforehand, and its offsets have 32 bits.
#include "common/bench/peer_calls.cuh"
#include "peers.h"

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_scan.cuh>
#include <cuda/std/functional>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/transform_output_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/tuple.h>

template <class Key, class Equal>
static upsw_status sum_by_key(const problem *p, Equal equal)
{
    return call_cub(p, [=](void *scratch, size_t &bytes, int count, cudaStream_t stream) {
        return cub::DeviceScan::InclusiveSumByKey(scratch, bytes, (Key *)p->second_in.data,
                                                  (uint32_t *)p->in.data, (uint32_t *)p->out.data,
                                                  count, equal, stream);
    });
}

upsw_status scan_keys_cub(const problem *p)
{
    return sum_by_key<int>(p, cuda::std::equal_to<>());
}

upsw_status scan_heads_cub(const problem *p)
{
    return sum_by_key<uint8_t>(p, right_is_no_head());
}

// The studies' rows are powers of two, so an item's row is its index shifted, with no division.
struct row_of_item {
    int shift;
    __host__ __device__ int operator()(int item) const { return item >> shift; }
};

upsw_status scan_rows_cub_by_key(const problem *p)
{
    const int length = row_length(p);
    if (length & (length - 1))
        return decline(p);
    auto rows = thrust::make_transform_iterator(thrust::make_counting_iterator(0),
                                                row_of_item{__builtin_ctz(length)});
    return call_cub(p, [=](void *scratch, size_t &bytes, int count, cudaStream_t stream) {
        return cub::DeviceScan::InclusiveSumByKey(scratch, bytes, rows, (uint32_t *)p->in.data,
                                                  (uint32_t *)p->out.data, count,
                                                  cuda::std::equal_to<>(), stream);
    });
}

// A (flag, value) pair is one 64-bit integer, with the flag above the value, since CUB passes those
// between tiles faster than structs. Iterators make and take apart the pairs on chip.
struct pack_pair {
    __host__ __device__ uint64_t operator()(thrust::tuple<uint8_t, uint32_t> pair) const
    {
        return (uint64_t)thrust::get<0>(pair) << 32 | thrust::get<1>(pair);
    }
};

struct take_value {
    __host__ __device__ uint32_t operator()(uint64_t pair) const { return (uint32_t)pair; }
};

struct join_pairs {
    __host__ __device__ uint64_t operator()(uint64_t earlier, uint64_t later) const
    {
        return later >> 32 ? later : earlier >> 32 << 32 | (uint32_t)(earlier + later);
    }
};

upsw_status scan_pairs_cub(const problem *p)
{
    auto both = thrust::make_zip_iterator((uint8_t *)p->second_in.data, (uint32_t *)p->in.data);
    auto in = thrust::make_transform_iterator(both, pack_pair());
    auto out = thrust::make_transform_output_iterator((uint32_t *)p->out.data, take_value());
    return call_cub(p, [=](void *scratch, size_t &bytes, int count, cudaStream_t stream) {
        return cub::DeviceScan::InclusiveScan(scratch, bytes, in, out, join_pairs(), count, stream);
    });
}

upsw_status reduce_keys_cub(const problem *p)
{
    return call_cub(p, [=](void *scratch, size_t &bytes, int count, cudaStream_t stream) {
        return cub::DeviceReduce::ReduceByKey(scratch, bytes, (int *)p->second_in.data,
                                              (int *)p->second_out.data, (uint32_t *)p->in.data,
                                              (uint32_t *)p->out.data, p->kept, cuda::std::plus<>(),
                                              count, stream);
    });
}

upsw_status run_lengths_cub(const problem *p)
{
    return call_cub(p, [=](void *scratch, size_t &bytes, int count, cudaStream_t stream) {
        return cub::DeviceRunLengthEncode::Encode(scratch, bytes, (int *)p->in.data,
                                                  (int *)p->second_out.data, (int *)p->out.data,
                                                  p->kept, count, stream);
    });
}
