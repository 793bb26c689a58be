/* Sort, argsort and top-k of each segment. */
#include "cases.h"

enum { WINDOW_SIZE = FINISH_SIZE - FINISH_SIZE / 8 }; /* segments that start in one share a block */

/* Fewer segments than this get a block each, and no windows, on some card. */
enum { MANY_SEGMENTS = 1024 };

/* The same array after MANY_SEGMENTS copies of `value`. */
static upsw_array after_many(test *t, upsw_array items, upsw_scalar value)
{
    upsw_array longer = test_host(t, MANY_SEGMENTS + items.count, items.type);
    for (size_t i = 0; i < longer.count; i++)
        upsw_store(longer, i, i < MANY_SEGMENTS ? value : upsw_load(items, i - MANY_SEGMENTS));
    return longer;
}

static void known_answers(test *t)
{
    upsw_array keys = test_input(t, ITEMS(int32_t, 2, 1, 5, 3, 3), 0);
    upsw_segments segments = upsw_by_offsets(test_input(t, ITEMS(int32_t, 0, 2, 2, 5), 0));
    upsw_array sorted = test_output(t, 5, UPSW_I32, 0), indices = test_output(t, 5, UPSW_U8, 0);
    CHECK_OK(t, upsw_segmented_sort_with_indices(t->ctx, segments, keys, sorted, indices, 0));
    CHECK_SAME(t, sorted, ITEMS(int32_t, 1, 2, 3, 3, 5));
    CHECK_SAME(t, indices, ITEMS(uint8_t, 1, 0, 1, 2, 0));

    upsw_array top = test_input(t, ITEMS(int32_t, -1, -1, -1), 0);
    CHECK_OK(t,
             upsw_segmented_top(t->ctx, segments, 1, keys, top, (upsw_array){0}, UPSW_DESCENDING));
    CHECK_SAME(t, top, ITEMS(int32_t, 2, -1, 5));

    upsw_array none = upsw_view(NULL, 0, UPSW_I32);
    segments = upsw_by_offsets(test_input(t, ITEMS(uint64_t, 0, 0, 0), 0));
    CHECK_OK(t, upsw_segmented_sort(t->ctx, segments, none, none, 0));
}

/* Every segmented call. `turn` varies all that a case does not fix. */
static void check_segments(test *t, upsw_segments segments, size_t count, size_t turn)
{
    const char *const names[] = {"uniform", "awkward", "Zipf", "one outlier"};
    const upsw_type types[] = {UPSW_U32, UPSW_F32, UPSW_I64, UPSW_I16, UPSW_F64, UPSW_U8, UPSW_I32};
    attempt a = attempt_on(t, names[turn % 4], count, types[turn % 7]);
    a.segments = &segments;
    a.flags = turn % 3 == 1 ? UPSW_DESCENDING : 0;
    a.in_place = turn % 5 < 2;
    a.skew = turn % 2;
    check_keys(t, a);
    stable_order order = check_stable(t, a);
    if (!t->slow || turn % 2)
        check_argsort(t, a, order, UPSW_I64);
    if (!t->slow || turn % 2 == 0)
        check_top(t, a, order, 1 + turn % 20, turn % 3);
    test_release(t);
}

static void check_lengths(test *t, upsw_array lengths, size_t turn)
{
    upsw_array offsets = test_host(t, lengths.count + 1, UPSW_I32 + turn % 4);
    size_t count = 0;
    for (size_t i = 0; i <= lengths.count; i++) {
        upsw_store(offsets, i, upsw_uint(count));
        count += i < lengths.count ? upsw_load(lengths, i).u64 : 0;
    }
    check_segments(t, upsw_by_offsets(offsets), count, turn);
}

static void rows(test *t)
{
    const size_t lengths[] = {1, 2, 16, 33, 1024, WINDOW_SIZE + 1, FINISH_SIZE, FINISH_SIZE + 1};
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
        size_t row_count = (t->slow ? FINISH_SIZE : 100000) / lengths[i] + 2;
        check_segments(t, upsw_by_rows(lengths[i]), row_count * lengths[i], i);
    }
    if (!t->slow)
        check_segments(t, upsw_by_rows(SECOND_LEVEL + 1), 2 * ((size_t)SECOND_LEVEL + 1), 0);
}

