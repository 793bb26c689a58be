// Radix sort, a bit at a time from the lowest. Each pass is a split: keys whose bit is 0 go before
// those whose bit is 1, both in their old order. A scan of the zeros gives every key its place.
#include "steps.h"

#include <upsweep/device/launch.cuh>
#include <upsweep/scan.h>

using namespace upsw;

// There is one place more than there are keys. It receives the total.
static __global__ void mark_zeros(const uint32_t *keys, size_t count, int bit, uint32_t *zeros)
{
    // begin exercise radix_split
    size_t i = thread_index();
    if (i <= count)
        zeros[i] = i < count && ((keys[i] >> bit) & 1) == 0;
    // end exercise
}

static __global__ void split(const uint32_t *from, size_t count, int bit,
                             const uint32_t *zeros_before, uint32_t *to)
{
    // begin exercise radix_split
    size_t i = thread_index();
    if (i >= count)
        return;
    size_t all_zeros = zeros_before[count], ones_before = i - zeros_before[i];
    bool is_one = (from[i] >> bit) & 1;
    to[is_one ? all_zeros + ones_before : zeros_before[i]] = from[i];
    // end exercise
}

upsw_status sort_radix_bit(const problem *p)
{
    const size_t count = p->in.count;
    const grid all = thread_for_each(count + 1, p->block_size);
    uint32_t *spare;
    UPSW_TRY(scratch(p->ctx, 2 * count + 1, &spare));
    uint32_t *zeros = spare + count;
    const upsw_array scanned = UPSW_ARRAY(zeros, count + 1);

    const uint32_t *from = (const uint32_t *)p->in.data;
    for (int bit = 0; bit < 32; bit++) {
        uint32_t *to = bit % 2 ? (uint32_t *)p->out.data : spare;
        UPSW_TRY(launch(p->ctx, all, mark_zeros, from, count, bit, zeros));
        UPSW_TRY(upsw_scan(p->ctx, scanned, scanned, UPSW_SUM, UPSW_EXCLUSIVE));
        UPSW_TRY(launch(p->ctx, all, split, from, count, bit, zeros, to));
        from = to;
    }
    return UPSW_OK;
}
