/* Segmented scans and reductions: argument checks, and dispatch to a backend. */
#include "common/lib/checks.h"
#include "segmented_job.h"

#include <upsweep/segmented.h>

/* The array that gives the segments; for rows, an empty one. */
static upsw_array marks_of(upsw_segments segments)
{
    return segments.kind == UPSW_BY_ROWS ? upsw_view(NULL, 0, UPSW_U8) : segments.array;
}

static upsw_status check_operands(upsw_context *ctx, upsw_segments segments, upsw_array in,
                                  upsw_array out, upsw_op op)
{
    UPSW_TRY(upsw_check_context(ctx));
    UPSW_TRY(upsw_check_array(ctx, "in", in));
    UPSW_TRY(upsw_check_array(ctx, "out", out));
    UPSW_TRY(upsw_check_segments(ctx, segments, in.count));
    UPSW_TRY(upsw_check_op(ctx, op, in, out));
    return upsw_check_apart(ctx, "out and the array that gives the segments", out,
                            marks_of(segments));
}

static upsw_status run(upsw_context *ctx, const segmented_job *job)
{
    if (job->count && job->in.count == 0)
        return upsw_zero(ctx, job->count, sizeof *job->count);
    if (job->out.count > 0)
        UPSW_RETURN_CALL(upsw_segmented, ctx, job);
    if (job->segments.kind != UPSW_BY_OFFSETS)
        return UPSW_OK;
    return upsw_inspect_offsets(ctx, upsw_offsets_of(job->segments, job->in.count));
}

static upsw_status scan(upsw_context *ctx, upsw_segments segments, const upsw_scalar *initial,
                        upsw_array in, upsw_array out, upsw_op op, unsigned flags)
{
    UPSW_TRY(check_operands(ctx, segments, in, out, op));
    UPSW_TRY(upsw_check_flags(ctx, flags, UPSW_EXCLUSIVE));
    UPSW_TRY(upsw_check_count(ctx, "out", out, in.count));
    UPSW_TRY(upsw_check_same_or_apart(ctx, "in and out", in, out));

    segmented_kind kind = flags & UPSW_EXCLUSIVE ? SEGMENTED_EXCLUSIVE : SEGMENTED_INCLUSIVE;
    segmented_job job = {segments, in, out, op, kind};
    UPSW_TRY(upsw_check_initial(ctx, initial, op, flags, out.type, &job.initial));
    return run(ctx, &job);
}

upsw_status upsw_segmented_scan(upsw_context *ctx, upsw_segments segments, upsw_array in,
                                upsw_array out, upsw_op op, unsigned flags)
{
    return scan(ctx, segments, NULL, in, out, op, flags);
}

upsw_status upsw_segmented_scan_from(upsw_context *ctx, upsw_segments segments, upsw_scalar initial,
                                     upsw_array in, upsw_array out, upsw_op op, unsigned flags)
{
    return scan(ctx, segments, &initial, in, out, op, flags);
}

static segmented_job totals_job(upsw_segments segments, upsw_array in, upsw_array out, upsw_op op)
{
    return (segmented_job){segments, in, out, op, SEGMENTED_TOTALS, upsw_identity(op, out.type)};
}

upsw_status upsw_segmented_reduce(upsw_context *ctx, upsw_segments segments, upsw_array in,
                                  upsw_array out, upsw_op op)
{
    UPSW_TRY(check_operands(ctx, segments, in, out, op));
    if (segments.kind == UPSW_BY_KEYS || segments.kind == UPSW_BY_HEADS)
        return UPSW_REFUSE(ctx, "segments must be given by offsets or by rows; for keys or heads, "
                                "call upsw_reduce_by_key or upsw_reduce_by_heads");
    UPSW_TRY(upsw_check_count(ctx, "out", out, upsw_offsets_of(segments, in.count).segment_count));
    UPSW_TRY(upsw_check_apart(ctx, "in and out", in, out));
    segmented_job job = totals_job(segments, in, out, op);
    return run(ctx, &job);
}

