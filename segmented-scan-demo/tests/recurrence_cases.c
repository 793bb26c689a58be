/* Recurrences, against the reference. */
#include "cases.h"
#include "common/lib/segments.h"
#include "common/reference/segmented.h"

/* All on the host. */
typedef struct {
    upsw_segments segments;
    size_t width;
    upsw_array factors, terms, initial;
    unsigned flags;
    size_t skew;
    double tolerance;
} recurrence;

/* Gives the results. The factors and the terms get different alignments. */
static upsw_array run(test *t, recurrence r)
{
    test_context(t, "%zu of %s, width %zu, kind %d, %zu factors, %zu initial, flags %u",
                 r.terms.count, upsw_type_name(r.terms.type), r.width, r.segments.kind,
                 r.factors.count, r.initial.count, r.flags);
    if (r.segments.kind != UPSW_BY_ROWS)
        r.segments.array = test_input(t, r.segments.array, 0);
    const upsw_array out = test_input(t, r.terms, r.skew / 2);
    CHECK_OK(t, upsw_recurrence(t->ctx, r.segments, r.width, test_input(t, r.factors, r.skew), out,
                                test_input(t, r.initial, 0), out, r.flags));
    CHECK_OK(t, upsw_wait(t->ctx));
    return test_download(t, out);
}

static void check(test *t, recurrence r)
{
    const upsw_array wanted = test_host(t, r.terms.count, r.terms.type);
    memcpy(wanted.data, r.terms.data, upsw_bytes(wanted));
    reference_recurrence(r.segments, r.width, r.factors, r.terms, r.initial, wanted, r.flags);
    CHECK_CLOSE(t, run(t, r), wanted, r.tolerance);
    test_release(t);
}

static void known_answers(test *t)
{
    recurrence r = {upsw_by_rows(4), 1, ITEMS(float, 0.5f), ITEMS(float, 1, 1, 1, 1)};
    CHECK_SAME(t, run(t, r), ITEMS(float, 1, 1.5f, 1.75f, 1.875f));
    r.initial = ITEMS(float, 2);
    CHECK_SAME(t, run(t, r), ITEMS(float, 2, 2, 2, 2));
    r = (recurrence){upsw_by_rows(3), 1, ITEMS(float, 0.5f, 0, 0.5f), ITEMS(float, 1, 2, 3),
                     .flags = UPSW_REVERSE};
    CHECK_SAME(t, run(t, r), ITEMS(float, 2, 2, 3));
}

static upsw_array repeated(test *t, size_t count, double value)
{
    upsw_array items = test_host(t, count, UPSW_F32);
    for (size_t i = 0; i < count; i++)
        upsw_store(items, i, upsw_real(value));
    return items;
}

static void factors_out_of_range(test *t)
{
    for (size_t width = 1; width <= 2; width++) {
        check(t, (recurrence){upsw_by_rows(100000), width, ITEMS(float, 0.9f),
                              repeated(t, 100000 * width, 1), .tolerance = 1e-5});
        for (size_t zeros = 5000; zeros < 100000; zeros *= 16) {
            const upsw_array terms = repeated(t, (zeros + 1) * width, 0);
            store_whole(terms, terms.count - 1, 1);
            check(t, (recurrence){upsw_by_rows(zeros + 1), width, ITEMS(float, 2), terms});
        }
        check(t, (recurrence){upsw_by_rows(200), width, ITEMS(float, 2),
                              repeated(t, 200 * width, 0), repeated(t, width, 1e-30)});

        /* The value stays in range, but most stretches of the factors do not. */
        const upsw_array swinging = fill_swinging(test_host(t, 60000, UPSW_F32), 7);
        check(t, (recurrence){upsw_by_rows(swinging.count), width, swinging,
                              repeated(t, swinging.count * width, 0), repeated(t, width, 1),
                              UPSW_FACTOR_PER_RECORD});
    }
}

static void infinities_stay_in_their_segment(test *t)
{
    for (unsigned turn = 0; turn < 4; turn++) {
        const size_t width = 1 + turn % 2, length = 3001;
        const upsw_array terms = repeated(t, 3 * length * width, 1);
        upsw_store(terms, (length + length / 2) * width, upsw_real(INFINITY));
        check(t, (recurrence){upsw_by_rows(length), width, ITEMS(float, 1), terms,
                              .flags = turn / 2 * UPSW_REVERSE});
    }
}

