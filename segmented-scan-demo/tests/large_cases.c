/* Counts beyond 32 bits, and arrays long enough for the GPU to prefetch. */
#include "cases.h"
#include "common/reference/segmented.h"
#include "common/test/large.h"

/* Three segments, of which the second is longer than 32 bits can count. */
enum { SEGMENTS = 3, FIRST_LENGTH = 3, LAST_LENGTH = 70000 };
#define COUNT (FIRST_LENGTH + PAST_32_BITS + LAST_LENGTH)
static const uint64_t cuts[SEGMENTS + 1] = {0, FIRST_LENGTH, COUNT - LAST_LENGTH, COUNT};
#define LENGTHS ITEMS(uint64_t, FIRST_LENGTH, PAST_32_BITS, LAST_LENGTH)
#define ONE ITEMS(uint8_t, 1)

static upsw_array segment_of(upsw_array array, int segment)
{
    return upsw_slice(array, cuts[segment], cuts[segment + 1] - cuts[segment]);
}

static void check_scan_of_ones(test *t, upsw_segments segments, upsw_array ones)
{
    CHECK_OK(t, upsw_segmented_scan(t->ctx, segments, ones, ones, UPSW_SUM, 0));
    for (int segment = 0; segment < SEGMENTS; segment++)
        CHECK_REPEATS(t, segment_of(ones, segment), ONE, 1);
}

static void offsets_and_rows(test *t)
{
    if (!test_has_room(t, COUNT, 1.1))
        return;
    upsw_segments offsets = upsw_by_offsets(test_input(t, UPSW_ARRAY(cuts, SEGMENTS + 1), 0));
    upsw_array ones = test_repeating(t, ONE, COUNT), totals = test_output(t, SEGMENTS, UPSW_U64, 0);
    CHECK_OK(t, upsw_segmented_reduce(t->ctx, offsets, ones, totals, UPSW_SUM));
    CHECK_SAME(t, totals, LENGTHS);
    for (size_t rows = 1; rows <= SEGMENTS; rows += 2) {
        size_t length = COUNT / rows;
        upsw_array in = upsw_slice(ones, 0, rows * length), out = upsw_slice(totals, 0, rows);
        CHECK_OK(t, upsw_segmented_reduce(t->ctx, upsw_by_rows(length), in, out, UPSW_SUM));
        CHECK_SAME(t, out, upsw_slice(ITEMS(uint64_t, length, length, length), 0, rows));
    }
    check_scan_of_ones(t, offsets, ones);

    fill_repeating(t, ones, ONE);
    CHECK_OK(t, upsw_segmented_scan_from(t->ctx, offsets, upsw_int(7), ones, ones, UPSW_SUM,
                                         UPSW_EXCLUSIVE));
    for (int segment = 0; segment < SEGMENTS; segment++)
        CHECK_REPEATS(t, segment_of(ones, segment), ITEMS(uint8_t, 7), 1);

    /* These rows lie on both sides of item 2^32. */
    upsw_array in = upsw_slice(fill_repeating(t, ones, ONE), 0, COUNT - COUNT % 255);
    CHECK_OK(t, upsw_segmented_scan(t->ctx, upsw_by_rows(255), in, in, UPSW_SUM, 0));
    upsw_array row = upsw_slice(in, 0, 255);
    CHECK_REPEATS(t, row, ONE, 1);
    CHECK_REPEATS(t, in, test_download(t, row), 0);
}

static void narrow_offsets(test *t)
{
    const uint32_t middle = (1u << 31) + 5, count = FIRST_LENGTH + middle + LAST_LENGTH;
    if (!test_has_room(t, count, 1.1))
        return;
    upsw_array offsets =
        test_input(t, ITEMS(uint32_t, 0, FIRST_LENGTH, FIRST_LENGTH + middle, count), 0);
    upsw_array ones = test_repeating(t, ONE, count), totals = test_output(t, SEGMENTS, UPSW_U64, 0);
    CHECK_OK(t, upsw_segmented_reduce(t->ctx, upsw_by_offsets(offsets), ones, totals, UPSW_SUM));
    CHECK_SAME(t, totals, ITEMS(uint64_t, FIRST_LENGTH, middle, LAST_LENGTH));
}

