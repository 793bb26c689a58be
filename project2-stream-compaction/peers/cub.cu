// CUB at its best: its scratch is ready beforehand, and its offsets have 32 bits.
#include "common/bench/peer_calls.cuh"
#include "peers.h"

#include <cub/device/device_partition.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <cuda/std/functional>
#include <upsweep/device/operators.cuh>

// Calls `call(scratch, bytes, in, out, count, stream)`, which is how most CUB functions look.
template <class T, class Call>
static upsw_status call_on(const problem *p, Call call)
{
    return call_cub(p, [&](void *scratch, size_t &bytes, int count, cudaStream_t stream) {
        return call(scratch, bytes, (T *)p->in.data, (T *)p->out.data, count, stream);
    });
}

template <class T>
static upsw_status exclusive_sum(const problem *p)
{
    return call_on<T>(
        p, [](auto &&...arguments) { return cub::DeviceScan::ExclusiveSum(arguments...); });
}

upsw_status scan_cub(const problem *p)
{
    if (upsw_is_float(p->in.type))
        return p->in.type == UPSW_F32 ? exclusive_sum<float>(p) : exclusive_sum<double>(p);
    return upsw::with_width(upsw_type_size(p->in.type),
                            [=](auto item) { return exclusive_sum<decltype(item)>(p); });
}

template <class T>
static upsw_status narrow_sum(const problem *p)
{
    return call_on<T>(
        p, [](void *scratch, size_t &bytes, T *in, T *out, int count, cudaStream_t stream) {
            return cub::DeviceScan::ExclusiveScan(scratch, bytes, in, out, cuda::std::plus<T>(),
                                                  T(0), count, stream);
        });
}

upsw_status scan_cub_narrow(const problem *p)
{
    return upsw_type_size(p->in.type) == 1 ? narrow_sum<uint8_t>(p) : narrow_sum<uint16_t>(p);
}

upsw_status reduce_cub(const problem *p)
{
    return call_on<uint32_t>(
        p, [](auto &&...arguments) { return cub::DeviceReduce::Sum(arguments...); });
}

upsw_status compact_cub(const problem *p)
{
    return call_on<int>(p, [=](void *scratch, size_t &bytes, int *in, int *out, int count,
                               cudaStream_t stream) {
        return cub::DeviceSelect::If(scratch, bytes, in, out, p->kept, count, is_nonzero(), stream);
    });
}

upsw_status select_masked_cub(const problem *p)
{
    return call_on<int>(
        p, [=](void *scratch, size_t &bytes, int *in, int *out, int count, cudaStream_t stream) {
            return cub::DeviceSelect::Flagged(scratch, bytes, in, (uint8_t *)p->second_in.data, out,
                                              p->kept, count, stream);
        });
}

upsw_status unique_cub(const problem *p)
{
    return call_on<int>(
        p, [=](void *scratch, size_t &bytes, int *in, int *out, int count, cudaStream_t stream) {
            return cub::DeviceSelect::Unique(scratch, bytes, in, out, p->kept, count, stream);
        });
}

upsw_status partition_cub(const problem *p)
{
    return call_on<int>(
        p, [=](void *scratch, size_t &bytes, int *in, int *out, int count, cudaStream_t stream) {
            return cub::DevicePartition::If(scratch, bytes, in, out, p->kept, count, is_nonzero(),
                                            stream);
        });
}
