/* Arguments that are each well formed, but do not go together. */
#include "cases.h"

enum { COUNT = 300 };

static upsw_array fresh(test *t, size_t count, upsw_type type)
{
    return test_output(t, count, type, 0);
}

static void mismatches(test *t)
{
    upsw_context *ctx = t->ctx;
    upsw_array keys = fresh(t, COUNT, UPSW_U32), out = fresh(t, COUNT, UPSW_U32), none = {0};
    upsw_array longer = fresh(t, COUNT + 1, UPSW_U32), reals = fresh(t, COUNT, UPSW_F32);
    CHECK_REFUSED(t, upsw_sort(ctx, keys, out, UPSW_EXCLUSIVE));
    CHECK_REFUSED(t, upsw_sort(ctx, keys, longer, 0));
    CHECK_REFUSED(t, upsw_sort(ctx, keys, reals, 0));
    CHECK_REFUSED(t, upsw_sort_pairs(ctx, keys, longer, keys, longer, 0));
    CHECK_REFUSED(t, upsw_sort_pairs(ctx, keys, reals, keys, out, 0));
    CHECK_REFUSED(t, upsw_argsort(ctx, keys, reals, 0));
    CHECK_REFUSED(t, upsw_argsort(ctx, keys, fresh(t, COUNT, UPSW_U8), 0));
    CHECK_REFUSED(t, upsw_argsort(ctx, upsw_slice(keys, 0, 129), fresh(t, 129, UPSW_I8), 0));
    CHECK_REFUSED(t, upsw_sort_with_indices(ctx, keys, none, out, 0));
    CHECK_REFUSED(t, upsw_top(ctx, keys, longer, none, 0));
    CHECK_REFUSED(t, upsw_top(ctx, upsw_slice(keys, 0, 0), out, none, 0));
    CHECK_REFUSED(t, upsw_top(ctx, keys, out, longer, 0));
    CHECK_REFUSED(t, upsw_merge(ctx, keys, keys, out, 0));
    CHECK_REFUSED(t, upsw_merge(ctx, keys, upsw_slice(reals, 0, 1), longer, 0));
    CHECK_REFUSED(t, upsw_sort_host(ctx, ITEMS(float, 2, 1), UPSW_EXCLUSIVE));
    CHECK_REFUSED(t, upsw_sort_host(ctx, upsw_view(NULL, 2, UPSW_F32), 0));
    CHECK_REFUSED(t, upsw_sort_host(NULL, ITEMS(float, 2, 1), 0));
    CHECK(t, test_untouched(t, out) && test_untouched(t, longer) && test_untouched(t, reals));
}

static void overlaps(test *t)
{
    upsw_context *ctx = t->ctx;
    upsw_array room = fresh(t, COUNT + 1, UPSW_U32), other = fresh(t, COUNT, UPSW_U32);
    upsw_array keys = upsw_slice(room, 0, COUNT), shifted = upsw_slice(room, 1, COUNT);
    CHECK_REFUSED(t, upsw_sort(ctx, keys, shifted, 0));
    CHECK_REFUSED(t, upsw_sort_pairs(ctx, other, keys, other, shifted, 0));
    CHECK_REFUSED(t, upsw_sort_pairs(ctx, keys, other, other, keys, 0));
    CHECK_REFUSED(t, upsw_argsort(ctx, keys, keys, 0));
    CHECK_REFUSED(t, upsw_sort_with_indices(ctx, keys, other, other, 0));
    CHECK_REFUSED(t, upsw_top(ctx, keys, keys, other, 0));
    CHECK_REFUSED(t, upsw_merge(ctx, keys, upsw_slice(other, 0, 1), room, 0));
    CHECK_REFUSED(t, upsw_segmented_sort(ctx, upsw_by_offsets(keys), other, keys, 0));
    CHECK(t, test_untouched(t, room) && test_untouched(t, other));
}

static void bad_segments(test *t)
{
    upsw_context *ctx = t->ctx;
    upsw_array keys = fresh(t, COUNT, UPSW_U32), out = fresh(t, COUNT, UPSW_U32), none = {0};
    CHECK_STATUS(t, upsw_segmented_sort(ctx, upsw_by_keys(keys), keys, out, 0), UPSW_UNSUPPORTED);
    CHECK_REFUSED(t, upsw_segmented_sort(ctx, upsw_by_rows(7), keys, out, 0));
    CHECK_REFUSED(t, upsw_segmented_sort(ctx, upsw_by_rows(0), keys, out, 0));
    CHECK_REFUSED(t, upsw_segmented_sort(ctx, upsw_by_offsets(none), keys, out, 0));
    CHECK_REFUSED(t, upsw_segmented_top(ctx, upsw_by_rows(10), 3, keys, out, none, 0));
    CHECK_REFUSED(t, upsw_segmented_top(ctx, upsw_by_rows(10), SIZE_MAX, keys, out, none, 0));
    CHECK(t, test_untouched(t, out));
}

