/* What only offsets have: empty segments, bad values, and being found from sorted keys. */
#include "cases.h"
#include "common/lib/segments.h"
#include "common/reference/segmented.h"

#include <stdlib.h>
#include <string.h>

static void empty_segments(test *t)
{
    const size_t count = several_tiles(t, UPSW_I32);
    const size_t stretches[] = {1, 300, t->slow ? 9000 : 100000}, means[] = {2, MIXED_LENGTHS};
    for (unsigned round = 0; round < 18; round++) {
        upsw_array cuts = round % 9 < 6 ? random_cuts(t, count, means[round % 2], round)
                                        : regular_cuts(t, count, 0, ROW_BYTES / sizeof(int32_t));
        cuts = with_empty_segments(t, cuts, stretches[(round + round / 3) % 3]);
        marking how = {UPSW_BY_OFFSETS, UPSW_I32 + round % 4};
        upsw_op op = round < 9 ? UPSW_SUM : UPSW_MIN;
        check_call(t, segments_at(t, cuts, how), items_for(t, op, count, UPSW_I32),
                   (segmented_call){op, round % FORM_COUNT});
    }
    for (size_t few = 0; few <= 2; few++) {
        upsw_array cuts = with_empty_segments(t, random_cuts(t, few, 1, 0), stretches[2]);
        check_call(t, segments_at(t, cuts, by_offsets), items_for(t, UPSW_PRODUCT, few, UPSW_F64),
                   (segmented_call){UPSW_PRODUCT, TOTALS});
    }
}

/* Where the segments are few, the GPU gives a short one to a warp and a long one to a block. */
static void totals_of_few(test *t)
{
    const size_t means[] = {40, 700, 2048, 9000, MIXED_LENGTHS};
    const upsw_type types[] = {UPSW_I8, UPSW_F32, UPSW_U16, UPSW_F64};
    for (unsigned round = 0; round < 10; round++)
        check_random(
            t, 30011 + round, types[round % 4], by_offsets, means[round / 2],
            (segmented_call){round % 3 ? UPSW_SUM : UPSW_MAX, TOTALS, .in_skew = round % 3});
}

/* Short segments, with long ones before, among and after them, and side by side. Some of those are
 * about as long as one warp takes, for values of 16, 8 or 4 bytes. */
static upsw_array cuts_with_long_ones(test *t, size_t segments, size_t limit, unsigned seed)
{
    upsw_array cuts = test_host(t, segments + 1, UPSW_U64);
    for (size_t i = 0, cut = 0; i <= segments; i++) {
        const uint64_t word = random_word(seed, i);
        const bool is_long = (i + seed % 5) % (segments - 1) < 2 || i == segments / 2;
        upsw_store(cuts, i, upsw_uint(cut));
        cut += is_long ? limit + word / 2 % (word % 2 ? 3 : limit / 2) : word % 3 * (word % 8);
    }
    return cuts;
}

/* A warp scans a short segment of a small array, and all the warps share the long ones. */
static void scans_of_few(test *t)
{
    static const struct {
        upsw_type type;
        upsw_op op;
        size_t limit;
    } kinds[] = {{UPSW_F32, UPSW_SUM, 4352},     {UPSW_I8, UPSW_MAX, 4352},
                 {UPSW_U16, UPSW_PRODUCT, 4352}, {UPSW_I64, UPSW_SUM, 2304},
                 {UPSW_F32, UPSW_PRODUCT, 1280}, {UPSW_F64, UPSW_MIN, 2304}};
    for (unsigned round = 0; round < 48; round++) {
        const size_t kind = round / 8, segments = t->slow ? 128 : 500 + 70 * round;
        const upsw_array cuts = cuts_with_long_ones(t, segments, kinds[kind].limit, round);
        const size_t count = upsw_load(cuts, segments).u64;
        const segmented_call call = {kinds[kind].op, round % 2 ? EXCLUSIVE : INCLUSIVE,
                                     .reversed = round / 2 % 2, .in_place = round / 4 % 2};
        check_call(t, segments_at(t, cuts, by_offsets),
                   items_for(t, call.op, count, kinds[kind].type), call);
    }
}

/* In a large array, a warp takes a long segment and several share a longer one. */
static void totals_of_long(test *t)
{
    const size_t means[] = {4200, 9000, 100000}, lengths[] = {4, 16, 100, 512, 1024, 8193, 40000};
    const upsw_type types[] = {UPSW_F32, UPSW_I8, UPSW_F64, UPSW_U16, UPSW_I32};
    const size_t count = t->slow ? 200003 : 5000011;
    for (unsigned round = 0; round < 14; round++) {
        const upsw_type type = types[round % 5];
        const segmented_call call = {round % 3 ? UPSW_SUM : UPSW_MIN, TOTALS,
                                     .in_skew = round / 7 * (round % 3)};
        const size_t length = lengths[round % 7];
        check_call(t, upsw_by_rows(length), items_for(t, call.op, count / length * length, type),
                   call);
        upsw_array cuts = random_cuts(t, count, means[round % 3], round);
        if (round % 2)
            cuts = with_empty_segments(t, cuts, 2);
        check_call(t, segments_at(t, cuts, by_offsets), items_for(t, call.op, count, type), call);
    }
}

