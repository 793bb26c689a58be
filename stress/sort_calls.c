/* The calls of sort.h, but for those on ids. */
#include "call.h"
#include "common/lib/segments.h"
#include "common/reference/sort.h"

#include <stdlib.h>
#include <upsweep/sort.h>

enum { KEYS, ARGSORT, WITH_INDICES, TOP, PAIRS, FORM_COUNT, OF_SEGMENTS = 8 };

static upsw_array draw_keys_and_flags(call *c)
{
    c->flags = one_in(c, 2) ? UPSW_DESCENDING : 0;
    describe(c, ", flags %u", c->flags);
    return draw_items(c, c->count, draw_below(c, UPSW_TYPE_COUNT), c->data_seed);
}

static size_t offset_of(const call *c, size_t segment)
{
    if (c->segments.kind == UPSW_BY_COUNT)
        return segment * upsw_load(c->segments.array, 0).u64;
    return upsw_offset_at(upsw_offsets_of(c->segments, c->count), segment);
}

/* Writes one segment's answer, or the first k items of it, to the outputs that the call has. */
static void expect_segment(const call *c, size_t start, size_t length, size_t place)
{
    const unsigned form = c->form % OF_SEGMENTS;
    const size_t count = form == TOP && c->k < length ? c->k : length;
    upsw_array keys = upsw_slice(c->operands[IN].items, start, length);
    upsw_array order = reference_order(keys, c->flags, form != KEYS);
    upsw_array sorted = c->operands[OUT].items, carried = c->operands[SECOND_OUT].items;
    if (sorted.count)
        reference_permute(keys, order, upsw_slice(sorted, place, count));
    if (form == PAIRS)
        reference_permute(c->operands[SECOND_IN].items, order, carried);
    for (size_t i = 0; form != PAIRS && carried.count && i < count; i++)
        upsw_store(carried, place + i, upsw_load(order, i));
    free(order.data);
}

static void draw_sort(call *c)
{
    const unsigned form = draw_below(c, FORM_COUNT);
    size_t segments = 1;
    c->form = form + (form != PAIRS && one_in(c, 2) ? OF_SEGMENTS : 0);
    c->segments = upsw_by_rows(c->count);
    if (c->form >= OF_SEGMENTS)
        segments = draw_segments(c, UPSW_BY_OFFSETS + draw_below(c, 3));
    size_t most = c->form == TOP ? c->count : 2 * c->count / (segments + 1) + 2;
    c->k = draw_up_to(c, most + 1) - 1;
    describe(c, ", form %u, k %zu", c->form, c->k);

    upsw_array keys = add_input(c, IN, draw_keys_and_flags(c));
    size_t places = form == TOP ? c->k * segments : c->count;
    size_t reach = c->segments.kind == UPSW_BY_ROWS ? c->segments.row_length : c->count;
    if (form == TOP)
        add_output(c, OUT, places, keys.type);
    else if (form != ARGSORT)
        add_output_maybe_over(c, OUT, places, IN);
    if (form == PAIRS) {
        upsw_type type = draw_below(c, UPSW_TYPE_COUNT);
        add_input(c, SECOND_IN, fill_random(test_host(c->t, places, type), c->data_seed + 1));
        add_output_maybe_over(c, SECOND_OUT, places, SECOND_IN);
    } else if (form != KEYS && (form != TOP || one_in(c, 2))) {
        add_output(c, SECOND_OUT, places, draw_integer_type(c, UPSW_I8, reach ? reach - 1 : 0));
    }

    for (size_t segment = 0; segment < segments; segment++) {
        size_t start = offset_of(c, segment), end = offset_of(c, segment + 1);
        expect_segment(c, start, end - start, form == TOP ? segment * c->k : start);
    }
}

static upsw_status run_sort(upsw_context *ctx, call *c, const upsw_array *a)
{
    upsw_segments segments = placed_segments(c, a);
    switch (c->form) {
    case KEYS:
        return upsw_sort(ctx, a[IN], a[OUT], c->flags);
    case ARGSORT:
        return upsw_argsort(ctx, a[IN], a[SECOND_OUT], c->flags);
    case WITH_INDICES:
        return upsw_sort_with_indices(ctx, a[IN], a[OUT], a[SECOND_OUT], c->flags);
    case TOP:
        return upsw_top(ctx, a[IN], a[OUT], a[SECOND_OUT], c->flags);
    case PAIRS:
        return upsw_sort_pairs(ctx, a[IN], a[SECOND_IN], a[OUT], a[SECOND_OUT], c->flags);
    case OF_SEGMENTS + KEYS:
        return upsw_segmented_sort(ctx, segments, a[IN], a[OUT], c->flags);
    case OF_SEGMENTS + TOP:
        return upsw_segmented_top(ctx, segments, c->k, a[IN], a[OUT], a[SECOND_OUT], c->flags);
    case OF_SEGMENTS + ARGSORT:
        return upsw_segmented_argsort(ctx, segments, a[IN], a[SECOND_OUT], c->flags);
    default:
        return upsw_segmented_sort_with_indices(ctx, segments, a[IN], a[OUT], a[SECOND_OUT],
                                                c->flags);
    }
}

