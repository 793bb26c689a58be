/* Scan and reduce, against the reference. */
#include "cases.h"
#include "common/reference/scan.h"

#include <stdlib.h>

typedef enum { INCLUSIVE, EXCLUSIVE, WITH_TOTAL, REDUCE, FORM_COUNT } scan_form;

typedef struct {
    upsw_op op;
    scan_form form;
    bool widens, in_place;
    size_t in_skew, out_skew;
    const upsw_scalar *initial; /* of the output's kind */
    bool reversed;
} scan_call;

/* Items that keep the result changing to the end, and give floats one answer in any bracketing. */
static upsw_array items_for(test *t, upsw_op op, size_t count, upsw_type type)
{
    upsw_array items = test_host(t, count, type);
    bool real = upsw_is_float(type);
    if (op == UPSW_SUM)
        return real ? fill_between(items, count, -3, 3) : fill_random(items, count);
    const double range = ldexp(1, 8 * (int)upsw_type_size(type));
    const uint64_t start = upsw_identity(op, type).u64;
    for (size_t i = 0; i < count; i++) {
        uint64_t word = random_word(count, i);
        double size = i % 100 == 10 ? 2 : (i % 100 == 60 ? 0.5 : 1);
        double reach = random_real(count, i) * (double)i / (double)count;
        uint64_t step = (uint64_t)(reach * range);
        upsw_scalar item;
        if (op == UPSW_PRODUCT)
            item = real ? upsw_real(word & 1 ? size : -size) : upsw_uint(word | 1);
        else if (op == UPSW_MAX)
            item = real ? upsw_real(reach - 0.5) : upsw_uint(start + step);
        else
            item = real ? upsw_real(0.5 - reach) : upsw_uint(start - step);
        upsw_store(items, i, item);
    }
    return items;
}

/* Releases the test's arrays. */
static void check_scan(test *t, upsw_array items, scan_call call)
{
    test_context(t, "%zu of %s, op %d, form %d, widens %d, in place %d, skews %zu and %zu%s",
                 items.count, upsw_type_name(items.type), call.op, call.form, call.widens,
                 call.in_place, call.in_skew, call.out_skew, call.reversed ? ", reversed" : "");
    size_t count = call.form == REDUCE ? 1 : items.count + (call.form == WITH_TOTAL);
    unsigned flags =
        (call.form == INCLUSIVE ? 0 : UPSW_EXCLUSIVE) | (call.reversed ? UPSW_REVERSE : 0);
    upsw_array wanted = test_host(t, count, call.widens ? upsw_wider_sum(items.type) : items.type);
    upsw_array out = test_output(t, count, wanted.type, call.out_skew);
    upsw_array in = call.in_place ? upsw_slice(out, 0, items.count)
                                  : test_output(t, items.count, items.type, call.in_skew);
    CHECK_OK(t, upsw_copy(t->ctx, items, in));

    if (call.form == REDUCE) {
        reference_reduce(items, wanted, call.op);
        CHECK_OK(t, upsw_reduce(t->ctx, in, out, call.op));
    } else {
        reference_scan(call.initial, items, wanted, call.op, flags);
        CHECK_OK(t, call.initial ? upsw_scan_from(t->ctx, *call.initial, in, out, call.op, flags)
                                 : upsw_scan(t->ctx, in, out, call.op, flags));
    }
    CHECK_SAME(t, out, wanted);
    if (!call.in_place)
        CHECK_SAME(t, in, items);
    test_release(t);
}

static void check_random(test *t, size_t count, upsw_type type, scan_call call)
{
    check_scan(t, items_for(t, call.op, count, type), call);
}