/* One stretch of items has a hundred empty segments after each. */
static upsw_array crowded_cuts(test *t, size_t count)
{
    const size_t crowded = 1000, each = 100;
    upsw_array cuts = test_host(t, crowded * each + 2, UPSW_U64);
    for (size_t i = 0; i < cuts.count; i++)
        upsw_store(cuts, i, upsw_uint(i == 0 ? 0 : i + 1 == cuts.count ? count : 77 + i / each));
    return cuts;
}

static void crowded_tiles(test *t)
{
    const size_t count = several_tiles(t, UPSW_I32);
    for (unsigned round = 0; round < 2 * FORM_COUNT; round++) {
        const marking how = {UPSW_BY_OFFSETS, round % 2 ? UPSW_I32 : UPSW_U64};
        check_call(t, segments_at(t, crowded_cuts(t, count), how),
                   items_for(t, UPSW_MAX, count, UPSW_I32),
                   (segmented_call){UPSW_MAX, round % FORM_COUNT});
    }
}

/* The guards around the outputs show that nothing else was written. */
static void check_reported(test *t, upsw_array host_offsets, size_t count)
{
    upsw_segments segments = upsw_by_offsets(test_input(t, host_offsets, 0));
    upsw_array in = test_input(t, items_for(t, UPSW_SUM, count, UPSW_I32), 0);
    upsw_array sums = test_output(t, count, UPSW_I32, 0);
    upsw_array totals = test_output(t, host_offsets.count - 1, UPSW_I32, 0);
    CHECK_OK(t, upsw_segmented_scan(t->ctx, segments, in, sums, UPSW_SUM, 0));
    CHECK_REFUSED(t, upsw_wait(t->ctx));
    CHECK(t, strstr(upsw_last_error(t->ctx), "offsets"));
    CHECK_OK(t, upsw_segmented_reduce(t->ctx, segments, in, totals, UPSW_SUM));
    CHECK_REFUSED(t, upsw_wait(t->ctx));
    segments.array = test_input(t, made_many(t, host_offsets), 0);
    totals = test_output(t, segments.array.count - 1, UPSW_I32, 0);
    CHECK_OK(t, upsw_segmented_reduce(t->ctx, segments, in, totals, UPSW_SUM));
    CHECK_REFUSED(t, upsw_wait(t->ctx));
    CHECK_OK(t, upsw_wait(t->ctx));
    test_release(t);
}

static void bad_offsets(test *t)
{
    check_reported(t, ITEMS(int32_t, 1, 2, 5), 5);
    check_reported(t, ITEMS(int32_t, 0, 3, 2, 5), 5);
    check_reported(t, ITEMS(int32_t, 0, 2, 4), 5);
    check_reported(t, ITEMS(int32_t, 0, 2, 6), 5);
    check_reported(t, ITEMS(int32_t, 0, -1, 5), 5);
    check_reported(t, ITEMS(int64_t, 0, (INT64_C(1) << 32) + 2, 5), 5);
    check_reported(t, ITEMS(int64_t, 0, INT64_MIN, 5), 5);
    check_reported(t, ITEMS(int64_t, 0, -(INT64_C(1) << 50), 5), 5);
    check_reported(t, ITEMS(int32_t, 0), 5);
    check_reported(t, ITEMS(int32_t, 1), 0);
    check_reported(t, ITEMS(int32_t, 0, 1, 0), 0);

    /* One fault among many sound offsets, or nothing but faults. */
    const size_t count = several_tiles(t, UPSW_I32);
    for (uint64_t round = 0; round < 12; round++) {
        test_context(t, "round %d", (int)round);
        marking how = {UPSW_BY_OFFSETS, round % 2 ? UPSW_I32 : UPSW_U64};
        upsw_array offsets = segments_at(t, random_cuts(t, count, 3, round), how).array;
        size_t place = 2 + random_word(1, round) % (offsets.count - 2);
        const int64_t faults[] = {0, (int64_t)upsw_load(offsets, place - 1).u64 - 1,
                                  (int64_t)count + 1, -5};
        if (round < 8)
            store_whole(offsets, place, faults[round / 2]);
        else
            fill_between(offsets, round, 0, round < 10 ? (int64_t)count : INT32_MAX);
        check_reported(t, offsets, count);
    }
    for (unsigned round = 0; round < 8; round++) {
        const size_t segments = 128;
        const upsw_array offsets = cuts_with_long_ones(t, segments, 5000, round);
        const size_t items = upsw_load(offsets, segments).u64;
        store_whole(offsets, segments / 2 + round / 2, round % 2 ? 0 : (int64_t)items);
        check_reported(t, offsets, items);
    }
    for (size_t place = 8192; place < 80000; place += 8192 + place % 3) {
        upsw_array offsets = crowded_cuts(t, count);
        store_whole(offsets, place, place % 2 ? 0 : (int64_t)count);
        check_reported(t, offsets, count);
    }
    check_reported(t, ITEMS(int32_t, 0, 4000000, 1000000, 5000000), 5000000 / (t->slow ? 20 : 1));
    check_random(t, count, UPSW_I32, by_offsets, 3, (segmented_call){UPSW_SUM, TOTALS});
}

