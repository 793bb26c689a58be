/* Counts beyond 32 bits, and arrays that the GPU splits three times. */
#include "cases.h"
#include "common/reference/sort.h"
#include "common/test/large.h"

#include <stdlib.h>
#include <upsweep/device/runtime.h>

enum { PERIOD = 1001, PERIOD_ROWS = 3 };

/* A stable sort's scratch has a table of this many bytes a key, besides copies of its arrays. */
static const double table_bytes = 0.3;

/* Host arrays: random keys, random bytes for their values, and the stable sort of each row. */
typedef struct {
    upsw_array keys, values;
    upsw_array sorted, moved, indices;
} period;

static period sorted_rows(test *t, size_t rows, size_t length, upsw_type type, upsw_type index_type)
{
    const size_t count = rows * length;
    period p = {fill_random(test_host(t, count, type), 1),
                fill_random(test_host(t, count, UPSW_U8), 2), test_host(t, count, type),
                test_host(t, count, UPSW_U8), test_host(t, count, index_type)};
    for (size_t first = 0; first < count; first += length) {
        upsw_array order = reference_order(upsw_slice(p.keys, first, length), 0, true);
        for (size_t i = 0; i < length; i++) {
            const size_t from = first + upsw_load(order, i).u64;
            upsw_store(p.sorted, first + i, upsw_load(p.keys, from));
            upsw_store(p.moved, first + i, upsw_load(p.values, from));
            upsw_store(p.indices, first + i, upsw_load(order, i));
        }
        free(order.data);
    }
    return p;
}

static period random_period(test *t, upsw_type type)
{
    return sorted_rows(t, 1, PERIOD, type, UPSW_U64);
}

/* Sorting many periods repeats each run of one period's equal keys. `wanted` is one period's keys,
 * values or indices, in sorted order; only the indices rise. */
static void check_runs(test *t, upsw_array got, const period *p, upsw_array wanted, uint64_t rise)
{
    const size_t times = got.count / PERIOD;
    for (size_t first = 0, end = 1; end <= PERIOD; end++) {
        if (end < PERIOD && upsw_load(p->sorted, end).u64 == upsw_load(p->sorted, first).u64)
            continue;
        test_context(t, "%s from item %zu on", upsw_type_name(got.type), first * times);
        upsw_array run = upsw_slice(got, first * times, (end - first) * times);
        CHECK_REPEATS(t, run, upsw_slice(wanted, first, end - first), rise);
        first = end;
    }
}

/* So many periods that, once they are sorted, several runs of equal keys start beyond item 2^32. */
static size_t periods_for_far_bins(void)
{
    return periods_needed(PERIOD - PERIOD / 64);
}

static void keys_past_32_bits(test *t)
{
    const size_t times = periods_for_far_bins();
    if (!test_has_room(t, times * PERIOD, 2.1))
        return;
    test_use_budget(t);
    const period p = random_period(t, UPSW_U8);
    upsw_array keys = test_repeating(t, p.keys, times);
    t->budget.limit = t->budget.bytes + keys.count + keys.count / 20 + (4 << 20);
    CHECK_OK(t, upsw_sort(t->ctx, keys, keys, 0));
    check_runs(t, keys, &p, p.sorted, 0);
}

static void host_past_32_bits(test *t)
{
    if (!test_has_room(t, PAST_32_BITS, 3.1))
        return;
    const period p = random_period(t, UPSW_U8);
    upsw_array keys = test_repeating(t, p.keys, periods_needed(PERIOD));
    upsw_array on_host = download(t->ctx, keys);
    CHECK_OK(t, upsw_sort_host(t->ctx, on_host, 0));
    CHECK_OK(t, upsw_copy(t->ctx, on_host, keys));
    free(on_host.data);
    check_runs(t, keys, &p, p.sorted, 0);
}

/* The argument, if any, asks for the most pairs that 32 bits can count. */
static void pairs_past_32_bits(test *t)
{
    const size_t times = t->argument ? UINT32_MAX / PERIOD : periods_for_far_bins();
    if (!test_has_room(t, times * PERIOD, 6 + table_bytes))
        return;
    const period p = random_period(t, UPSW_U16);
    upsw_array keys = test_repeating(t, p.keys, times);
    upsw_array values = test_repeating(t, p.values, times);
    CHECK_OK(t, upsw_sort_pairs(t->ctx, keys, values, keys, values, 0));
    check_runs(t, keys, &p, p.sorted, 0);
    check_runs(t, values, &p, p.moved, 0);
}