static void draw_nth(call *c)
{
    const size_t segments = draw_segments(c, UPSW_BY_OFFSETS + draw_below(c, 3));
    const size_t reach = c->segments.kind == UPSW_BY_ROWS ? c->segments.row_length : c->count;
    c->k = draw_up_to(c, one_in(c, 4) && segments < 1000 ? MOST_PLACES : 4) - one_in(c, 50);
    for (size_t i = 0; i < c->k; i++)
        c->places[i] = draw_below(c, c->count / (segments + !segments) + 2);
    const upsw_array keys = add_input(c, IN, draw_keys_and_flags(c));
    const upsw_array out = add_output(c, OUT, segments * c->k, keys.type);
    if (one_in(c, 2))
        add_output(c, SECOND_OUT, out.count, draw_integer_type(c, UPSW_I8, reach));
    const upsw_array indices = c->operands[SECOND_OUT].items;
    for (size_t segment = 0; segment < segments; segment++) {
        const size_t start = offset_of(c, segment);
        const upsw_array own = upsw_slice(keys, start, offset_of(c, segment + 1) - start);
        const upsw_array order = reference_order(own, c->flags, true);
        for (size_t i = 0; i < c->k; i++) {
            if (c->places[i] >= own.count)
                continue;
            reference_permute(own, upsw_slice(order, c->places[i], 1),
                              upsw_slice(out, segment * c->k + i, 1));
            if (indices.count)
                upsw_store(indices, segment * c->k + i, upsw_load(order, c->places[i]));
        }
        free(order.data);
    }
}

static upsw_status run_nth(upsw_context *ctx, call *c, const upsw_array *a)
{
    return upsw_nth(ctx, placed_segments(c, a), a[IN], c->places, c->k, a[OUT], a[SECOND_OUT],
                    c->flags);
}

static void draw_host_sort(call *c)
{
    upsw_array keys = add_input(c, IN, draw_keys_and_flags(c));
    reference_sort(keys, add_output_over(c, OUT, c->count, IN), c->flags);
    c->on_host = true;
}

static upsw_status run_host_sort(upsw_context *ctx, call *c, const upsw_array *a)
{
    return upsw_sort_host(ctx, a[OUT], c->flags);
}

static void add_sorted_input(call *c, role which, upsw_array keys)
{
    reference_sort(keys, add_input(c, which, test_host(c->t, keys.count, keys.type)), c->flags);
}

static void draw_merge(call *c)
{
    upsw_array keys = draw_keys_and_flags(c);
    size_t part = one_in(c, 2) ? draw_below(c, c->count + 1) : draw_up_to(c, c->count + 1) - 1;
    size_t cut = one_in(c, 2) ? part : c->count - part;
    add_sorted_input(c, IN, upsw_slice(keys, 0, cut));
    add_sorted_input(c, SECOND_IN, upsw_slice(keys, cut, c->count - cut));
    reference_sort(keys, add_output(c, OUT, c->count, keys.type), c->flags);
}

static upsw_status run_merge(upsw_context *ctx, call *c, const upsw_array *a)
{
    return upsw_merge(ctx, a[IN], a[SECOND_IN], a[OUT], c->flags);
}

/* The queries are drawn with the keys, and so tie with them. */
static void draw_search(call *c)
{
    const upsw_array keys = draw_keys_and_flags(c);
    const upsw_array known = upsw_slice(keys, 0, c->count / draw_up_to(c, c->count + 1));
    const upsw_array sorted = add_input(c, IN, test_host(c->t, known.count, keys.type));
    const upsw_array order = reference_order(known, c->flags, true);
    reference_permute(known, order, sorted);
    free(order.data);
    c->flags |= one_in(c, 2) ? UPSW_AFTER_EQUAL : 0;
    const size_t count = one_in(c, 2) ? c->count : draw_up_to(c, c->count + 1) - 1;
    const upsw_array queries = add_input(c, SECOND_IN, upsw_slice(keys, c->count - count, count));
    reference_search(sorted, queries,
                     add_output(c, OUT, count, draw_integer_type(c, UPSW_I8, known.count)),
                     c->flags);
}

static upsw_status run_search(upsw_context *ctx, call *c, const upsw_array *a)
{
    return upsw_search(ctx, a[IN], a[SECOND_IN], a[OUT], c->flags);
}

const family nths = {"nth", draw_nth, run_nth};
const family searches = {"search", draw_search, run_search};
const family sorts = {"sort", draw_sort, run_sort};
const family host_sorts = {"host sort", draw_host_sort, run_host_sort};
const family merges = {"merge", draw_merge, run_merge};
