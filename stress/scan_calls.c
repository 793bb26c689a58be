/* The calls of scan.h and segmented.h. */
#include "call.h"
#include "common/reference/segmented.h"
#include "common/reference/sort.h"
#include "segmented-scan-demo/tests/cases.h"

#include <upsweep/scan.h>
#include <upsweep/segmented.h>

enum { SCAN, REDUCE };

/* A product must neither overflow nor stick at zero. */
upsw_array draw_operands(call *c, size_t count, upsw_type type, uint64_t seed)
{
    bool real = upsw_is_float(type);
    if (!real && c->op != UPSW_PRODUCT)
        return draw_items(c, count, type, seed);
    upsw_array items = test_host(c->t, count, type);
    if (c->op == UPSW_SUM)
        return fill_between(items, seed, -3, 3);
    if (c->op != UPSW_PRODUCT)
        return seed % 4 ? fill_between(items, seed, -9999, 9999) : fill_awkward(items, seed);
    for (size_t i = 0; i < count; i++) {
        uint64_t word = random_word(seed, i);
        double size = i % (count / 50 + 1) ? 1 : 2;
        upsw_store(items, i, real ? upsw_real(word & 2 ? size : -size) : upsw_uint(word | 1));
    }
    return items;
}

/* Draws the input and the operator, and gives the output's type. */
static upsw_type draw_arithmetic(call *c)
{
    upsw_type type = draw_below(c, UPSW_TYPE_COUNT);
    c->op = one_in(c, 3) ? UPSW_SUM : draw_below(c, last_operator(type) + 1);
    c->form = one_in(c, 3) ? REDUCE : SCAN;
    c->flags = one_in(c, 2) ? UPSW_EXCLUSIVE : 0;
    c->flags |= one_in(c, 3) ? UPSW_REVERSE : 0;
    c->has_initial = one_in(c, 3);
    c->initial = upsw_load(draw_operands(c, 1, type, c->key), 0);
    describe(c, ", form %u, op %d, flags %u, initial %d", c->form, c->op, c->flags, c->has_initial);
    add_input(c, IN, draw_operands(c, c->count, type, c->data_seed));
    return c->op == UPSW_SUM && one_in(c, 3) ? upsw_wider_sum(type) : type;
}

static upsw_array add_scan_output(call *c, size_t count, upsw_type type)
{
    return type == c->operands[IN].items.type ? add_output_maybe_over(c, OUT, count, IN)
                                              : add_output(c, OUT, count, type);
}

static void draw_scan(call *c)
{
    upsw_type type = draw_arithmetic(c);
    upsw_array in = c->operands[IN].items;
    size_t count = c->count + (c->flags & UPSW_EXCLUSIVE && one_in(c, 2));
    if (c->form == REDUCE)
        reference_reduce(in, add_output(c, OUT, 1, type), c->op);
    else
        reference_scan(c->has_initial ? &c->initial : NULL, in, add_scan_output(c, count, type),
                       c->op, c->flags);
}

static upsw_status run_scan(upsw_context *ctx, call *c, const upsw_array *a)
{
    if (c->form == REDUCE)
        return upsw_reduce(ctx, a[IN], a[OUT], c->op);
    return c->has_initial ? upsw_scan_from(ctx, c->initial, a[IN], a[OUT], c->op, c->flags)
                          : upsw_scan(ctx, a[IN], a[OUT], c->op, c->flags);
}

/* Adds the count of runs and, mostly, their keys. */
static void add_runs(call *c, size_t runs)
{
    upsw_array keys = c->segments.array;
    store_whole(add_output(c, COUNTER, 1, UPSW_U64), 0, (int64_t)runs);
    if (c->segments.kind == UPSW_BY_KEYS && !one_in(c, 4))
        reference_run_lengths(keys, add_output(c, SECOND_OUT, keys.count, keys.type),
                              (upsw_array){0});
}

