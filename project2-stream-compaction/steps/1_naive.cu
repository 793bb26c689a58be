// Hillis and Steele's scan. In each pass every item adds the one `distance` before it, and the
// distance doubles: log n passes over the whole array. A pass cannot work in place, since a thread
// might read a neighbour that has already changed, so two buffers take turns.
#include "steps.h"

#include <upsweep/device/launch.cuh>
#include <utility>

using namespace upsw;

// The inclusive scan of the shifted items is the exclusive scan of the items.
static __global__ void shift_right(const uint32_t *from, uint32_t *to, size_t count)
{
    // begin exercise shift
    size_t i = thread_index();
    if (i < count)
        to[i] = i > 0 ? from[i - 1] : 0;
    // end exercise
}

static __global__ void add_earlier(const uint32_t *from, uint32_t *to, size_t count,
                                   size_t distance)
{
    // begin exercise naive_scan
    size_t i = thread_index();
    if (i < count)
        to[i] = from[i] + (i >= distance ? from[i - distance] : 0);
    // end exercise
}

upsw_status scan_naive(const problem *p)
{
    size_t count = p->in.count;
    grid all = thread_for_each(count, p->block_size);
    uint32_t *current = (uint32_t *)p->out.data, *next;
    UPSW_TRY(scratch(p->ctx, count, &next));
    for (size_t distance = 1; distance < count; distance *= 2)
        std::swap(current, next); // start in the buffer that makes the last pass end in `out`

    UPSW_TRY(launch(p->ctx, all, shift_right, (const uint32_t *)p->in.data, current, count));
    // begin exercise naive_scan
    for (size_t distance = 1; distance < count; distance *= 2) {
        UPSW_TRY(launch(p->ctx, all, add_earlier, current, next, count, distance));
        std::swap(current, next);
    }
    // end exercise
    return UPSW_OK;
}