static void keys_and_heads(test *t)
{
    if (!test_has_room(t, COUNT, 2.1))
        return;
    upsw_array marks = test_repeating(t, ITEMS(uint8_t, 0), COUNT),
               ones = test_repeating(t, ONE, COUNT);
    for (int segment = 1; segment < SEGMENTS; segment++)
        fill_repeating(t, upsw_slice(marks, cuts[segment], 1), ONE);
    check_scan_of_ones(t, upsw_by_heads(marks), ones);

    for (int segment = 0; segment < SEGMENTS; segment++)
        fill_repeating(t, segment_of(marks, segment), ITEMS(uint8_t, segment));
    check_scan_of_ones(t, upsw_by_keys(marks), fill_repeating(t, ones, ONE));
    upsw_array offsets = test_output(t, SEGMENTS + 1, UPSW_U64, 0);
    CHECK_OK(t, upsw_offsets_from_keys(t->ctx, marks, offsets));
    CHECK_SAME(t, offsets, UPSW_ARRAY(cuts, SEGMENTS + 1));
}

static void many_segments(test *t)
{
    if (!test_has_room(t, COUNT, 3.1))
        return;
    upsw_array items = test_repeating(t, ONE, COUNT), count = test_output(t, 1, UPSW_U64, 0);
    upsw_array heads = test_repeating(t, ONE, COUNT), out = test_output(t, COUNT, UPSW_U8, 0);
    CHECK_OK(t, upsw_segmented_scan(t->ctx, upsw_by_rows(COUNT), items, items, UPSW_SUM, 0));
    CHECK_OK(t, upsw_reduce_by_heads(t->ctx, heads, items, out, UPSW_MAX, count.data));
    CHECK_SAME(t, count, ITEMS(uint64_t, COUNT));
    CHECK_REPEATS(t, out, ONE, 1);
    poison(t->ctx, out);
    CHECK_OK(t, upsw_segmented_reduce(t->ctx, upsw_by_rows(1), items, out, UPSW_SUM));
    CHECK_REPEATS(t, out, ONE, 1);
}

static void one_long_run(test *t)
{
    if (!test_has_room(t, COUNT, 10.1))
        return;
    upsw_array keys = test_output(t, COUNT, UPSW_U8, 0),
               keys_out = test_output(t, COUNT, UPSW_U8, 0);
    upsw_array out = test_output(t, COUNT, UPSW_U64, 0), count = test_output(t, 1, UPSW_U64, 0);
    for (int segment = 0; segment < SEGMENTS; segment++)
        fill_repeating(t, segment_of(keys, segment), ITEMS(uint8_t, segment + 1));
    CHECK_OK(t, upsw_run_lengths(t->ctx, keys, keys_out, out, count.data));
    CHECK_SAME(t, count, ITEMS(uint64_t, SEGMENTS));
    CHECK_SAME(t, upsw_slice(keys_out, 0, SEGMENTS), ITEMS(uint8_t, 1, 2, 3));
    CHECK_SAME(t, upsw_slice(out, 0, SEGMENTS), LENGTHS);

    CHECK_OK(t, upsw_reduce_by_key(t->ctx, keys, keys, keys_out, out, UPSW_SUM, count.data));
    CHECK_SAME(t, upsw_slice(out, 0, SEGMENTS),
               ITEMS(uint64_t, FIRST_LENGTH, 2 * PAST_32_BITS, UINT64_C(3) * LAST_LENGTH));
}

/* Checks what a call wrote for each run, and then poisons it for the next call. */
static void check_runs(test *t, upsw_array out, upsw_array wanted, size_t times)
{
    upsw_array written = upsw_slice(out, 0, wanted.count * times);
    CHECK_REPEATS(t, written, wanted, 0);
    poison(t->ctx, written);
}