/* Around each size of sorting network, in rows and by offsets, for each width of key. */
static void short_segments(test *t)
{
    const size_t longest[] = {3, 4, 5, 8, 9, 16, 17, 32, 33, 63, 64, 65};
    const upsw_type types[] = {UPSW_F32, UPSW_I8, UPSW_F64, UPSW_BF16, UPSW_U32};
    for (size_t turn = 0; turn < 3 * sizeof longest / sizeof *longest; turn++) {
        const size_t most = longest[turn / 3], count = (t->slow ? 20000 : 5000000) / most;
        upsw_array offsets = test_host(t, count + 1, turn % 2 ? UPSW_I32 : UPSW_U64);
        size_t end = 0;
        for (size_t i = 0; i <= count; i++) {
            upsw_store(offsets, i, upsw_uint(end));
            const bool full = turn % 3 == 0 || (turn % 3 == 1 && i > count / 8 * 7);
            end += i == count ? 0
                   : full     ? most
                              : random_word(turn, i) % (most + 1) / (3 - turn % 3);
        }
        const upsw_segments segments = turn % 3 ? upsw_by_offsets(offsets) : upsw_by_rows(most);
        attempt a = attempt_on(t, turn % 4 ? "awkward" : "uniform", end, types[turn % 5]);
        a.segments = &segments;
        a.flags = turn / 2 % 2 ? UPSW_DESCENDING : 0;
        a.in_place = turn % 7 < 3;
        check_keys(t, a);
        test_release(t);
    }
}

/* Indices need only fit one row. */
static void narrow_indices(test *t)
{
    const upsw_segments segments = upsw_by_rows(256);
    attempt a = attempt_on(t, "16 distinct", 50 * segments.row_length, UPSW_U32);
    a.segments = &segments;
    check_argsort(t, a, check_stable(t, a), UPSW_U8);
}

static void check_windows(test *t, int window, int finish)
{
    const upsw_array lists[] = {ITEMS(int32_t, 0, 0, window, 0, 1, 0),
                                ITEMS(int32_t, window - 1, finish - window + 1, 5),
                                ITEMS(int32_t, window - 1, finish - window + 2, 5),
                                ITEMS(int32_t, 3, finish, 0, 2),
                                ITEMS(int32_t, 3, finish + 1, 0, 0, 7, finish + 1),
                                ITEMS(int32_t, 2 * window + 5)};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) {
        check_lengths(t, lists[i], i);
        check_lengths(t, after_many(t, lists[i], upsw_int(0)), i);
    }
}

static void window_edges(test *t)
{
    check_windows(t, WINDOW_SIZE, FINISH_SIZE);
    if (use_small_card(t))
        check_windows(t, WINDOW_SIZE / 2, FINISH_SIZE / 2);
}

/* Each bit length is as likely as the next, and many segments are empty. */
static void random_lengths(test *t)
{
    use_small_card(t);
    for (size_t turn = 0; turn < (t->slow ? 4 : 14); turn++) {
        const uint64_t most_bits = turn % 2 ? 6 : t->slow ? 14 : 17;
        upsw_array lengths = test_host(t, turn % 2 ? 1500 : 25, UPSW_U32);
        for (size_t i = 0; i < lengths.count; i++) {
            uint64_t bits = random_word(turn, i) % (most_bits + 1);
            upsw_store(lengths, i, upsw_uint(random_word(turn + 99, i) % (1u << bits)));
        }
        check_lengths(t, lengths, turn);
    }
}

static void check_one_long(test *t, size_t length)
{
    upsw_array lengths = fill_between(test_host(t, 2000, UPSW_U32), 1, 0, 9);
    upsw_store(lengths, 777, upsw_uint(length));
    check_lengths(t, lengths, 0);
}

static void one_long(test *t)
{
    check_one_long(t, t->slow ? 30011 : 1 << 20);
}

/* More segments start in one window than it has items. */
static void crowd_of_empty(test *t)
{
    for (size_t turn = 0; turn < 2; turn++) {
        upsw_array lengths = fill_between(test_host(t, 30000, UPSW_U32), turn, 0, 0);
        for (size_t i = 0; i < lengths.count; i += 1 + random_word(turn, i) % 900)
            upsw_store(lengths, i, upsw_uint(random_word(7, i) % 200));
        check_lengths(t, lengths, turn);
    }
}

