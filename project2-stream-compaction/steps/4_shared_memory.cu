// A tree for each block, in shared memory. All the levels of both sweeps then fit in one launch,
// with a barrier between one level and the next. tiles.cuh joins the blocks' results.
//
// Shared memory has 32 banks, and word i is in bank i mod 32. A warp's nodes lie a power of two
// apart, so they crowd into a few banks, and each bank serves its lanes one at a time.
#include "tiles.cuh"

using namespace upsw;

// Writes the exclusive scan of this block's tile to `out`, and the tile's sum to `sums`.
static __global__ void scan_tile(const uint32_t *in, uint32_t *out, size_t count, uint32_t *sums)
{
    uint32_t *tile = dynamic_shared<uint32_t>();
    const unsigned size = 2 * blockDim.x;
    const size_t first = (size_t)blockIdx.x * size;
    // begin exercise shared_memory
    const unsigned low = threadIdx.x, high = threadIdx.x + blockDim.x;
    tile[low] = first + low < count ? in[first + low] : 0;
    tile[high] = first + high < count ? in[first + high] : 0;

    for (unsigned stride = 1, pairs = blockDim.x; pairs > 0; stride *= 2, pairs /= 2) {
        __syncthreads();
        if (threadIdx.x < pairs) {
            unsigned right = (threadIdx.x + 1) * 2 * stride - 1, left = right - stride;
            tile[right] += tile[left];
        }
    }
    if (threadIdx.x == 0) { // the thread that has just written the root
        sums[blockIdx.x] = tile[size - 1];
        tile[size - 1] = 0;
    }
    for (unsigned stride = blockDim.x, pairs = 1; stride > 0; stride /= 2, pairs *= 2) {
        if (threadIdx.x < pairs) {
            unsigned right = (threadIdx.x + 1) * 2 * stride - 1, left = right - stride;
            uint32_t left_sum = tile[left], before_both = tile[right];
            tile[left] = before_both;
            tile[right] = before_both + left_sum;
        }
        __syncthreads();
    }

    if (first + low < count)
        out[first + low] = tile[low];
    if (first + high < count)
        out[first + high] = tile[high];
    // end exercise
}

upsw_status scan_shared_memory(const problem *p)
{
    size_t words = 2 * (size_t)p->block_size;
    return scan_by_tiles(p, scan_tile, words * sizeof(uint32_t));
}
