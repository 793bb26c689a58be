// Both sweeps in one kernel, in shared memory
//
// Write scan_tile. The block's tile is the `size` items of `in` from `first` on, two for each
// thread, and `size` is a power of two.
//
// Load the tile into `tile`, with 0 for any item from `count` on. Sweep up. Let one thread store
// the root in sums[blockIdx.x] and clear it. Sweep down. Store the tile in `out`, up to `count`.
//
// Hint: At a stride there are size / (2 * stride) pairs, and thread t has the one whose right
// sibling is (t + 1) * 2 * stride - 1. A level reads what other threads wrote, so __syncthreads()
// goes between levels, outside the `if` that picks the threads with work.
#include "steps/4_shared_memory.cu"

#include "scans.h"

static void check_tiles(trial &t)
{
    const size_t size = 2 * (size_t)t.block_size;
    const words in = t.random();
    words out(t.count), sums(pieces_of(t.count, size));
    for (size_t i = 0; i < t.count; i++) {
        out[i] = sums[i / size];
        sums[i / size] += in[i];
    }
    t.launch({sums.size(), t.block_size, size * sizeof(uint32_t)}, scan_tile, t.input("in", in),
             t.output("out", out), t.count, t.output("sums", sums));
}

int main(int, char **argv)
{
    return grade(argv,
                 {{"scan_tile", check_tiles}, {"the whole scan", check_scan<scan_shared_memory>}});
}