/* Nothing is said of the row that has it. The rows are longer than a tile. */
static void bad_factors_stay_in_their_segment(test *t)
{
    for (unsigned turn = 0; turn < 8; turn++) {
        const size_t width = 1 + turn % 2, length = 9001, row = length * width;
        const recurrence r = {upsw_by_rows(length), width, repeated(t, 3 * row, 1),
                              repeated(t, 3 * row, 1), .flags = turn / 2 % 2 * UPSW_REVERSE};
        const upsw_array wanted = run(t, r);
        upsw_store(r.factors, row, upsw_real(turn < 4 ? NAN : INFINITY));
        upsw_store(r.factors, 2 * row - 1, upsw_real(turn < 4 ? NAN : INFINITY));
        const upsw_array got = run(t, r);
        for (size_t first = 0; first < 3 * row; first += 2 * row)
            CHECK_SAME(t, upsw_slice(got, first, row), upsw_slice(wanted, first, row));
    }
}

static upsw_segments any_segments(test *t, size_t count, unsigned turn)
{
    const upsw_segment_kind kind = turn % (UPSW_BY_COUNT + 1);
    if (kind == UPSW_BY_ROWS)
        return upsw_by_rows(count / (turn % 2 ? 1 : 100));
    if (kind == UPSW_BY_COUNT)
        return upsw_by_count(fill_between(test_host(t, 1, UPSW_U64), turn, 0, (int64_t)count).data);
    const upsw_array cuts = with_empty_segments(t, random_cuts(t, count, MIXED_LENGTHS, turn), 3);
    return segments_at(t, cuts, markings[kind]);
}

static void every_form(test *t)
{
    const size_t widths[] = {1, 1, 1, 3, 40, 600};
    const unsigned factor_flags[] = {0, 0, UPSW_FACTOR_PER_RECORD, UPSW_FACTOR_PER_COLUMN};
    for (unsigned turn = 0; turn < (t->slow ? 60 : 400); turn++) {
        const uint64_t word = random_word(1, turn);
        const size_t width = widths[turn % 6], way = word % 4;
        const size_t count = 100 * ((t->slow ? 150 : 2000) / width + 1);
        const size_t factor_counts[] = {count * width, 1, count, width};
        const upsw_type type = UPSW_F32 + word / 4 % 4;
        recurrence r = {any_segments(t, count, turn),
                        width,
                        exact_factors(t, factor_counts[way], type, turn),
                        items_for(t, UPSW_SUM, count * width, type),
                        .flags = factor_flags[way] | (word & 16 ? UPSW_REVERSE : 0),
                        .skew = word / 64 % 4};
        if (word & 32)
            r.initial = items_for(t, UPSW_SUM,
                                  upsw_offsets_of(r.segments, count).segment_count * width, type);
        check(t, r);
    }
}

/* `factors` is on the host. Each of two bits of `skews` moves an output off its alignment. */
static void check_gradients(test *t, upsw_segments segments, size_t width, upsw_array factors,
                            unsigned flags, unsigned skews)
{
    const size_t count = factors.count;
    const upsw_type type = factors.type;
    test_context(t, "%zu of %s, width %zu, kind %d, flags %u", count, upsw_type_name(type), width,
                 segments.kind, flags);
    const upsw_array results = exact_factors(t, count, type, count);
    const upsw_array gradient = items_for(t, UPSW_SUM, count, type);
    upsw_array wanted[2], got[2];
    for (int i = 0; i < 2; i++) {
        wanted[i] = fill_random(test_host(t, count, type), i);
        got[i] = test_input(t, wanted[i], skews >> i & 1);
    }
    reference_recurrence_gradients(segments, width, factors, results, gradient, wanted[0],
                                   wanted[1], flags);
    if (segments.kind != UPSW_BY_ROWS)
        segments.array = test_input(t, segments.array, 0);
    const upsw_array placed = test_input(t, factors, 0);
    CHECK_REFUSED(t, upsw_recurrence_gradients(t->ctx, segments, width, placed, placed, placed,
                                               got[0], got[0], flags));
    CHECK_OK(t,
             upsw_recurrence_gradients(t->ctx, segments, width, placed, test_input(t, results, 0),
                                       test_input(t, gradient, 0), got[0], got[1], flags));
    CHECK_OK(t, upsw_wait(t->ctx));
    for (int i = 0; i < 2; i++)
        CHECK_CLOSE(t, test_download(t, got[i]), wanted[i], 0);
    test_release(t);
}

