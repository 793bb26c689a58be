/* Each step is one call. */
#include "calls.h"

#include <upsweep/scan.h>
#include <upsweep/select.h>

upsw_status run_reduce(const problem *p)
{
    return upsw_reduce(p->ctx, p->in, p->out, UPSW_SUM);
}

upsw_status run_max(const problem *p)
{
    return upsw_scan(p->ctx, p->in, p->out, UPSW_MAX, 0);
}

upsw_status run_masked(const problem *p)
{
    return upsw_select(p->ctx, upsw_keep_masked(p->second_in), p->in, p->out, p->kept);
}

upsw_status run_unique(const problem *p)
{
    return upsw_select(p->ctx, upsw_keep_unique(), p->in, p->out, p->kept);
}

upsw_status run_indices(const problem *p)
{
    return upsw_select_indices(p->ctx, upsw_keep_nonzero(), p->in, p->out, p->kept);
}

upsw_status run_partition(const problem *p)
{
    return upsw_partition(p->ctx, upsw_keep_nonzero(), p->in, p->out, p->kept);
}
