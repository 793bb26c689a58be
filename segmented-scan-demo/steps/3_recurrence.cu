// The naive scan again, of maps. It solves y[i] = factor[i] * y[i - 1] + term[i], and a segmented
// sum is the case in which the factor is 0 at each head and 1 elsewhere.
#include "steps.h"

#include <upsweep/device/launch.cuh>
#include <utility>

using namespace upsw;

// It takes y to factor * y + term.
struct alignas(8) linear_map {
    uint32_t factor, term;
};

static __global__ void compose_earlier(const linear_map *from, linear_map *to, size_t count,
                                       size_t distance)
{
    // begin exercise recurrence
    size_t i = thread_index();
    if (i >= count)
        return;
    linear_map own = from[i];
    if (i >= distance) {
        linear_map earlier = from[i - distance];
        own = {own.factor * earlier.factor, own.factor * earlier.term + own.term};
    }
    to[i] = own;
    // end exercise
}

static __global__ void make_maps(const uint32_t *in, const uint8_t *heads, linear_map *maps,
                                 size_t count)
{
    if (size_t i = thread_index(); i < count)
        maps[i] = {heads[i] == 0, in[i]};
}

// Before the first item y is 0, which a map takes to its term.
static __global__ void take_terms(const linear_map *maps, uint32_t *out, size_t count)
{
    if (size_t i = thread_index(); i < count)
        out[i] = maps[i].term;
}

upsw_status scan_recurrence(const problem *p)
{
    const size_t count = p->in.count;
    const grid threads = thread_for_each(count, p->block_size);
    linear_map *current;
    UPSW_TRY(scratch(p->ctx, 2 * count, &current));
    linear_map *next = current + count;

    UPSW_TRY(launch(p->ctx, threads, make_maps, (const uint32_t *)p->in.data,
                    (const uint8_t *)p->second_in.data, current, count));
    for (size_t distance = 1; distance < count; distance *= 2) {
        UPSW_TRY(launch(p->ctx, threads, compose_earlier, current, next, count, distance));
        std::swap(current, next);
    }
    return launch(p->ctx, threads, take_terms, current, (uint32_t *)p->out.data, count);
}
