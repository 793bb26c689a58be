// The tree of 2_work_efficient.cu, with a thread for each pair of siblings and no more. The grid
// halves at every level, and all the lanes of a warp have work.
#include "steps.h"

#include <upsweep/device/launch.cuh>

using namespace upsw;

static __global__ void sweep_pairs_up(uint32_t *items, size_t count, size_t stride)
{
    // begin exercise active_threads
    size_t from_end = thread_index() * 2 * stride;
    if (from_end + stride >= count)
        return;
    size_t right = count - 1 - from_end, left = right - stride;
    items[right] += items[left];
    // end exercise
}

static __global__ void sweep_pairs_down(uint32_t *items, size_t count, size_t stride)
{
    // begin exercise active_threads
    size_t from_end = thread_index() * 2 * stride;
    if (from_end + stride >= count)
        return;
    size_t right = count - 1 - from_end, left = right - stride;
    uint32_t left_sum = items[left], before_both = items[right];
    items[left] = before_both;
    items[right] = before_both + left_sum;
    // end exercise
}

// The last block is filled up with threads that have no pair.
static grid thread_for_each_pair(const problem *p, size_t stride)
{
    size_t pairs = pieces_of(p->in.count - stride, 2 * stride);
    return thread_for_each(pairs, p->block_size);
}

upsw_status scan_active_threads(const problem *p)
{
    uint32_t *items = (uint32_t *)p->out.data;
    size_t count = p->in.count, stride = 1;
    if (count == 0)
        return UPSW_OK;
    UPSW_TRY(upsw_copy(p->ctx, p->in, p->out));

    for (; stride < count; stride *= 2) {
        grid pairs = thread_for_each_pair(p, stride);
        UPSW_TRY(launch(p->ctx, pairs, sweep_pairs_up, items, count, stride));
    }
    UPSW_TRY(upsw_zero(p->ctx, &items[count - 1], sizeof *items));
    for (stride /= 2; stride > 0; stride /= 2) {
        grid pairs = thread_for_each_pair(p, stride);
        UPSW_TRY(launch(p->ctx, pairs, sweep_pairs_down, items, count, stride));
    }
    return UPSW_OK;
}