static void many_runs(test *t)
{
    const size_t length = 1001;
    upsw_array period = fill_between(test_host(t, length, UPSW_U8), 1, 1, 19);
    store_whole(period, 0, 0); /* so that no run joins two periods */
    upsw_array values = fill_random(test_host(t, length, UPSW_U8), 2);
    upsw_array run_keys = test_host(t, length, UPSW_U8), lengths = test_host(t, length, UPSW_U64);
    upsw_array totals = test_host(t, length, UPSW_U64);
    run_keys.count = lengths.count = reference_run_lengths(period, run_keys, lengths);
    totals.count = reference_segmented_reduce(upsw_by_keys(period), values, totals, UPSW_SUM);

    const size_t times = periods_needed(totals.count);
    if (!test_has_room(t, times * length, 11.1))
        return;
    upsw_array keys = test_repeating(t, period, times), in = test_repeating(t, values, times);
    upsw_array keys_out = test_output(t, keys.count, UPSW_U8, 0);
    upsw_array out = test_output(t, keys.count, UPSW_U64, 0),
               count = test_output(t, 1, UPSW_U64, 0);

    test_context(t, "run lengths");
    CHECK_OK(t, upsw_run_lengths(t->ctx, keys, keys_out, out, count.data));
    check_runs(t, count, ITEMS(uint64_t, totals.count * times), 1);
    check_runs(t, keys_out, run_keys, times);
    check_runs(t, out, lengths, times);

    test_context(t, "totals");
    CHECK_OK(t, upsw_reduce_by_key(t->ctx, keys, in, keys_out, out, UPSW_SUM, count.data));
    check_runs(t, count, ITEMS(uint64_t, totals.count * times), 1);
    check_runs(t, keys_out, run_keys, times);
    check_runs(t, out, totals, times);
}

static void written_over_the_keys(test *t)
{
    upsw_array ones = fill_between(test_host(t, 1 << 26, UPSW_I32), 0, 1, 1);
    upsw_array keys = test_input(t, ones, 0), in = test_input(t, ones, 0);
    CHECK_REFUSED(
        t, upsw_segmented_scan(t->ctx, upsw_by_keys(keys), in, keys, UPSW_SUM, UPSW_EXCLUSIVE));
    CHECK_SAME(t, keys, ones);
}

static void long_runs(test *t)
{
    const size_t count = (100 << 20) / sizeof(int32_t) + 5;
    const marking kinds[] = {by_keys, by_heads, by_offsets};
    for (size_t kind = 0; kind < sizeof kinds / sizeof *kinds; kind++) {
        check_random(t, count, UPSW_I32, kinds[kind], MIXED_LENGTHS,
                     (segmented_call){UPSW_SUM, kind % TOTALS, .in_place = true, .in_skew = kind});
        check_random(t, count, UPSW_I32, kinds[kind], 20,
                     (segmented_call){UPSW_SUM, TOTALS, .marks_skew = kind});
    }
}

/* Columns of ones, in records of three and in rows of a few of them. */
static void records_and_reverse(test *t)
{
    enum { WIDTH = 3, ROW = 5 };
    const size_t records = PAST_32_BITS - PAST_32_BITS % ROW;
    if (!test_has_room(t, records * WIDTH, 1.2))
        return;
    upsw_context *ctx = t->ctx;
    upsw_array ones = test_repeating(t, ONE, records * WIDTH),
               totals = test_output(t, WIDTH, UPSW_U64, 0);
    CHECK_OK(t, upsw_reduce_records(ctx, upsw_by_rows(records), WIDTH, ones, totals, UPSW_SUM));
    CHECK_SAME(t, totals, ITEMS(uint64_t, records, records, records));
    CHECK_OK(t, upsw_scan_records(ctx, upsw_by_rows(records), WIDTH, ones, ones, UPSW_SUM, 0));
    CHECK_REPEATS(t, ones, ITEMS(uint8_t, 1, 1, 1), 1);

    fill_repeating(t, ones, ONE);
    CHECK_OK(t,
             upsw_scan_records(ctx, upsw_by_rows(ROW), WIDTH, ones, ones, UPSW_SUM, UPSW_REVERSE));
    CHECK_REPEATS(t, ones, ITEMS(uint8_t, 5, 5, 5, 4, 4, 4, 3, 3, 3, 2, 2, 2, 1, 1, 1), 0);

    fill_repeating(t, ones, ONE);
    const upsw_array count = test_input(t, ITEMS(uint64_t, records), 0);
    CHECK_OK(
        t, upsw_segmented_scan(ctx, upsw_by_count(count.data), ones, ones, UPSW_SUM, UPSW_REVERSE));
    CHECK_REPEATS(t, upsw_slice(ones, 0, records), ITEMS(uint8_t, (uint8_t)records), UINT64_MAX);
    CHECK_REPEATS(t, upsw_slice(ones, records, ones.count - records), ONE, 0);
}

