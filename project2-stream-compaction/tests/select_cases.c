/* Selection, indices and partition, against the reference. */
#include "cases.h"
#include "common/reference/select.h"

#include <math.h>
#include <upsweep/device/runtime.h>

typedef enum { SELECT, IN_PLACE, PARTITION, INDICES, FORM_COUNT } select_form;

typedef struct {
    upsw_rule rule; /* a mask is on the host, and a value is of the items' kind */
    select_form form;
    upsw_type index_type;
    size_t in_skew, out_skew, mask_skew;
} select_call;

static const uint8_t *marks_for(test *t, upsw_rule rule, upsw_array items)
{
    static const unsigned orderings[] = {
        [UPSW_EQUAL] = IS_EQUAL,     [UPSW_NOT_EQUAL] = IS_LESS | IS_GREATER | IS_UNORDERED,
        [UPSW_LESS] = IS_LESS,       [UPSW_LESS_EQUAL] = IS_LESS | IS_EQUAL,
        [UPSW_GREATER] = IS_GREATER, [UPSW_GREATER_EQUAL] = IS_GREATER | IS_EQUAL};
    if (rule.kind == UPSW_KEEP_MASKED)
        return rule.mask.data;
    uint8_t *keep = test_host(t, items.count, UPSW_U8).data;
    if (rule.kind == UPSW_KEEP_UNIQUE)
        reference_mark_unique(items, keep);
    else
        reference_mark_if(items, orderings[rule.comparison], rule.value, keep);
    return keep;
}

/* Writes over `wanted`, which holds what the output held before the call. Gives the count kept. */
static size_t expect(test *t, upsw_array items, select_call call, upsw_array wanted)
{
    const uint8_t *keep = marks_for(t, call.rule, items);
    if (call.form == INDICES) {
        size_t kept = 0;
        for (size_t i = 0; i < items.count; i++)
            if (keep[i])
                upsw_store(wanted, kept++, upsw_uint(i));
        return kept;
    }
    size_t kept = reference_select(items, keep, false, wanted);
    if (call.form == PARTITION)
        reference_select(items, keep, true, upsw_slice(wanted, kept, items.count - kept));
    return kept;
}

/* The whole output is compared, so a write past the kept items shows. Releases the test's arrays.
 */
static void check_selection(test *t, upsw_array items, select_call call)
{
    test_context(t, "%zu of %s, rule %d, comparison %d, form %d, skews %zu, %zu and %zu",
                 items.count, upsw_type_name(items.type), call.rule.kind, call.rule.comparison,
                 call.form, call.in_skew, call.out_skew, call.mask_skew);
    upsw_type out_type = call.form == INDICES ? call.index_type : items.type;
    upsw_array in = test_input(t, items, call.in_skew), kept = test_output(t, 1, UPSW_U64, 0);
    upsw_array out =
        call.form == IN_PLACE ? in : test_output(t, items.count, out_type, call.out_skew);
    upsw_array wanted = test_download(t, out);
    uint64_t wanted_count = expect(t, items, call, wanted);

    if (call.rule.kind == UPSW_KEEP_MASKED)
        call.rule.mask = test_input(t, call.rule.mask, call.mask_skew);
    if (call.form == INDICES)
        CHECK_OK(t, upsw_select_indices(t->ctx, call.rule, in, out, kept.data));
    else if (call.form == PARTITION)
        CHECK_OK(t, upsw_partition(t->ctx, call.rule, in, out, kept.data));
    else
        CHECK_OK(t, upsw_select(t->ctx, call.rule, in, out, kept.data));
    CHECK_SAME(t, kept, UPSW_ARRAY(&wanted_count, 1));
    CHECK_SAME(t, out, wanted);
    if (call.form != IN_PLACE)
        CHECK_SAME(t, in, items);
    test_release(t);
}

/* A mask whose kept bytes have any value but zero. */
static upsw_rule random_mask(test *t, size_t count, double share_kept)
{
    upsw_array mask = test_host(t, count, count % 2 ? UPSW_U8 : UPSW_I8);
    for (size_t i = 0; i < count; i++)
        upsw_store(mask, i, upsw_uint(random_real(7, i) < share_kept ? 1 + i % 255 : 0));
    return upsw_keep_masked(mask);
}