/* The table alone, since so many items belong in a large case. */
static void top_bit_of_u32(test *t)
{
    const upsw_array cuts = ITEMS(uint32_t, 0, 3, 1u << 31, UINT32_MAX);
    const upsw_offsets table = upsw_offsets_of(upsw_by_offsets(cuts), UINT32_MAX);
    for (size_t i = 0; i < cuts.count; i++) {
        const size_t cut = upsw_load(cuts, i).u64;
        CHECK(t, upsw_offset_at(table, i) == cut);
        CHECK(t, upsw_offset_is_sound(table, i));
        CHECK(t, upsw_first_segment_from(table, cut) == i);
    }
}

static void check_offsets_from(test *t, upsw_array keys, size_t count, upsw_type type)
{
    test_context(t, "%zu offsets from %zu of %s", count, keys.count, upsw_type_name(keys.type));
    upsw_array wanted = test_host(t, count, type), offsets = test_output(t, count, type, count % 3);
    reference_offsets_from_keys(keys, wanted);
    CHECK_OK(t, upsw_offsets_from_keys(t->ctx, test_input(t, keys, keys.count % 5), offsets));
    CHECK_SAME(t, offsets, wanted);
    test_release(t);
}

static int compare_wholes(const void *a, const void *b)
{
    int64_t first = *(const int64_t *)a, second = *(const int64_t *)b;
    return (first > second) - (first < second);
}

/* Ascending random keys from -`reach` to `reach`, as far as the type goes. */
static upsw_array sorted_keys(test *t, size_t count, upsw_type type, int64_t reach)
{
    int64_t least = upsw_lowest(type).i64, most = (int64_t)(upsw_highest(type).u64 & INT64_MAX);
    upsw_array wide = test_host(t, count, UPSW_I64), keys = test_host(t, count, type);
    fill_between(wide, type, least > -reach ? least : -reach, most < reach ? most : reach);
    qsort(wide.data, count, sizeof(int64_t), compare_wholes);
    for (size_t i = 0; i < count; i++)
        store_whole(keys, i, upsw_load(wide, i).i64);
    return keys;
}

static void offsets_from_keys(test *t)
{
    upsw_array offsets = test_output(t, 6, UPSW_I32, 0);
    upsw_array keys = test_input(t, ITEMS(int32_t, 0, 0, 1, 3, 3, 3), 0);
    CHECK_OK(t, upsw_offsets_from_keys(t->ctx, keys, offsets));
    CHECK_SAME(t, offsets, ITEMS(int32_t, 0, 2, 3, 3, 6, 6));

    check_offsets_from(t, upsw_view(NULL, 0, UPSW_I32), 3, UPSW_U32);
    check_offsets_from(t, ITEMS(int32_t, 1), 0, UPSW_U32);
    check_offsets_from(t, ITEMS(int64_t, INT64_MIN, -1, 2, INT64_C(1) << 32, INT64_MAX), 5,
                       UPSW_I32);
    check_offsets_from(t, ITEMS(uint64_t, 1, UINT64_C(1) << 63, UINT64_MAX), 5, UPSW_I64);
    const size_t counts[] = {1, 1023, 1024, 1025, t->slow ? 5000 : 70001};
    for (upsw_type type = UPSW_I8; type <= UPSW_U64; type++)
        for (size_t i = 0; i < sizeof counts / sizeof *counts; i++)
            check_offsets_from(t, sorted_keys(t, i % 2 ? 30 : 9001, type, (int64_t)counts[i] + 3),
                               counts[i], UPSW_I32 + (type + i) % 4);
}

static void unsorted_keys(test *t)
{
    upsw_array keys = test_input(t, fill_between(test_host(t, 5000, UPSW_I32), 1, -99, 4000), 0);
    upsw_array offsets = test_output(t, 3000, UPSW_U32, 0);
    CHECK_OK(t, upsw_offsets_from_keys(t->ctx, keys, offsets));
    const uint32_t *found = test_download(t, offsets).data;
    for (size_t i = 0; i < offsets.count; i++)
        CHECK(t, found[i] <= keys.count);
}

const test_case offset_cases[] = {
    {"offsets: empty segments, alone and in long stretches", empty_segments},
    {"offsets: the totals of few segments, short and long", totals_of_few},
    {"offsets: the scans of few segments, short and long", scans_of_few},
    {"offsets and rows: the totals of long segments, and of short rows", totals_of_long},
    {"offsets: a tile that has far more than it has items", crowded_tiles},
    {"offsets: bad ones are reported, and nothing else is written", bad_offsets},
    {"offsets: those of u32 may pass 2^31", top_bit_of_u32, ONLY_CPU},
    {"offsets: from sorted keys", offsets_from_keys},
    {"offsets: unsorted keys do no harm", unsorted_keys},
    {NULL},
};
