/* Segmented scans and reductions, against the reference. */
#include "cases.h"
#include "common/reference/segmented.h"

#include <upsweep/device/runtime.h>

static const marking *const kinds[] = {&by_keys, &by_heads, &by_offsets};
enum { KIND_COUNT = sizeof kinds / sizeof kinds[0] };

static void known_answers(test *t)
{
    upsw_context *ctx = t->ctx;
    upsw_array in = test_input(t, ITEMS(int32_t, 1, 2, 3, 4, 5), 0);
    upsw_array out = test_output(t, 5, UPSW_I32, 0), three = upsw_slice(out, 0, 3);
    upsw_segments lists = upsw_by_offsets(test_input(t, ITEMS(int32_t, 0, 2, 2, 5), 0));
    CHECK_OK(t, upsw_segmented_scan(ctx, lists, in, out, UPSW_SUM, 0));
    CHECK_SAME(t, out, ITEMS(int32_t, 1, 3, 3, 7, 12));
    CHECK_OK(t,
             upsw_segmented_scan_from(ctx, lists, upsw_int(9), in, out, UPSW_SUM, UPSW_EXCLUSIVE));
    CHECK_SAME(t, out, ITEMS(int32_t, 9, 10, 9, 12, 16));
    CHECK_OK(t, upsw_segmented_reduce(ctx, lists, in, three, UPSW_MIN));
    CHECK_SAME(t, three, ITEMS(int32_t, 1, INT32_MAX, 3));
    CHECK_OK(t, upsw_segmented_scan(ctx, upsw_by_rows(5), in, out, UPSW_PRODUCT, 0));
    CHECK_SAME(t, out, ITEMS(int32_t, 1, 2, 6, 24, 120));

    upsw_array keys = test_input(t, ITEMS(int16_t, 7, 7, -1, 7, 7), 0);
    upsw_array keys_out = test_output(t, 5, UPSW_I16, 0), count = test_output(t, 1, UPSW_U64, 0);
    CHECK_OK(t, upsw_reduce_by_key(ctx, keys, in, keys_out, out, UPSW_SUM, count.data));
    CHECK_SAME(t, count, ITEMS(uint64_t, 3));
    CHECK_SAME(t, three, ITEMS(int32_t, 3, 3, 9));
    check_written(t, keys_out, ITEMS(int16_t, 7, -1, 7), 3);
    CHECK_OK(t, upsw_run_lengths(ctx, keys, keys_out, out, count.data));
    CHECK_SAME(t, three, ITEMS(int32_t, 2, 1, 2));
}

static void no_items(test *t)
{
    upsw_array none = upsw_view(NULL, 0, UPSW_I32);
    upsw_segments empty = upsw_by_offsets(test_input(t, ITEMS(int32_t, 0, 0, 0), 0));
    CHECK_OK(t, upsw_segmented_scan(t->ctx, empty, none, none, UPSW_SUM, 0));
    for (call_form form = 0; form < FORM_COUNT; form++) {
        for (int kind = 0; kind < KIND_COUNT; kind++)
            check_random(t, 0, UPSW_I32, *kinds[kind], 1, (segmented_call){UPSW_SUM, form});
        check_call(t, upsw_by_rows(form), none, (segmented_call){UPSW_SUM, form});
    }
    for (upsw_type type = 0; type < UPSW_TYPE_COUNT; type++)
        for (upsw_op op = UPSW_SUM; op <= last_operator(type); op++)
            check_call(t, upsw_by_offsets(ITEMS(int64_t, 0, 0, 0)), upsw_view(NULL, 0, type),
                       (segmented_call){op, TOTALS});
}

/* A slow run has a scan and a reduction of each, and the others every kind of segments too. */
static void types_and_operators(test *t)
{
    for (upsw_type type = 0; type < UPSW_TYPE_COUNT; type++) {
        for (upsw_op op = UPSW_SUM; op <= last_operator(type); op++) {
            for (unsigned kind = 0; kind < KIND_COUNT; kind++) {
                if (t->slow && kind != (type + op) % KIND_COUNT)
                    continue;
                const call_form forms[] = {(type + kind) % TOTALS, TOTALS};
                for (int form = 0; form < 2; form++)
                    check_random(t, several_tiles(t, type), type, *kinds[kind], MIXED_LENGTHS,
                                 (segmented_call){op, forms[form]});
            }
        }
    }
}

/* Keys may be narrower or wider than the items. */
static void every_marking(test *t)
{
    const upsw_type types[] = {UPSW_U8, UPSW_I16, UPSW_I32, UPSW_F64};
    for (unsigned how = 0; how < MARKING_COUNT; how++)
        for (unsigned width = 0; width < 4; width++)
            for (call_form form = 0; form < FORM_COUNT; form++)
                if (!t->slow || form == (how + width) % FORM_COUNT)
                    check_random(t, several_tiles(t, types[width]), types[width], markings[how], 9,
                                 (segmented_call){UPSW_SUM, form, .drops_keys = how == width});
}

