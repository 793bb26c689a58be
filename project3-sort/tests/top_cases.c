/* Top-k, at the shapes that take each of the GPU's ways: short rows, a descent, a long top, a sort.
 */
#include "cases.h"

enum { MOST_TOP = 2048 }; /* for a descent, on a card with the most shared memory */

static unsigned direction(size_t turn)
{
    return turn % 2 ? UPSW_DESCENDING : 0;
}

/* The stable order, from the CPU backend, whose own is checked elsewhere. */
static stable_order order_on_cpu(test *t, attempt a)
{
    const stable_order order = {test_host(t, a.keys.count, a.keys.type),
                                test_host(t, a.keys.count, UPSW_U32)};
    const upsw_segments segments = a.segments ? *a.segments : upsw_by_rows(a.keys.count);
    upsw_context *cpu = NULL;
    if (CHECK_OK(t, upsw_create(&cpu, UPSW_CPU)))
        CHECK_OK(t, upsw_segmented_sort_with_indices(cpu, segments, a.keys, order.sorted,
                                                     order.indices, a.flags));
    upsw_destroy(cpu);
    return order;
}

static void every_size(test *t)
{
    const size_t count = t->slow ? 40009 : 700001;
    const size_t sizes[] = {0, 1, 1000, MOST_TOP, MOST_TOP + 1, FINISH_SIZE + 1, count};
    attempt a = attempt_on(t, "normal", count, UPSW_F32);
    a.flags = UPSW_DESCENDING;
    const stable_order order = order_on_cpu(t, a);
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
        check_top(t, a, order, sizes[i], i % 2 == 0);
}

static void every_type(test *t)
{
    for (upsw_type type = 0; type < UPSW_TYPE_COUNT; type++) {
        attempt a = attempt_on(t, "awkward", type % 3 ? 1700 : 150099, type);
        a.flags = direction(type);
        a.skew = type % 4;
        const stable_order order = order_on_cpu(t, a);
        check_top(t, a, order, 300, type < UPSW_F64);
        check_top(t, a, order, 1 + type, true);
        test_release(t);
    }
}

static void every_distribution(test *t)
{
    const size_t count = t->slow ? 50021 : t->backend == UPSW_CPU ? 140009 : 1700001;
    use_small_card(t);
    for (const distribution *each = distributions; each->name; each++) {
        const upsw_type type = each->of_floats ? UPSW_F64 : UPSW_U32;
        attempt a = attempt_on(t, each->name, count, type);
        a.flags = direction(each - distributions);
        const stable_order order = order_on_cpu(t, a);
        check_top(t, a, order, t->slow ? 500 : 1000, true);
        check_top(t, a, order, 17, true);
        test_release(t);
    }
}

/* Few distinct keys make groups tie, and the best keys lie outside the whole groups. */
static void few_of_very_many(test *t)
{
    const upsw_type types[] = {UPSW_F32, UPSW_U8, UPSW_I16, UPSW_F64};
    const size_t count = (UPSW_EMULATED ? 1 << 19 : (t->slow ? 5 << 22 : 1 << 27)) + 300;
    use_small_card(t);
    for (size_t turn = 0; turn < (UPSW_EMULATED ? 4 : 2); turn++) {
        attempt a = attempt_on(t, turn % 2 ? "1000 distinct" : "normal", count, types[turn]);
        a.flags = direction(turn / 2);
        a.skew = turn;
        const upsw_scalar best = a.flags ? upsw_highest(a.keys.type) : upsw_lowest(a.keys.type);
        upsw_store(a.keys, count - 1, best);
        upsw_store(a.keys, 2, best);
        const stable_order order = order_on_cpu(t, a);
        check_top(t, a, order, 99, true);
        check_top(t, a, order, MOST_TOP + 1, turn < 3);
        check_top(t, a, order, count / 1000, true);
        test_release(t);
    }
}

/* A segment has only k whole groups of groups, and its best keys lie outside those, at both ends.
 */
static void best_at_the_ends(test *t)
{
    const size_t sizes[] = {3, 9, 40, 1000}, group = 32;
    for (size_t turn = 0; turn < (t->slow ? 3 : 4); turn++) {
        const size_t k = sizes[turn], count = (k + 2) * group * group - 1;
        const upsw_segments segments = upsw_by_offsets(ITEMS(uint64_t, 0, 1, count));
        for (int tied = 0; tied < 2; tied++) {
            attempt a = attempt_on(t, tied ? "all equal" : "organ pipe", count, UPSW_U32);
            a.segments = &segments;
            check_top(t, a, order_on_cpu(t, a), k, true);
        }
        test_release(t);
    }
}

/* Row r keeps its first r keys, as attention's causal mask does; the rest are the worst there is.
 */
static void mask_rows(attempt a, size_t length)
{
    const upsw_scalar worst = a.flags ? upsw_lowest(a.keys.type) : upsw_highest(a.keys.type);
    for (size_t i = 0; i < a.keys.count; i++)
        if (i % length > i / length)
            upsw_store(a.keys, i, worst);
}

static void rows(test *t)
{
    const char *const names[] = {"uniform", "awkward", "16 distinct", "sorted", "all equal"};
    const struct {
        size_t length, k;
    } shapes[] = {{16, 32},   {31, 4},   {33, 32},   {256, 8},   {257, 1},     {1024, 32},
                  {1025, 32}, {999, 33}, {4609, 50}, {8192, 64}, {20001, 600}, {50257, 1}};
    for (size_t turn = 0; turn < 3 * sizeof shapes / sizeof *shapes; turn++) {
        const upsw_segments segments = upsw_by_rows(shapes[turn / 3].length);
        const size_t row_count = (t->slow ? 9000 : 2000000) / segments.row_length + 2;
        attempt a = attempt_on(t, names[turn % 5], row_count * segments.row_length,
                               turn * 5 % UPSW_TYPE_COUNT);
        a.segments = &segments;
        a.flags = direction(turn);
        a.skew = turn % 4;
        if (turn % 3 == 2)
            mask_rows(a, segments.row_length);
        check_top(t, a, order_on_cpu(t, a), shapes[turn / 3].k, turn % 7);
        test_release(t);
    }
}

static void one_huge_segment(test *t)
{
    const int huge = t->slow ? 200003 : 20000003;
    const upsw_segments segments =
        upsw_by_offsets(ITEMS(int32_t, 0, 0, 5, 70, 1100, huge, huge, huge + 31, huge + 4000));
    for (size_t turn = 0; turn < 2; turn++) {
        attempt a = attempt_on(t, turn ? "reversed" : "awkward", huge + 4000, UPSW_F32);
        a.segments = &segments;
        a.skew = turn;
        check_top(t, a, order_on_cpu(t, a), 20, true);
        test_release(t);
    }
}

const test_case top_cases[] = {
    {"top: every size", every_size},
    {"top: every type", every_type},
    {"top: every distribution", every_distribution},
    {"top: a few of very many", few_of_very_many, ONLY_CUDA},
    {"top: the best keys at both ends", best_at_the_ends, ONLY_CUDA},
    {"top: rows with ties, NaNs and masks", rows},
    {"top: one huge segment among short ones", one_huge_segment},
    {NULL},
};