static void known_answers(test *t)
{
    upsw_array in = test_input(t, ITEMS(int32_t, 1, 5, 0, 1, 2, 0, 3), 0);
    CHECK_OK(t, upsw_scan(t->ctx, in, in, UPSW_SUM, UPSW_EXCLUSIVE));
    CHECK_SAME(t, in, ITEMS(int32_t, 0, 1, 6, 6, 7, 9, 9));

    upsw_array out = test_output(t, 4, UPSW_I32, 0);
    in = test_input(t, ITEMS(int32_t, 8, 6, 7), 0);
    CHECK_OK(t, upsw_scan(t->ctx, in, out, UPSW_SUM, UPSW_EXCLUSIVE));
    CHECK_SAME(t, out, ITEMS(int32_t, 0, 8, 14, 21));
    CHECK_OK(t, upsw_scan(t->ctx, in, out, UPSW_MIN, UPSW_EXCLUSIVE));
    CHECK_SAME(t, out, ITEMS(int32_t, INT32_MAX, 8, 6, 6));
    CHECK_OK(t, upsw_scan_from(t->ctx, upsw_real(-2), in, out, UPSW_PRODUCT, UPSW_EXCLUSIVE));
    CHECK_SAME(t, out, ITEMS(int32_t, -2, -16, -96, -672));

    in = test_input(t, fill_between(test_host(t, 260, UPSW_U8), 0, 1, 1), 0);
    out = test_output(t, 260, UPSW_U64, 0);
    CHECK_OK(t, upsw_scan(t->ctx, in, out, UPSW_SUM, 0));
    CHECK_SAME(t, upsw_slice(out, 259, 1), ITEMS(uint64_t, 260));
    CHECK_OK(t, upsw_scan(t->ctx, in, in, UPSW_SUM, 0));
    CHECK_SAME(t, upsw_slice(in, 259, 1), ITEMS(uint8_t, 4));
}

static void types_and_operators(test *t)
{
    for (upsw_type type = 0; type < UPSW_TYPE_COUNT; type++)
        for (upsw_op op = UPSW_SUM; op <= last_operator(type); op++)
            for (scan_form form = 0; form < FORM_COUNT; form++)
                if (!t->slow || form == (type + op) % FORM_COUNT)
                    check_random(t, several_tiles(t, type), type, (scan_call){op, form});
}

static void no_items(test *t)
{
    for (upsw_type type = 0; type < UPSW_TYPE_COUNT; type++) {
        upsw_array none = upsw_view(NULL, 0, type), out = test_output(t, 1, type, 0);
        upsw_array identity = test_host(t, 1, type);
        for (upsw_op op = UPSW_SUM; op <= last_operator(type); op++) {
            reference_reduce(none, identity, op);
            CHECK_OK(t, upsw_scan(t->ctx, none, none, op, 0));
            CHECK_OK(t, upsw_reduce(t->ctx, none, out, op));
            CHECK_SAME(t, out, identity);
            poison(t->ctx, out);
            CHECK_OK(t, upsw_scan(t->ctx, none, out, op, UPSW_EXCLUSIVE));
            CHECK_SAME(t, out, identity);
        }
    }
}

static void widened_sums(test *t)
{
    for (upsw_type type = 0; type < UPSW_TYPE_COUNT; type++)
        for (scan_form form = 0; form < FORM_COUNT && upsw_type_size(type) < 8; form++)
            check_random(t, several_tiles(t, UPSW_I64), type,
                         (scan_call){UPSW_SUM, form, true, .in_skew = form, .out_skew = type});

    /* In f32 the ones would be lost. */
    check_scan(t, ITEMS(float, 0x1p30f, 1, 1, 1, 1, 1), (scan_call){UPSW_SUM, .widens = true});
}

static void halves(test *t)
{
    for (upsw_type type = UPSW_F16; type <= UPSW_BF16; type++) {
        /* Summed in their own type, ones would stop counting at 2,048 or 256. */
        for (scan_form form = 0; form < FORM_COUNT; form++)
            check_scan(t, fill_between(test_host(t, 70000, type), 0, 1, 1),
                       (scan_call){UPSW_SUM, form, .in_place = form == EXCLUSIVE, .in_skew = form});
        upsw_array in = test_output(t, 9, type, 0), wide = test_output(t, 9, UPSW_F64, 0);
        CHECK(t, upsw_scan(t->ctx, in, in, UPSW_MAX, 0) == UPSW_UNSUPPORTED);
        CHECK_REFUSED(t, upsw_scan(t->ctx, in, wide, UPSW_SUM, 0));
        CHECK(t, test_untouched(t, in) && test_untouched(t, wide));
    }
}

static void initial_values(test *t)
{
    for (upsw_type type = 0; type < UPSW_TYPE_COUNT; type++) {
        for (upsw_op op = UPSW_SUM; op <= last_operator(type); op++) {
            /* It beats the first items of a minimum or maximum, and loses to the last. */
            upsw_scalar initial = upsw_load(items_for(t, op, 100, type), 50);
            scan_call call = {op, (type + op) % REDUCE, .initial = &initial};
            check_random(t, several_tiles(t, type), type, call);
        }
    }
    upsw_scalar wide = upsw_int(-(INT64_C(1) << 40));
    check_random(t, 1000, UPSW_I8, (scan_call){UPSW_SUM, WITH_TOTAL, true, .initial = &wide});
    check_random(t, 0, UPSW_I64, (scan_call){UPSW_MAX, WITH_TOTAL, .initial = &wide});
}

