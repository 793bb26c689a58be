/* Sorts of whole arrays: keys, pairs, indices and top-k. */
#include "app/verify.h"
#include "cases.h"
#include "common/reference/sort.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum { SPLIT_COUNT = 2 * FINISH_SIZE + 77 }; /* too many to finish on chip, but quick to emulate */

/* As few keys as are split before they are finished, by moving to the small card if there is one.
 */
static size_t fewest_split(test *t)
{
    return (use_small_card(t) ? FINISH_SIZE / 2 : FINISH_SIZE) + 77;
}

static unsigned direction(size_t turn)
{
    return turn % 2 ? UPSW_DESCENDING : 0;
}

static void known_answers(test *t)
{
    upsw_array out = test_output(t, 5, UPSW_F32, 0), indices = test_output(t, 7, UPSW_I64, 0);
    upsw_array keys = test_input(t, ITEMS(float, 0.77f, 0, NAN, 0.5f, 0.85f), 0);
    CHECK_OK(t, upsw_sort(t->ctx, keys, out, 0));
    CHECK_SAME(t, out, ITEMS(float, 0, 0.5f, 0.77f, 0.85f, NAN));

    keys = test_input(t, ITEMS(double, 0, -0.0, -NAN, 1, NAN, -INFINITY, 0), 0);
    CHECK_OK(t, upsw_argsort(t->ctx, keys, indices, 0));
    CHECK_SAME(t, indices, ITEMS(int64_t, 5, 0, 1, 6, 3, 2, 4));
    CHECK_OK(t, upsw_argsort(t->ctx, keys, indices, UPSW_DESCENDING));
    CHECK_SAME(t, indices, ITEMS(int64_t, 2, 4, 3, 0, 1, 6, 5));
    CHECK_OK(t, upsw_sort(t->ctx, keys, keys, 0));
    CHECK_SAME(t, keys, ITEMS(double, -INFINITY, -0.0, 0, 0, 1, NAN, -NAN));

    keys = test_input(t, ITEMS(int32_t, 3, 1, 2), 0);
    CHECK_OK(t, upsw_sort(t->ctx, keys, keys, 0));
    CHECK_SAME(t, keys, ITEMS(int32_t, 1, 2, 3));
}

static bool passes(upsw_segments segments, upsw_array sorted, upsw_array indices)
{
    sort_answer answer = {ITEMS(int8_t, 5, -1, 5, 2), segments, 0, sorted, indices};
    return !sort_fault(&answer).text[0];
}

/* Most other cases rest on it. */
static void verifier(test *t)
{
    const upsw_segments whole = upsw_by_rows(4), halves = upsw_by_rows(2);
    const upsw_array sorted = ITEMS(int8_t, -1, 2, 5, 5), none = {0};
    CHECK(t, passes(whole, sorted, none) && passes(whole, sorted, ITEMS(uint8_t, 1, 3, 0, 2)));
    CHECK(t, !passes(whole, ITEMS(int8_t, 2, -1, 5, 5), none));
    CHECK(t, !passes(whole, ITEMS(int8_t, -1, 2, 2, 5), none));
    CHECK(t, !passes(whole, sorted, ITEMS(uint8_t, 1, 3, 2, 0)));
    CHECK(t, !passes(whole, sorted, ITEMS(uint8_t, 3, 1, 0, 2)));
    CHECK(t, passes(halves, ITEMS(int8_t, -1, 5, 2, 5), ITEMS(uint8_t, 1, 0, 1, 0)));
    CHECK(t, !passes(halves, sorted, none));
}

/* Random bits, so that floats include NaNs with every kind of payload. */
static void any_bits(test *t)
{
    const size_t count = t->slow ? fewest_split(t) : SPLIT_COUNT;
    for (upsw_type type = 0; type < UPSW_TYPE_COUNT; type++) {
        attempt a = {"random bits", test_host(t, count, type), direction(type), .skew = 1};
        fill_random(upsw_view(a.keys.data, upsw_bytes(a.keys), UPSW_U8), type);
        check_keys(t, a);
        a.flags ^= UPSW_DESCENDING;
        upsw_array order = reference_order(a.keys, a.flags, true);
        upsw_array wanted = test_host(t, a.keys.count, UPSW_U32);
        for (size_t i = 0; i < wanted.count; i++)
            upsw_store(wanted, i, upsw_load(order, i));
        CHECK_SAME(t, check_stable(t, a).indices, wanted);
        free(order.data);
        test_release(t);
    }
}

static void awkward_values(test *t)
{
    const size_t many = t->slow ? fewest_split(t) : SPLIT_COUNT;
    for (upsw_type type = 0; type < UPSW_TYPE_COUNT; type++) {
        for (int turn = 0; turn < 4; turn++) {
            if (t->slow && turn >= 2 && !upsw_is_float(type))
                break;
            attempt a = attempt_on(t, "awkward", turn < 2 ? 500 : many, type);
            a.flags = direction(turn);
            check_both(t, a);
        }
    }
}

