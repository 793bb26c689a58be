/* The hybrid sort against other sorts, and its three settings: CPU threads, block size and
 * hand-over. */
#include "distributions.h"
#include "studies.h"

#include <limits.h>
#include <stdlib.h>

enum { COUNT = 1 << 20, RACE_COUNT = 1 << 24 };

static void record(bench *b, result_row row, unsigned parameter)
{
    row.parameter = text_of("%u", parameter);
    if (row.microseconds > 0)
        bench_record(b, row);
}

void study_hybrid(bench *b)
{
    const step without_gpu = {"hybrid_without_gpu", host_hybrid.kind, host_hybrid.run};
    const step *const sorts[] = {&host_std,    &without_gpu,  &host_hybrid,
                                 &host_thrust, &host_library, NULL};
    upsw_array keys = draw_keys("uniform", RACE_COUNT, UPSW_I32);
    for (size_t i = 0; b->gpu && sorts[i]; i++) {
        hybrid_plan plan = {.pairs_per_cpu_thread = sorts[i] == &without_gpu ? UINT_MAX : 0};
        result_row row = bench_host_sort(b, sorts[i], keys, plan);
        if (row.microseconds > 0)
            bench_record(b, row);
    }
    free(keys.data);
}

void study_threads(bench *b)
{
    const int block_sizes[] = {1, 8, 32, 128, 1024};
    upsw_array keys = draw_keys("uniform", COUNT, UPSW_I32);
    for (int threads = 1; threads <= 16; threads *= 2)
        for (size_t i = 0; i < sizeof block_sizes / sizeof *block_sizes; i++) {
            hybrid_plan plan = {threads, block_sizes[i]};
            record(b, bench_host_sort(b, &host_hybrid, keys, plan), threads);
        }
    free(keys.data);
}

/* If the rule is sound, one number of pairs for each thread is best at every count of threads. */
void study_hand_over(bench *b)
{
    upsw_array keys = draw_keys("uniform", COUNT, UPSW_I32);
    for (int threads = 2; threads <= HYBRID_CPU_THREADS; threads *= 4)
        for (unsigned pairs = 1; pairs <= 1024; pairs *= 2) {
            hybrid_plan plan = {threads, HYBRID_BLOCK_SIZE, pairs};
            result_row row = bench_host_sort(b, &host_hybrid, keys, plan);
            row.name = text_of("%d CPU threads", threads);
            record(b, row, pairs);
        }
    free(keys.data);
}