/* With a factor of -1, terms of 1 give 1 and 0 by turns. */
static void long_recurrence(test *t)
{
    const size_t count = PAST_32_BITS;
    if (!test_has_room(t, count, 2.2))
        return;
    const uint16_t one = upsw_to_half(UPSW_F16, 1), minus_one = upsw_to_half(UPSW_F16, -1);
    const upsw_array factor = test_input(t, upsw_view(&minus_one, 1, UPSW_F16), 0);
    const upsw_array bits = test_output(t, count, UPSW_U16, 0),
                     terms = upsw_view(bits.data, count, UPSW_F16);
    for (size_t width = 1; width <= 2; width++) {
        fill_repeating(t, bits, ITEMS(uint16_t, one));
        CHECK_OK(t, upsw_recurrence(t->ctx, upsw_by_rows(count / width), width, factor, terms,
                                    (upsw_array){0}, terms, 0));
        CHECK_REPEATS(t, bits,
                      width == 1 ? ITEMS(uint16_t, one, 0) : ITEMS(uint16_t, one, one, 0, 0), 0);
    }
}

/* With ones throughout, a term's gradient counts the results from its own to its row's end. */
static void long_gradients(test *t)
{
    const size_t count = 3 * periods_needed(3);
    if (!test_has_room(t, count, 6.2))
        return;
    const uint16_t one = upsw_to_half(UPSW_F16, 1), two = upsw_to_half(UPSW_F16, 2);
    const upsw_array ones =
        upsw_view(test_repeating(t, ITEMS(uint16_t, one), count).data, count, UPSW_F16);
    const upsw_array of_factors = test_output(t, count, UPSW_U16, 0),
                     of_terms = test_output(t, count, UPSW_U16, 0);
    CHECK_OK(t, upsw_recurrence_gradients(t->ctx, upsw_by_rows(3), 1, ones, ones, ones,
                                          upsw_view(of_factors.data, count, UPSW_F16),
                                          upsw_view(of_terms.data, count, UPSW_F16), 0));
    CHECK_REPEATS(t, of_factors, ITEMS(uint16_t, 0, two, one), 0);
    CHECK_REPEATS(t, of_terms, ITEMS(uint16_t, upsw_to_half(UPSW_F16, 3), two, one), 0);
}

const test_case large_cases[] = {
    {"over 2^32 records, and a reversed scan by a count", records_and_reverse, LARGE},
    {"a recurrence of over 2^32 terms", long_recurrence, LARGE},
    {"a recurrence's gradients for over 2^32 terms", long_gradients, LARGE},
    {"over 2^32 bytes by offsets and by rows", offsets_and_rows, LARGE},
    {"over 2^31 bytes by offsets of u32", narrow_offsets, LARGE},
    {"over 2^32 bytes by heads and by keys", keys_and_heads, LARGE},
    {"over 2^32 segments", many_segments, LARGE},
    {"a run of over 2^32 keys", one_long_run, LARGE},
    {"over 2^32 runs of keys", many_runs, LARGE},
    {"2^26 sums written over their keys are refused", written_over_the_keys, LARGE},
    {"100 MiB by each kind of segments", long_runs, LARGE | ONLY_CUDA},
    {NULL},
};
