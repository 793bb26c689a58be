/* Segmented scans, reductions and recurrences: argument checks, and dispatch to a backend. */
#include "common/lib/checks.h"
#include "segmented_job.h"

#include <upsweep/segmented.h>

/* Checks the arrays that every job has, and makes it the job of their totals. */
static upsw_status check_operands(upsw_context *ctx, upsw_segments segments, size_t width,
                                  const char *in_name, upsw_array in, upsw_array out, upsw_op op,
                                  segmented_job *job)
{
    size_t records;
    UPSW_TRY(upsw_check_context(ctx));
    UPSW_TRY(upsw_check_array(ctx, in_name, in));
    UPSW_TRY(upsw_check_array(ctx, "out", out));
    UPSW_TRY(upsw_check_records(ctx, in_name, in, width, &records));
    UPSW_TRY(upsw_check_segments(ctx, segments, records));
    UPSW_TRY(upsw_check_op(ctx, op, in, out));
    *job = totals_job(segments, width, in, out, op);
    return upsw_check_apart(ctx, "out and the array that gives the segments", out,
                            upsw_marks_of(segments));
}

static upsw_status run_pass(upsw_context *ctx, upsw_arena arena, const segmented_job *checked)
{
    segmented_job job = *checked;
    UPSW_TRY(upsw_read_count(ctx, &arena, &job.table));
    return UPSW_DISPATCH(upsw_segmented, ctx, arena, &job);
}

static upsw_status run(upsw_context *ctx, const segmented_job *job)
{
    if (job->count && job->in.count == 0)
        return upsw_zero(ctx, job->count, sizeof *job->count);
    if (job->out.count == 0)
        return upsw_inspect_offsets(ctx, job->table);
    UPSW_RETURN_BODY(run_pass, ctx, job);
}

static upsw_status scan(upsw_context *ctx, upsw_segments segments, size_t width,
                        const upsw_scalar *initial, upsw_array in, upsw_array out, upsw_op op,
                        unsigned flags)
{
    segmented_job job;
    UPSW_TRY(check_operands(ctx, segments, width, "in", in, out, op, &job));
    UPSW_TRY(upsw_check_flags(ctx, flags, UPSW_EXCLUSIVE | UPSW_REVERSE));
    UPSW_TRY(upsw_check_count(ctx, "out", out, in.count));
    UPSW_TRY(upsw_check_same_or_apart(ctx, "in and out", in, out));
    UPSW_TRY(upsw_check_initial(ctx, initial, op, flags, out.type, &job.initial));
    job.kind = flags & UPSW_EXCLUSIVE ? SEGMENTED_EXCLUSIVE : SEGMENTED_INCLUSIVE;
    job.reversed = flags & UPSW_REVERSE;
    return run(ctx, &job);
}

upsw_status upsw_segmented_scan(upsw_context *ctx, upsw_segments segments, upsw_array in,
                                upsw_array out, upsw_op op, unsigned flags)
{
    return scan(ctx, segments, 1, NULL, in, out, op, flags);
}

upsw_status upsw_segmented_scan_from(upsw_context *ctx, upsw_segments segments, upsw_scalar initial,
                                     upsw_array in, upsw_array out, upsw_op op, unsigned flags)
{
    return scan(ctx, segments, 1, &initial, in, out, op, flags);
}

upsw_status upsw_scan_records(upsw_context *ctx, upsw_segments segments, size_t width,
                              upsw_array in, upsw_array out, upsw_op op, unsigned flags)
{
    return scan(ctx, segments, width, NULL, in, out, op, flags);
}

