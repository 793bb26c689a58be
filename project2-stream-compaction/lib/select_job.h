/* A checked selection or gather, as both backends take it. Items are plain bits here: only their
 * width matters, and whether they are floats. */
#pragma once

#include "common/lib/context/arena.h"

#include <upsweep/select.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    upsw_array in, out; /* `in` is never empty */
    bool writes_indices;
    upsw_rule_kind rule;
    bool invert;     /* keep the items that fail the rule */
    bool partitions; /* on the GPU: write the other items too, after those that are kept */

    /* UPSW_KEEP_IF is one test for every comparison and type: key - low <= span, unsigned and in
     * the item's width. An integer is its own key. A float's key is its bits, with all but the sign
     * flipped if the sign is set, so that keys order as signed integers. */
    uint64_t low, span;
    const uint8_t *mask; /* for UPSW_KEEP_MASKED */

    /* Backend memory. The output starts at out[*start], or at out[0] if `start` is NULL. Unless
     * `kept` is NULL, it gets the position after the last item written. */
    const uint64_t *start;
    uint64_t *kept;
} select_job;

typedef struct {
    const void *in;
    void *out;
    size_t record_size, record_count; /* in `in` */
    upsw_array indices;               /* never empty */
    const char *complaint;            /* for *ctx->bad_data, if an index is out of range */
} gather_job;

upsw_status upsw_select_cpu(upsw_context *ctx, upsw_arena arena, const select_job *job);
upsw_status upsw_select_cuda(upsw_context *ctx, upsw_arena arena, const select_job *job);
upsw_status upsw_gather_cpu(upsw_context *ctx, const gather_job *job);
upsw_status upsw_gather_cuda(upsw_context *ctx, const gather_job *job);

#ifdef __cplusplus
}
#endif
