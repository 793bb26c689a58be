/* Makes one segmented call on guarded arrays, and compares all that it leaves with the reference.
 */
#include "cases.h"
#include "common/lib/segments.h"
#include "common/reference/segmented.h"

#include <upsweep/device/runtime.h>

void check_written(test *t, upsw_array out, upsw_array wanted, size_t count)
{
    CHECK_SAME(t, upsw_slice(out, 0, count), upsw_slice(wanted, 0, count));
    CHECK(t, test_untouched(t, upsw_slice(out, count, out.count - count)));
}

upsw_array made_many(test *t, upsw_array offsets)
{
    const size_t more = 256 * (size_t)upsw_card_of(t->ctx).multiprocessors + 1;
    upsw_array many = test_host(t, offsets.count + more, offsets.type);
    for (size_t i = 0; i < many.count; i++)
        upsw_store(many, i, upsw_load(offsets, i < offsets.count ? i : offsets.count - 1));
    return many;
}

/* A call's inputs, on the host or on the backend. */
typedef struct {
    upsw_segments segments;
    upsw_array items;
} inputs;

static void check_scan(test *t, inputs host, inputs placed, upsw_type type, segmented_call call)
{
    unsigned flags =
        (call.form == EXCLUSIVE ? UPSW_EXCLUSIVE : 0) | (call.reversed ? UPSW_REVERSE : 0);
    upsw_array in = placed.items, wanted = test_host(t, in.count, type);
    upsw_array out = call.in_place ? in : test_output(t, in.count, type, call.out_skew);
    CHECK_OK(t, upsw_copy(t->ctx, out, wanted)); /* for the items after a count */
    if (call.width)
        reference_scan_records(host.segments, call.width, host.items, wanted, call.op, flags);
    else
        reference_segmented_scan(call.initial, host.segments, host.items, wanted, call.op, flags);
    if (call.width)
        CHECK_OK(t,
                 upsw_scan_records(t->ctx, placed.segments, call.width, in, out, call.op, flags));
    else if (call.initial)
        CHECK_OK(t, upsw_segmented_scan_from(t->ctx, placed.segments, *call.initial, in, out,
                                             call.op, flags));
    else
        CHECK_OK(t, upsw_segmented_scan(t->ctx, placed.segments, in, out, call.op, flags));
    CHECK_SAME(t, out, wanted);
}

static void check_totals(test *t, inputs host, inputs placed, upsw_type type, segmented_call call)
{
    size_t most = host.items.count + host.segments.array.count;
    upsw_array wanted = test_host(t, most, type);
    wanted.count = reference_segmented_reduce(host.segments, host.items, wanted, call.op);
    upsw_array out = test_output(t, wanted.count, type, call.out_skew);
    CHECK_OK(t, upsw_segmented_reduce(t->ctx, placed.segments, placed.items, out, call.op));
    CHECK_SAME(t, out, wanted);
}

static void check_record_totals(test *t, inputs host, inputs placed, upsw_type type,
                                segmented_call call)
{
    const size_t segments =
        upsw_offsets_of(host.segments, host.items.count / call.width).segment_count;
    upsw_array wanted = test_host(t, segments * call.width, type);
    upsw_array out = test_output(t, wanted.count, type, call.out_skew);
    reference_reduce_records(host.segments, call.width, host.items, wanted, call.op);
    CHECK_OK(t,
             upsw_reduce_records(t->ctx, placed.segments, call.width, placed.items, out, call.op));
    CHECK_SAME(t, out, wanted);
}

static void check_runs(test *t, inputs host, inputs placed, upsw_type type, segmented_call call)
{
    upsw_array in = placed.items, marks = placed.segments.array;
    bool has_keys = host.segments.kind == UPSW_BY_KEYS;
    size_t key_room = has_keys && !call.drops_keys ? in.count : 0;
    upsw_array wanted = test_host(t, in.count, type), count = test_output(t, 1, UPSW_U64, 0);
    upsw_array out = test_output(t, in.count, type, call.out_skew);
    upsw_array keys_out = test_output(t, key_room, marks.type, call.keys_out_skew);
    size_t runs = reference_segmented_reduce(host.segments, host.items, wanted, call.op);
    if (has_keys)
        CHECK_OK(t, upsw_reduce_by_key(t->ctx, marks, in, keys_out, out, call.op, count.data));
    else
        CHECK_OK(t, upsw_reduce_by_heads(t->ctx, marks, in, out, call.op, count.data));
    CHECK_SAME(t, count, ITEMS(uint64_t, runs));
    check_written(t, out, wanted, runs);
    if (key_room > 0) {
        upsw_array wanted_keys = test_host(t, runs, marks.type);
        reference_run_lengths(host.segments.array, wanted_keys, upsw_view(NULL, 0, UPSW_U64));
        check_written(t, keys_out, wanted_keys, runs);
    }
}

static void describe(test *t, inputs host, segmented_call call)
{
    static const char *const kinds[] = {"keys", "heads", "offsets", "rows", "count"};
    static const char *const forms[] = {"inclusive", "exclusive", "totals"};
    upsw_segments segments = host.segments;
    short_text marks = segments.kind == UPSW_BY_ROWS ? text_of("of %zu", segments.row_length)
                                                     : text_of("%zu of %s", segments.array.count,
                                                               upsw_type_name(segments.array.type));
    test_context(
        t, "%s op %d, %zu of %s, width %zu%s, %s %s%s%s%s, skews in %zu out %zu marks %zu keys %zu",
        forms[call.form], call.op, host.items.count, upsw_type_name(host.items.type), call.width,
        call.reversed ? ", reversed" : "", kinds[segments.kind], marks.text,
        call.widens ? ", widened" : "", call.in_place ? ", in place" : "",
        call.initial ? ", from a value" : "", call.in_skew, call.out_skew, call.marks_skew,
        call.keys_out_skew);
}

void check_call(test *t, upsw_segments segments, upsw_array items, segmented_call call)
{
    call.in_place = call.in_place && call.form != TOTALS;
    inputs host = {segments, items}, placed = {segments, test_input(t, items, call.in_skew)};
    describe(t, host, call);
    if (segments.kind != UPSW_BY_ROWS)
        placed.segments.array = test_input(t, segments.array, call.marks_skew);

    upsw_type type = call.widens ? upsw_wider_sum(items.type) : items.type;
    if (call.form != TOTALS)
        check_scan(t, host, placed, type, call);
    else if (call.width)
        check_record_totals(t, host, placed, type, call);
    else if (!upsw_has_labels(segments))
        check_totals(t, host, placed, type, call);
    else
        check_runs(t, host, placed, type, call);
    if (call.form == TOTALS && !call.width && segments.kind == UPSW_BY_OFFSETS &&
        t->backend == UPSW_CUDA) {
        const upsw_array many = made_many(t, segments.array);
        check_totals(t, (inputs){upsw_by_offsets(many), items},
                     (inputs){upsw_by_offsets(test_input(t, many, call.marks_skew)), placed.items},
                     type, call);
    }

    CHECK_OK(t, upsw_wait(t->ctx));
    if (!call.in_place)
        CHECK_SAME(t, placed.items, items);
    if (segments.kind != UPSW_BY_ROWS)
        CHECK_SAME(t, placed.segments.array, segments.array);
    test_release(t);
}

void check_random(test *t, size_t count, upsw_type type, marking how, size_t mean,
                  segmented_call call)
{
    upsw_array cuts = random_cuts(t, count, mean, count + type + call.op);
    check_call(t, segments_at(t, cuts, how),
               items_for(t, call.op, count * (call.width ? call.width : 1), type), call);
}
