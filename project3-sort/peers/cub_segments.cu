// CUB's segmented sorts. The radix sort gives each segment a block. The other first groups the
// segments by length, and gives a short one part of a warp.
#include "common/bench/peer_calls.cuh"
#include "peers.h"

#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>

upsw_status segments_cub_radix(const problem *p)
{
    const int *offsets = (const int *)p->second_in.data, segments = (int)p->second_in.count - 1;
    return call_cub(p, [=](void *scratch, size_t &bytes, int count, cudaStream_t stream) {
        return cub::DeviceSegmentedRadixSort::SortKeys(scratch, bytes, (const uint32_t *)p->in.data,
                                                       (uint32_t *)p->out.data, count, segments,
                                                       offsets, offsets + 1, 0, 32, stream);
    });
}

upsw_status segments_cub(const problem *p)
{
    const int *offsets = (const int *)p->second_in.data, segments = (int)p->second_in.count - 1;
    return call_cub(p, [=](void *scratch, size_t &bytes, int count, cudaStream_t stream) {
        return cub::DeviceSegmentedSort::SortKeys(scratch, bytes, (const uint32_t *)p->in.data,
                                                  (uint32_t *)p->out.data, count, segments, offsets,
                                                  offsets + 1, stream);
    });
}