static void segment_lengths(test *t)
{
    const size_t count = several_tiles(t, UPSW_I32), means[] = {1, 2, 33, 1000, 100 * count};
    for (size_t i = 0; i < sizeof means / sizeof *means; i++)
        for (int kind = 0; kind < KIND_COUNT; kind++)
            for (call_form form = 0; form < FORM_COUNT; form++)
                check_random(t, count, UPSW_I32, *kinds[kind], means[i],
                             (segmented_call){UPSW_SUM, form, .in_place = i % 2});
}

static void rows(test *t)
{
    const size_t lengths[] = {1, 2, 3, 16, 28, 31, 32, 33, 1000, 1024, 3073, 7168, 8192, 20011};
    const upsw_type types[] = {UPSW_I32, UPSW_U8, UPSW_F64, UPSW_I16};
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
        for (call_form form = 0; form < FORM_COUNT; form++) {
            upsw_type type = types[(i + form) % 4];
            size_t count = (several_tiles(t, type) / lengths[i] + 1) * lengths[i];
            check_call(t, upsw_by_rows(lengths[i]), items_for(t, UPSW_SUM, count, type),
                       (segmented_call){UPSW_SUM, form, .in_skew = i % 3 * 5});
        }
    }

    /* So many items that the GPU finds the totals of long rows by tiles too. */
    const size_t many = UPSW_EMULATED || t->backend == UPSW_CPU ? 70000 : 2200000;
    check_call(t, upsw_by_rows(1000), items_for(t, UPSW_SUM, many, UPSW_I32),
               (segmented_call){UPSW_SUM, TOTALS});
}

static void widened_sums(test *t)
{
    for (upsw_type type = 0; type < UPSW_TYPE_COUNT; type++)
        for (call_form form = 0; form < FORM_COUNT && upsw_type_size(type) < 8; form++)
            check_random(t, several_tiles(t, UPSW_I64), type, *kinds[(type + form) % KIND_COUNT],
                         MIXED_LENGTHS,
                         (segmented_call){UPSW_SUM, form, true, .in_skew = form, .out_skew = type});

    /* In f32 the ones would be lost. */
    check_call(t, upsw_by_rows(3), ITEMS(float, 0x1p30f, 1, 1, 1, 0x1p30f, 1),
               (segmented_call){UPSW_SUM, .widens = true});
}

static void initial_values(test *t)
{
    for (upsw_type type = 0; type < UPSW_TYPE_COUNT; type++) {
        for (upsw_op op = UPSW_SUM; op <= last_operator(type); op++) {
            upsw_scalar initial = upsw_load(items_for(t, op, 100, type), 51);
            check_random(t, several_tiles(t, type), type, *kinds[(type + op) % KIND_COUNT],
                         MIXED_LENGTHS,
                         (segmented_call){op, (type / 2 + op) % TOTALS, .initial = &initial});
        }
    }
    upsw_scalar wide = upsw_int(-(INT64_C(1) << 40));
    check_random(t, 1000, UPSW_I8, by_keys, 9,
                 (segmented_call){UPSW_SUM, EXCLUSIVE, true, .initial = &wide});
}

/* Counts just before, at and after `edge`. `*turn` takes the kinds and the forms in turn. */
static void check_around(test *t, size_t edge, unsigned *turn)
{
    for (size_t count = edge - 1; count <= edge + 1; count++) {
        unsigned pick = (*turn)++;
        segmented_call call = {UPSW_SUM, pick / KIND_COUNT % FORM_COUNT, .in_place = pick % 2};
        check_random(t, count, UPSW_I32, *kinds[(pick + pick / 9) % KIND_COUNT],
                     pick % 4 ? MIXED_LENGTHS : count, call);
    }
}

/* A count of i32 at which the GPU takes tiles of `rows` rows, and ends a group of them. */
static size_t end_of_group(const test *t, size_t rows)
{
    size_t wanted_tiles = 2 * TILE_THREADS; /* with i32 keys; see cut_into_tiles */
    size_t group = rows * GROUP_TILES, fewest = rows == 1 ? 0 : (rows - 2) * wanted_tiles;
    return (fewest / group + 1) * group * ROW_BYTES / sizeof(int32_t);
}