/* Fills in the call's rule, of the kind that it names, and tries it on items that suit it. */
static void check_random(test *t, size_t count, upsw_type type, select_call call)
{
    upsw_array items = test_host(t, count, type);
    if (call.rule.kind == UPSW_KEEP_UNIQUE) {
        fill_awkward(items, count);
    } else if (call.rule.kind == UPSW_KEEP_MASKED) {
        fill_random(items, count);
        call.rule = random_mask(t, count, 0.5);
    } else {
        fill_random(items, count);
        double middle =
            upsw_is_signed_integer(type) ? 0 : ldexp(0.5, 8 * (int)upsw_type_size(type));
        call.rule = upsw_keep_if(UPSW_LESS, upsw_real(upsw_is_float(type) ? 0.5 : middle));
        upsw_convert(&call.rule.value, type);
    }
    call.index_type = count % 2 ? UPSW_U32 : UPSW_I64;
    check_selection(t, items, call);
}

static void known_answers(test *t)
{
    upsw_array kept = test_output(t, 1, UPSW_U64, 0), out = test_output(t, 7, UPSW_I32, 0);
    upsw_array in = test_input(t, ITEMS(int32_t, 1, 5, 0, 1, 2, 0, 3), 0);
    CHECK_OK(t, upsw_compact(t->ctx, in, out, kept.data));
    CHECK_SAME(t, upsw_slice(out, 0, 5), ITEMS(int32_t, 1, 5, 1, 2, 3));
    CHECK_SAME(t, kept, ITEMS(uint64_t, 5));
    CHECK_OK(t,
             upsw_partition(t->ctx, upsw_keep_if(UPSW_GREATER, upsw_real(1)), in, out, kept.data));
    CHECK_SAME(t, out, ITEMS(int32_t, 5, 2, 3, 1, 0, 1, 0));
    CHECK_SAME(t, kept, ITEMS(uint64_t, 3));

    in = test_input(t, ITEMS(float, 0, NAN, -0.0f, 0x1p-149f, 0.1f), 0);
    CHECK_OK(t, upsw_select_indices(t->ctx, upsw_keep_if(UPSW_EQUAL, upsw_real(0.1)), in, out,
                                    kept.data));
    CHECK_SAME(t, upsw_slice(out, 0, 1), ITEMS(int32_t, 4));
    CHECK_OK(t, upsw_compact(t->ctx, in, in, kept.data));
    CHECK_SAME(t, upsw_slice(in, 0, 3), ITEMS(float, NAN, 0x1p-149f, 0.1f));
    CHECK_SAME(t, kept, ITEMS(uint64_t, 3));

    upsw_array none = upsw_view(NULL, 0, UPSW_F64);
    CHECK_OK(t, upsw_compact(t->ctx, none, none, kept.data));
    CHECK_SAME(t, kept, ITEMS(uint64_t, 0));
}

static void types_and_rules(test *t)
{
    for (upsw_type type = 0; type < UPSW_TYPE_COUNT; type++)
        for (upsw_rule_kind kind = 0; kind <= UPSW_KEEP_UNIQUE; kind++)
            for (select_form form = 0; form < FORM_COUNT; form++)
                if (!t->slow || form == (type + kind) % FORM_COUNT)
                    check_random(t, several_tiles(t, type), type, (select_call){{kind}, form});
}