static void argsort_past_32_bits(test *t)
{
    if (!test_has_room(t, PAST_32_BITS, 19 + table_bytes))
        return;
    const period p = random_period(t, UPSW_U8);
    upsw_array keys = test_repeating(t, p.keys, periods_needed(PERIOD));
    upsw_array indices = test_output(t, keys.count, UPSW_U64, 0);
    CHECK_OK(t, upsw_argsort(t->ctx, keys, indices, 0));
    check_runs(t, indices, &p, p.indices, PERIOD);
}

static void indices_past_32_bits(test *t)
{
    if (!test_has_room(t, PAST_32_BITS, 18 + table_bytes))
        return;
    const period p = random_period(t, UPSW_U8);
    upsw_array keys = test_repeating(t, p.keys, periods_needed(PERIOD));
    upsw_array indices = test_output(t, keys.count, UPSW_U64, 0);
    CHECK_OK(t, upsw_sort_with_indices(t->ctx, keys, keys, indices, 0));
    check_runs(t, keys, &p, p.sorted, 0);
    check_runs(t, indices, &p, p.indices, PERIOD);
}

/* Two of the four greatest keys lie beyond item 2^32. The argument, if any, asks for indices. */
static void top_past_32_bits(test *t)
{
    const bool with_indices = t->argument != NULL;
    if (!test_has_room(t, PAST_32_BITS, (with_indices ? 19 : 3) + table_bytes))
        return;
    upsw_array small = fill_between(test_host(t, PERIOD, UPSW_U8), 1, 0, 199);
    store_whole(small, 11, 200);
    upsw_array keys = test_repeating(t, small, periods_needed(PERIOD));
    const upsw_array best = ITEMS(uint8_t, 255, 254, 254, 200);
    const upsw_array places = ITEMS(uint64_t, keys.count - 1, 5, PAST_32_BITS - 9, 11);
    for (size_t i = 0; i < best.count; i++)
        fill_repeating(t, upsw_slice(keys, upsw_load(places, i).u64, 1), upsw_slice(best, i, 1));

    upsw_array top = test_output(t, best.count, UPSW_U8, 0);
    upsw_array indices = test_output(t, with_indices ? best.count : 0, UPSW_U64, 0);
    CHECK_OK(t, upsw_top(t->ctx, keys, top, indices, UPSW_DESCENDING));
    CHECK_SAME(t, top, best);
    CHECK_SAME(t, indices, upsw_slice(places, 0, indices.count));
}

/* The longer array, which has over 2^32 keys by itself, comes first and then second. */
static void merge_past_32_bits(test *t)
{
    const size_t times = periods_needed(PERIOD), more = times / 8;
    if (!test_has_room(t, (times + more) * PERIOD, 3.1))
        return;
    const period p = random_period(t, UPSW_U8);
    upsw_array both[] = {test_repeating(t, p.keys, times), test_repeating(t, p.keys, more)};
    upsw_array out = test_output(t, (times + more) * PERIOD, UPSW_U8, 0);
    for (int i = 0; i < 2; i++)
        CHECK_OK(t, upsw_sort(t->ctx, both[i], both[i], 0));
    for (int i = 0; i < 2; i++) {
        CHECK_OK(t, upsw_merge(t->ctx, both[i], both[1 - i], out, 0));
        check_runs(t, out, &p, p.sorted, 0);
        poison(t->ctx, out);
    }
}

/* By offsets: a segment of one period, one of over 2^32 keys, and one of thirty periods. */
static void segment_past_32_bits(test *t)
{
    if (!test_has_room(t, PAST_32_BITS, 2.1))
        return;
    const period p = random_period(t, UPSW_U8);
    upsw_array keys = test_repeating(t, p.keys, periods_needed(PERIOD) + 31);
    uint64_t cuts[] = {0, PERIOD, keys.count - (size_t)30 * PERIOD, keys.count};
    upsw_segments segments = upsw_by_offsets(test_input(t, UPSW_ARRAY(cuts, 4), 0));
    CHECK_OK(t, upsw_segmented_sort(t->ctx, segments, keys, keys, 0));
    for (int i = 0; i < 3; i++)
        check_runs(t, upsw_slice(keys, cuts[i], cuts[i + 1] - cuts[i]), &p, p.sorted, 0);
}

/* The first k items of each row of a period. */
static upsw_array tops_of(test *t, upsw_array rows, size_t length, size_t k)
{
    upsw_array tops = test_host(t, PERIOD_ROWS * k, rows.type);
    for (size_t i = 0; i < tops.count; i++)
        upsw_store(tops, i, upsw_load(rows, i / k * length + i % k));
    return tops;
}

