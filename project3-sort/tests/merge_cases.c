/* Merging, and the sort of host memory, which merges when the GPU is too small. */
#include "app/verify.h"
#include "cases.h"
#include "common/reference/sort.h"

#include <string.h>

static upsw_array sorted_input(test *t, upsw_array keys, unsigned flags, size_t skew)
{
    upsw_array sorted = test_host(t, keys.count, keys.type);
    reference_sort(keys, sorted, flags);
    return test_input(t, sorted, skew);
}

static void check_sorted(test *t, attempt a, upsw_array sorted)
{
    short_text fault =
        sort_fault(&(sort_answer){a.keys, upsw_by_rows(a.keys.count), a.flags, sorted});
    check_that(t, !fault.text[0], fault.text, __FILE__, __LINE__);
}

static void check_merge(test *t, attempt a, size_t cut)
{
    const size_t count = a.keys.count;
    test_context(t, "%zu and %zu %s, %s", cut, count - cut, upsw_type_name(a.keys.type), a.name);
    upsw_array first = sorted_input(t, upsw_slice(a.keys, 0, cut), a.flags, 1);
    upsw_array second = sorted_input(t, upsw_slice(a.keys, cut, count - cut), a.flags, 2);
    upsw_array out = test_output(t, count, a.keys.type, cut % 4);
    CHECK_OK(t, upsw_merge(t->ctx, first, second, out, a.flags));
    check_sorted(t, a, test_download(t, out));
    test_release(t);
}

/* So many 64-bit keys that the GPU finds the borders between its tiles beforehand. */
static size_t long_merge(const test *t)
{
    return UPSW_EMULATED || t->backend == UPSW_CPU ? 140009 : 4500007;
}

static void merge_types(test *t)
{
    for (int turn = 0; turn < 2 * UPSW_TYPE_COUNT; turn++) {
        attempt a = attempt_on(t, turn % 3 ? "awkward" : "uniform", 9001, turn / 2);
        a.flags = turn % 2 ? UPSW_DESCENDING : 0;
        check_merge(t, a, 1000 + 301 * (size_t)turn);
    }
}

static void merge_shapes(test *t)
{
    const size_t counts[] = {0, 1, 2, 4095, 4096, t->slow ? 20011 : 200003};
    const char *const names[] = {"uniform", "sorted", "reversed", "all equal"};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++)
        for (size_t thirds = 0; thirds <= 3; thirds++)
            check_merge(t, attempt_on(t, names[(i + thirds) % 4], counts[i], UPSW_I32),
                        counts[i] * thirds / 3);

    const size_t many = long_merge(t);
    check_merge(t, attempt_on(t, "1000 distinct", many, UPSW_F64), many / 3);
}

/* The answer is unspecified, but the guards around it must hold. */
static void merge_unsorted(test *t)
{
    upsw_array keys = test_input(t, attempt_on(t, "uniform", 200003, UPSW_U32).keys, 0);
    keys.count /= t->slow ? 10 : 1;
    CHECK_OK(t, upsw_merge(t->ctx, keys, upsw_slice(keys, 5, keys.count / 2),
                           test_output(t, keys.count + keys.count / 2, keys.type, 0), 0));
    keys = test_input(t, attempt_on(t, "uniform", long_merge(t) / 2, UPSW_U64).keys, 0);
    CHECK_OK(t, upsw_merge(t->ctx, keys, keys, test_output(t, 2 * keys.count, keys.type, 0), 0));
}

static upsw_status sort_host_copy(test *t, attempt a, upsw_array *items)
{
    test_context(t, "%zu %s, %s", a.keys.count, upsw_type_name(a.keys.type), a.name);
    *items = test_host(t, a.keys.count, a.keys.type);
    memcpy(items->data, a.keys.data, upsw_bytes(a.keys));
    return upsw_sort_host(t->ctx, *items, a.flags);
}

static void check_host(test *t, attempt a)
{
    upsw_array items;
    CHECK_OK(t, sort_host_copy(t, a, &items));
    check_sorted(t, a, items);
    test_release(t);
}

static void host_types(test *t)
{
    for (upsw_type type = 0; type < UPSW_TYPE_COUNT; type++) {
        attempt a = attempt_on(t, "awkward", (size_t)type * type * type * 13, type);
        a.flags = type % 2 ? UPSW_DESCENDING : 0;
        check_host(t, a);
    }
    check_host(t, attempt_on(t, "normal",
                             t->slow                  ? 20011
                             : t->backend == UPSW_CPU ? 200003
                                                      : 7000003,
                             UPSW_F64));
}

static void host_in_pieces(test *t)
{
    const size_t count = t->slow ? 40009 : 3000017;
    for (size_t share = 1; share <= (t->slow ? 2 : 4); share *= 2) {
        test_use_budget(t);
        attempt a = attempt_on(t, share == 2 ? "awkward" : "normal", count, UPSW_F64);
        a.flags = share > 1 ? UPSW_DESCENDING : 0;
        t->budget.limit = upsw_bytes(a.keys) / share;
        check_host(t, a);
    }
}

static void host_without_room(test *t)
{
    test_use_budget(t);
    t->budget.limit = 0;
    attempt a = attempt_on(t, "uniform", 100003, UPSW_U32);
    upsw_array items;
    CHECK_STATUS(t, sort_host_copy(t, a, &items), UPSW_OUT_OF_MEMORY);
    CHECK_SAME(t, items, a.keys);
    t->budget.limit = SIZE_MAX;
    check_host(t, attempt_on(t, "uniform", 1000, UPSW_U32));
}

const test_case merge_cases[] = {
    {"merge: every type, in both directions", merge_types},
    {"merge: empty, uneven and disjoint inputs", merge_shapes},
    {"merge: unsorted inputs cause no stray write", merge_unsorted},
    {"host sort: every type", host_types},
    {"host sort: an array that the GPU cannot hold", host_in_pieces, ONLY_CUDA},
    {"host sort: with no room at all, the keys are untouched", host_without_room, ONLY_CUDA},
    {NULL},
};
