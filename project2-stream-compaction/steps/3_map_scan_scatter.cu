// Compaction in three parts. Map each item to 1 if it is kept; scan those, which gives each kept
// item its place; and scatter the items to their places.
#include "steps.h"

#include <upsweep/device/launch.cuh>

using namespace upsw;

static __global__ void map_to_flags(const uint32_t *in, size_t count, uint32_t *flags)
{
    // begin exercise map
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        flags[i] = in[i] != 0;
    // end exercise
}

// There is one place more than there are items, and a thread for it. It holds the total.
static __global__ void scatter(const uint32_t *in, size_t count, const uint32_t *places,
                               uint32_t *out, uint64_t *kept)
{
    // begin exercise scatter
    size_t i = thread_index();
    if (i < count && in[i] != 0)
        out[places[i]] = in[i];
    if (i == count)
        *kept = places[count];
    // end exercise
}

upsw_status compact_map_scan_scatter(const problem *p)
{
    const uint32_t *in = (const uint32_t *)p->in.data;
    size_t count = p->in.count;
    grid all = thread_for_each(count + 1, p->block_size);
    uint32_t *places;
    UPSW_TRY(scratch(p->ctx, count + 1, &places));
    UPSW_TRY(upsw_zero(p->ctx, &places[count], sizeof *places));
    problem scan = *p;
    scan.in = scan.out = UPSW_ARRAY(places, count + 1);

    UPSW_TRY(launch(p->ctx, all, map_to_flags, in, count, places));
    UPSW_TRY(scan_active_threads(&scan)); // works in place, and leaves the scratch alone
    return launch(p->ctx, all, scatter, in, count, places, (uint32_t *)p->out.data, p->kept);
}
