// CUB's calls for segments that are given by offsets, or are rows.
#include "common/bench/peer_calls.cuh"
#include "peers.h"

#include <cub/device/device_segmented_reduce.cuh>

#if CUB_VERSION >= 300600
#include <cub/device/device_segmented_scan.cuh>
#include <cuda/iterator>
#endif

upsw_status reduce_offsets_cub(const problem *p)
{
    const int *offsets = (const int *)p->second_in.data, segments = (int)p->out.count;
    return call_cub(p, [=](void *scratch, size_t &bytes, int count, cudaStream_t stream) {
        return cub::DeviceSegmentedReduce::Sum(scratch, bytes, (uint32_t *)p->in.data,
                                               (uint32_t *)p->out.data, segments, offsets,
                                               offsets + 1, stream);
    });
}

#if CUB_VERSION >= 300600
upsw_status reduce_rows_cub(const problem *p)
{
    return call_cub(p, [=](void *scratch, size_t &bytes, int count, cudaStream_t stream) {
        return cub::DeviceSegmentedReduce::Sum(scratch, bytes, (uint32_t *)p->in.data,
                                               (uint32_t *)p->out.data, count / row_length(p),
                                               row_length(p), stream);
    });
}

template <class Offsets>
static upsw_status scan_by(const problem *p, Offsets offsets, size_t segments)
{
    return call_cub(p, [=](void *scratch, size_t &bytes, int count, cudaStream_t stream) {
        return cub::DeviceSegmentedScan::InclusiveSegmentedSum(
            scratch, bytes, (uint32_t *)p->in.data, (uint32_t *)p->out.data, offsets, offsets + 1,
            (int64_t)segments, stream);
    });
}

upsw_status scan_offsets_cub(const problem *p)
{
    return scan_by(p, (const int *)p->second_in.data, p->second_in.count - 1);
}

upsw_status scan_rows_cub(const problem *p)
{
    const int length = row_length(p);
    return scan_by(p, cuda::make_strided_iterator(cuda::counting_iterator<int>(0), length),
                   p->in.count / length);
}
#else
upsw_status reduce_rows_cub(const problem *p)
{
    return decline(p);
}

upsw_status scan_offsets_cub(const problem *p)
{
    return decline(p);
}

upsw_status scan_rows_cub(const problem *p)
{
    return decline(p);
}
#endif
