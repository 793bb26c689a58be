// Sorting by fixed exchanges, which takes the same time whatever the keys.
#pragma once

#include <upsweep/device/warp.cuh>

namespace upsw
{

template <class Word>
__device__ bool put_in_order(Word &left, Word &right)
{
    Word least = min(left, right);
    bool swapped = least != left;
    right = max(left, right);
    left = least;
    return swapped;
}

constexpr int chunk_rows = 8, chunk_size = chunk_rows * warp_size;

// The steps of a bitonic merge that stay within a warp's chunk, in registers. Runs shorter than a
// chunk rise and fall in turn, and one that falls is sorted as its complement.
template <class Rank>
__device__ void merge_in_chunk(Rank *chunk, int run)
{
    auto turned = [&](Rank rank, int row) {
        return (row * warp_size + lane_index()) & run ? ~rank : rank;
    };
    Rank own[chunk_rows];
    for (int row = 0; row < chunk_rows; row++)
        own[row] = turned(chunk[row * warp_size + lane_index()], row);
#pragma unroll
    for (int gap = chunk_rows / 2; gap > 0; gap /= 2)
        for (int row = 0; row < chunk_rows; row++)
            if (!(row & gap) && gap * warp_size < run)
                put_in_order(own[row], own[row + gap]);
#pragma unroll 1
    for (int gap = min(run, warp_size) / 2; gap > 0; gap /= 2)
        for (Rank &rank : own) {
            const Rank other = from_lane(rank, lane_index() ^ gap);
            rank = lane_index() & gap ? max(rank, other) : min(rank, other);
        }
    for (int row = 0; row < chunk_rows; row++)
        chunk[row * warp_size + lane_index()] = turned(own[row], row);
}

// Batcher's bitonic network, by a whole block, for a power of two that is at least a chunk.
template <class Rank>
__device__ void sort_by_network(Rank *ranks, int size)
{
#pragma unroll 1
    for (int run = 2; run <= size; run *= 2) {
        for (int gap = run / 2; gap >= chunk_size; gap /= 2) {
#pragma unroll 4
            for (int pair = threadIdx.x; pair < size / 2; pair += blockDim.x) {
                const int left = 2 * pair - (pair & (gap - 1));
                put_in_order(ranks[left], ranks[gap == run / 2 ? left ^ (run - 1) : left + gap]);
            }
            __syncthreads();
        }
#pragma unroll 1
        for (int first = warp_index() * chunk_size; first < size; first += chunk_rows * blockDim.x)
            merge_in_chunk(ranks + first, run);
        __syncthreads();
    }
}

} // namespace upsw