upsw_status upsw_reduce_records(upsw_context *ctx, upsw_segments segments, size_t width,
                                upsw_array in, upsw_array out, upsw_op op)
{
    segmented_job job;
    UPSW_TRY(check_operands(ctx, segments, width, "in", in, out, op, &job));
    if (upsw_has_labels(segments))
        return UPSW_REFUSE(ctx, "segments must be given by offsets or by rows; for keys or heads, "
                                "call upsw_reduce_by_key or upsw_reduce_by_heads");
    UPSW_TRY(upsw_check_record_count(ctx, "out", out, job.table.segment_count, width));
    UPSW_TRY(upsw_check_apart(ctx, "in and out", in, out));
    return run(ctx, &job);
}

upsw_status upsw_segmented_reduce(upsw_context *ctx, upsw_segments segments, upsw_array in,
                                  upsw_array out, upsw_op op)
{
    return upsw_reduce_records(ctx, segments, 1, in, out, op);
}

static upsw_status check_factors(upsw_context *ctx, upsw_array factors, unsigned flags,
                                 segmented_job *job)
{
    const bool per_record = flags & UPSW_FACTOR_PER_RECORD;
    const bool per_column = flags & UPSW_FACTOR_PER_COLUMN;
    const bool per_term = !per_record && !per_column && factors.count != 1;
    if (per_record && per_column)
        return UPSW_REFUSE(ctx, "the flags ask for a factor for each record and for each column");
    UPSW_TRY(upsw_check_array(ctx, "factors", factors));
    UPSW_TRY(upsw_check_type(ctx, "factors", factors, job->in.type));
    if (per_record || per_column)
        UPSW_TRY(upsw_check_count(ctx, "factors", factors,
                                  per_record ? job->table.item_count : job->width));
    else if (per_term && factors.count != job->in.count)
        return UPSW_REFUSE(ctx,
                           "factors has %zu items, but must have 1, or one for each of %zu terms",
                           factors.count, job->in.count);
    job->recurrence = (recurrence_parts){factors.data, per_term ? job->width : per_record,
                                         per_term || per_column};
    return factors.count == job->in.count
               ? upsw_check_same_or_apart(ctx, "factors and out", factors, job->out)
               : upsw_check_apart(ctx, "factors and out", factors, job->out);
}

static upsw_status check_starts(upsw_context *ctx, upsw_array initial, segmented_job *job)
{
    if (upsw_has_labels(job->segments))
        return UPSW_REFUSE(ctx, "initial needs segments that are given by offsets or by rows");
    UPSW_TRY(upsw_check_array(ctx, "initial", initial));
    UPSW_TRY(upsw_check_type(ctx, "initial", initial, job->in.type));
    if (job->in.count > 0 || job->table.offsets) /* there may be any number of empty rows */
        UPSW_TRY(
            upsw_check_record_count(ctx, "initial", initial, job->table.segment_count, job->width));
    job->recurrence.starts = initial.data;
    return upsw_check_apart(ctx, "initial and out", initial, job->out);
}

upsw_status upsw_recurrence(upsw_context *ctx, upsw_segments segments, size_t width,
                            upsw_array factors, upsw_array terms, upsw_array initial,
                            upsw_array out, unsigned flags)
{
    segmented_job job;
    UPSW_TRY(check_operands(ctx, segments, width, "terms", terms, out, UPSW_SUM, &job));
    UPSW_TRY(upsw_check_flags(ctx, flags,
                              UPSW_REVERSE | UPSW_FACTOR_PER_RECORD | UPSW_FACTOR_PER_COLUMN));
    if (!upsw_is_float(terms.type))
        return UPSW_REFUSE(ctx, "terms is %s, but must have a float type",
                           upsw_type_name(terms.type));
    UPSW_TRY(upsw_check_type(ctx, "out", out, terms.type));
    UPSW_TRY(upsw_check_count(ctx, "out", out, terms.count));
    UPSW_TRY(upsw_check_same_or_apart(ctx, "terms and out", terms, out));
    UPSW_TRY(check_factors(ctx, factors, flags, &job));
    if (initial.count > 0)
        UPSW_TRY(check_starts(ctx, initial, &job));
    job.kind = SEGMENTED_INCLUSIVE;
    job.reversed = flags & UPSW_REVERSE;
    return run(ctx, &job);
}

