/* Each step is one call. */
#include "calls.h"
#include "peers/peers.h"

#include <upsweep/sort.h>

upsw_status pairs_library(const problem *p)
{
    return upsw_sort_pairs(p->ctx, p->in, p->second_in, p->out, p->second_out, 0);
}

upsw_status argsort_library(const problem *p)
{
    return upsw_argsort(p->ctx, p->in, p->out, 0);
}

upsw_status top_library(const problem *p)
{
    const size_t rows = top_rows(p);
    if (rows == 1)
        return upsw_top(p->ctx, p->in, p->out, p->second_out, UPSW_DESCENDING);
    return upsw_segmented_top(p->ctx, upsw_by_rows(p->in.count / rows), p->out.count / rows, p->in,
                              p->out, p->second_out, UPSW_DESCENDING);
}

upsw_status with_indices_library(const problem *p)
{
    return upsw_sort_with_indices(p->ctx, p->in, p->out, p->second_out, 0);
}

upsw_status segments_library(const problem *p)
{
    return upsw_segmented_sort(p->ctx, upsw_by_offsets(p->second_in), p->in, p->out, 0);
}
