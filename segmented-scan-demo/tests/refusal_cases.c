/* Arguments that are well formed, but do not fit each other. promise_cases.c has the malformed. */
#include "cases.h"

/* Four arrays of ten i32, side by side, that no call should touch. */
typedef struct {
    upsw_array room, keys, in, keys_out, out;
    uint64_t *count;
} operands;

static operands make_operands(test *t)
{
    upsw_array room = test_output(t, 42, UPSW_I32, 0);
    return (operands){room,
                      upsw_slice(room, 0, 10),
                      upsw_slice(room, 10, 10),
                      upsw_slice(room, 20, 10),
                      upsw_slice(room, 30, 10),
                      upsw_slice(room, 40, 2).data};
}

static upsw_array as(upsw_array array, size_t count, upsw_type type)
{
    return upsw_view(array.data, count, type);
}

static void bad_segments(test *t)
{
    operands o = make_operands(t);
    const upsw_segments bad[] = {
        upsw_by_keys(as(o.keys, 9, UPSW_I32)),
        upsw_by_keys(as(o.keys, 10, UPSW_F32)),
        upsw_by_heads(as(o.keys, 11, UPSW_U8)),
        upsw_by_heads(o.keys),
        upsw_by_offsets(as(o.keys, 0, UPSW_I32)),
        upsw_by_offsets(as(o.keys, 3, UPSW_U16)),
        upsw_by_offsets(as(o.keys, 3, UPSW_F32)),
        upsw_by_rows(0),
        upsw_by_rows(3),
        {UPSW_BY_COUNT + 1},
        upsw_by_count(NULL),
        upsw_by_count(o.out.data),
        upsw_by_keys(o.out),
        upsw_by_heads(as(o.out, 10, UPSW_U8)),
        upsw_by_offsets(as(o.out, 3, UPSW_I32)),
    };
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        test_context(t, "segments %zu", i);
        CHECK_REFUSED(t,
                      upsw_segmented_scan(t->ctx, bad[i], o.in, o.out, UPSW_SUM, UPSW_EXCLUSIVE));
        CHECK_REFUSED(
            t, upsw_segmented_reduce(t->ctx, bad[i], o.in, as(o.out, 2, UPSW_I32), UPSW_SUM));
    }
    CHECK(t, test_untouched(t, o.room));
}

static void bad_scans(test *t)
{
    upsw_context *ctx = t->ctx;
    operands o = make_operands(t);
    upsw_segments rows = upsw_by_rows(5);
    upsw_array in = o.in, out = o.out, wide = as(o.keys_out, 10, UPSW_I64);
    CHECK_REFUSED(t, upsw_segmented_scan(ctx, rows, in, out, UPSW_MAX + 1, 0));
    CHECK_REFUSED(t, upsw_segmented_scan(ctx, rows, in, out, UPSW_SUM, UPSW_DESCENDING));
    CHECK_REFUSED(
        t, upsw_segmented_scan(ctx, rows, in, as(out, 11, UPSW_I32), UPSW_SUM, UPSW_EXCLUSIVE));
    CHECK_REFUSED(t, upsw_segmented_scan(ctx, rows, in, as(out, 10, UPSW_U32), UPSW_SUM, 0));
    CHECK_REFUSED(t, upsw_segmented_scan(ctx, rows, in, wide, UPSW_MIN, 0));
    CHECK_REFUSED(t, upsw_segmented_scan(ctx, rows, in, upsw_slice(o.room, 11, 10), UPSW_SUM, 0));
    CHECK_REFUSED(t, upsw_segmented_scan(ctx, upsw_by_keys(in), in, in, UPSW_SUM, 0));
    CHECK_REFUSED(t, upsw_segmented_scan_from(ctx, rows, upsw_real(0.5), in, out, UPSW_SUM, 0));
    CHECK(t, test_untouched(t, o.room));
    CHECK_OK(t, upsw_segmented_scan(ctx, upsw_by_keys(in), in, o.keys_out, UPSW_SUM, 0));
}

static void bad_reductions(test *t)
{
    upsw_context *ctx = t->ctx;
    operands o = make_operands(t);
    upsw_array keys = o.keys, in = o.in, keys_out = o.keys_out, out = o.out;
    upsw_array heads = as(keys, 10, UPSW_U8), nine = as(out, 9, UPSW_I32);
    CHECK_REFUSED(t, upsw_segmented_reduce(ctx, upsw_by_keys(keys), in, out, UPSW_SUM));
    CHECK_REFUSED(t, upsw_segmented_reduce(ctx, upsw_by_heads(heads), in, out, UPSW_SUM));
    CHECK_REFUSED(t, upsw_segmented_reduce(ctx, upsw_by_rows(5), in, out, UPSW_SUM));
    CHECK_REFUSED(t, upsw_segmented_reduce(ctx, upsw_by_rows(1), in, in, UPSW_SUM));

    CHECK_REFUSED(t, upsw_reduce_by_key(ctx, keys, in, keys_out, nine, UPSW_SUM, o.count));
    CHECK_REFUSED(t, upsw_reduce_by_key(ctx, keys, in, nine, keys_out, UPSW_SUM, o.count));
    CHECK_REFUSED(
        t, upsw_reduce_by_key(ctx, keys, in, as(keys_out, 10, UPSW_U32), out, UPSW_SUM, o.count));
    CHECK_REFUSED(t, upsw_reduce_by_key(ctx, keys, in, keys, out, UPSW_SUM, o.count));
    CHECK_REFUSED(t, upsw_reduce_by_key(ctx, keys, in, in, out, UPSW_SUM, o.count));
    CHECK_REFUSED(t, upsw_reduce_by_key(ctx, keys, in, out, out, UPSW_SUM, o.count));
    CHECK_REFUSED(t, upsw_reduce_by_key(ctx, keys, in, keys_out, in, UPSW_SUM, o.count));
    uint64_t *const bad_counts[] = {NULL, keys.data, in.data, keys_out.data, out.data};
    for (size_t i = 0; i < sizeof bad_counts / sizeof bad_counts[0]; i++)
        CHECK_REFUSED(t, upsw_reduce_by_key(ctx, keys, in, keys_out, out, UPSW_SUM, bad_counts[i]));
    CHECK_REFUSED(t, upsw_reduce_by_heads(ctx, keys, in, out, UPSW_SUM, o.count));
    CHECK_REFUSED(t, upsw_reduce_by_heads(ctx, heads, in, nine, UPSW_SUM, o.count));
    CHECK_REFUSED(t, upsw_reduce_by_heads(ctx, heads, in, out, UPSW_MAX + 1, o.count));
    CHECK(t, test_untouched(t, o.room));
    CHECK_OK(t, upsw_reduce_by_key(ctx, keys, in, keys_out, out, UPSW_SUM, o.count));
}