/* The argument is the rows' length. */
static void rows_past_32_bits(test *t)
{
    if (!test_has_room(t, PAST_32_BITS, 10 + table_bytes))
        return;
    const size_t length = *(const size_t *)t->argument, k = 5;
    const size_t times = periods_needed(PERIOD_ROWS * length);
    const period p = sorted_rows(t, PERIOD_ROWS, length, UPSW_U8, UPSW_U16);
    const upsw_segments rows = upsw_by_rows(length);
    upsw_array keys = test_repeating(t, p.keys, times);
    upsw_array sorted = test_output(t, keys.count, UPSW_U8, 0);
    upsw_array indices = test_output(t, keys.count, UPSW_U16, 0);

    upsw_array top = upsw_slice(sorted, 0, PERIOD_ROWS * times * k);
    upsw_array top_indices = upsw_slice(indices, 0, top.count);
    CHECK_OK(t, upsw_segmented_top(t->ctx, rows, k, keys, top, top_indices, 0));
    CHECK_REPEATS(t, top, tops_of(t, p.sorted, length, k), 0);
    CHECK_REPEATS(t, top_indices, tops_of(t, p.indices, length, k), 0);

    CHECK_OK(t, upsw_segmented_sort(t->ctx, rows, keys, sorted, 0));
    CHECK_REPEATS(t, sorted, p.sorted, 0);
    CHECK_OK(t, upsw_segmented_argsort(t->ctx, rows, keys, indices, 0));
    CHECK_REPEATS(t, indices, p.indices, 0);

    poison(t->ctx, indices);
    CHECK_OK(t, upsw_segmented_sort_with_indices(t->ctx, rows, keys, keys, indices, 0));
    CHECK_REPEATS(t, keys, p.sorted, 0);
    CHECK_REPEATS(t, indices, p.indices, 0);
}

static void every_distribution(test *t)
{
    for (const distribution *each = distributions; each->name; each++) {
        bool wide = (each - distributions) % 2;
        upsw_type type = each->of_floats ? (wide ? UPSW_F64 : UPSW_F32)
                         : wide          ? UPSW_U64
                                         : UPSW_I32;
        attempt a = attempt_on(t, each->name, (1 << 23) + 77, type);
        a.in_place = true;
        check_both(t, a);
    }
}

static void third_level(test *t)
{
    const size_t count = 256 * (size_t)SECOND_LEVEL + 77;
    if (!test_has_room(t, count, 64))
        return;
    attempt a = attempt_on(t, "normal", count, UPSW_F32);
    a.in_place = true;
    a.flags = UPSW_DESCENDING;
    check_keys(t, a);
    check_top(t, a, check_stable(t, a), 1000, true);
}

/* Two levels leave bins that only a block of twice the usual size can finish. */
static void large_pieces(test *t)
{
    const size_t count = (size_t)256 * 256 * FINISH_SIZE;
    if (test_has_room(t, count, 24))
        check_both(t, attempt_on(t, "uniform", count, UPSW_U32));
}

/* The last turn hides from the samples a value that overflows the first block's 16-bit count. */
static void counted_ahead(test *t)
{
    const size_t blocks = upsw_card_of(t->ctx).multiprocessors, step = 16384;
    const upsw_type types[] = {UPSW_U32, UPSW_I64, UPSW_F32, UPSW_I32};
    for (size_t turn = 0; turn < 4; turn++) {
        const size_t count = blocks * 1300000 + 77;
        if (!test_has_room(t, count, 32))
            return;
        attempt a = {"any bits", test_host(t, count, types[turn])};
        fill_random(upsw_view(a.keys.data, upsw_bytes(a.keys) / 4, UPSW_U32), turn);
        for (size_t i = 0; turn == 3 && i < 66000; i++)
            store_whole(a.keys, (i % 40 + 1) * blocks * step + i / 40, 12345);
        a.in_place = turn % 2;
        a.flags = turn / 2 ? UPSW_DESCENDING : 0;
        check_keys(t, a);
        test_release(t);
    }
}

