// Merge by merge path. Each block makes one tile of the output: it finds the runs of the two inputs
// that go there, and brings them into shared memory, where each thread does the same for a few
// keys.
#include "key_rank.cuh"
#include "sort_job.h"

#include <upsweep/device/tile.cuh>

using namespace upsw;

constexpr int block_size = 256;

// Odd, so that threads' runs fall in different banks.
template <class Key>
constexpr int keys_per_thread = sizeof(Key) == 8 ? 11 : 23;
template <class Key>
constexpr int tile_size = block_size *keys_per_thread<Key>;

// How many of the first `place` merged keys come from the first array. Every probe is a trip to
// memory, so a group of lanes makes several at once.
template <class Key>
__device__ static size_t search_inputs(const merge_job &job, size_t place)
{
    const Key *first = (const Key *)job.first, *second = (const Key *)job.second;
    size_t low = place - min(place, job.second_count), high = min(place, job.first_count);
    while (low < high) {
        size_t step = pieces_of(high - low, warp_size), probe = low + lane_index() * step;
        bool taken = probe < high && rank_of<Key>(job.order, first[probe]) <=
                                         rank_of<Key>(job.order, second[place - 1 - probe]);
        int passed = __popc(__ballot_sync(all_lanes, taken));
        high = min(high, low + passed * step);
        low = passed ? low + (passed - 1) * step + 1 : low;
    }
    return low;
}

// The same, for one thread, among a tile's ranks.
template <class Key>
__device__ static int search_tile(const Key *ranks, int first_count, int count, int place)
{
    int low = max(0, place - (count - first_count)), high = min(place, first_count);
    while (low < high) {
        int middle = (low + high) / 2;
        if (ranks[middle] <= ranks[first_count + place - 1 - middle])
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// Merges in place the runs of ranks before and after `first_count`.
template <class Key>
__device__ static void merge_tile(Key *ranks, int first_count, int count)
{
    const int place = min((int)threadIdx.x * keys_per_thread<Key>, count);
    int first = search_tile(ranks, first_count, count, place), second = first_count + place - first;
    Key merged[keys_per_thread<Key>], a = ranks[first], b = ranks[second];
#pragma unroll
    for (Key &rank : merged) {
        bool first_wins = second >= count || (first < first_count && a <= b);
        rank = first_wins ? a : b;
        Key next = ranks[first_wins ? ++first : ++second];
        a = first_wins ? next : a;
        b = first_wins ? b : next;
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < keys_per_thread<Key>; k++)
        ranks[threadIdx.x * keys_per_thread<Key> + k] = merged[k];
}

template <class Key>
__global__ static void __launch_bounds__(block_size) merge_tiles(merge_job job)
{
    __shared__ Key ranks[tile_size<Key> + keys_per_thread<Key> + 1]; // threads read past the end
    __shared__ size_t taken[2];
    const size_t start = (size_t)blockIdx.x * tile_size<Key>;
    const int count = min((size_t)tile_size<Key>, job.first_count + job.second_count - start);
    if (warp_index() < 2) {
        size_t found = search_inputs<Key>(job, start + warp_index() * count);
        if (lane_index() == 0)
            taken[warp_index()] = found;
    }
    __syncthreads();

    // Unsorted inputs can give any two answers. Clamping keeps both runs inside their arrays.
    const int first_count = min(max(taken[1], taken[0]) - taken[0], (size_t)count);
    const Key *first = (const Key *)job.first + taken[0];
    const Key *second = (const Key *)job.second + (start - taken[0]);
    Key keys[keys_per_thread<Key>] = {};
#pragma unroll
    for (int k = 0; k < keys_per_thread<Key>; k++)
        if (int i = k * block_size + threadIdx.x; i < count)
            keys[k] = *(i < first_count ? first + i : second + (i - first_count));
#pragma unroll
    for (int k = 0; k < keys_per_thread<Key>; k++)
        ranks[k * block_size + threadIdx.x] = rank_of<Key>(job.order, keys[k]);
    __syncthreads();

    merge_tile(ranks, first_count, count);
    __syncthreads();
#pragma unroll
    for (int k = 0; k < keys_per_thread<Key>; k++)
        if (int i = k * block_size + threadIdx.x; i < count)
            ((Key *)job.out)[start + i] = key_of<Key>(job.order, ranks[i]);
}

upsw_status upsw_merge_cuda(upsw_context *ctx, const merge_job *job)
{
    return with_width(job->key_size, [&](auto width) {
        using Key = decltype(width);
        size_t tiles = pieces_of(job->first_count + job->second_count, tile_size<Key>);
        return launch(ctx, {tiles, block_size}, merge_tiles<Key>, *job);
    });
}
