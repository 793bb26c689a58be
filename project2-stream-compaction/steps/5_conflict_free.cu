// The kernel of 4_shared_memory.cu, with gaps in the tile that spread a warp's nodes over all the
// banks. Every index into the tile goes through `padded`, and nothing else differs.
#include "tiles.cuh"

using namespace upsw;

constexpr unsigned banks = 32;

// The word of shared memory in which a tile's item i lives.
static __host__ __device__ unsigned padded(unsigned i)
{
    // begin exercise bank_conflicts
    // A word left out after every 32 moves each row one bank along. That alone would put items
    // 1,024 apart in one bank again, so another is left out there.
    return i + i / banks + i / (banks * banks);
    // end exercise; the starter has: return i;
}

static __global__ void scan_padded_tile(const uint32_t *in, uint32_t *out, size_t count,
                                        uint32_t *sums)
{
    uint32_t *tile = dynamic_shared<uint32_t>();
    const unsigned size = 2 * blockDim.x;
    const size_t first = (size_t)blockIdx.x * size;
    const unsigned low = threadIdx.x, high = threadIdx.x + blockDim.x;
    tile[padded(low)] = first + low < count ? in[first + low] : 0;
    tile[padded(high)] = first + high < count ? in[first + high] : 0;

    for (unsigned stride = 1, pairs = blockDim.x; pairs > 0; stride *= 2, pairs /= 2) {
        __syncthreads();
        if (threadIdx.x < pairs) {
            unsigned right = (threadIdx.x + 1) * 2 * stride - 1, left = right - stride;
            tile[padded(right)] += tile[padded(left)];
        }
    }
    if (threadIdx.x == 0) { // the thread that has just written the root
        sums[blockIdx.x] = tile[padded(size - 1)];
        tile[padded(size - 1)] = 0;
    }
    for (unsigned stride = blockDim.x, pairs = 1; stride > 0; stride /= 2, pairs *= 2) {
        if (threadIdx.x < pairs) {
            unsigned right = (threadIdx.x + 1) * 2 * stride - 1, left = right - stride;
            uint32_t left_sum = tile[padded(left)], before_both = tile[padded(right)];
            tile[padded(left)] = before_both;
            tile[padded(right)] = before_both + left_sum;
        }
        __syncthreads();
    }

    if (first + low < count)
        out[first + low] = tile[padded(low)];
    if (first + high < count)
        out[first + high] = tile[padded(high)];
}

upsw_status scan_conflict_free(const problem *p)
{
    size_t words = padded(2 * p->block_size - 1) + 1;
    return scan_by_tiles(p, scan_padded_tile, words * sizeof(uint32_t));
}
