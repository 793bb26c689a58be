/* The program's own parts: its checker, its timed kernel and its example. */
#include "app/measure.h"
#include "app/recurrence.h"
#include "cases.h"

#include <string.h>

static void tile_is_known(test *t)
{
    tile input = tile_after(0), once = tile_after(1);
    CHECK(t, input.items[16] == 16 && input.items[17] == 0 && input.items[1023] == 3);
    CHECK_SAME(t, UPSW_ARRAY(once.items, 5), ITEMS(int32_t, 0, 0, 1, 3, 6));
    CHECK(t, once.items[1023] == 8163 && once.total == 8166);
}

static void faults_are_named(test *t)
{
    const tile wanted = tile_after(1);
    tile got = wanted;
    upsw_array items = UPSW_ARRAY(got.items, TILE_SIZE), total = UPSW_ARRAY(&got.total, 1);
    CHECK(t, !first_fault(items, total, &wanted).text[0]);
    got.total = -1;
    CHECK(t, !strcmp(first_fault(items, total, &wanted).text, "the total is -1, not 8166"));
    got.items[4] = got.items[1023] = 7;
    CHECK(t, !strcmp(first_fault(items, total, &wanted).text, "offset 4 is 7, not 6"));
}

static void scans_follow_each_other(test *t)
{
    for (int threads = t->slow ? 128 : TILE_SIZE; threads >= FEWEST_THREADS; threads /= 2) {
        for (const step *each = block_scan_steps; each <= &block_scan_steps[STEP_library]; each++) {
            if (!has_shape(each, threads))
                continue;
            measurement result = measure(t->ctx, each, threads, IN_ONE_BLOCK, 1);
            test_context(t, "%s, %s: %s", each->name, shape_name(threads).text, result.fault.text);
            CHECK(t, !result.fault.text[0]);
        }
    }
}

#if UPSW_WITH_CUDA
static void check_recurrence(test *t, upsw_array a, upsw_array b, double tolerance)
{
    const float start = 5;
    upsw_array wanted = test_host(t, a.count, UPSW_F32), y = test_output(t, a.count, UPSW_F32, 1);
    double running = start;
    for (size_t i = 0; i < a.count; i++) {
        running = ((float *)a.data)[i] * running + ((float *)b.data)[i];
        ((float *)wanted.data)[i] = (float)running;
    }
    CHECK_OK(t, solve_recurrence(t->ctx, test_input(t, a, 0).data, test_input(t, b, 3).data, start,
                                 y.data, y.count));
    CHECK_CLOSE(t, y, wanted, tolerance);
}

static void recurrence(test *t)
{
    const size_t counts[] = {0, 1, 1023, 1024, 1025, t->slow ? 70001 : 5000011};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        test_context(t, "%zu items", counts[i]);
        upsw_array a = test_host(t, counts[i], UPSW_F32), b = test_host(t, counts[i], UPSW_F32);
        check_recurrence(t, fill_random(a, 1), fill_random(b, 2), 1e-5);

        /* Those a soon forget an error. These never do, and keep every sum exact. */
        for (size_t k = 0; k < a.count; k++)
            store_whole(a, k, random_word(3, k) % 2 ? 1 : -1);
        check_recurrence(t, a, fill_between(b, 4, -3, 3), 0);
        test_release(t);
    }
}
#endif

const test_case program_cases[] = {
    {"the CPU's scan of the tile has the known values", tile_is_known, ONLY_CPU},
    {"a wrong item or total is named, with both values", faults_are_named, ONLY_CPU},
    {"the timed kernel scans its own results", scans_follow_each_other, ONLY_CUDA},
    {"the recurrence y[i] = a[i] * y[i-1] + b[i]", IF_CUDA(recurrence), ONLY_CUDA},
    {NULL},
};