static void edge_sizes(test *t)
{
    const size_t row = ROW_BYTES / sizeof(int32_t), line = 32;
    unsigned turn = 0;
    for (size_t edge = 2; edge <= CPU_CHUNK_ITEMS; edge *= 4)
        check_around(t, edge, &turn);
    if (t->backend == UPSW_CPU) {
        check_around(t, 8 * (size_t)CPU_CHUNK_ITEMS, &turn); /* a second thread starts */
        return;
    }
    for (size_t rows = 1; rows <= 7; rows += 2) {
        check_around(t, rows * row - line + 1, &turn);
        check_around(t, rows * row, &turn);
        if (!t->slow || rows == 1 || rows == 7)
            check_around(t, end_of_group(t, rows), &turn);
    }
    if (!t->slow) /* one more group than a warp can watch */
        check_around(t, 7 * row * GROUP_TILES * 33, &turn);
}

/* Heads fall on the first, the second or the last item of a row: of every row, so of every tile and
 * chunk; and of few, so that whole groups of tiles have none. */
static void heads_at_edges(test *t)
{
    const size_t row = ROW_BYTES / sizeof(int32_t);
    const size_t long_count = t->slow ? 70 * row : end_of_group(t, 7) + 5;
    for (unsigned round = 0; round < (t->slow ? 12 : 36); round++) {
        bool few = round % 4 == 3;
        size_t count = few ? long_count : several_tiles(t, UPSW_I32);
        size_t period = few ? (t->slow ? 1 : 14) * row * GROUP_TILES : row;
        upsw_array cuts = regular_cuts(t, count, period - 1 + round / 4 % 3, period);
        check_call(t, segments_at(t, cuts, *kinds[round % KIND_COUNT]),
                   items_for(t, UPSW_SUM, count, UPSW_I32),
                   (segmented_call){UPSW_SUM, (round / 12 + round / 2) % FORM_COUNT});
    }
}

static void skews(test *t)
{
    const upsw_type types[] = {UPSW_U8, UPSW_I16, UPSW_F32, UPSW_U64};
    const size_t means[] = {1, 3, 50, MIXED_LENGTHS};
    for (uint64_t round = 0; round < (t->slow ? 84 : 420); round++) {
        upsw_type type = types[random_word(1, round) % 4];
        segmented_call call = {random_word(2, round) % 4,
                               random_word(3, round) % FORM_COUNT,
                               .in_place = round % 5 == 0,
                               .in_skew = random_word(4, round) % 128,
                               .out_skew = random_word(5, round) % 128,
                               .marks_skew = random_word(6, round) % 128,
                               .keys_out_skew = random_word(7, round) % 128};
        size_t most = round % 3 ? 40 : several_tiles(t, type);
        check_random(t, random_word(8, round) % most, type, markings[round % MARKING_COUNT],
                     means[random_word(9, round) % 4], call);
    }
}

/* A NaN, or the earlier of two zeros, must reach its segment's end and no further. */
static void awkward_extremes(test *t)
{
    for (upsw_type type = 0; type < UPSW_C_TYPE_COUNT; type++) {
        for (uint64_t seed = 0; seed < (upsw_is_float(type) ? 12 : 2); seed++) {
            size_t count = seed < 6 ? 300 : several_tiles(t, type);
            upsw_array cuts = random_cuts(t, count, seed < 6 ? 4 : MIXED_LENGTHS, seed);
            check_call(t, segments_at(t, cuts, *kinds[seed % KIND_COUNT]),
                       fill_awkward(test_host(t, count, type), seed),
                       (segmented_call){seed % 2 ? UPSW_MIN : UPSW_MAX, seed / 2 % FORM_COUNT});
        }
    }
}

static void awkward_sums(test *t)
{
    for (call_form form = 0; form < FORM_COUNT; form++) {
        upsw_array zeros = test_host(t, several_tiles(t, UPSW_F32), UPSW_F32);
        for (size_t i = 0; i < zeros.count; i++)
            upsw_store(zeros, i, upsw_real(-0.0));
        upsw_array cuts = random_cuts(t, zeros.count, MIXED_LENGTHS, form);
        check_call(t, segments_at(t, cuts, *kinds[form]), zeros, (segmented_call){UPSW_SUM, form});

        /* A method that subtracted one running sum from another would spoil the later rows. */
        check_call(t, upsw_by_rows(2),
                   ITEMS(float, 1, INFINITY, -INFINITY, 1, 0x1p100f, 0, 0x1p-149f, 0x1p-149f),
                   (segmented_call){UPSW_SUM, form});
    }
}