static void edges(test *t)
{
    const upsw_type types[] = {UPSW_I32, UPSW_F64, UPSW_U8};
    for (int which = 0; which < (t->slow ? 2 : 3); which++) {
        size_list list = edge_sizes(t, types[which]);
        for (int i = 0; i < list.count; i++) {
            /* The slot for the total matters most where it begins a tile, in the middle of three.
             */
            scan_form form = which == 0 ? WITH_TOTAL : (scan_form)(i % FORM_COUNT);
            scan_call call = {UPSW_SUM, form, .in_place = form != REDUCE && i % 2};
            check_random(t, list.sizes[i], types[which], call);
        }
    }
}

static void skews(test *t)
{
    const upsw_type types[] = {UPSW_U8, UPSW_I16, UPSW_F32, UPSW_U64};
    for (uint64_t round = 0; round < (t->slow ? 40 : 400); round++) {
        upsw_type type = types[round % 4];
        scan_call call = {random_word(1, round) % 4, random_word(2, round) % FORM_COUNT,
                          .in_skew = random_word(3, round) % 128,
                          .out_skew = random_word(4, round) % 128};
        call.in_place = call.form != REDUCE && round % 5 == 0;
        size_t most = round % 3 ? 40 : several_tiles(t, type);
        check_random(t, random_word(5, round) % most, type, call);
    }
}

static void awkward_extremes(test *t)
{
    for (upsw_type type = 0; type < UPSW_C_TYPE_COUNT; type++)
        for (uint64_t seed = 0; seed < (upsw_is_float(type) ? 12 : 2); seed++)
            check_scan(t, fill_awkward(test_host(t, 21, type), seed),
                       (scan_call){seed % 2 ? UPSW_MIN : UPSW_MAX, seed / 2 % FORM_COUNT});
}

/* Zeros of both signs, of which the first must win; then a NaN, which must beat the next one. */
static void ties_across_tiles(test *t)
{
    for (int turn = 0; turn < 3 * 24; turn++) {
        const int round = turn % 24;
        upsw_type type = round & 1 ? UPSW_F32 : UPSW_F64;
        double sign = round & 2 ? 1 : -1;
        /* A reduction takes one block for the first count, and several for the second. */
        const size_t counts[] = {3000, 20000, several_tiles(t, type)};
        upsw_array items = test_host(t, counts[turn / 24], type);
        for (size_t i = 0; i < items.count; i++)
            upsw_store(items, i, upsw_real(copysign(0, i == 0 ? sign : -sign)));
        if (round < 16) {
            upsw_store(items, items.count / 2, upsw_real(copysign(NAN, sign)));
            upsw_store(items, items.count / 4 * 3, upsw_real(copysign(NAN, -sign)));
        }
        check_scan(t, items,
                   (scan_call){round & 4 ? UPSW_MIN : UPSW_MAX, round < 8 ? INCLUSIVE : REDUCE});
    }
}

/* On the GPU a warp reads 2 KiB in a round, and takes more rounds once the card is full. Up to 16
 * rounds have a kernel of their own. */
static void reduce_rounds(test *t)
{
    const size_t full_card = UPSW_EMULATED || t->backend == UPSW_CPU ? 128 : 4224;
    const size_t rounds[] = {1, 2, 16, 17, full_card, 3 * full_card};
    for (size_t turn = 0; turn < 3 * sizeof rounds / sizeof *rounds; turn++) {
        const upsw_type type = turn % 2 ? UPSW_U64 : UPSW_I32;
        check_random(t, rounds[turn / 3] * 2048 / upsw_type_size(type) + turn % 3 - 1, type,
                     (scan_call){UPSW_SUM, REDUCE, .in_skew = turn % 4 / 3});
    }
    for (upsw_type type = 0; type < UPSW_TYPE_COUNT; type++)
        for (upsw_op op = UPSW_SUM; op <= last_operator(type); op++)
            for (size_t turn = 0; turn < 4; turn++)
                check_random(t, (turn < 2 ? 16 : 17) * 2048 / upsw_type_size(type), type,
                             (scan_call){op, REDUCE, .in_skew = turn % 2});
}