static void draw_segmented(call *c)
{
    size_t segments = draw_segments(c, draw_below(c, UPSW_BY_COUNT + 1));
    upsw_type type = draw_arithmetic(c);
    upsw_array in = c->operands[IN].items;
    if (c->form == SCAN)
        reference_segmented_scan(c->has_initial ? &c->initial : NULL, c->segments, in,
                                 add_scan_output(c, c->count, type), c->op, c->flags);
    else if (c->segments.kind >= UPSW_BY_OFFSETS)
        reference_segmented_reduce(c->segments, in, add_output(c, OUT, segments, type), c->op);
    else
        add_runs(c, reference_segmented_reduce(c->segments, in, add_output(c, OUT, c->count, type),
                                               c->op));
}

static upsw_status run_segmented(upsw_context *ctx, call *c, const upsw_array *a)
{
    upsw_segments segments = placed_segments(c, a);
    uint64_t *runs = a[COUNTER].data;
    if (c->form == SCAN && c->has_initial)
        return upsw_segmented_scan_from(ctx, segments, c->initial, a[IN], a[OUT], c->op, c->flags);
    if (c->form == SCAN)
        return upsw_segmented_scan(ctx, segments, a[IN], a[OUT], c->op, c->flags);
    if (segments.kind == UPSW_BY_KEYS)
        return upsw_reduce_by_key(ctx, a[MARKS], a[IN], a[SECOND_OUT], a[OUT], c->op, runs);
    if (segments.kind == UPSW_BY_HEADS)
        return upsw_reduce_by_heads(ctx, a[MARKS], a[IN], a[OUT], c->op, runs);
    return upsw_segmented_reduce(ctx, segments, a[IN], a[OUT], c->op);
}

static void draw_records(call *c)
{
    const size_t width = draw_width(c);
    const size_t segments = draw_segments(c, draw_below(c, UPSW_BY_COUNT + 1));
    c->count *= width;
    const upsw_type type = draw_arithmetic(c);
    const upsw_array in = c->operands[IN].items;
    c->form = c->segments.kind < UPSW_BY_OFFSETS ? SCAN : c->form;
    if (c->form == SCAN)
        reference_scan_records(c->segments, width, in, add_scan_output(c, c->count, type), c->op,
                               c->flags);
    else
        reference_reduce_records(c->segments, width, in, add_output(c, OUT, segments * width, type),
                                 c->op);
}

static upsw_status run_records(upsw_context *ctx, call *c, const upsw_array *a)
{
    const upsw_segments segments = placed_segments(c, a);
    if (c->form == SCAN)
        return upsw_scan_records(ctx, segments, c->record_size, a[IN], a[OUT], c->op, c->flags);
    return upsw_reduce_records(ctx, segments, c->record_size, a[IN], a[OUT], c->op);
}

static void draw_recurrence(call *c)
{
    const size_t width = draw_width(c);
    const size_t segments = draw_segments(c, draw_below(c, UPSW_BY_COUNT + 1));
    const upsw_type type = UPSW_F32 + draw_below(c, UPSW_TYPE_COUNT - UPSW_F32);
    const size_t factor_counts[] = {c->count * width, 1, c->count, width}, way = draw_below(c, 4);
    const unsigned factor_flags[] = {0, 0, UPSW_FACTOR_PER_RECORD, UPSW_FACTOR_PER_COLUMN};
    c->flags = factor_flags[way] | (one_in(c, 2) ? UPSW_REVERSE : 0);
    describe(c, ", flags %u", c->flags);
    c->op = UPSW_SUM;
    const upsw_array terms =
        add_input(c, IN, draw_operands(c, c->count * width, type, c->data_seed));
    const upsw_array factors =
        add_input(c, SECOND_IN, exact_factors(c->t, factor_counts[way], type, c->data_seed + 1));
    if (c->segments.kind >= UPSW_BY_OFFSETS && one_in(c, 2))
        add_input(c, INITIAL, draw_operands(c, segments * width, type, c->data_seed + 2));
    reference_recurrence(
        c->segments, width, factors, terms, c->operands[INITIAL].items,
        add_output_maybe_over(c, OUT, terms.count, way == 0 && one_in(c, 2) ? SECOND_IN : IN),
        c->flags);
}

