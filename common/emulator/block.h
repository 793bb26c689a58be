// Runs a grid of emulated threads, and shows the checks where each of them is.
#pragma once

#include <cuda_runtime.h>

namespace emulator
{
void run_grid(dim3 grid, unsigned threads, size_t shared_bytes, const std::function<void()> &body);

constexpr unsigned most_threads = 1024;
constexpr unsigned char poison = 0xa5; // each byte of fresh memory

// Each field but the last two is a set of lanes.
struct warp {
    unsigned alive, ready, exchanging, at_barrier, paused;
    uint64_t brought[32], exchanged[32];
};

// The call in which a thread waits. A block's barrier sets only its place.
struct waiting {
    const void *place;
    unsigned mask, source;
    bool orders_memory;
    unsigned partners;
};

extern warp warps[most_threads / 32];
extern waiting waits[most_threads];
extern size_t dynamic_shared_bytes;
} // namespace emulator