static void awkward_sums(test *t)
{
    for (scan_form form = 0; form < FORM_COUNT; form++) {
        upsw_array zeros = test_host(t, several_tiles(t, UPSW_F32), UPSW_F32);
        for (size_t i = 0; i < zeros.count; i++)
            upsw_store(zeros, i, upsw_real(-0.0));
        check_scan(t, zeros, (scan_call){UPSW_SUM, form});
        check_scan(t, ITEMS(float, 0x1p-149f, 0x1p-149f, 1, INFINITY, -1),
                   (scan_call){UPSW_SUM, form});
    }
    upsw_array in = test_input(t, ITEMS(double, 1, INFINITY, -INFINITY, 1), 0);
    CHECK_OK(t, upsw_scan(t->ctx, in, in, UPSW_SUM, 0));
    const double *sums = test_download(t, in).data;
    CHECK(t, sums[0] == 1 && sums[1] == INFINITY && isnan(sums[2]) && isnan(sums[3]));
}

static void floats_repeat(test *t)
{
    upsw_array items = fill_random(test_host(t, t->slow ? 250007 : 1000003, UPSW_F32), 1);
    upsw_array in = test_input(t, items, 0), out = test_output(t, items.count, UPSW_F32, 0);
    reference_scan(NULL, items, items, UPSW_SUM, 0);
    CHECK_OK(t, upsw_scan(t->ctx, in, out, UPSW_SUM, 0));
    CHECK_CLOSE(t, out, items, 1e-5);
    upsw_array first = test_download(t, out);
    for (int round = 1; round < (t->slow ? 3 : 100); round++) {
        poison(t->ctx, out);
        CHECK_OK(t, upsw_scan(t->ctx, in, out, UPSW_SUM, 0));
        CHECK_SAME(t, out, first);
    }
}

static void second_round(test *t)
{
    const size_t count = SECOND_ROUND_BYTES / sizeof(double) + 3;
    use_threads(t, 1);
    upsw_array items = fill_random(host_array(count, UPSW_F64), 1);
    upsw_array alone = host_array(count, UPSW_F64);
    CHECK_OK(t, upsw_scan(t->ctx, items, alone, UPSW_SUM, UPSW_EXCLUSIVE));

    use_threads(t, STREAMING_THREADS);
    upsw_array out = test_output(t, count, UPSW_F64, 1);
    CHECK_OK(t, upsw_scan(t->ctx, items, out, UPSW_SUM, UPSW_EXCLUSIVE));
    CHECK_SAME(t, out, alone);
    reference_scan(NULL, items, items, UPSW_SUM, UPSW_EXCLUSIVE);
    CHECK_CLOSE(t, out, items, 1e-10);
    free(items.data);
    free(alone.data);
    check_random(t, count, UPSW_I8, (scan_call){UPSW_SUM, WITH_TOTAL, true, .out_skew = 3});
}

static void refusals(test *t)
{
    upsw_context *ctx = t->ctx;
    upsw_array room = test_output(t, 40, UPSW_I32, 0), wide = test_output(t, 10, UPSW_I64, 0);
    upsw_array in = upsw_slice(room, 0, 10), out = upsw_slice(room, 20, 10);
    CHECK_REFUSED(t, upsw_scan(ctx, in, out, UPSW_MAX + 1, 0));
    CHECK_REFUSED(t, upsw_scan(ctx, in, out, UPSW_SUM, UPSW_DESCENDING));
    CHECK_REFUSED(t, upsw_scan(ctx, in, upsw_slice(room, 20, 9), UPSW_SUM, 0));
    CHECK_REFUSED(t, upsw_scan(ctx, in, upsw_slice(room, 20, 11), UPSW_SUM, 0));
    CHECK_REFUSED(t, upsw_scan(ctx, in, upsw_slice(room, 20, 12), UPSW_SUM, UPSW_EXCLUSIVE));
    CHECK_REFUSED(t, upsw_scan(ctx, in, upsw_view(out.data, 10, UPSW_U32), UPSW_SUM, 0));
    CHECK_REFUSED(t, upsw_scan(ctx, in, upsw_view(wide.data, 10, UPSW_U64), UPSW_SUM, 0));
    CHECK_REFUSED(t, upsw_scan(ctx, in, wide, UPSW_PRODUCT, 0));
    CHECK_REFUSED(t, upsw_scan(ctx, wide, out, UPSW_SUM, 0));
    CHECK_REFUSED(t, upsw_scan(ctx, in, upsw_slice(room, 9, 10), UPSW_SUM, 0));
    CHECK_REFUSED(t, upsw_scan(ctx, upsw_slice(room, 1, 10), in, UPSW_SUM, 0));
    CHECK_REFUSED(t, upsw_scan(ctx, in, upsw_view(in.data, 10, UPSW_I64), UPSW_SUM, 0));
    CHECK_REFUSED(t, upsw_scan_from(ctx, upsw_real(0.5), in, out, UPSW_SUM, 0));
    CHECK_REFUSED(t, upsw_scan_from(ctx, upsw_uint(1u << 31), in, out, UPSW_SUM, 0));
    CHECK_REFUSED(t, upsw_scan_from(ctx, (upsw_scalar){UPSW_I8}, in, out, UPSW_SUM, 0));
    CHECK_REFUSED(t, upsw_reduce(ctx, in, out, UPSW_SUM));
    CHECK_REFUSED(t, upsw_reduce(ctx, in, upsw_slice(out, 0, 0), UPSW_SUM));
    CHECK_REFUSED(t, upsw_reduce(ctx, in, upsw_slice(in, 0, 1), UPSW_SUM));
    CHECK(t, test_untouched(t, room) && test_untouched(t, wide));
    CHECK_OK(t, upsw_scan(ctx, in, upsw_slice(room, 10, 10), UPSW_SUM, 0)); /* only neighbours */
}