/* Ends the checks of a job by keys or heads, whose other arrays are well formed, and runs it. */
static upsw_status run_counted(upsw_context *ctx, segmented_job job, const char *out_name,
                               upsw_array keys_out, uint64_t *count)
{
    upsw_array marks = job.segments.array, counter = UPSW_ARRAY(count, 1);
    upsw_array in = job.in.data ? job.in : marks;
    UPSW_TRY(upsw_check_array(ctx, "count", counter));
    UPSW_TRY(upsw_check_room(ctx, out_name, job.out, marks.count));
    if (keys_out.count > 0) {
        UPSW_TRY(upsw_check_array(ctx, "keys_out", keys_out));
        UPSW_TRY(upsw_check_type(ctx, "keys_out", keys_out, marks.type));
        UPSW_TRY(upsw_check_room(ctx, "keys_out", keys_out, marks.count));
        job.keys_out = keys_out.data;
    }

    const upsw_array outputs[] = {job.out, keys_out, counter};
    for (size_t i = 0; i < sizeof outputs / sizeof *outputs; i++) {
        UPSW_TRY(upsw_check_apart(ctx, "an input and an output", in, outputs[i]));
        UPSW_TRY(upsw_check_apart(ctx, "an input and an output", marks, outputs[i]));
        for (size_t other = 0; other < i; other++)
            UPSW_TRY(upsw_check_apart(ctx, "two outputs", outputs[other], outputs[i]));
    }
    job.count = count;
    return run(ctx, &job);
}

upsw_status upsw_reduce_by_key(upsw_context *ctx, upsw_array keys, upsw_array in,
                               upsw_array keys_out, upsw_array out, upsw_op op, uint64_t *count)
{
    UPSW_TRY(check_operands(ctx, upsw_by_keys(keys), in, out, op));
    return run_counted(ctx, totals_job(upsw_by_keys(keys), in, out, op), "out", keys_out, count);
}

upsw_status upsw_reduce_by_heads(upsw_context *ctx, upsw_array heads, upsw_array in, upsw_array out,
                                 upsw_op op, uint64_t *count)
{
    UPSW_TRY(check_operands(ctx, upsw_by_heads(heads), in, out, op));
    return run_counted(ctx, totals_job(upsw_by_heads(heads), in, out, op), "out",
                       upsw_view(NULL, 0, UPSW_U8), count);
}

/* Checks `keys`, and an output of 32- or 64-bit integers that count them. */
static upsw_status check_counting(upsw_context *ctx, upsw_array keys, const char *name,
                                  upsw_array counts)
{
    UPSW_TRY(upsw_check_context(ctx));
    UPSW_TRY(upsw_check_segments(ctx, upsw_by_keys(keys), keys.count));
    UPSW_TRY(upsw_check_array(ctx, name, counts));
    if (upsw_type_size(counts.type) < sizeof(uint32_t))
        return UPSW_REFUSE(ctx, "%s is %s, but must have 32 or 64 bits", name,
                           upsw_type_name(counts.type));
    return upsw_check_index_type(ctx, name, counts, keys.count + 1);
}

upsw_status upsw_run_lengths(upsw_context *ctx, upsw_array keys, upsw_array keys_out,
                             upsw_array lengths, uint64_t *count)
{
    UPSW_TRY(check_counting(ctx, keys, "lengths", lengths));
    upsw_array ones = upsw_view(NULL, keys.count, lengths.type);
    return run_counted(ctx, totals_job(upsw_by_keys(keys), ones, lengths, UPSW_SUM), "lengths",
                       keys_out, count);
}

upsw_status upsw_offsets_from_keys(upsw_context *ctx, upsw_array keys, upsw_array offsets)
{
    UPSW_TRY(check_counting(ctx, keys, "offsets", offsets));
    UPSW_TRY(upsw_check_apart(ctx, "keys and offsets", keys, offsets));
    return offsets.count ? UPSW_DISPATCH(upsw_offsets_from_keys, ctx, keys, offsets) : UPSW_OK;
}
