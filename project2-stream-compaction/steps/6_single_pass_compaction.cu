// Map, scan and scatter fused into one launch, so that flags and places never reach memory. A
// ballot maps a whole row to one word, and counting that word's bits scans it.
#include "look_back.cuh"

using namespace upsw;

static __global__ void compact_in_one_pass(const uint32_t *in, uint32_t *out, size_t count,
                                           post *posts, uint64_t *kept)
{
    uint32_t items[rows];
    for (int row = 0; row < rows; row++)
        items[row] = index_in_row(row) < count ? in[index_in_row(row)] : 0;

    // begin exercise ballot
    uint32_t flags[rows], kept_in_warp = 0;
    for (int row = 0; row < rows; row++) {
        flags[row] = __ballot_sync(all_lanes, items[row] != 0);
        kept_in_warp += __popc(flags[row]);
    }

    uint32_t place = sum_before_warp(kept_in_warp, posts);
    for (int row = 0; row < rows; row++) {
        if (items[row] != 0)
            out[place + lanes_before(flags[row])] = items[row];
        place += __popc(flags[row]);
    }
    if (is_last_thread())
        *kept = place;
    // end exercise
}

upsw_status compact_single_pass(const problem *p)
{
    return launch_single_pass(p, compact_in_one_pass, p->kept);
}
