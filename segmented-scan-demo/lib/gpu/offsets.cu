// Finding offsets from sorted keys (key_search.h) on the GPU.
#include "lib/key_search.h"
#include "lib/segmented_job.h"

#include <upsweep/device/launch.cuh>

using namespace upsw;

constexpr int block_size = 256;

// A block for each batch.
static __global__ void find_offsets(key_search search)
{
    __shared__ size_t bounds[2];
    const size_t first = (size_t)blockIdx.x * OFFSETS_PER_BATCH;
    const size_t end = min(first + OFFSETS_PER_BATCH, search.offsets.count);
    if (threadIdx.x < 2)
        bounds[threadIdx.x] = keys_below(&search, threadIdx.x ? end : first, 0, search.keys.count);
    __syncthreads();
    for (size_t index = first + threadIdx.x; index < end; index += block_size)
        find_offset(&search, index, bounds[0], bounds[1]);
}

upsw_status upsw_offsets_from_keys_cuda(upsw_context *ctx, upsw_array keys, upsw_array offsets)
{
    return launch(ctx, {pieces_of(offsets.count, OFFSETS_PER_BATCH), block_size}, find_offsets,
                  key_search_of(keys, offsets));
}
