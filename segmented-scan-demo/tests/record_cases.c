/* Reversed scans, records and segments by a count, against the reference. */
#include "cases.h"
#include "common/reference/segmented.h"

static void known_answers(test *t)
{
    upsw_context *ctx = t->ctx;
    upsw_array in = test_input(t, ITEMS(int32_t, 1, 2, 3, 4, 5), 0);
    upsw_array six = test_output(t, 6, UPSW_I32, 0), out = upsw_slice(six, 0, 5);
    upsw_segments lists = upsw_by_offsets(test_input(t, ITEMS(int32_t, 0, 2, 2, 5), 0));
    CHECK_OK(t, upsw_segmented_scan(ctx, lists, in, out, UPSW_SUM, UPSW_REVERSE));
    CHECK_SAME(t, out, ITEMS(int32_t, 3, 2, 12, 9, 5));
    CHECK_OK(t, upsw_segmented_scan(ctx, lists, in, out, UPSW_SUM, UPSW_REVERSE | UPSW_EXCLUSIVE));
    CHECK_SAME(t, out, ITEMS(int32_t, 2, 0, 9, 5, 0));

    in = test_input(t, ITEMS(int32_t, 1, 10, 2, 20, 3, 30), 0);
    CHECK_OK(t, upsw_scan_records(ctx, upsw_by_rows(3), 2, in, six, UPSW_SUM, 0));
    CHECK_SAME(t, six, ITEMS(int32_t, 1, 10, 3, 30, 6, 60));
    CHECK_OK(t, upsw_reduce_records(ctx, upsw_by_rows(3), 2, in, upsw_slice(six, 0, 2), UPSW_SUM));
    CHECK_SAME(t, upsw_slice(six, 0, 2), ITEMS(int32_t, 6, 60));
}

static void reversed_items(test *t)
{
    unsigned turn = 0;
    for (upsw_type type = 0; type < UPSW_TYPE_COUNT; type++)
        for (upsw_op op = UPSW_SUM; op <= last_operator(type); op++, turn++)
            check_random(
                t, several_tiles(t, type), type, markings[turn % MARKING_COUNT], MIXED_LENGTHS,
                (segmented_call){op, turn / 3 % 2, op == UPSW_SUM && type % 2, .in_skew = turn % 5,
                                 .marks_skew = turn % 3, .reversed = true});
    const upsw_scalar initial = upsw_int(-7);
    const segmented_call call = {UPSW_SUM, EXCLUSIVE, .in_place = true, .initial = &initial,
                                 .reversed = true};
    for (size_t edge = 1024; edge <= 64 * 1024; edge *= 8)
        for (size_t count = edge - 1; count <= edge + 1; count++) {
            upsw_array cuts = regular_cuts(t, count, 1024, 1024);
            check_call(t, segments_at(t, cuts, markings[count % 3]),
                       items_for(t, UPSW_SUM, count, UPSW_I32), call);
            check_call(t, upsw_by_rows(count), items_for(t, UPSW_SUM, 2 * count, UPSW_I32), call);
        }
    upsw_array crowded = with_empty_segments(t, random_cuts(t, 50000, 30, 1), 20000);
    check_call(t, segments_at(t, crowded, by_offsets), items_for(t, UPSW_SUM, 50000, UPSW_I32),
               call);
    check_random(t, 2000, UPSW_I32, by_offsets, 100, call);
}

static void types_and_operators(test *t)
{
    unsigned turn = 0;
    for (upsw_type type = 0; type < UPSW_TYPE_COUNT; type++)
        for (upsw_op op = UPSW_SUM; op <= last_operator(type); op++, turn++) {
            const size_t width = 3 + 2 * (turn % 3), count = t->slow ? 3000 : 30000;
            segmented_call call = {op,
                                   turn % 2,
                                   op == UPSW_SUM && type % 2,
                                   .in_skew = turn % 3,
                                   .reversed = turn / 2 % 2,
                                   .width = width};
            check_random(t, count, type, markings[turn % MARKING_COUNT], MIXED_LENGTHS, call);
            call.form = TOTALS;
            check_random(t, count, type, by_offsets, MIXED_LENGTHS, call);
        }
}

static void axes(test *t)
{
    const size_t shapes[][3] = {{1, 40000, 2},  {1, 9000, 8}, {1, 3, 20011}, {1, 1, 700},
                                {5, 700, 33},   {900, 3, 17}, {16, 128, 64}, {2, 300, 130},
                                {1, 200, 1100}, {0, 5, 3}};
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++)
        for (call_form form = 0; form < FORM_COUNT; form++) {
            const size_t count = shapes[i][0] * shapes[i][1] * shapes[i][2] * (t->slow ? 1 : 20);
            check_call(t, upsw_by_rows(shapes[i][1]), items_for(t, UPSW_SUM, count, UPSW_F32),
                       (segmented_call){UPSW_SUM, form, .in_place = i % 2,
                                        .reversed = (i + form) % 2, .width = shapes[i][2]});
        }
}

