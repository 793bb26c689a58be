// Merge path. Every thread writes the same few keys of a round's output, however long the runs are.
// A binary search tells it how many of the keys before its own came from each run, and from there
// it merges serially.
#include "steps.h"

#include <upsweep/device/launch.cuh>

using namespace upsw;

constexpr size_t keys_per_thread = 8; // one sector of output, and enough to repay the search

struct sorted_run {
    const uint32_t *keys;
    size_t count;
};

// How many of the merge's first `done` keys come from the left run.
static __device__ size_t taken_from_left(sorted_run left, sorted_run right, size_t done)
{
    // begin exercise merge_path
    size_t low = done > right.count ? done - right.count : 0, high = min(done, left.count);
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (left.keys[middle] <= right.keys[done - 1 - middle])
            low = middle + 1;
        else
            high = middle;
    }
    return low;
    // end exercise; the starter has: return 0;
}

// `from` holds sorted runs of `run` keys. Each thread writes `share` keys of a pair's merge.
static __global__ void merge_shares(const uint32_t *from, uint32_t *to, size_t count, size_t run,
                                    size_t share)
{
    const size_t first = thread_index() * share, pair_start = first & ~(2 * run - 1);
    if (first >= count)
        return;
    const sorted_run left = {from + pair_start, min(run, count - pair_start)};
    const sorted_run right = {left.keys + left.count, min(run, count - pair_start - left.count)};
    const size_t done = first - pair_start, end = min(first + share, count);

    // begin exercise merge_path
    size_t l = taken_from_left(left, right, done), r = done - l;
    for (size_t i = first; i < end; i++) {
        bool take_left = r == right.count || (l < left.count && left.keys[l] <= right.keys[r]);
        to[i] = take_left ? left.keys[l++] : right.keys[r++];
    }
    // end exercise
}

upsw_status sort_merge_path(const problem *p)
{
    const size_t count = p->in.count;
    uint32_t *arrays[2] = {(uint32_t *)p->out.data};
    UPSW_TRY(scratch(p->ctx, count, &arrays[1]));
    int rounds = 1;
    while (size_t(1) << rounds < count)
        rounds++;

    const uint32_t *from = (const uint32_t *)p->in.data;
    for (size_t run = 1; rounds-- > 0; run *= 2) {
        const size_t share = 2 * run < keys_per_thread ? 2 * run : keys_per_thread;
        uint32_t *to = arrays[rounds % 2]; // so that the last round writes the output
        UPSW_TRY(launch(p->ctx, thread_for_each(pieces_of(count, share), p->block_size),
                        merge_shares, from, to, count, run, share));
        from = to;
    }
    return UPSW_OK;
}