/* Each awkward value, compared in each way with all of them. The arrays serve every call. */
static void comparisons_of(test *t, upsw_type type)
{
    upsw_array items = fill_awkward(test_host(t, 100, type), 1), in = test_input(t, items, 0);
    upsw_array out = test_output(t, items.count, type, 0), kept = test_output(t, 1, UPSW_U64, 0);
    upsw_array wanted = test_download(t, out);
    for (size_t pick = 0; pick < items.count; pick++) {
        upsw_scalar value = upsw_load(items, pick);
        size_t first = 0;
        while (upsw_load(items, first).u64 != value.u64)
            first++;
        for (upsw_comparison how = 0; how <= UPSW_GREATER_EQUAL && first == pick; how++) {
            test_context(t, "%s, comparison %d with %s", upsw_type_name(type), how,
                         item_text(items, pick).text);
            select_call call = {upsw_keep_if(how, value)};
            uint64_t count = expect(t, items, call, wanted);
            CHECK_OK(t, upsw_select(t->ctx, call.rule, in, out, kept.data));
            CHECK_SAME(t, kept, UPSW_ARRAY(&count, 1));
            CHECK_SAME(t, out, wanted);
        }
    }
}

static void comparisons(test *t)
{
    for (upsw_type type = 0; type < UPSW_TYPE_COUNT; type++)
        comparisons_of(t, type);
}

static void shares_kept(test *t)
{
    const double shares[] = {0, 0.0002, 0.01, 0.99, 0.9998, 1};
    for (size_t i = 0; i < sizeof shares / sizeof *shares; i++) {
        for (select_form form = 0; form < FORM_COUNT; form++) {
            upsw_array items = fill_random(test_host(t, several_tiles(t, UPSW_I32), UPSW_I32), i);
            select_call call = {random_mask(t, items.count, shares[i]), form, UPSW_I32};
            check_selection(t, items, call);
        }
    }
}

/* In place, the item before a tile is one that another tile may overwrite. */
static void long_runs(test *t)
{
    const size_t lengths[] = {1, 2, 1023, 1024, 16384, SIZE_MAX};
    for (size_t round = 0; round < 2 * sizeof lengths / sizeof *lengths; round++) {
        upsw_array items = test_host(t, several_tiles(t, UPSW_U32), UPSW_U32);
        for (size_t i = 0; i < items.count; i++)
            upsw_store(items, i, upsw_uint(i / lengths[round / 2] % 3));
        check_selection(t, items, (select_call){upsw_keep_unique(), round % 2 ? IN_PLACE : SELECT});
    }
}

static void index_types(test *t)
{
    for (upsw_type type = UPSW_I8; type <= UPSW_U64; type++) {
        size_t most = upsw_type_size(type) <= 2 ? upsw_highest(type).u64 + 1 : 70000;
        upsw_array ones = fill_between(test_host(t, most, UPSW_U8), 0, 1, 1);
        check_selection(t, ones, (select_call){upsw_keep_nonzero(), INDICES, type, 3, 1});
        if (upsw_type_size(type) <= 2) {
            upsw_array in = test_output(t, most + 1, UPSW_U8, 0);
            upsw_array indices = test_output(t, in.count, type, 0);
            uint64_t *kept = test_output(t, 1, UPSW_U64, 0).data;
            CHECK_REFUSED(t, upsw_select_indices(t->ctx, upsw_keep_nonzero(), in, indices, kept));
        }
    }
}

static void edges(test *t)
{
    const upsw_type types[] = {UPSW_F64, UPSW_I32, UPSW_U8};
    for (int which = 0; which < (t->slow ? 1 : 3); which++) {
        size_list list = edge_sizes(t, types[which]);
        for (int i = 0; i < list.count; i++)
            check_random(t, list.sizes[i], types[which],
                         (select_call){{(i + i / 3 + which) % 3}, (i + which) % FORM_COUNT});
    }
}

static void skews(test *t)
{
    const upsw_type types[] = {UPSW_I8, UPSW_U16, UPSW_F32, UPSW_I64};
    for (uint64_t round = 0; round < (t->slow ? 48 : 480); round++) {
        upsw_type type = types[round % 4];
        select_call call = {{random_word(1, round) % 3},
                            random_word(2, round) % FORM_COUNT,
                            .in_skew = random_word(3, round) % 128,
                            .out_skew = random_word(4, round) % 128,
                            .mask_skew = random_word(5, round) % 128};
        size_t most = round % 3 ? 40 : several_tiles(t, type);
        check_random(t, random_word(6, round) % most, type, call);
    }
}