static void swinging_products(test *t)
{
    for (upsw_type type = UPSW_F32; type <= UPSW_F64; type++)
        for (size_t spacing = 1; spacing < 20000; spacing *= 23)
            for (int form = INCLUSIVE; form <= REDUCE; form++)
                check_scan(t, fill_swinging(test_host(t, several_tiles(t, type), type), spacing),
                           (scan_call){.op = UPSW_PRODUCT, .form = form});
}

static void reversed(test *t)
{
    upsw_array in = test_input(t, ITEMS(int32_t, 8, 6, 7), 0), out = test_output(t, 4, UPSW_I32, 0);
    CHECK_OK(t, upsw_scan(t->ctx, in, out, UPSW_SUM, UPSW_REVERSE | UPSW_EXCLUSIVE));
    CHECK_SAME(t, out, ITEMS(int32_t, 21, 13, 7, 0));

    unsigned turn = 0;
    for (upsw_type type = 0; type < UPSW_TYPE_COUNT; type++)
        for (upsw_op op = UPSW_SUM; op <= last_operator(type); op++, turn++) {
            const bool widens = op == UPSW_SUM && type % 2;
            check_random(t, several_tiles(t, type), type,
                         (scan_call){op, turn % REDUCE, widens, !widens && turn % 2, turn % 5,
                                     turn % 7, .reversed = true});
        }
    const upsw_scalar initial = upsw_int(9);
    for (size_t edge = 1024; edge <= 64 * 1024; edge *= 4)
        for (size_t count = edge - 1; count <= edge + 1; count++, turn++)
            check_random(t, count, UPSW_I32,
                         (scan_call){UPSW_SUM, (turn + turn / 3) % REDUCE, .initial = &initial,
                                     .reversed = true});
    check_random(t, 0, UPSW_F32, (scan_call){UPSW_MIN, WITH_TOTAL, .reversed = true});
    check_scan(t, fill_awkward(test_host(t, 9000, UPSW_F32), 1),
               (scan_call){UPSW_MAX, .reversed = true});
}

const test_case scan_cases[] = {
    {"scan: known answers", known_answers},
    {"scan: every type and operator", types_and_operators},
    {"scan: no items give the identity", no_items},
    {"scan: sums widen", widened_sums},
    {"scan: f16 and bf16 are summed in f32", halves},
    {"scan: in reverse", reversed},
    {"scan: initial values", initial_values},
    {"scan: sizes around tiles, groups and chunks", edges},
    {"scan: input and output at any alignment", skews},
    {"scan: minima and maxima of awkward values", awkward_extremes},
    {"scan: the earlier of equal zeros or NaNs wins", ties_across_tiles},
    {"reduce: sizes around rounds, blocks and a full card", reduce_rounds},
    {"scan: sums of -0.0, denormals and infinities", awkward_sums},
    {"scan: products whose stretches are out of range", swinging_products},
    {"scan: a float sum repeats bit for bit", floats_repeat},
    {"scan: 70 MiB streamed on four threads, as on one", second_round, ONLY_CPU},
    {"scan: bad arguments are refused", refusals},
    {NULL},
};