static void check_around(test *t, size_t edge, upsw_type type)
{
    for (size_t count = edge - 1; count <= edge + 1; count++) {
        attempt a = attempt_on(t, count % 2 ? "uniform" : "3 words ANDed", count, type);
        a.in_place = count % 3 == 0;
        a.skew = count % 4;
        check_both(t, a);
    }
}

static void check_edges(test *t, size_t shrink)
{
    const size_t edges[] = {
        1, 32, 512, FINISH_SIZE / shrink, LEAST_TILE_SIZE / shrink * 3, TILE_SIZE / shrink * 2};
    for (size_t i = 0; i < sizeof edges / sizeof *edges; i++)
        check_around(t, edges[i], UPSW_U32);
    check_around(t, TILE_SIZE / shrink, UPSW_U8);
    check_around(t, FINISH_SIZE / shrink, UPSW_I64);
    check_around(t, WIDE_TILE_SIZE / shrink * 2, UPSW_I64);
}

static void edge_sizes(test *t)
{
    check_edges(t, 1);
    for (size_t edge = 1 << 15; !t->slow && edge <= 1 << 18; edge *= 2)
        check_around(t, edge, UPSW_F32);
    if (!t->slow) {
        check_around(t, MOST_SMALL, UPSW_U32);
        check_around(t, MOST_PASSES, UPSW_U32);
    }
    if (use_small_card(t))
        check_edges(t, 2);
}

/* Each distribution takes another turn of the directions and of sorting in place. A single segment
 * is split by levels, however short it is. */
static void check_distributions(test *t, size_t count, upsw_type whole, upsw_type real)
{
    const upsw_segments segment = upsw_by_offsets(ITEMS(uint64_t, 0, count));
    size_t turn = count + whole;
    for (const distribution *each = distributions; each->name; each++, turn++) {
        attempt a = attempt_on(t, each->name, count, each->of_floats ? real : whole);
        a.flags = direction(turn);
        a.in_place = turn / 2 % 2;
        check_keys(t, a);
        check_stable(t, a);
        a.segments = &segment;
        if (t->backend == UPSW_CUDA && (!t->slow || turn % 2))
            check_keys(t, a);
        if (t->backend == UPSW_CUDA && (!t->slow || turn % 2 == 0))
            check_stable(t, a);
        test_release(t);
    }
}

static void every_distribution(test *t)
{
    const size_t count = t->slow ? fewest_split(t) : t->backend == UPSW_CPU ? 140009 : 1000003;
    check_distributions(t, t->slow ? 2 * count : count, UPSW_U32, UPSW_F32);
    check_distributions(t, count, UPSW_I64, UPSW_F64);
    if (!t->slow) {
        check_distributions(t, count, UPSW_I8, UPSW_U8);
        check_distributions(t, count, UPSW_U16, UPSW_I16);
        check_distributions(t, FINISH_SIZE, UPSW_I32, UPSW_F64);
    }
}

/* The least ranks or the greatest, in even and uneven shares, with strays that a sample misses. */
static void masks(test *t)
{
    const upsw_type types[] = {UPSW_U8, UPSW_U32, UPSW_U64};
    const double shares_of_ones[] = {0.5, 0.02, 0.98};
    for (size_t turn = 0; turn < 9; turn += t->slow ? 4 : 1) {
        const size_t count = t->slow ? fewest_split(t) : 300007;
        const upsw_segments segment = upsw_by_offsets(ITEMS(uint64_t, 0, count));
        attempt a = {"mask", test_host(t, count, types[turn % 3]), .in_place = turn / 4 % 2};
        for (size_t i = 0; i < count; i++) {
            const uint64_t stray = i % 4000 == 0 ? 2 + i / 40 : 0;
            upsw_store(a.keys, i,
                       upsw_uint(stray + (random_real(1, i) < shares_of_ones[turn / 3])));
        }
        check_keys(t, a);
        check_stable(t, a);
        a.segments = &segment;
        a.flags = direction(turn / 4);
        check_both(t, a);
    }
}

/* The keys' range decides how many passes are made, and so in which copy each of them ends. */
static void byte_passes(test *t)
{
    const struct {
        upsw_type type;
        int64_t low, high;
    } ranges[] = {{UPSW_I8, -128, 127},  {UPSW_U16, 512, 767},   {UPSW_U16, 513, 768},
                  {UPSW_I16, -3, 3},     {UPSW_I32, -9, 70000},  {UPSW_U32, 7, 8},
                  {UPSW_U32, 0, 0xffff}, {UPSW_U32, 0, 1 << 24}, {UPSW_I32, INT32_MIN, INT32_MAX}};
    const size_t wide_count = (use_small_card(t) ? MOST_SMALL / 2 : MOST_SMALL) + 1001;
    for (size_t turn = 0; turn < 2 * sizeof ranges / sizeof *ranges; turn++) {
        const upsw_type type = ranges[turn / 2].type;
        const bool is_quick = t->slow && upsw_type_size(type) < 4;
        if (t->slow && !is_quick && turn != 9)
            continue;
        attempt a = {"a range", test_host(t, is_quick ? SPLIT_COUNT : wide_count, type),
                     direction(turn / 3), .in_place = turn % 2};
        fill_between(a.keys, turn, ranges[turn / 2].low, ranges[turn / 2].high - 1);
        store_whole(a.keys, a.keys.count - 1, ranges[turn / 2].high);
        const stable_order order = check_stable(t, a);
        if (!t->slow || is_quick) {
            check_keys(t, a);
            a.values_in_place = turn % 4 == 0;
            check_pairs(t, a, order, turn % 3 ? UPSW_U64 : UPSW_U8);
        }
        test_release(t);
    }
    if (!t->slow)
        check_both(t, attempt_on(t, "awkward", wide_count, UPSW_F32));
}