static void gradients(test *t)
{
    const size_t widths[] = {1, 1, 3, 600};
    for (unsigned turn = 0; turn < (t->slow ? 40 : 200); turn++) {
        const uint64_t word = random_word(2, turn);
        const size_t width = widths[turn % 4], count = 100 * ((t->slow ? 152 : 2000) / width + 4);
        check_gradients(t, any_segments(t, count, turn), width,
                        exact_factors(t, count * width, UPSW_F32 + word % 4, turn),
                        word & 4 ? UPSW_REVERSE : 0, word >> 4 & 3);
    }
}

/* Enough for the GPU to give each a warp. */
static size_t many_rows(const test *t)
{
    return t->slow ? 101 : 2001;
}

/* Each 2 lies between zeros, so that the answers stay exact though some factors exceed 1. */
static upsw_array factors_with_twos(test *t, size_t count, upsw_type type)
{
    const upsw_array factors = exact_factors(t, count, type, count);
    for (size_t i = 1; i + 1 < count; i += 777) {
        store_whole(factors, i - 1, 0);
        store_whole(factors, i, 2);
        store_whole(factors, i + 1, 0);
    }
    return factors;
}

static void in_many_rows(test *t)
{
    const upsw_type types[] = {UPSW_F32, UPSW_F16, UPSW_BF16};
    for (unsigned turn = 0; turn < 6; turn++) {
        const size_t length = turn % 4 ? 1320 : 256, count = many_rows(t) * length;
        const upsw_type type = types[turn / 2];
        const unsigned flags = turn % 2 * UPSW_REVERSE;
        check(t, (recurrence){upsw_by_rows(length), 1, factors_with_twos(t, count, type),
                              items_for(t, UPSW_SUM, count, type),
                              items_for(t, UPSW_SUM, turn % 3 ? many_rows(t) : 0, type), flags});
        check_gradients(t, upsw_by_rows(length), 1, factors_with_twos(t, count, type), flags, 0);
    }
}

/* A huge start outlasts a product that no float holds; an infinite one outlasts any; and a start of
 * zero stays zero under any. */
static void many_rows_out_of_range(test *t)
{
    const size_t length = 256, count = many_rows(t) * length;
    const double factors[] = {0.25, 0x1p-100, 0x1p100}, starts[] = {0x1p127, INFINITY, 0};
    for (int i = 0; i < 3; i++)
        check(t, (recurrence){upsw_by_rows(length), 1, repeated(t, count, factors[i]),
                              repeated(t, count, 0), repeated(t, many_rows(t), starts[i])});
}

/* Factors near 1 carry a value across many tiles. */
static void slow_decay(test *t)
{
    for (unsigned turn = 0; turn < 4; turn++) {
        const size_t count = t->slow ? 90000 : 9000000, width = turn % 2 ? 4 : 1;
        const upsw_array factors = test_host(t, count, UPSW_F64);
        for (size_t i = 0; i < count; i++)
            upsw_store(factors, i, upsw_real(1 - 1e-4 * random_real(turn, i)));
        check(t, (recurrence){upsw_by_rows(count / width), width, factors,
                              fill_random(test_host(t, count, UPSW_F64), turn),
                              .flags = turn / 2 * UPSW_REVERSE, .tolerance = 1e-11});
    }
}

const test_case recurrence_cases[] = {
    {"recurrence: known answers", known_answers},
    {"recurrence: products of factors that overflow or underflow", factors_out_of_range},
    {"recurrence: an infinity stays in its segment", infinities_stay_in_their_segment},
    {"recurrence: so does a factor that is not finite", bad_factors_stay_in_their_segment},
    {"recurrence: every type, width, direction, and kind of factors and segments", every_form},
    {"recurrence: gradients", gradients},
    {"recurrence: many rows, and their gradients", in_many_rows},
    {"recurrence: many rows whose products are out of range", many_rows_out_of_range, ONLY_CUDA},
    {"recurrence: a slow decay", slow_decay},
    {NULL},
};
