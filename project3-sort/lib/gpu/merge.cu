// Merge by merge path. Each block makes one tile of the output: it finds the runs of the two inputs
// that go there, and brings them into shared memory, where each thread does the same for a few
// keys.
#include "common/lib/gpu/search.cuh"
#include "common/lib/order/key_rank.cuh"
#include "lib/sort_job.h"

#include <upsweep/device/tile.cuh>

using namespace upsw;

constexpr int block_size = 256;
constexpr size_t long_merge = 12; // tiles for each multiprocessor

// Odd, so that threads' runs fall in different banks.
template <class Key>
constexpr int keys_per_thread = sizeof(Key) == 8 ? 11 : 23;
template <class Key>
constexpr int tile_size = block_size *keys_per_thread<Key>;

constexpr int resident_tiles = resident_blocks(5, block_size);

// The first `place` merged keys take from the first array a number between `low` and `high`.
template <class Key>
struct diagonal {
    const merge_job &job;
    size_t place;
    size_t low = place - min(place, job.second_count), high = min(place, job.first_count);

    __device__ bool takes(size_t index) const
    {
        return rank_of<Key>(job.order, ((const Key *)job.first)[index]) <=
               rank_of<Key>(job.order, ((const Key *)job.second)[place - 1 - index]);
    }
};

// In a long merge a warp's probes would read as much as its tile holds. There a thread for each
// border searches beforehand: first in steps of a tile, so that all probe the same few keys.
template <class Key>
__global__ static void find_borders(merge_job job, size_t tiles, size_t *borders)
{
    wait_for_earlier_kernels();
    const size_t step = tile_size<Key>, border = thread_index();
    if (border > tiles)
        return;
    const diagonal<Key> line = {job, min(border * step, job.first_count + job.second_count)};
    const size_t near = step * bisect(pieces_of(line.low, step), pieces_of(line.high, step),
                                      [&](size_t steps) { return line.takes(steps * step); });
    borders[border] = bisect(max(line.low, near - min(near, step - 1)), min(line.high, near),
                             [&](size_t index) { return line.takes(index); });
}

// Merges in place the runs of ranks before and after `first_count`.
template <class Key>
__device__ static void merge_tile(Key *ranks, int first_count, int count)
{
    const int place = min((int)threadIdx.x * keys_per_thread<Key>, count);
    int first = bisect(max(0, place - (count - first_count)), min(place, first_count),
                       [&](int i) { return ranks[i] <= ranks[first_count + place - 1 - i]; });
    int second = first_count + place - first;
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
__global__ static void __launch_bounds__(block_size, resident_tiles)
    merge_tiles(merge_job job, const size_t *borders)
{
    __shared__ Key ranks[tile_size<Key> + keys_per_thread<Key> + 1]; // threads read past the end
    __shared__ size_t taken[2];
    wait_for_earlier_kernels();
    const size_t start = (size_t)blockIdx.x * tile_size<Key>;
    const int count = min((size_t)tile_size<Key>, job.first_count + job.second_count - start);
    if (warp_index() < 2) {
        const diagonal<Key> line = {job, start + warp_index() * count};
        auto takes = [&](size_t index) { return line.takes(index); };
        size_t found = borders ? borders[blockIdx.x + warp_index()]
                               : search_as_warp(line.low, line.high, takes);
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
    with_known_order<Key>(job.order, [&](key_order order) {
#pragma unroll
        for (int k = 0; k < keys_per_thread<Key>; k++)
            ranks[k * block_size + threadIdx.x] = rank_of<Key>(order, keys[k]);
    });
    __syncthreads();

    merge_tile(ranks, first_count, count);
    __syncthreads();
    Key *out = (Key *)job.out + start;
    with_known_order<Key>(job.order, [&](key_order order) {
#pragma unroll
        for (int k = 0; k < keys_per_thread<Key>; k++)
            if (int i = k * block_size + threadIdx.x; i < count)
                out[i] = key_of<Key>(order, ranks[i]);
    });
}

upsw_status upsw_merge_cuda(upsw_context *ctx, upsw_arena arena, const merge_job *job)
{
    return with_width(job->key_size, [&](auto width) {
        using Key = decltype(width);
        size_t tiles = pieces_of(job->first_count + job->second_count, tile_size<Key>);
        size_t *borders = nullptr;
        if (tiles > long_merge * upsw_card_of(ctx).multiprocessors) {
            borders = take<size_t>(arena, tiles + 1);
            UPSW_TRY(launch(ctx, thread_for_each(tiles + 1, warp_size, true), find_borders<Key>,
                            *job, tiles, borders));
        }
        return launch(ctx, {tiles, block_size, 0, true}, merge_tiles<Key>, *job, borders);
    });
}
