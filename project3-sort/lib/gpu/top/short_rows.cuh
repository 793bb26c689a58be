// A short top of short rows. A warp has a row, and each lane a column of it: every 32nd key. In
// each of k rounds the lanes' best keys meet, and the warp finds the next best of the column that
// won.
#pragma once

#include "candidate.cuh"

namespace upsw
{

constexpr int longest_short_row = warp_size * warp_size, short_row_threads = 128;

// A warp's ranks in shared memory. Lines of 33 put a column's words in different banks.
template <class Rank>
struct ranked_row {
    Rank *ranks;

    __host__ __device__ static int size(int length)
    {
        return (int)pieces_of(length, warp_size) * (warp_size + 1);
    }
    __device__ Rank &at(int line, int column) const
    {
        return ranks[line * (warp_size + 1) + column];
    }
};

template <class Rank>
__device__ candidate<Rank> best_of_warp(candidate<Rank> own)
{
    const Rank rank = warp_min(own.rank);
    return {warp_min(own.rank == rank ? own.index : no_index), rank};
}

template <class Key, class Rank = rank_for<Key>>
__global__ __launch_bounds__(short_row_threads) void top_of_short_rows(sort_job job)
{
    constexpr int at_once = 8;
    constexpr candidate<Rank> none = {no_index, ~Rank(0)};
    const int length = (int)job.segments.row_length, lane = lane_index();
    const ranked_row<Rank> row = {dynamic_shared<Rank>() +
                                  warp_index() * ranked_row<Rank>::size(length)};
    const size_t segment = thread_index() / warp_size, start = segment * length;
    wait_for_earlier_kernels();
    if (segment >= job.segments.segment_count)
        return;

    const Key *column = (const Key *)job.keys_in + start + lane;
    candidate<Rank> best = {lane < length ? uint32_t(lane) : no_index, ~Rank(0)};
    with_known_order<Key>(job.order, [&](key_order order) {
#pragma unroll 1
        for (int first = 0; first * warp_size < length; first += at_once) {
            const int left = length - first * warp_size - lane;
            Rank keys[at_once];
            for (int i = 0; i < at_once; i++)
                keys[i] = i * warp_size < left ? column[(first + i) * warp_size] : 0;
            for (int i = 0; i < at_once; i++) {
                const Rank rank = rank_of<Key>(order, keys[i]);
                if (i * warp_size < left)
                    row.at(first + i, lane) = rank;
                if (i * warp_size < left && rank < best.rank)
                    best = {uint32_t((first + i) * warp_size + lane), rank};
            }
        }
    });
    __syncwarp();

    const int places = min((int)job.top, length);
    uint32_t placed = 0;
#pragma unroll 1
    for (int place = 0;; place++) {
        const candidate<Rank> winner = best_of_warp(best);
        if (lane == place)
            placed = winner.index;
        if (place + 1 == places)
            break;
        const int won = winner.index % warp_size, index = lane * warp_size + won;
        candidate<Rank> next =
            index < length ? candidate<Rank>{uint32_t(index), row.at(lane, won)} : none;
        next = best_of_warp(winner < next ? next : none);
        if (lane == won)
            best = next;
    }
    if (lane < places)
        write_top<Key>(job, segment, start, lane, placed);
}

} // namespace upsw