upsw_status upsw_recurrence_gradients(upsw_context *ctx, upsw_segments segments, size_t width,
                                      upsw_array factors, upsw_array results, upsw_array gradient,
                                      upsw_array of_factors, upsw_array of_terms, unsigned flags)
{
    segmented_job job;
    UPSW_TRY(check_operands(ctx, segments, width, "gradient", gradient, of_terms, UPSW_SUM, &job));
    UPSW_TRY(upsw_check_flags(ctx, flags, UPSW_REVERSE));
    if (!upsw_is_float(gradient.type))
        return UPSW_REFUSE(ctx, "gradient is %s, but must have a float type",
                           upsw_type_name(gradient.type));
    enum { OUTPUTS = 2, ALIKE = 4, ARRAYS = 6 };
    const char *const names[ALIKE] = {"of_factors", "of_terms", "factors", "results"};
    const upsw_array all[ARRAYS] = {of_factors, of_terms, factors,
                                    results,    gradient, upsw_marks_of(segments)};
    for (int each = 0; each < ALIKE; each++) {
        UPSW_TRY(upsw_check_array(ctx, names[each], all[each]));
        UPSW_TRY(upsw_check_type(ctx, names[each], all[each], gradient.type));
        UPSW_TRY(upsw_check_count(ctx, names[each], all[each], gradient.count));
        for (int other = each + 1; each < OUTPUTS && other < ARRAYS; other++)
            UPSW_TRY(upsw_check_apart(ctx, "an output and another array", all[each], all[other]));
    }
    job.kind = SEGMENTED_INCLUSIVE;
    job.reversed = !(flags & UPSW_REVERSE);
    job.recurrence =
        (recurrence_parts){factors.data, width, 1, NULL, results.data, of_factors.data};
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
    segmented_job job;
    UPSW_TRY(check_operands(ctx, upsw_by_keys(keys), 1, "in", in, out, op, &job));
    return run_counted(ctx, job, "out", keys_out, count);
}

upsw_status upsw_reduce_by_heads(upsw_context *ctx, upsw_array heads, upsw_array in, upsw_array out,
                                 upsw_op op, uint64_t *count)
{
    segmented_job job;
    UPSW_TRY(check_operands(ctx, upsw_by_heads(heads), 1, "in", in, out, op, &job));
    return run_counted(ctx, job, "out", upsw_view(NULL, 0, UPSW_U8), count);
}

/* Checks `keys`, and an output of 32- or 64-bit integers that count them. */
static upsw_status check_counting(upsw_context *ctx, upsw_array keys, const char *name,
                                  upsw_array counts)
{
    UPSW_TRY(upsw_check_context(ctx));
    UPSW_TRY(upsw_check_segments(ctx, upsw_by_keys(keys), keys.count));
    return upsw_check_counter(ctx, name, counts, keys.count);
}

upsw_status upsw_run_lengths(upsw_context *ctx, upsw_array keys, upsw_array keys_out,
                             upsw_array lengths, uint64_t *count)
{
    UPSW_TRY(check_counting(ctx, keys, "lengths", lengths));
    upsw_array ones = upsw_view(NULL, keys.count, lengths.type);
    return run_counted(ctx, totals_job(upsw_by_keys(keys), 1, ones, lengths, UPSW_SUM), "lengths",
                       keys_out, count);
}

upsw_status upsw_offsets_from_keys(upsw_context *ctx, upsw_array keys, upsw_array offsets)
{
    UPSW_TRY(check_counting(ctx, keys, "offsets", offsets));
    UPSW_TRY(upsw_check_apart(ctx, "keys and offsets", keys, offsets));
    return offsets.count ? UPSW_DISPATCH(upsw_offsets_from_keys, ctx, keys, offsets) : UPSW_OK;
}
