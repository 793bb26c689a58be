/* Makes each sorting call on guarded arrays, and checks what it leaves. */
#include "app/verify.h"
#include "cases.h"
#include "common/lib/segments.h"
#include "common/reference/sort.h"

#include <string.h>

bool use_small_card(test *t)
{
    if (!UPSW_EMULATED || t->backend != UPSW_CUDA)
        return false;
    upsw_options options = upsw_default_options();
    options.device = 1;
    test_reopen(t, options);
    return true;
}

attempt attempt_on(test *t, const char *distribution_name, size_t count, upsw_type type)
{
    attempt a = {distribution_name, test_host(t, count, type)};
    if (strcmp(distribution_name, "awkward") == 0)
        fill_awkward(a.keys, count);
    else
        find_distribution(distribution_name)->fill(a.keys, count);
    return a;
}

static upsw_segments segments_of(attempt a)
{
    return a.segments ? *a.segments : upsw_by_rows(a.keys.count);
}

/* An attempt's arrays on the backend. */
typedef struct {
    upsw_segments segments;
    upsw_array in, out;
} placed;

static placed place(test *t, attempt a, const char *call)
{
    test_context(t, "%s of %zu %s, %s%s%s", call, a.keys.count, upsw_type_name(a.keys.type), a.name,
                 a.flags ? ", descending" : "", a.in_place ? ", in place" : "");
    placed p = {segments_of(a), test_input(t, a.keys, a.skew)};
    p.out = a.in_place ? p.in : test_output(t, a.keys.count, a.keys.type, 3 * a.skew);
    if (p.segments.kind == UPSW_BY_OFFSETS)
        p.segments.array = test_input(t, p.segments.array, a.skew);
    return p;
}

static void judge(test *t, attempt a, placed p, stable_order got)
{
    sort_answer answer = {a.keys, segments_of(a), a.flags, got.sorted, got.indices};
    short_text fault = sort_fault(&answer);
    check_that(t, !fault.text[0], fault.text, __FILE__, __LINE__);
    if (!a.in_place)
        CHECK_SAME(t, p.in, a.keys);
}

void check_keys(test *t, attempt a)
{
    placed p = place(t, a, "sort");
    CHECK_OK(t, a.segments ? upsw_segmented_sort(t->ctx, p.segments, p.in, p.out, a.flags)
                           : upsw_sort(t->ctx, p.in, p.out, a.flags));
    judge(t, a, p, (stable_order){test_download(t, p.out)});
}

stable_order check_stable(test *t, attempt a)
{
    placed p = place(t, a, "sort with indices");
    upsw_array indices = test_output(t, a.keys.count, UPSW_U32, a.skew);
    CHECK_OK(t, a.segments ? upsw_segmented_sort_with_indices(t->ctx, p.segments, p.in, p.out,
                                                              indices, a.flags)
                           : upsw_sort_with_indices(t->ctx, p.in, p.out, indices, a.flags));
    stable_order got = {test_download(t, p.out), test_download(t, indices)};
    judge(t, a, p, got);
    return got;
}

void check_both(test *t, attempt a)
{
    check_keys(t, a);
    check_stable(t, a);
    test_release(t);
}

void check_argsort(test *t, attempt a, stable_order order, upsw_type index_type)
{
    placed p = place(t, a, text_of("argsort into %s", upsw_type_name(index_type)).text);
    upsw_array indices = test_output(t, a.keys.count, index_type, a.skew);
    CHECK_OK(t, a.segments ? upsw_segmented_argsort(t->ctx, p.segments, p.in, indices, a.flags)
                           : upsw_argsort(t->ctx, p.in, indices, a.flags));
    upsw_array wanted = test_host(t, indices.count, index_type);
    for (size_t i = 0; i < wanted.count; i++)
        upsw_store(wanted, i, upsw_load(order.indices, i));
    CHECK_SAME(t, indices, wanted);
    CHECK_SAME(t, p.in, a.keys);
}

void check_pairs(test *t, attempt a, stable_order order, upsw_type value_type)
{
    placed p = place(t, a, text_of("pairs with %s values", upsw_type_name(value_type)).text);
    upsw_array values = fill_random(test_host(t, a.keys.count, value_type), 1);
    upsw_array values_in = test_input(t, values, a.skew);
    upsw_array values_out =
        a.in_place || a.values_in_place ? values_in : test_output(t, values.count, value_type, 0);
    CHECK_OK(t, upsw_sort_pairs(t->ctx, p.in, values_in, p.out, values_out, a.flags));
    CHECK_SAME(t, p.out, order.sorted);
    upsw_array wanted = test_host(t, values.count, value_type);
    if (t->failures == 0) /* or the indices may lead anywhere */
        reference_permute(values, order.indices, wanted);
    CHECK_SAME(t, values_out, wanted);
}

/* The first k items of each segment. The places that a short one leaves stay poisoned. */
static upsw_array tops_of(test *t, upsw_array items, upsw_offsets table, size_t k)
{
    upsw_array tops = test_host(t, k * table.segment_count, items.type);
    for (size_t segment = 0; segment < table.segment_count; segment++) {
        size_t start = upsw_offset_at(table, segment);
        size_t length = upsw_offset_at(table, segment + 1) - start;
        upsw_array top = upsw_slice(items, start, length < k ? length : k);
        memcpy(upsw_slice(tops, segment * k, k).data, top.data, upsw_bytes(top));
    }
    return tops;
}

void check_top(test *t, attempt a, stable_order order, size_t k, bool with_indices)
{
    placed p = place(t, a, text_of("top %zu", k).text);
    upsw_offsets table = upsw_offsets_of(segments_of(a), a.keys.count);
    upsw_array top = test_output(t, k * table.segment_count, a.keys.type, a.skew);
    upsw_array indices = test_output(t, with_indices ? top.count : 0, UPSW_U32, a.skew);
    CHECK_OK(t, a.segments ? upsw_segmented_top(t->ctx, p.segments, k, p.in, top, indices, a.flags)
                           : upsw_top(t->ctx, p.in, top, indices, a.flags));
    CHECK_SAME(t, top, tops_of(t, order.sorted, table, k));
    if (with_indices)
        CHECK_SAME(t, indices, tops_of(t, order.indices, table, k));
    CHECK_SAME(t, p.in, a.keys);
}
