// The one kernel that times every block scan, ours and CUB's.
#pragma once

#include "steps.h"

#include <upsweep/device/launch.cuh>

// A thread's items, aligned so that they move in the widest vectors that they fill.
template <int Items>
struct alignas(Items < 4 ? 4 * Items : 16) thread_share {
    uint32_t items[Items];
};

// The compiler may move arithmetic across a clock read, but not out of a loop in which each scan
// needs the one before. Only the last lap counts: the first waits for the items and for the code.
// Sums are unsigned, which gives an int's bits and lets them wrap.
template <class Scan, int Threads, int Items>
__global__ void __launch_bounds__(Threads)
    timed_scan(const thread_share<Items> *in, thread_share<Items> *out, uint32_t *totals,
               schedule plan)
{
    thread_share<Items> own = in[threadIdx.x];
    uint32_t total = 0;
    long long clocks = 0;
#pragma unroll 1
    for (int lap = 0; lap < plan.laps; lap++) {
        const long long start = clock64();
#pragma unroll 1
        for (int i = 0; i < plan.scans_per_lap; i++) {
            total += Scan::template exclusive_sum<Threads>(own.items);
            __syncthreads(); // the next scan uses the same shared memory
        }
        clocks = clock64() - start;
    }
    out[upsw::thread_index()] = own;
    if (threadIdx.x == 0)
        totals[blockIdx.x] = total;
    if (upsw::thread_index() == 0)
        *plan.clocks += clocks;
}

// Launches the kernel for the problem's block size, which is `Fewest` or more.
template <class Scan, int Fewest = FEWEST_THREADS, int Threads = TILE_SIZE>
upsw_status launch_timed_scan(const problem *p)
{
    if constexpr (Threads > Fewest)
        if (p->block_size < Threads)
            return launch_timed_scan<Scan, Fewest, Threads / 2>(p);
    constexpr int items = TILE_SIZE / Threads;
    return upsw::launch(p->ctx, {p->second_out.count, Threads}, timed_scan<Scan, Threads, items>,
                        (const thread_share<items> *)p->in.data, (thread_share<items> *)p->out.data,
                        (uint32_t *)p->second_out.data, *(const schedule *)p->details);
}
