/* A checked scan or reduction, as both backends take it. */
#pragma once

#include "common/lib/context/arena.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum { SCAN_INCLUSIVE, SCAN_EXCLUSIVE, SCAN_TOTAL_ONLY } scan_kind;

typedef struct {
    /* `out` is never empty. It has in.count items, or one for a total. It may have one more: the
     * total after a forward exclusive scan, or `initial` after a reversed inclusive one. */
    upsw_array in, out;
    upsw_op op;
    scan_kind kind;
    upsw_scalar initial; /* of out's kind; it comes before the first item that is taken */
    bool reversed;
} scan_job;

upsw_status upsw_scan_cpu(upsw_context *ctx, upsw_arena arena, const scan_job *job);
upsw_status upsw_scan_cuda(upsw_context *ctx, upsw_arena arena, const scan_job *job);

/* For SCAN_TOTAL_ONLY, which on the CPU is the first half of a scan. */
#define upsw_reduce_cpu upsw_scan_cpu
upsw_status upsw_reduce_cuda(upsw_context *ctx, upsw_arena arena, const scan_job *job);

#ifdef __cplusplus
}
#endif