static void empty_segments(test *t)
{
    for (call_form form = 0; form < FORM_COUNT; form++)
        for (size_t count = 0; count <= 9000; count += 9000) {
            upsw_array cuts = with_empty_segments(t, random_cuts(t, count, 300, form), 3000);
            check_call(t, segments_at(t, cuts, by_offsets),
                       items_for(t, UPSW_MIN, 3 * count, UPSW_I16),
                       (segmented_call){UPSW_MIN, form, .reversed = form, .width = 3});
        }
}

/* Two columns hold the same items. */
static void awkward_values(test *t)
{
    for (unsigned turn = 0; turn < 6; turn++) {
        const upsw_op op = UPSW_PRODUCT + turn / 2;
        const upsw_array column = test_host(t, 40000, turn % 2 ? UPSW_F32 : UPSW_F64);
        const upsw_array items = test_host(t, 2 * column.count, column.type);
        op == UPSW_PRODUCT ? fill_swinging(column, 2300) : fill_between(column, turn, 0, 0);
        for (size_t i = 0; i < items.count; i++) {
            const bool flips = op != UPSW_PRODUCT && random_word(turn, i) % 2;
            upsw_store(items, i, flips ? upsw_real(-0.0) : upsw_load(column, i / 2));
        }
        check_call(t, upsw_by_rows(column.count), items,
                   (segmented_call){op, turn % 2 ? TOTALS : INCLUSIVE, .width = 2});
    }
}

/* The least items are zeros of either sign, and lie only in the row's ragged end. */
static void late_ties(test *t)
{
    const size_t width = 16, length = 2 * 1024 + 3 * 32 + 13, ones = 2 * 1024 * width;
    const upsw_array items = test_host(t, length * width, UPSW_F32);
    for (size_t i = 0; i < items.count; i++)
        upsw_store(items, i, upsw_real(i < ones ? 1 : random_word(1, i) % 2 ? 0.0 : -0.0));
    check_call(t, upsw_by_rows(length), items, (segmented_call){UPSW_MIN, TOTALS, .width = width});
}

static void by_count(test *t)
{
    const size_t room = t->slow ? 40000 : 3000000;
    const uint64_t counts[] = {0, 1, 1024, room / 3, room};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++)
        for (size_t width = 0; width <= 2; width += 2)
            for (call_form form = 0; form < FORM_COUNT; form++)
                check_call(t, upsw_by_count(counts + i),
                           items_for(t, UPSW_SUM, room * (width ? width : 1), UPSW_I32),
                           (segmented_call){UPSW_SUM, form, .in_place = i % 2,
                                            .reversed = (i + form) % 2, .width = width});
}

static void bad_data(test *t)
{
    const upsw_array in = test_input(t, items_for(t, UPSW_SUM, 6000, UPSW_F32), 0);
    const upsw_array out = test_output(t, in.count, in.type, 0);
    const upsw_segments too_many = upsw_by_count(test_input(t, ITEMS(uint64_t, 6001), 0).data);
    const upsw_segments falling =
        upsw_by_offsets(test_input(t, ITEMS(int32_t, 0, 9000, -5, 2000), 0));
    for (size_t width = 1; width <= 3; width += 2)
        for (int bad = 0; bad < 2; bad++) {
            const upsw_segments segments = bad ? falling : too_many;
            const upsw_array totals = upsw_slice(out, 0, width * (bad ? 3 : 1));
            CHECK_OK(t,
                     upsw_scan_records(t->ctx, segments, width, in, out, UPSW_SUM, UPSW_REVERSE));
            CHECK_REFUSED(t, upsw_wait(t->ctx));
            CHECK_OK(t, upsw_reduce_records(t->ctx, segments, width, in, totals, UPSW_SUM));
            CHECK_REFUSED(t, upsw_wait(t->ctx));
            CHECK_OK(t, upsw_recurrence(t->ctx, segments, width, in, in,
                                        upsw_slice(in, 0, totals.count), out, 0));
            CHECK_REFUSED(t, upsw_wait(t->ctx));
        }
    const upsw_array none = upsw_slice(in, 0, 0);
    CHECK_OK(t, upsw_segmented_scan(t->ctx, too_many, none, none, UPSW_SUM, 0));
    CHECK_REFUSED(t, upsw_wait(t->ctx));
}

const test_case record_cases[] = {
    {"records: known answers, and reversed scans", known_answers},
    {"reversed: every type, and heads at the edges of tiles", reversed_items},
    {"records: every type and operator", types_and_operators},
    {"records: axes of many shapes", axes},
    {"records: empty segments", empty_segments},
    {"records: products out of range, and ties between zeros", awkward_values},
    {"records: ties at the end of a row", late_ties},
    {"by a count: later items are left alone", by_count},
    {"records: bad offsets and counts are reported", bad_data},
    {NULL},
};
