// Hillis and Steele's scan, of pairs (pairs.cuh). In each pass every pair is joined to the one
// `distance` before it, and the distance doubles: log n passes, between two buffers.
#include "pairs.cuh"

#include <utility>

using namespace upsw;

static __global__ void join_earlier(const flagged *from, flagged *to, size_t count, size_t distance)
{
    // begin exercise head_flags
    size_t i = thread_index();
    if (i >= count)
        return;
    flagged own = from[i];
    if (i >= distance) {
        flagged earlier = from[i - distance];
        if (!own.has_head) // a head keeps out all that comes before it
            own = {earlier.has_head, earlier.sum + own.sum};
    }
    to[i] = own;
    // end exercise
}

upsw_status scan_naive(const problem *p)
{
    size_t count = p->in.count;
    flagged *current;
    UPSW_TRY(scratch(p->ctx, 2 * count, &current));
    flagged *next = current + count;

    UPSW_TRY(read_input(p, current));
    for (size_t distance = 1; distance < count; distance *= 2) {
        UPSW_TRY(launch(p->ctx, thread_for_each(count, p->block_size), join_earlier, current, next,
                        count, distance));
        std::swap(current, next);
    }
    return write_output(p, current);
}
