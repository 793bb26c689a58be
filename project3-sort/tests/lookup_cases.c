/* nth, search, and sorts by a count, against the reference. */
#include "cases.h"
#include "common/lib/segments.h"
#include "common/reference/sort.h"
#include "common/test/gpu.h"

#include <stdlib.h>
#include <upsweep/select.h>

/* `a.segments` are rows or offsets. */
static void check_nth(test *t, attempt a, upsw_array places, bool with_indices)
{
    upsw_segments segments = *a.segments;
    const upsw_offsets table = upsw_offsets_of(segments, a.keys.count);
    const size_t count = table.segment_count * places.count;
    const upsw_array wanted = test_host(t, count, a.keys.type),
                     wanted_indices = test_host(t, count, UPSW_I32);
    for (size_t segment = 0; segment < table.segment_count; segment++) {
        const size_t start = upsw_offset_at(table, segment);
        const upsw_array keys =
            upsw_slice(a.keys, start, upsw_offset_at(table, segment + 1) - start);
        const upsw_array order = reference_order(keys, a.flags, true);
        for (size_t i = 0, at = segment * places.count; i < places.count; i++, at++) {
            const size_t place = upsw_load(places, i).u64;
            if (place >= keys.count)
                continue;
            reference_permute(keys, upsw_slice(order, place, 1), upsw_slice(wanted, at, 1));
            upsw_store(wanted_indices, at, upsw_load(order, place));
        }
        free(order.data);
    }
    test_context(t, "%s %s, %zu in %zu segments, %zu places", a.name, upsw_type_name(a.keys.type),
                 a.keys.count, table.segment_count, places.count);
    if (segments.kind == UPSW_BY_OFFSETS)
        segments.array = test_input(t, segments.array, 0);
    const upsw_array out = test_output(t, count, a.keys.type, 1);
    const upsw_array indices = test_output(t, with_indices ? count : 0, UPSW_I32, 0);
    CHECK_OK(t, upsw_nth(t->ctx, segments, test_input(t, a.keys, a.skew), places.data, places.count,
                         out, indices, a.flags));
    CHECK_SAME(t, out, wanted);
    CHECK_SAME(t, indices, upsw_slice(wanted_indices, 0, indices.count));
    CHECK_OK(t, upsw_wait(t->ctx));
    test_release(t);
}

/* One long row, a few, and many: the GPU gives a row several blocks, or one. */
static void nth_of_rows(test *t)
{
    const upsw_type types[] = {UPSW_F32, UPSW_I64, UPSW_U8, UPSW_BF16, UPSW_F64};
    const size_t count = t->slow ? 66000 : 2400000, rows[] = {1, 2, t->slow ? 16 : 600};
    unsigned turn = 0;
    for (const distribution *each = distributions;; each++, turn++) {
        const upsw_segments segments = upsw_by_rows(count / rows[turn % 3]);
        const uint64_t length = segments.row_length;
        attempt a = attempt_on(t, each->name ? each->name : "awkward", count, types[turn % 5]);
        a.segments = &segments;
        a.flags = turn / 2 % 2 ? UPSW_DESCENDING : 0;
        a.skew = turn % 3;
        check_nth(t, a, ITEMS(uint64_t, length / 2, turn % 2 ? length : length - 1, 0, length / 2),
                  turn % 4 != 0);
        if (!each->name)
            break;
    }
}

static void nth_of_offsets(test *t)
{
    const upsw_segments segments = upsw_by_offsets(ITEMS(int32_t, 0, 0, 5, 700, 700, 12000));
    attempt a = attempt_on(t, "awkward", 12000, UPSW_F32);
    a.segments = &segments;
    check_nth(t, a, fill_between(test_host(t, 600, UPSW_U64), 1, 0, 800), true);

    const upsw_array keys = test_output(t, 100, UPSW_I32, 0), out = test_output(t, 2, UPSW_I32, 0);
    const upsw_segments bad = upsw_by_offsets(test_input(t, ITEMS(int32_t, 0, 1 << 30, 100), 0));
    CHECK_OK(t, upsw_nth(t->ctx, bad, keys, (uint64_t[]){1 << 29}, 1, out, (upsw_array){0}, 0));
    CHECK_REFUSED(t, upsw_wait(t->ctx));
}

static void known_places(test *t)
{
    const upsw_array sorted = test_input(t, ITEMS(float, 1, 2, 2, NAN), 0),
                     places = test_output(t, 4, UPSW_I8, 0);
    const upsw_array queries = test_input(t, ITEMS(float, 2, NAN, -0.0f, INFINITY), 0);
    CHECK_OK(t, upsw_search(t->ctx, sorted, queries, places, 0));
    CHECK_SAME(t, places, ITEMS(int8_t, 1, 3, 0, 3));
    CHECK_OK(t, upsw_search(t->ctx, sorted, queries, places, UPSW_AFTER_EQUAL));
    CHECK_SAME(t, places, ITEMS(int8_t, 3, 4, 0, 3));
}

