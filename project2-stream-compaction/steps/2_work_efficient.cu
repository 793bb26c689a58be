// Blelloch's scan: 2n additions on a binary tree that is laid over the array itself.
//
// A node lives at the last item that it covers, so a parent takes the place of its right child. The
// up-sweep gives each node the sum of its items. The root is then cleared, and the down-sweep gives
// each node the sum of all that comes before it.
//
// The tree hangs from the array's end, so any length works without padding: a node that would lie
// before item 0 holds nothing and has nothing before it, and its pair is skipped.
//
// This is the scan as it is usually first written. Every level launches a thread for each item, and
// most of them find that they have nothing to do.
#include "steps.h"

#include <upsweep/device/launch.cuh>

using namespace upsw;

// Whether the item `from_end` places before the last is the right one of two siblings that lie
// `stride` apart. The stride is a power of two, so the mask gives from_end % (2 * stride).
static __device__ bool is_right_sibling(size_t from_end, size_t count, size_t stride)
{
    return (from_end & (2 * stride - 1)) == 0 && from_end + stride < count;
}

static __global__ void sweep_up(uint32_t *items, size_t count, size_t stride)
{
    // begin exercise up_sweep
    size_t from_end = thread_index();
    if (is_right_sibling(from_end, count, stride)) {
        size_t right = count - 1 - from_end, left = right - stride;
        items[right] += items[left];
    }
    // end exercise
}

static __global__ void sweep_down(uint32_t *items, size_t count, size_t stride)
{
    // begin exercise down_sweep
    size_t from_end = thread_index();
    if (is_right_sibling(from_end, count, stride)) {
        size_t right = count - 1 - from_end, left = right - stride;
        uint32_t left_sum = items[left], before_both = items[right];
        items[left] = before_both;
        items[right] = before_both + left_sum;
    }
    // end exercise
}

upsw_status scan_work_efficient(const problem *p)
{
    uint32_t *items = (uint32_t *)p->out.data;
    size_t count = p->in.count, stride = 1;
    if (count == 0)
        return UPSW_OK;
    grid all = thread_for_each(count, p->block_size);
    UPSW_TRY(upsw_copy(p->ctx, p->in, p->out));

    for (; stride < count; stride *= 2)
        UPSW_TRY(launch(p->ctx, all, sweep_up, items, count, stride));
    UPSW_TRY(upsw_zero(p->ctx, &items[count - 1], sizeof *items));
    for (stride /= 2; stride > 0; stride /= 2)
        UPSW_TRY(launch(p->ctx, all, sweep_down, items, count, stride));
    return UPSW_OK;
}
