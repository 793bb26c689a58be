/* Counts beyond 32 bits, and arrays long enough for the GPU to prefetch. */
#include "cases.h"
#include "common/reference/scan.h"
#include "common/reference/select.h"
#include "common/test/gpu.h"
#include "common/test/large.h"

enum { PERIOD = 1001 };

/* One in twenty is zero, and one in twenty is the same as its neighbour. The ends differ. */
static upsw_array random_period(test *t, uint64_t seed)
{
    upsw_array period = fill_between(test_host(t, PERIOD, UPSW_U8), seed, 0, 19);
    store_whole(period, 0, 255);
    return period;
}

static void scan_past_32_bits(test *t)
{
    const size_t times = periods_needed(PERIOD);
    if (!test_has_room(t, times * PERIOD, 1.1))
        return;
    test_use_budget(t);
    upsw_array period = random_period(t, 1), items = test_repeating(t, period, times);
    upsw_array sums = test_host(t, PERIOD, UPSW_U8), total = test_output(t, 1, UPSW_U64, 0);
    const size_t arrays = t->budget.bytes;
    uint64_t rise;
    reference_reduce(period, UPSW_ARRAY(&rise, 1), UPSW_SUM);

    /* A widened sum of bytes has the smallest tiles, and so the most scratch for its input. */
    CHECK_OK(t, upsw_reduce(t->ctx, items, total, UPSW_SUM));
    CHECK_SAME(t, total, ITEMS(uint64_t, rise * times));

    reference_scan(NULL, period, sums, UPSW_SUM, 0);
    CHECK_OK(t, upsw_scan(t->ctx, items, items, UPSW_SUM, 0));
    CHECK_REPEATS(t, items, sums, rise);
    CHECK(t, t->budget.bytes - arrays < most_scratch(t, items.count));
}

static void widened_scan_past_32_bits(test *t)
{
    const size_t times = periods_needed(PERIOD);
    if (!test_has_room(t, times * PERIOD, 9.1))
        return;
    const upsw_scalar initial = upsw_uint(7);
    upsw_array period = random_period(t, 1), items = test_repeating(t, period, times);
    upsw_array sums = test_host(t, PERIOD + 1, UPSW_U64);
    upsw_array out = test_output(t, items.count + 1, UPSW_U64, 0);
    reference_scan(&initial, period, sums, UPSW_SUM, UPSW_EXCLUSIVE);
    CHECK_OK(t, upsw_scan_from(t->ctx, initial, items, out, UPSW_SUM, UPSW_EXCLUSIVE));
    CHECK_REPEATS(t, out, upsw_slice(sums, 0, PERIOD), upsw_load(sums, PERIOD).u64 - initial.u64);
}

static upsw_array selected(test *t, upsw_array period, upsw_array marks, bool invert)
{
    upsw_array kept = test_host(t, period.count, period.type);
    kept.count = reference_select(period, marks.data, invert, kept);
    return kept;
}

/* Checks the count and the kept items, and then poisons both for the next call. */
static void check_kept(test *t, upsw_array out, upsw_array kept, upsw_array wanted)
{
    const size_t count = wanted.count * (out.count / PERIOD);
    CHECK(t, count >= PAST_32_BITS);
    CHECK_SAME(t, kept, ITEMS(uint64_t, count));
    CHECK_REPEATS(t, upsw_slice(out, 0, count), wanted, 0);
    poison(t->ctx, upsw_slice(out, 0, count));
    poison(t->ctx, kept);
}

static void select_past_32_bits(test *t)
{
    const size_t times = periods_needed(PERIOD * 9 / 10);
    if (!test_has_room(t, times * PERIOD, 3.1))
        return;
    upsw_array period = random_period(t, 1), marks = random_period(t, 2);
    upsw_array items = test_repeating(t, period, times), mask = test_repeating(t, marks, times);
    upsw_array out = test_output(t, items.count, UPSW_U8, 1), kept = test_output(t, 1, UPSW_U64, 0);

    test_context(t, "compaction");
    CHECK_OK(t, upsw_compact(t->ctx, items, out, kept.data));
    check_kept(t, out, kept, selected(t, period, period, false));

    test_context(t, "by a mask");
    CHECK_OK(t, upsw_select(t->ctx, upsw_keep_masked(mask), items, out, kept.data));
    check_kept(t, out, kept, selected(t, period, marks, false));

    test_context(t, "partition");
    CHECK_OK(t, upsw_partition(t->ctx, upsw_keep_masked(mask), items, out, kept.data));
    upsw_array others = selected(t, period, marks, true);
    CHECK_REPEATS(t, upsw_slice(out, (PERIOD - others.count) * times, others.count * times), others,
                  0);
    check_kept(t, out, kept, selected(t, period, marks, false));

    test_context(t, "by a comparison");
    reference_mark_if(period, IS_LESS, upsw_uint(19), marks.data);
    CHECK_OK(t, upsw_select(t->ctx, upsw_keep_if(UPSW_LESS, upsw_int(19)), items, out, kept.data));
    check_kept(t, out, kept, selected(t, period, marks, false));

    test_context(t, "unique, in place");
    reference_mark_unique(period, marks.data);
    CHECK_OK(t, upsw_select(t->ctx, upsw_keep_unique(), items, items, kept.data));
    check_kept(t, items, kept, selected(t, period, marks, false));
}

