/* A checked segmented scan or reduction, as both backends take it. */
#pragma once

#include "common/lib/segments.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum { SEGMENTED_INCLUSIVE, SEGMENTED_EXCLUSIVE, SEGMENTED_TOTALS } segmented_kind;

/* What makes an inclusive scan of terms a recurrence. */
typedef struct {
    const void *factors;
    size_t per_record, per_column; /* the steps from one factor to the next */
    const void *starts;            /* a record for each segment, or NULL for zeros */

    /* Unless NULL, the job walks back through a recurrence that gave these results. `in` is their
     * gradient, and `out` the terms'. */
    const void *results;
    void *of_factors;
} recurrence_parts;

typedef struct {
    upsw_segments segments;
    upsw_offsets table; /* of records; its offsets are not yet known to be sound */
    size_t width;

    /* `in` is empty only for the totals of offsets. If it has items and no data, each of them is 1,
     * and the job is the sum of them in out's type: a run's length. */
    upsw_array in, out;
    upsw_op op;
    segmented_kind kind;
    upsw_scalar initial; /* of out's kind; it starts each segment, and is an empty one's total */
    bool reversed;
    recurrence_parts recurrence; /* all zeros for any other job */

    /* For the totals of keys or heads. */
    void *keys_out; /* may be NULL */
    uint64_t *count;

    /* For the totals of records on the GPU: unless empty, which record of `in` is at each place. */
    upsw_array order;
} segmented_job;

static inline segmented_job totals_job(upsw_segments segments, size_t width, upsw_array in,
                                       upsw_array out, upsw_op op)
{
    // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): a width of 0 has been refused
    const size_t records = in.count / width;
    segmented_job job = {segments,         upsw_offsets_of(segments, records), width, in, out, op,
                         SEGMENTED_TOTALS, upsw_identity(op, out.type)};
    return job;
}

upsw_status upsw_segmented_cpu(upsw_context *ctx, upsw_arena arena, const segmented_job *job);
upsw_status upsw_segmented_cuda(upsw_context *ctx, upsw_arena arena, const segmented_job *job);

/* The CPU's way for records, recurrences and reversed scans. */
upsw_status upsw_records_cpu(upsw_context *ctx, upsw_arena arena, const segmented_job *job);

/* The GPU's ways for a width above 1, and for a recurrence of single items. */
upsw_status upsw_record_scan_cuda(upsw_context *ctx, upsw_arena arena, const segmented_job *job);
upsw_status upsw_record_totals_cuda(upsw_context *ctx, upsw_arena arena, const segmented_job *job);
upsw_status upsw_recurrence_cuda(upsw_context *ctx, upsw_arena arena, const segmented_job *job);

/* The GPU's way for totals that need no head flags, and whether a job has such. */
upsw_status upsw_plain_totals_cuda(upsw_context *ctx, upsw_arena arena, const segmented_job *job);
bool upsw_has_plain_totals(const upsw_context *ctx, const segmented_job *job);

/* The same for a small scan by offsets. */
upsw_status upsw_small_scan_cuda(upsw_context *ctx, const segmented_job *job);
bool upsw_is_small_scan(const upsw_context *ctx, const segmented_job *job);

/* The same for a recurrence of single items in many rows. */
upsw_status upsw_recur_rows_cuda(upsw_context *ctx, const segmented_job *job);
bool upsw_has_many_rows(const upsw_context *ctx, const segmented_job *job);

/* `offsets` is never empty. */
upsw_status upsw_offsets_from_keys_cpu(upsw_context *ctx, upsw_array keys, upsw_array offsets);
upsw_status upsw_offsets_from_keys_cuda(upsw_context *ctx, upsw_array keys, upsw_array offsets);

#ifdef __cplusplus
}
#endif