static void tenths_repeat(test *t)
{
    upsw_array tenths = test_host(t, 250000, UPSW_F32);
    for (size_t i = 0; i < tenths.count; i++)
        upsw_store(tenths, i, upsw_real(0.1));
    upsw_array keys = test_input(t, fill_between(test_host(t, 250000, UPSW_I32), 0, 1, 1), 0);
    upsw_array in = test_input(t, tenths, 0), count = test_output(t, 1, UPSW_U64, 0);
    upsw_array sums[2], totals[2], no_keys = upsw_slice(keys, 0, 0);
    for (int round = 0; round < 2; round++) {
        upsw_array out = test_output(t, in.count, UPSW_F32, 0);
        CHECK_OK(t, upsw_reduce_by_key(t->ctx, keys, in, no_keys, out, UPSW_SUM, count.data));
        totals[round] = test_download(t, upsw_slice(out, 0, 1));
        CHECK_OK(t, upsw_segmented_scan(t->ctx, upsw_by_keys(keys), in, out, UPSW_SUM, 0));
        sums[round] = test_download(t, out);
    }
    CHECK_SAME(t, sums[1], sums[0]);
    CHECK_SAME(t, totals[1], totals[0]);
    reference_scan(NULL, tenths, tenths, UPSW_SUM, 0);
    CHECK_CLOSE(t, sums[0], tenths, 1e-3);
    CHECK_CLOSE(t, totals[0], ITEMS(float, 25000), 1e-3);
}

static void run_lengths(test *t)
{
    const size_t means[] = {1, 7, MIXED_LENGTHS, 1 << 30};
    for (unsigned round = 0; round < 18; round++) {
        marking how = {UPSW_BY_KEYS, round % 8};
        upsw_type type = UPSW_I32 + round / 2 % 4;
        size_t count = round < 16 ? several_tiles(t, UPSW_I32) : round - 16;
        upsw_array cuts = random_cuts(t, count, means[(round + round / 8) % 4], round);
        upsw_array keys = segments_at(t, cuts, how).array;
        upsw_array wanted_keys = test_host(t, count, how.type), wanted = test_host(t, count, type);
        size_t runs = reference_run_lengths(keys, wanted_keys, wanted);

        test_context(t, "%zu runs in %zu of %s", runs, count, upsw_type_name(how.type));
        upsw_array keys_out = test_output(t, round % 5 ? count : 0, how.type, round);
        upsw_array lengths = test_output(t, count, type, round % 3);
        upsw_array counter = test_output(t, 1, UPSW_U64, 0),
                   placed = test_input(t, keys, round / 2);
        CHECK_OK(t, upsw_run_lengths(t->ctx, placed, keys_out, lengths, counter.data));
        CHECK_SAME(t, counter, ITEMS(uint64_t, runs));
        check_written(t, lengths, wanted, runs);
        check_written(t, keys_out, wanted_keys, keys_out.count ? runs : 0);
        test_release(t);
    }
}

/* More chunks than can post their totals at once. */
static void second_round(test *t)
{
    const size_t count = 1025 * (size_t)CPU_CHUNK_ITEMS + 3;
    check_random(t, count, UPSW_U8, by_heads, count / 3, (segmented_call){UPSW_SUM, EXCLUSIVE});
    check_random(t, count, UPSW_U8, by_heads, 1000, (segmented_call){UPSW_SUM, TOTALS});
}

/* Each segment is whole swings, so that its running product stays in range. */
static void swinging_products(test *t)
{
    for (upsw_type type = UPSW_F32; type <= UPSW_F64; type++)
        for (size_t spacing = 1; spacing < 20000; spacing *= 23)
            for (call_form form = 0; form < FORM_COUNT; form++) {
                const size_t count = several_tiles(t, type), length = 12 * spacing;
                upsw_array cuts = regular_cuts(t, count, length, length);
                check_call(t, segments_at(t, cuts, *kinds[(spacing + type + form) % KIND_COUNT]),
                           fill_swinging(test_host(t, count, type), spacing),
                           (segmented_call){UPSW_PRODUCT, form});
            }
}

const test_case segmented_cases[] = {
    {"products whose stretches are out of range", swinging_products},
    {"segments: known answers", known_answers},
    {"segments: no items", no_items},
    {"segments: every type and operator", types_and_operators},
    {"segments: keys, heads and offsets of every type", every_marking},
    {"segments: from one item each to one for all", segment_lengths},
    {"segments: rows", rows},
    {"segments: sums widen", widened_sums},
    {"segments: initial values", initial_values},
    {"segments: sizes around tiles, groups and chunks", edge_sizes},
    {"segments: heads at the edges of tiles, groups and chunks", heads_at_edges},
    {"segments: every array at any alignment", skews},
    {"segments: minima and maxima of awkward values", awkward_extremes},
    {"segments: sums of -0.0, denormals and infinities", awkward_sums},
    {"segments: 250,000 tenths under one key repeat bit for bit", tenths_repeat},
    {"segments: run lengths", run_lengths},
    {"segments: a second round of chunks", second_round, ONLY_CPU},
    {NULL},
};