static void one_very_long(test *t)
{
    check_one_long(t, 1 << 24);
}

static void huge_top(test *t)
{
    upsw_array keys = test_input(t, ITEMS(uint8_t, 3, 1, 2), 0), top = {0};
    const size_t k = (size_t)1 << 32;
    if (!CHECK_OK(t, upsw_alloc(t->ctx, &top, k, UPSW_U8)))
        return;
    CHECK_OK(t, upsw_segmented_top(t->ctx, upsw_by_rows(3), k, keys, top, (upsw_array){0}, 0));
    CHECK_SAME(t, upsw_slice(top, 0, 3), ITEMS(uint8_t, 1, 2, 3));
    upsw_free(t->ctx, top);
}

static void bad_offsets(test *t)
{
    enum { COUNT = 20000 };
    const upsw_array faults[] = {
        ITEMS(int32_t, 1, 5, COUNT),           ITEMS(int32_t, 0, 15000, 10, COUNT),
        ITEMS(int32_t, 0, 5, COUNT - 1),       ITEMS(uint32_t, 0, 5, COUNT + 1),
        ITEMS(int32_t, 0, -5, COUNT),          ITEMS(int64_t, 0, INT64_C(1) << 40, COUNT),
        ITEMS(uint64_t, 0, UINT64_MAX, COUNT), ITEMS(int64_t, 0)};
    for (size_t turn = 0; turn < 2 * sizeof faults / sizeof *faults; turn++) {
        upsw_array offsets = faults[turn / 2];
        if (turn % 2)
            offsets = after_many(t, offsets, upsw_load(offsets, 0));
        upsw_array keys = test_input(t, attempt_on(t, "uniform", COUNT, UPSW_U32).keys, 0);
        upsw_segments segments = upsw_by_offsets(test_input(t, offsets, 0));
        upsw_array out = test_output(t, COUNT, UPSW_U32, 0), none = {0};
        upsw_array top = test_output(t, 3 * (offsets.count - 1), UPSW_U32, 0);
        test_context(t, "offsets %s", ends_text(offsets).text);
        CHECK_OK(t, upsw_segmented_sort(t->ctx, segments, keys, out, 0));
        CHECK_REFUSED(t, upsw_wait(t->ctx));
        CHECK_OK(t, upsw_segmented_argsort(t->ctx, segments, keys, out, 0));
        CHECK_REFUSED(t, upsw_wait(t->ctx));
        CHECK_OK(t, upsw_segmented_top(t->ctx, segments, 3, keys, top, none, 0));
        CHECK_REFUSED(t, upsw_wait(t->ctx));
        CHECK_OK(t, upsw_segmented_top(t->ctx, segments, 0, keys, upsw_slice(top, 0, 0), none, 0));
        CHECK_REFUSED(t, upsw_wait(t->ctx));
        test_release(t);
    }
    const upsw_array no_keys = {.type = UPSW_U32},
                     too_far = test_input(t, ITEMS(int32_t, 0, 9, 5), 0);
    CHECK_OK(t, upsw_segmented_sort(t->ctx, upsw_by_offsets(too_far), no_keys, no_keys, 0));
    CHECK_REFUSED(t, upsw_wait(t->ctx));
    check_lengths(t, ITEMS(int32_t, 5, 10000, 3), 0);
}

const test_case segment_cases[] = {
    {"segments: known answers, and empty segments", known_answers},
    {"segments: rows of many lengths", rows},
    {"segments: very short ones", short_segments},
    {"segments: indices that fit only a row", narrow_indices},
    {"segments: lengths around a block's window", window_edges},
    {"segments: random lengths", random_lengths},
    {"segments: a long one among many short ones", one_long},
    {"segments: a crowd of empty ones", crowd_of_empty},
    {"segments: one of 2^24 among many short ones", one_very_long, LARGE},
    {"segments: a top of 2^32 from a short row", huge_top, LARGE},
    {"segments: bad offsets are reported, and cause no stray access", bad_offsets},
    {NULL},
};
