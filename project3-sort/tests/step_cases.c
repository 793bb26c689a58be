/* The hybrid sort, as a learner calls it. */
#include "app/workloads.h"
#include "cases.h"
#include "common/reference/sort.h"
#include "steps/hybrid.h"

static void check_hybrid(test *t, attempt a, hybrid_plan plan)
{
    test_context(t, "%zu %s, %d CPU threads, blocks of %d", a.keys.count,
                 upsw_type_name(a.keys.type), plan.cpu_threads, plan.block_size);
    upsw_array wanted = test_host(t, a.keys.count, a.keys.type);
    reference_sort(a.keys, wanted, 0);
    CHECK_OK(t, plan.pairs_per_cpu_thread
                    ? hybrid_merge_sort_with(t->ctx, a.keys, plan)
                    : hybrid_merge_sort(t->ctx, a.keys, plan.cpu_threads, plan.block_size));
    CHECK_SAME(t, a.keys, wanted);
    test_release(t);
}

static void hybrid_types(test *t)
{
    for (upsw_type type = 0; type < UPSW_TYPE_COUNT; type++) {
        check_hybrid(t, attempt_on(t, "awkward", 1500 + type, type), (hybrid_plan){2});
        check_hybrid(t, attempt_on(t, "normal", 3000 - type, type), (hybrid_plan){2});
    }
}

static void hybrid_settings(test *t)
{
    const hybrid_plan plans[] = {{0, 0}, {1, 1}, {3, 1024}, {1024, 33}, {1, 7, 1}, {2, 32, 2}};
    const size_t counts[] = {0, 1, 2, 3, 4096, 4097};
    for (size_t i = 0; i < sizeof plans / sizeof *plans; i++)
        for (size_t k = 0; k < sizeof counts / sizeof *counts; k++)
            if (plans[i].cpu_threads < 1024 || counts[k] < 4) /* a sandbox may not allow so many */
                check_hybrid(t, attempt_on(t, "uniform", counts[k], UPSW_I32), plans[i]);
}

static void hybrid_refusals(test *t)
{
    upsw_array items = ITEMS(int32_t, 2, 1);
    CHECK_REFUSED(t, hybrid_merge_sort(t->ctx, items, -1, 8));
    CHECK_REFUSED(t, hybrid_merge_sort(t->ctx, items, 1025, 8));
    CHECK_REFUSED(t, hybrid_merge_sort(t->ctx, items, 8, -1));
    CHECK_REFUSED(t, hybrid_merge_sort(t->ctx, items, 8, 1025));
    CHECK_REFUSED(t, hybrid_merge_sort(t->ctx, upsw_view(NULL, 2, UPSW_I32), 8, 8));
    CHECK_REFUSED(t, hybrid_merge_sort(NULL, items, 8, 8));
    CHECK_SAME(t, items, ITEMS(int32_t, 2, 1));
}

/* That it fails also shows that the GPU has a part in it. */
static void hybrid_without_room(test *t)
{
    test_use_budget(t);
    t->budget.limit = 0;
    upsw_array items = attempt_on(t, "uniform", 100003, UPSW_I32).keys;
    CHECK_STATUS(t, hybrid_merge_sort(t->ctx, items, 0, 0), UPSW_OUT_OF_MEMORY);
    CHECK_SAME(t, items, attempt_on(t, "uniform", items.count, UPSW_I32).keys);
}

const test_case step_cases[] = {
    {"hybrid: every type", hybrid_types},
    {"hybrid: any length, thread count, block size and hand-over", hybrid_settings},
    {"hybrid: bad arguments are refused", hybrid_refusals},
    {"hybrid: with no room on the GPU, the keys are untouched", hybrid_without_room, ONLY_CUDA},
    {NULL},
};
