// The second launch of a small sort of bytes. Its work is even, however uneven the keys are.
#pragma once

#include "plan.cuh"

#include <upsweep/device/operators.cuh>

namespace upsw
{

// Each block sends one ordered tile of bytes to the output. An item goes after the lesser keys of
// the other tiles, and after the equal keys of the earlier ones.
static __global__ __launch_bounds__(most_threads) void merge_byte_tiles(sort_arrays arrays,
                                                                        small_plan plan)
{
    constexpr int at_once = 16, rows = 4;
    __shared__ uint32_t from_others[most_bins];
    wait_for_earlier_kernels();
    const int warps = blockDim.x / warp_size;
    for (int bin = warp_index() * at_once; bin < most_bins; bin += warps * at_once) {
        uint32_t before[at_once] = {};
        for (uint32_t tile = lane_index(); tile < plan.tiles; tile += warp_size)
            for (int i = 0; i < at_once; i++) {
                const tile_share share = plan.shares[(bin + i) * most_tiles + tile];
                before[i] += (tile != blockIdx.x) * share.start + (tile < blockIdx.x) * share.count;
            }
        for (int i = 0; i < at_once; i++)
            if (uint32_t total = warp_reduce(before[i], sum<uint32_t>()); lane_index() == 0)
                from_others[bin + i] = total;
    }
    __syncthreads();

    const uint32_t start = blockIdx.x * plan.tile_size;
    const uint32_t count = min(plan.tile_size, plan.count - start);
    with_width(max(arrays.value_size, 1), [&](auto width) {
        using Value = decltype(width);
#pragma unroll 1
        for (uint32_t first = threadIdx.x; first < count; first += rows * blockDim.x) {
            uint8_t keys[rows];
            Value values[rows];
            for (int i = 0; i < rows; i++) {
                const uint32_t item = start + min(first + i * blockDim.x, count - 1);
                keys[i] = arrays.keys.at<uint8_t>(in_spare)[item];
                values[i] = arrays.value_size ? arrays.values.at<Value>(in_spare)[item] : 0;
            }
            for (int i = 0; i < rows && first + i * blockDim.x < count; i++) {
                const uint32_t place =
                    first + i * blockDim.x + from_others[rank_of<uint8_t>(arrays.order, keys[i])];
                arrays.keys.at<uint8_t>(in_output)[place] = keys[i];
                if (arrays.value_size)
                    arrays.values.at<Value>(in_output)[place] = values[i];
            }
        }
    });
}

} // namespace upsw