static void bad_lookups(test *t)
{
    upsw_context *ctx = t->ctx;
    upsw_array keys = fresh(t, COUNT, UPSW_U32), out = fresh(t, COUNT, UPSW_U32), none = {0};
    upsw_array two = upsw_slice(out, 0, 2), reals = fresh(t, COUNT, UPSW_F32);
    const upsw_segments whole = upsw_by_rows(COUNT);
    const uint64_t places[] = {1, 2};
    CHECK_REFUSED(t, upsw_nth(ctx, whole, keys, NULL, 2, two, none, 0));
    CHECK_REFUSED(t, upsw_nth(ctx, whole, keys, places, 2, out, none, 0));
    CHECK_REFUSED(t, upsw_nth(ctx, whole, out, places, 2, two, none, 0));
    CHECK_REFUSED(t, upsw_nth(ctx, whole, keys, places, 2, two, fresh(t, 2, UPSW_U8), 0));
    if (t->backend == UPSW_CUDA)
        CHECK_REFUSED(t, upsw_nth(ctx, whole, keys, fresh(t, 2, UPSW_U64).data, 2, two, none, 0));
    CHECK_REFUSED(t, upsw_search(ctx, keys, reals, out, 0));
    CHECK_REFUSED(t, upsw_search(ctx, keys, keys, two, 0));
    CHECK_REFUSED(t, upsw_search(ctx, keys, out, out, 0));
    CHECK_REFUSED(t, upsw_search(ctx, keys, keys, out, UPSW_REVERSE));
    CHECK_REFUSED(t, upsw_search(ctx, upsw_slice(keys, 0, 256), two, fresh(t, 2, UPSW_U8), 0));
    CHECK(t, test_untouched(t, out));
}

static void bad_ids(test *t)
{
    upsw_context *ctx = t->ctx;
    upsw_array ids = fresh(t, COUNT, UPSW_I32), out = fresh(t, COUNT, UPSW_I32);
    upsw_array reals = fresh(t, COUNT, UPSW_F32), offsets = fresh(t, 10, UPSW_I32);
    CHECK_REFUSED(t, upsw_reduce_by_id(ctx, reals, 1, ids, out, UPSW_SUM));
    CHECK_REFUSED(t, upsw_reduce_by_id(ctx, ids, 0, ids, out, UPSW_SUM));
    CHECK_REFUSED(t, upsw_reduce_by_id(ctx, ids, 2, ids, out, UPSW_SUM));
    CHECK_REFUSED(t, upsw_reduce_by_id(ctx, upsw_slice(ids, 0, 100), 3, ids, offsets, UPSW_SUM));
    CHECK_REFUSED(t, upsw_reduce_by_id(ctx, ids, 1, reals, out, UPSW_SUM));
    CHECK_REFUSED(t, upsw_reduce_by_id(ctx, ids, 1, out, out, UPSW_SUM));
    CHECK_REFUSED(t, upsw_count_ids(ctx, ids, reals));
    CHECK_REFUSED(t, upsw_count_ids(ctx, ids, fresh(t, 9, UPSW_U16)));
    CHECK_REFUSED(t, upsw_count_ids(ctx, out, out));
    const size_t bad_groups[] = {7, 10, SIZE_MAX};
    for (size_t i = 0; i < sizeof bad_groups / sizeof *bad_groups; i++)
        CHECK_REFUSED(t, upsw_group(ctx, ids, bad_groups[i], out, offsets));
    CHECK_REFUSED(t, upsw_group(ctx, ids, 9, fresh(t, COUNT, UPSW_U8), offsets));
    CHECK_REFUSED(t, upsw_group(ctx, out, 9, out, offsets));
    CHECK(t, test_untouched(t, out) && test_untouched(t, offsets));
}

const test_case refusal_cases[] = {
    {"refused: flags, types and counts that do not match", mismatches},
    {"refused: arrays that overlap", overlaps},
    {"refused: segments that do not fit the keys", bad_segments},
    {"refused: places and queries", bad_lookups},
    {"refused: ids and groups", bad_ids},
    {NULL},
};