/* The shortest whole arrays that are split by levels. */
static void second_level(test *t)
{
    const bool small = use_small_card(t);
    const size_t count = MOST_SMALL / (small ? 2 : 1) + 1001;
    attempt a = attempt_on(t, "log-normal", MOST_PASSES / (small ? 6 : 1) + 1001, UPSW_F32);
    a.in_place = true;
    check_keys(t, a);
    a = attempt_on(t, "16 distinct", count, UPSW_U64);
    for (uint64_t i = 0, *keys = a.keys.data; i < count; i++)
        keys[i] ^= random_word(1, i) >> 50;
    check_pairs(t, a, check_stable(t, a), UPSW_U16);
}

/* One level leaves bins that only a block of twice the usual size can finish. */
static void large_pieces(test *t)
{
    const size_t count = 3 * MOST_SMALL + 7;
    attempt a = attempt_on(t, "normal", count, UPSW_F64);
    check_keys(t, a);
    if (t->slow)
        return;
    check_pairs(t, a, check_stable(t, a), UPSW_U64);
    check_distributions(t, count, UPSW_U64, UPSW_F32);
}

/* Keys of every magnitude: however a range is cut evenly, most of it stays in the first part. */
static void nested_ranges(test *t)
{
    attempt a = {"nested ranges", test_host(t, t->slow ? 2 * SPLIT_COUNT : 1000003, UPSW_U64)};
    for (uint64_t i = 0, *keys = a.keys.data; i < a.keys.count; i++)
        keys[i] = random_word(1, i) >> (i % 16 ? 52 : random_word(2, i) % 64);
    check_keys(t, a);
    check_top(t, a, check_stable(t, a), 5000, true);
}

static void values_and_indices(test *t)
{
    const upsw_type key_types[] = {UPSW_I8, UPSW_U16, UPSW_F32, UPSW_I64};
    const size_t many = t->slow ? fewest_split(t) : 100003;
    for (size_t turn = 0; turn < 8; turn++) {
        size_t count = turn % 2 ? 128 : many;
        attempt a = attempt_on(t, "1000 distinct", count, key_types[turn / 2]);
        a.flags = direction(turn / 2);
        stable_order order = check_stable(t, a);
        for (upsw_type type = 0; type < UPSW_TYPE_COUNT; type++) {
            if (t->slow && (type + turn) % 3 != 0)
                continue;
            a.in_place = (type + turn / 2) % 2;
            a.skew = type % 3;
            check_pairs(t, a, order, type);
            if (!upsw_is_float(type) && count - 1 <= upsw_highest(type).u64)
                check_argsort(t, a, order, type);
        }
        test_release(t);
    }
}

/* Floats on both sides of zero are spread by value, unless their range is too small or too great.
 */
static void floats_of_every_scale(test *t)
{
    const double scales[] = {1e-320, 1e-300, 1e-42, 1e-30, 1e-9, 1, 1e30, 8e37, 1e300, 4e307};
    for (size_t turn = 0; turn < 2 * sizeof scales / sizeof *scales; turn++) {
        attempt a = attempt_on(t, "normal", 1500, turn % 2 ? UPSW_F32 : UPSW_F64);
        for (size_t i = 0; i < a.keys.count; i++) {
            const double value = upsw_load(a.keys, i).f64 * scales[turn / 2];
            const bool overflows = turn % 2 && fabs(value) > FLT_MAX;
            upsw_store(a.keys, i, upsw_real(i % 500 == 0 || overflows ? value * 0 : value));
        }
        a.flags = direction(turn / 2 + turn);
        check_both(t, a);
    }
}

const test_case sort_cases[] = {
    {"sort: known answers, with NaNs and both zeros", known_answers},
    {"sort: the verifier refuses each kind of wrong answer", verifier, ONLY_CPU},
    {"sort: any bits of every type, as the reference orders them", any_bits},
    {"sort: awkward values of every type, in both directions", awkward_values},
    {"sort: sizes around every boundary", edge_sizes},
    {"sort: every distribution", every_distribution},
    {"sort: masks", masks},
    {"sort: a byte at a time, in as many passes as the range needs", byte_passes, ONLY_CUDA},
    {"sort: bins that are split a second time", second_level},
    {"sort: pieces of twice the usual size", large_pieces, ONLY_CUDA},
    {"sort: keys of every magnitude", nested_ranges},
    {"sort: floats of every scale around zero", floats_of_every_scale},
    {"pairs and argsort: values and indices of every type", values_and_indices},
    {NULL},
};
