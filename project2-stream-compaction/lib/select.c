/* Selection: argument checks, the translation of a comparison into a range, and dispatch. */
#include "common/lib/checks.h"
#include "select_job.h"

#include <math.h>

upsw_rule upsw_keep_if(upsw_comparison comparison, upsw_scalar value)
{
    return (upsw_rule){.kind = UPSW_KEEP_IF, .comparison = comparison, .value = value};
}

upsw_rule upsw_keep_nonzero(void)
{
    return upsw_keep_if(UPSW_NOT_EQUAL, upsw_int(0));
}

upsw_rule upsw_keep_masked(upsw_array mask)
{
    return (upsw_rule){.kind = UPSW_KEEP_MASKED, .mask = mask};
}

upsw_rule upsw_keep_unique(void)
{
    return (upsw_rule){.kind = UPSW_KEEP_UNIQUE};
}

static uint64_t key_of(upsw_scalar value, upsw_type type)
{
    uint64_t bits = upsw_bits_of(value, type), sign = UINT64_C(1) << (8 * upsw_type_size(type) - 1);
    return upsw_is_float(type) && (bits & sign) ? bits ^ (sign - 1) : bits;
}

/* Sets the range of keys that pass `comparison` with `value`. NaNs lie beyond both infinities, so
 * no range holds them. */
static void set_range(select_job *job, upsw_comparison comparison, upsw_scalar value)
{
    upsw_type type = job->in.type;
    uint64_t lowest = key_of(upsw_lowest(type), type), highest = key_of(upsw_highest(type), type);
    bool zero = upsw_is_float(type) && value.f64 == 0;
    uint64_t first_equal = key_of(zero ? upsw_real(-0.0) : value, type);
    uint64_t last_equal = key_of(zero ? upsw_real(0.0) : value, type);
    const uint64_t ranges[][2] = {
        [UPSW_EQUAL] = {first_equal, last_equal},   [UPSW_NOT_EQUAL] = {first_equal, last_equal},
        [UPSW_LESS] = {lowest, first_equal - 1},    [UPSW_LESS_EQUAL] = {lowest, last_equal},
        [UPSW_GREATER] = {last_equal + 1, highest}, [UPSW_GREATER_EQUAL] = {first_equal, highest},
    };
    bool empty = (upsw_is_float(type) && isnan(value.f64)) ||
                 (comparison == UPSW_LESS && first_equal == lowest) ||
                 (comparison == UPSW_GREATER && last_equal == highest);

    /* No range is empty, so that case is the whole range, inverted. */
    job->low = ranges[comparison][0];
    job->span = empty ? UINT64_MAX : ranges[comparison][1] - job->low;
    job->invert = (comparison == UPSW_NOT_EQUAL) != empty;
}

static upsw_status take_rule(upsw_context *ctx, upsw_rule rule, select_job *job)
{
    job->rule = rule.kind;
    switch (rule.kind) {
    case UPSW_KEEP_IF:
        if ((unsigned)rule.comparison > UPSW_GREATER_EQUAL)
            return UPSW_REFUSE(ctx, "%d is not a upsw_comparison", (int)rule.comparison);
        UPSW_TRY(upsw_check_scalar(ctx, "the rule's value", &rule.value, job->in.type));
        set_range(job, rule.comparison, rule.value);
        return UPSW_OK;
    case UPSW_KEEP_MASKED:
        UPSW_TRY(upsw_check_array(ctx, "mask", rule.mask));
        if (rule.mask.type != UPSW_I8)
            UPSW_TRY(upsw_check_type(ctx, "mask", rule.mask, UPSW_U8));
        UPSW_TRY(upsw_check_count(ctx, "mask", rule.mask, job->in.count));
        UPSW_TRY(upsw_check_apart(ctx, "mask and kept", rule.mask, UPSW_ARRAY(job->kept, 1)));
        job->mask = rule.mask.data;
        return upsw_check_apart(ctx, "mask and out", rule.mask, job->out);
    case UPSW_KEEP_UNIQUE:
        return UPSW_OK;
    }
    return UPSW_REFUSE(ctx, "%d is not a upsw_rule_kind", (int)rule.kind);
}

/* The checks that all selections share; the job's arrays and `kept` are already set. */
static upsw_status prepare(upsw_context *ctx, upsw_rule rule, select_job *job)
{
    const char *output = job->writes_indices ? "indices" : "out";
    upsw_array kept = UPSW_ARRAY(job->kept, 1);
    UPSW_TRY(upsw_check_context(ctx));
    UPSW_TRY(upsw_check_array(ctx, "in", job->in));
    UPSW_TRY(upsw_check_array(ctx, output, job->out));
    UPSW_TRY(upsw_check_array(ctx, "kept", kept));
    UPSW_TRY(upsw_check_room(ctx, output, job->out, job->in.count));
    UPSW_TRY(job->writes_indices ? upsw_check_index_type(ctx, output, job->out, job->in.count)
                                 : upsw_check_type(ctx, output, job->out, job->in.type));
    UPSW_TRY(upsw_check_apart(ctx, "in and kept", job->in, kept));
    UPSW_TRY(upsw_check_apart(ctx, "the output and kept", job->out, kept));
    return take_rule(ctx, rule, job);
}

static upsw_status run(upsw_context *ctx, const select_job *job)
{
    if (job->in.count == 0)
        return upsw_zero(ctx, job->kept, job->kept ? sizeof *job->kept : 0);
    UPSW_RETURN_CALL(upsw_select, ctx, job);
}

upsw_status upsw_select(upsw_context *ctx, upsw_rule rule, upsw_array in, upsw_array out,
                        uint64_t *kept)
{
    select_job job = {.in = in, .out = out, .kept = kept};
    UPSW_TRY(prepare(ctx, rule, &job));
    UPSW_TRY(upsw_check_same_or_apart(ctx, "in and out", in, out));
    return run(ctx, &job);
}

upsw_status upsw_compact(upsw_context *ctx, upsw_array in, upsw_array out, uint64_t *kept)
{
    return upsw_select(ctx, upsw_keep_nonzero(), in, out, kept);
}

upsw_status upsw_select_indices(upsw_context *ctx, upsw_rule rule, upsw_array in,
                                upsw_array indices, uint64_t *kept)
{
    select_job job = {.in = in, .out = indices, .writes_indices = true, .kept = kept};
    UPSW_TRY(prepare(ctx, rule, &job));
    UPSW_TRY(upsw_check_apart(ctx, "in and indices", in, indices));
    return run(ctx, &job);
}

/* The others cannot be placed until the kept are counted, so this takes two passes. They are a
 * selection and then its opposite; but while the GPU's L2 can hold much of the output, it is
 * quicker to write the others backwards from the end, and then turn them round. */
upsw_status upsw_partition(upsw_context *ctx, upsw_rule rule, upsw_array in, upsw_array out,
                           uint64_t *kept)
{
    select_job job = {.in = in, .out = out, .kept = kept};
    UPSW_TRY(prepare(ctx, rule, &job));
    UPSW_TRY(upsw_check_apart(ctx, "in and out", in, out));
    const size_t cached_share = 512
                                << 10; /* about the L2 that a card has for each multiprocessor */
    job.partitions = upsw_backend_of(ctx) == UPSW_CUDA &&
                     upsw_bytes(in) <= cached_share * upsw_card_of(ctx).multiprocessors;
    UPSW_TRY(run(ctx, &job));
    if (job.partitions)
        return UPSW_OK;
    job.invert = !job.invert;
    job.start = kept;
    job.kept = NULL;
    return run(ctx, &job);
}