static void bad_counting(test *t)
{
    upsw_context *ctx = t->ctx;
    operands o = make_operands(t);
    upsw_array none = upsw_view(NULL, 0, UPSW_I32), reals = as(o.keys, 10, UPSW_F32);
    const upsw_array bad[] = {as(o.out, 10, UPSW_U16), as(o.out, 10, UPSW_F32), o.keys};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        CHECK_REFUSED(t, upsw_run_lengths(ctx, o.keys, none, bad[i], o.count));
        CHECK_REFUSED(t, upsw_offsets_from_keys(ctx, o.keys, bad[i]));
    }
    CHECK_REFUSED(t, upsw_run_lengths(ctx, o.keys, none, as(o.out, 9, UPSW_I32), o.count));
    CHECK_REFUSED(t, upsw_run_lengths(ctx, reals, none, o.out, o.count));
    CHECK_REFUSED(t, upsw_offsets_from_keys(ctx, reals, o.out));

    /* The keys lie after the offsets, so that only their count is at fault. */
    upsw_array too_many = as(o.out, (size_t)1 << 31, UPSW_U8);
    CHECK_REFUSED(t, upsw_offsets_from_keys(ctx, too_many, o.keys));
    CHECK(t, test_untouched(t, o.room));
}

static void bad_records(test *t)
{
    upsw_context *ctx = t->ctx;
    operands o = make_operands(t);
    const upsw_segments rows = upsw_by_rows(5);
    CHECK_REFUSED(t, upsw_scan_records(ctx, rows, 0, o.in, o.out, UPSW_SUM, 0));
    CHECK_REFUSED(t, upsw_scan_records(ctx, rows, 3, o.in, o.out, UPSW_SUM, 0));
    CHECK_REFUSED(t, upsw_scan_records(ctx, rows, 5, o.in, o.out, UPSW_SUM, 0));
    CHECK_REFUSED(t, upsw_scan_records(ctx, upsw_by_keys(o.keys), 2, o.in, o.out, UPSW_SUM, 0));
    CHECK_REFUSED(t, upsw_reduce_records(ctx, rows, 2, o.in, as(o.out, 1, UPSW_I32), UPSW_SUM));

    const upsw_array factors = as(o.keys, 10, UPSW_F32), terms = as(o.in, 10, UPSW_F32);
    const upsw_array out = as(o.out, 10, UPSW_F32), two = as(o.keys_out, 2, UPSW_F32), none = {0};
    const upsw_segments heads = upsw_by_heads(as(o.keys, 5, UPSW_U8));
    const unsigned both = UPSW_FACTOR_PER_RECORD | UPSW_FACTOR_PER_COLUMN;
    CHECK_REFUSED(t, upsw_recurrence(ctx, rows, 2, o.keys, o.in, none, o.out, 0));
    CHECK_REFUSED(t, upsw_recurrence(ctx, rows, 2, o.keys, terms, none, out, 0));
    CHECK_REFUSED(t, upsw_recurrence(ctx, rows, 2, two, terms, none, out, 0));
    CHECK_REFUSED(t, upsw_recurrence(ctx, rows, 2, two, terms, none, out, UPSW_FACTOR_PER_RECORD));
    CHECK_REFUSED(t, upsw_recurrence(ctx, rows, 2, two, terms, none, out, both));
    CHECK_REFUSED(t, upsw_recurrence(ctx, rows, 2, factors, terms, none, out, UPSW_EXCLUSIVE));
    CHECK_REFUSED(t, upsw_recurrence(ctx, rows, 2, as(out, 1, UPSW_F32), terms, none, out, 0));
    CHECK_REFUSED(t, upsw_recurrence(ctx, rows, 2, factors, terms, factors, out, 0));
    CHECK_REFUSED(t, upsw_recurrence(ctx, rows, 2, factors, terms, as(out, 2, UPSW_F32), out, 0));
    CHECK_REFUSED(t, upsw_recurrence(ctx, heads, 2, factors, terms, two, out, 0));
    CHECK(t, test_untouched(t, o.room));
    CHECK_OK(t, upsw_recurrence(ctx, rows, 2, two, terms, two, out, UPSW_FACTOR_PER_COLUMN));
}

const test_case refusal_cases[] = {
    {"refusals: segments that do not fit, or lie under the output", bad_segments},
    {"refusals: scans", bad_scans},
    {"refusals: records and recurrences", bad_records},
    {"refusals: reductions", bad_reductions},
    {"refusals: run lengths and offsets from keys", bad_counting},
    {NULL},
};
