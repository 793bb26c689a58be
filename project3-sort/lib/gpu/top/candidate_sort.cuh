// Sorting the few candidates that a descent ends with, in shared memory. Threads have a candidate
// or two each, where the finish gives them 18, so this is quicker for so few.
#pragma once

#include "candidate.cuh"
#include "lib/gpu/range.cuh"

#include <upsweep/device/block_scan.cuh>

namespace upsw
{

// A block's histogram has a vector of counts for each thread.
constexpr int bins_per_thread = 4;

template <class Rank>
__device__ int shift_into_bins(rank_range<Rank> range)
{
    const int bin_bits = 31 - __clz(blockDim.x * bins_per_thread);
    return max(0, 64 - __clzll(range.high - range.low) - bin_bits);
}

// Where a candidate belongs in a part of a list that holds it.
template <class Rank>
__device__ int place_among(const candidate<Rank> *list, int start, int end, candidate<Rank> own)
{
    int place = start;
#pragma unroll 4
    for (int other = start; other < end; other++)
        place += list[other] < own;
    return place;
}

// Drops the list into bins by rank, and orders each bin by counting; or gives false, with the list
// as it was, if a bin is crowded.
template <class Rank>
__device__ bool sort_in_bins(candidate<Rank> *list, candidate<Rank> *spare, int count, uint4 *bins)
{
    constexpr uint32_t most_in_bin = 64;
    rank_range<Rank> range = {~Rank(0), 0};
    for (int i = threadIdx.x; i < count; i += blockDim.x)
        range = {min(range.low, list[i].rank), max(range.high, list[i].rank)};
    bins[threadIdx.x] = {};
    range = block_range(range);
    const int shift = shift_into_bins(range);
    auto bin_of = [&](candidate<Rank> own) { return int((own.rank - range.low) >> shift); };
    int *const ends = (int *)bins;
    for (int i = threadIdx.x; i < count; i += blockDim.x)
        atomicAdd(ends + bin_of(list[i]), 1);
    __syncthreads();

    const uint4 in = bins[threadIdx.x];
    const uint32_t start = block_scan(in.x + in.y + in.z + in.w, sum<uint32_t>()).before;
    bins[threadIdx.x] = {start, start + in.x, start + in.x + in.y, start + in.x + in.y + in.z};
    if (__syncthreads_or(max(max(in.x, in.y), max(in.z, in.w)) > most_in_bin))
        return false;
    for (int i = threadIdx.x; i < count; i += blockDim.x)
        spare[atomicAdd(ends + bin_of(list[i]), 1)] = list[i];
    __syncthreads();
    for (int i = threadIdx.x; i < count; i += blockDim.x) {
        const candidate<Rank> own = spare[i];
        const int bin = bin_of(own);
        list[place_among(spare, bin ? ends[bin - 1] : 0, ends[bin], own)] = own;
    }
    __syncthreads();
    return true;
}

// Gives which of the two arrays then holds the list. Where bins do not serve, short runs are
// ordered by counting. Two runs merge as each candidate finds how many of the other come before it.
// A barrier must precede the call.
template <class Rank>
__device__ candidate<Rank> *sort_candidates(candidate<Rank> *list, candidate<Rank> *spare,
                                            int count, uint4 *bins)
{
    constexpr int first_run = 16, fewest_in_bins = 128;
    if (count >= fewest_in_bins && sort_in_bins(list, spare, count, bins))
        return list;
    for (int i = threadIdx.x; i < count; i += blockDim.x) {
        const int start = i & -first_run;
        spare[place_among(list, start, min(start + first_run, count), list[i])] = list[i];
    }
    __syncthreads();
    for (int run = first_run; run < count; run *= 2) {
        candidate<Rank> *const from = spare;
        spare = list;
        list = from;
        for (int i = threadIdx.x; i < count; i += blockDim.x) {
            const candidate<Rank> own = from[i];
            const int start = min((i & -run) ^ run, count), end = min(start + run, count);
            int after = start;
            for (int step = run; step > 0; step /= 2) {
                const int probe = min(after + step, end);
                after = from[probe - 1] < own ? probe : after;
            }
            spare[(i & ~run) + after - start] = own;
        }
        __syncthreads();
    }
    return spare;
}

} // namespace upsw