/* The last two get a digest on the GPU, whose last tier is the keys if those are aligned. */
static void searches(test *t)
{
    const size_t counts[] = {0, 1, 511, 512, (1 << 18) + 37, 1 << 17, (1 << 17) + 37};
    for (unsigned turn = 0; turn < 3 * UPSW_TYPE_COUNT; turn++) {
        const size_t count = counts[turn % 7];
        const unsigned flags = (turn % 2 ? UPSW_AFTER_EQUAL : 0) | (turn % 3 ? 0 : UPSW_DESCENDING);
        const upsw_type type = turn * 5 % UPSW_TYPE_COUNT;
        const upsw_array keys =
            attempt_on(t, turn % 4 ? "uniform" : "awkward", count + 9000, type).keys;
        const upsw_array queries = upsw_slice(keys, count - count % 4000, 9000);
        fill_awkward(upsw_slice(queries, 0, 100), turn);
        const upsw_array known = upsw_slice(keys, 0, count), sorted = test_host(t, count, type);
        const upsw_array order = reference_order(known, flags, true);
        reference_permute(known, order, sorted);
        free(order.data);
        const upsw_array wanted = test_host(t, queries.count, turn % 2 ? UPSW_U32 : UPSW_I64);
        const upsw_array places = test_output(t, wanted.count, wanted.type, 1);
        reference_search(sorted, queries, wanted, flags);
        test_context(t, "%zu of %s, flags %u", count, upsw_type_name(type), flags);
        CHECK_OK(t, upsw_search(t->ctx, test_input(t, sorted, turn % 5 == 0),
                                test_input(t, queries, 2), places, flags));
        CHECK_SAME(t, places, wanted);
        test_release(t);
    }
}

enum { TOP_COUNT = 50 };

typedef struct {
    upsw_array items, kept, count, sorted, top, least;
} pipeline;

static void queue_pipeline(test *t, const pipeline *p)
{
    const upsw_segments counted = upsw_by_count(p->count.data);
    const upsw_array none = {0};
    CHECK_OK(t, upsw_compact(t->ctx, p->items, p->kept, p->count.data));
    CHECK_OK(t, upsw_segmented_sort(t->ctx, counted, p->kept, p->sorted, 0));
    CHECK_OK(t, upsw_segmented_top(t->ctx, counted, TOP_COUNT, p->kept, p->top, none, 0));
    CHECK_OK(t, upsw_nth(t->ctx, counted, p->kept, (uint64_t[]){0}, 1, p->least, none, 0));
}

static void check_start(test *t, upsw_array got, upsw_array wanted)
{
    const size_t count = got.count < wanted.count ? got.count : wanted.count;
    CHECK_SAME(t, upsw_slice(got, 0, count), upsw_slice(wanted, 0, count));
    CHECK(t, test_untouched(t, upsw_slice(got, count, got.count - count)));
    poison(t->ctx, got);
}

/* On the GPU it is one graph, replayed on data that keeps none, some and all. */
static void sort_by_count(test *t)
{
    const size_t room = t->slow ? 40000 : 3000000, counts[] = {0, 7, room / 3, room};
    const pipeline p = {test_output(t, room, UPSW_I32, 0),      test_output(t, room, UPSW_I32, 0),
                        test_output(t, 1, UPSW_U64, 0),         test_output(t, room, UPSW_I32, 0),
                        test_output(t, TOP_COUNT, UPSW_I32, 0), test_output(t, 1, UPSW_I32, 0)};
    void *stream = t->backend == UPSW_CUDA ? gpu.new_stream() : NULL, *graph = NULL;
    CHECK_OK(t, upsw_set_stream(t->ctx, stream));
    queue_pipeline(t, &p);
    poison(t->ctx, p.sorted);
    poison(t->ctx, p.top);
    poison(t->ctx, p.least);
    if (stream) {
        gpu.begin_capture(t->ctx);
        queue_pipeline(t, &p);
        graph = gpu.end_capture(t->ctx);
    }
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        const upsw_array items = fill_between(test_host(t, room, UPSW_I32), i, 0, 0);
        const upsw_array wanted = test_host(t, counts[i], UPSW_I32);
        reference_sort(fill_between(upsw_slice(items, room - counts[i], counts[i]), i, 1, 1 << 30),
                       wanted, 0);
        CHECK_OK(t, upsw_copy(t->ctx, items, p.items));
        if (stream)
            gpu.replay(t->ctx, graph);
        else
            queue_pipeline(t, &p);
        check_start(t, p.sorted, wanted);
        check_start(t, p.top, wanted);
        check_start(t, p.least, wanted);
    }
    CHECK_OK(t, upsw_wait(t->ctx));
    CHECK_OK(t, upsw_segmented_sort(t->ctx, upsw_by_count(p.count.data), upsw_slice(p.kept, 0, 99),
                                    upsw_slice(p.sorted, 0, 99), 0));
    CHECK_REFUSED(t, upsw_wait(t->ctx));
    CHECK(t, test_untouched(t, p.sorted));
    CHECK_OK(t, upsw_set_stream(t->ctx, NULL));
    if (stream) {
        gpu.free_graph(graph);
        gpu.free_stream(stream);
    }
}

const test_case lookup_cases[] = {
    {"nth: rows of every distribution", nth_of_rows},
    {"nth: many places, by offsets", nth_of_offsets},
    {"search: known answers", known_places},
    {"search: every type, in both orders and on both sides", searches},
    {"by a count: a compaction feeds a sort, a top and nth, with no wait", sort_by_count},
    {NULL},
};