/* The ids repeat 2 0 1. */
static void ids_past_32_bits(test *t)
{
    const size_t each = periods_needed(3), count = 3 * each;
    if (!test_has_room(t, count, 4.2))
        return;
    const upsw_array ids = test_repeating(t, ITEMS(uint8_t, 2, 0, 1), each);
    const upsw_array three = test_output(t, 3, UPSW_U64, 0);
    CHECK_OK(t, upsw_count_ids(t->ctx, ids, three));
    CHECK_SAME(t, three, ITEMS(uint64_t, each, each, each));
    CHECK_OK(t, upsw_reduce_by_id(t->ctx, ids, 1, ids, three, UPSW_SUM));
    CHECK_SAME(t, three, ITEMS(uint64_t, 0, each, 2 * each));

    const upsw_array places = test_output(t, count, UPSW_U8, 0);
    CHECK_OK(t, upsw_search(t->ctx, test_input(t, ITEMS(uint8_t, 0, 0, 1), 0), ids, places, 0));
    CHECK_REPEATS(t, places, ITEMS(uint8_t, 3, 0, 2), 0);
    const uint64_t wanted[] = {each - 1, each, count - 1};
    const upsw_array found = test_output(t, 3, UPSW_U8, 0);
    CHECK_OK(t, upsw_nth(t->ctx, upsw_by_rows(count), ids, wanted, 3, found, (upsw_array){0}, 0));
    CHECK_SAME(t, found, ITEMS(uint8_t, 0, 1, 2));
    CHECK_OK(t, upsw_sort(t->ctx, ids, places, 0));
    CHECK_OK(t, upsw_search(t->ctx, places, found, three, UPSW_AFTER_EQUAL));
    CHECK_SAME(t, three, ITEMS(uint64_t, each, 2 * each, count));
}

/* Only the last few items are in a group, so the order is all the indices, turned round. */
static void group_past_32_bits(test *t)
{
    const size_t count = PAST_32_BITS, last = 5, many = 5000;
    if (!test_has_room(t, count, 19.1))
        return;
    const upsw_array ids = test_repeating(t, ITEMS(int8_t, -1), count);
    fill_repeating(t, upsw_slice(ids, count - last, last), ITEMS(int8_t, 1));
    const upsw_array totals = test_output(t, many, UPSW_I8, 0);
    CHECK_OK(t, upsw_reduce_by_id(t->ctx, ids, 1, ids, totals, UPSW_SUM));
    CHECK_SAME(t, upsw_slice(totals, 0, 3), ITEMS(int8_t, 0, last, 0));
    test_reopen(t, upsw_default_options());

    const upsw_array again = test_repeating(t, ITEMS(int8_t, -1), count);
    fill_repeating(t, upsw_slice(again, count - last, last), ITEMS(int8_t, 1));
    const upsw_array order = test_output(t, count, UPSW_U64, 0),
                     offsets = test_output(t, 4, UPSW_U64, 0);
    CHECK_OK(t, upsw_group(t->ctx, again, 2, order, offsets));
    CHECK_SAME(t, offsets, ITEMS(uint64_t, 0, 0, last, count));
    CHECK_REPEATS(t, upsw_slice(order, 0, last), ITEMS(uint64_t, count - last), 1);
    CHECK_REPEATS(t, upsw_slice(order, last, count - last), ITEMS(uint64_t, 0), 1);
}

static const size_t short_row = 201, long_row = 60001;

const test_case large_cases[] = {
    {"sort: over 2^32 bytes, within the bound on scratch", keys_past_32_bits, LARGE},
    {"sort: over 2^32 bytes in host memory", host_past_32_bits, LARGE},
    {"sort: over 2^32 pairs", pairs_past_32_bits, LARGE},
    {"sort: just under 2^32 pairs", pairs_past_32_bits, LARGE | ONLY_CUDA, "under"},
    {"sort: over 2^32 bytes with their indices", indices_past_32_bits, LARGE},
    {"argsort: over 2^32 bytes", argsort_past_32_bits, LARGE},
    {"top: of over 2^32 bytes", top_past_32_bits, LARGE},
    {"top: of over 2^32 bytes, with indices", top_past_32_bits, LARGE, "with indices"},
    {"merge: over 2^32 bytes on either side", merge_past_32_bits, LARGE},
    {"segments: one of over 2^32 bytes", segment_past_32_bits, LARGE},
    {"segments: each call on over 2^32 bytes in short rows", rows_past_32_bits, LARGE, &short_row},
    {"segments: each call on over 2^32 bytes in long rows", rows_past_32_bits, LARGE, &long_row},
    {"ids, nth and search: over 2^32 bytes", ids_past_32_bits, LARGE},
    {"ids: over 2^32 are grouped", group_past_32_bits, LARGE},
    {"sort: every distribution, with many tiles for each block", every_distribution, LARGE},
    {"sort: two levels that are counted in one read", counted_ahead, LARGE | ONLY_CUDA},
    {"sort: 32-bit pieces of twice the usual size", large_pieces, LARGE | ONLY_CUDA},
    {"sort and top: bins that are split a third time", third_level, LARGE | ONLY_CUDA},
    {NULL},
};
