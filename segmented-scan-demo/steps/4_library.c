/* The top step, on either backend: the calls that ship. They take any kind of segments. */
#include "steps.h"

#include <upsweep/segmented.h>

static upsw_segments segments_of(const problem *p)
{
    const segmenting *how = p->details;
    return how->kind == UPSW_BY_ROWS ? upsw_by_rows(how->length)
                                     : (upsw_segments){how->kind, p->second_in};
}

upsw_status scan_library(const problem *p)
{
    return upsw_segmented_scan(p->ctx, segments_of(p), p->in, p->out, UPSW_SUM, 0);
}

upsw_status reduce_library(const problem *p)
{
    upsw_segments segments = segments_of(p);
    if (segments.kind != UPSW_BY_KEYS)
        return upsw_segmented_reduce(p->ctx, segments, p->in, p->out, UPSW_SUM);
    return upsw_reduce_by_key(p->ctx, p->second_in, p->in, p->second_out, p->out, UPSW_SUM,
                              p->kept);
}