/* The indices of the items that are not zero gather those items, and records of three bytes. */
static void indices_past_32_bits(test *t)
{
    enum { RECORD = 3 };
    upsw_array period = random_period(t, 1), places = test_host(t, PERIOD, UPSW_U64);
    for (size_t i = 0; i < PERIOD; i++)
        store_whole(places, i, (int64_t)i);
    places = selected(t, places, period, false);
    const size_t times = periods_needed(places.count), count = places.count * times;
    if (!test_has_room(t, times * PERIOD, 8.1 + 2 * RECORD))
        return;
    upsw_array records = test_output(t, RECORD * times * PERIOD, UPSW_U8, 0);
    upsw_array items = fill_repeating(t, upsw_slice(records, 0, times * PERIOD), period);
    upsw_array indices = test_output(t, items.count, UPSW_U64, 0);
    upsw_array out = test_output(t, RECORD * count, UPSW_U8, 0);
    upsw_array kept = test_output(t, 1, UPSW_U64, 0);

    CHECK_OK(t, upsw_select_indices(t->ctx, upsw_keep_nonzero(), items, indices, kept.data));
    CHECK_SAME(t, kept, ITEMS(uint64_t, count));
    indices.count = count;
    CHECK_REPEATS(t, indices, places, PERIOD);

    CHECK_OK(t, upsw_gather(t->ctx, items, indices, upsw_slice(out, 0, count)));
    CHECK_REPEATS(t, upsw_slice(out, 0, count), selected(t, period, period, false), 0);

    upsw_array bytes = fill_random(test_host(t, (size_t)RECORD * PERIOD, UPSW_U8), 2);
    upsw_array marks = test_host(t, bytes.count, UPSW_U8);
    for (size_t i = 0; i < marks.count; i++)
        upsw_store(marks, i, upsw_load(period, i / RECORD));
    CHECK_OK(t,
             upsw_gather_records(t->ctx, RECORD, fill_repeating(t, records, bytes), indices, out));
    CHECK_REPEATS(t, out, selected(t, bytes, marks, false), 0);
}

static void two_billion_indices(test *t)
{
    const size_t count = 2121269248;
    if (!test_has_room(t, count, 5.1))
        return;
    upsw_array ones = test_repeating(t, ITEMS(uint8_t, 1), count);
    upsw_array indices = test_output(t, count, UPSW_I32, 0), kept = test_output(t, 1, UPSW_U64, 0);
    CHECK_OK(t, upsw_select_indices(t->ctx, upsw_keep_nonzero(), ones, indices, kept.data));
    CHECK_SAME(t, kept, ITEMS(uint64_t, count));
    CHECK_REPEATS(t, indices, ITEMS(int32_t, 0), 1);
}

/* Far more tiles than the card holds at once. The scan makes only its first item zero, so the
 * compaction moves every other one back. */
static void in_place_beside_other_work(test *t)
{
    const uint32_t one_in_each_byte = 0x01010101;
    if (!test_has_room(t, 1 << 28, 4.1))
        return;
    void *own = gpu.new_stream(), *other = gpu.new_stream();
    CHECK_OK(t, upsw_set_stream(t->ctx, own));
    upsw_array items =
        upsw_slice(test_repeating(t, ITEMS(uint32_t, one_in_each_byte), (1 << 28) + 1), 1, 1 << 28);
    upsw_array kept = test_output(t, 1, UPSW_U64, 0);
    for (int round = 0; round < 4; round++)
        gpu.keep_busy(other);
    CHECK_OK(t, upsw_scan(t->ctx, items, items, UPSW_SUM, UPSW_EXCLUSIVE));
    CHECK_OK(t, upsw_compact(t->ctx, items, items, kept.data));
    CHECK_SAME(t, kept, ITEMS(uint64_t, items.count - 1));
    CHECK_REPEATS(t, upsw_slice(items, 0, items.count - 1), ITEMS(uint32_t, one_in_each_byte),
                  one_in_each_byte);
    CHECK_OK(t, upsw_set_stream(t->ctx, NULL));
    gpu.free_stream(own);
    gpu.free_stream(other);
}

const test_case large_cases[] = {
    {"scan and reduce: over 2^32 bytes in place, with little scratch", scan_past_32_bits, LARGE},
    {"scan: over 2^32 widened sums from an initial value", widened_scan_past_32_bits, LARGE},
    {"select and partition: over 2^32 bytes are kept by each rule", select_past_32_bits, LARGE},
    {"select and gather: over 2^32 indices, of items and of records", indices_past_32_bits, LARGE},
    {"select: the indices of 2,121,269,248 ones", two_billion_indices, LARGE},
    {"scan and compact 1 GiB in place while another stream is busy", in_place_beside_other_work,
     LARGE | ONLY_CUDA},
    {NULL},
};