static upsw_status run_recurrence(upsw_context *ctx, call *c, const upsw_array *a)
{
    return upsw_recurrence(ctx, placed_segments(c, a), c->record_size, a[SECOND_IN], a[IN],
                           a[INITIAL], a[OUT], c->flags);
}

static void draw_gradients(call *c)
{
    const size_t width = draw_width(c);
    draw_segments(c, draw_below(c, UPSW_BY_COUNT + 1));
    const upsw_type type = UPSW_F32 + draw_below(c, UPSW_TYPE_COUNT - UPSW_F32);
    const size_t count = c->count * width;
    c->flags = one_in(c, 2) ? UPSW_REVERSE : 0;
    describe(c, ", flags %u", c->flags);
    c->op = UPSW_SUM;
    const upsw_array gradient = add_input(c, IN, draw_operands(c, count, type, c->data_seed));
    const upsw_array factors =
        add_input(c, SECOND_IN, exact_factors(c->t, count, type, c->data_seed + 1));
    const upsw_array results =
        add_input(c, INITIAL, exact_factors(c->t, count, type, c->data_seed + 2));
    const upsw_array of_terms = add_output(c, OUT, count, type);
    reference_recurrence_gradients(c->segments, width, factors, results, gradient,
                                   add_output(c, SECOND_OUT, count, type), of_terms, c->flags);
}

static upsw_status run_gradients(upsw_context *ctx, call *c, const upsw_array *a)
{
    return upsw_recurrence_gradients(ctx, placed_segments(c, a), c->record_size, a[SECOND_IN],
                                     a[INITIAL], a[IN], a[SECOND_OUT], a[OUT], c->flags);
}

static void draw_lengths(call *c)
{
    upsw_array keys = draw_items(c, c->count, draw_integer_type(c, UPSW_I8, 0), c->data_seed);
    c->segments = upsw_by_keys(add_input(c, MARKS, keys));
    upsw_array lengths = add_output(c, OUT, c->count, draw_integer_type(c, UPSW_I32, c->count));
    add_runs(c, reference_run_lengths(keys, (upsw_array){0}, lengths));
}

static upsw_status run_lengths_of_keys(upsw_context *ctx, call *c, const upsw_array *a)
{
    return upsw_run_lengths(ctx, a[MARKS], a[SECOND_OUT], a[OUT], a[COUNTER].data);
}

/* Some keys lie outside the offsets' range. */
static void draw_offsets(call *c)
{
    const size_t count = draw_up_to(c, 2 * c->count + 9) - 1;
    upsw_array keys = test_host(c->t, c->count, draw_integer_type(c, UPSW_I8, 0));
    upsw_array sorted = add_input(c, IN, test_host(c->t, keys.count, keys.type));
    reference_sort(fill_between(keys, c->data_seed, -2, (int64_t)count + 2), sorted, 0);
    reference_offsets_from_keys(
        sorted, add_output(c, OUT, count, draw_integer_type(c, UPSW_I32, c->count)));
}

static upsw_status run_offsets(upsw_context *ctx, call *c, const upsw_array *a)
{
    return upsw_offsets_from_keys(ctx, a[IN], a[OUT]);
}

const family scans = {"scan", draw_scan, run_scan};
const family segmented_scans = {"segmented", draw_segmented, run_segmented};
const family records = {"records", draw_records, run_records};
const family recurrences = {"recurrence", draw_recurrence, run_recurrence};
const family gradients = {"gradients", draw_gradients, run_gradients};
const family run_lengths = {"run lengths", draw_lengths, run_lengths_of_keys};
const family key_offsets = {"offsets from keys", draw_offsets, run_offsets};