static void second_round(test *t)
{
    use_threads(t, STREAMING_THREADS);
    const size_t count = SECOND_ROUND_BYTES / sizeof(int64_t) + 3;
    check_random(t, count, UPSW_I64, (select_call){{UPSW_KEEP_IF}, PARTITION, .out_skew = 1});
    check_random(t, count, UPSW_I64, (select_call){{UPSW_KEEP_UNIQUE}, IN_PLACE});
}

static void refusals(test *t)
{
    upsw_context *ctx = t->ctx;
    const upsw_rule all = upsw_keep_nonzero();
    upsw_array room = test_output(t, 40, UPSW_U64, 0), mask = test_output(t, 10, UPSW_U8, 0);
    upsw_array in = upsw_slice(room, 0, 10), out = upsw_slice(room, 20, 10);
    uint64_t *kept = upsw_slice(room, 39, 1).data, on_host = 0;
    const upsw_rule bad_rules[] = {
        {UPSW_KEEP_UNIQUE + 1},
        upsw_keep_if(UPSW_GREATER_EQUAL + 1, upsw_int(0)),
        upsw_keep_if(UPSW_LESS, upsw_int(-1)),
        upsw_keep_if(UPSW_LESS, upsw_real(0.5)),
        upsw_keep_masked(upsw_slice(mask, 0, 9)),
        upsw_keep_masked(in),
        upsw_keep_masked(upsw_view(out.data, 10, UPSW_U8)),
    };
    for (size_t i = 0; i < sizeof bad_rules / sizeof *bad_rules; i++)
        CHECK_REFUSED(t, upsw_select(ctx, bad_rules[i], in, out, kept));
    CHECK_REFUSED(t, upsw_compact(ctx, in, upsw_slice(out, 0, 9), kept));
    CHECK_REFUSED(t, upsw_compact(ctx, in, upsw_view(out.data, 10, UPSW_I64), kept));
    CHECK_REFUSED(t, upsw_compact(ctx, upsw_slice(room, 1, 10), in, kept));
    CHECK_REFUSED(t, upsw_compact(ctx, in, out, NULL));
    CHECK_REFUSED(t, upsw_compact(ctx, in, out, in.data));
    CHECK_REFUSED(t, upsw_compact(ctx, in, out, out.data));
    CHECK_REFUSED(t, upsw_partition(ctx, all, in, in, kept));
    CHECK_REFUSED(t, upsw_select_indices(ctx, all, in, in, kept));
    CHECK_REFUSED(t, upsw_select_indices(ctx, all, in, upsw_view(out.data, 10, UPSW_F64), kept));
    if (t->backend == UPSW_CUDA)
        CHECK_REFUSED(t, upsw_compact(ctx, in, out, &on_host));
    CHECK(t, test_untouched(t, room));
}

/* Past half a MiB for each multiprocessor, the GPU makes two selections. */
static void long_partition(test *t)
{
    const size_t count = ((size_t)upsw_card_of(t->ctx).multiprocessors << 16) + 3;
    check_random(t, count, UPSW_U64, (select_call){{UPSW_KEEP_IF}, PARTITION, .in_skew = 1});
}

const test_case select_cases[] = {
    {"select: known answers", known_answers},
    {"select: every type and rule", types_and_rules},
    {"select: every comparison of awkward values", comparisons},
    {"select: from none kept to all", shares_kept},
    {"select: runs of equal items across tiles", long_runs},
    {"select: indices fill each type's range, and no more", index_types},
    {"select: sizes around tiles, groups and chunks", edges},
    {"select: input, output and mask at any alignment", skews},
    {"select: 70 MiB streamed on four threads", second_round, ONLY_CPU},
    {"select: bad arguments are refused", refusals},
    {"gather: every type of item and index", gather_types},
    {"gather: records of any size and alignment", gather_records},
    {"gather: a bad index is skipped and reported", gather_bad_indices},
    {"gather: bad arguments are refused", gather_refusals},
    {"partition: an array too long to turn round in L2", long_partition, ONLY_CUDA},
    {NULL},
};
