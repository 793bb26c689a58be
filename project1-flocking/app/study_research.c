/* Neighbour lists, and the transition in Vicsek's model. */
#include "checking.h"
#include "common/bench/timer.h"
#include "list_checking.h"
#include "studies.h"

#include <stdlib.h>

typedef struct {
    upsw_context *ctx;
    neighbour_lists_on_host arrays; /* but on the context's backend */
} list_call;

static upsw_status find_lists(const void *argument)
{
    const list_call *call = argument;
    const neighbour_lists_on_host *a = &call->arrays;
    return upsw_find_neighbours(call->ctx, &a->search, a->points, a->offsets, a->indices,
                                a->displacements);
}

/* Uniform points with 42 neighbours each, but for those near the faces. */
static void time_lists(bench *b, upsw_context *ctx, const char *step_name, bool has_outlier)
{
    const size_t count = UPSW_EMULATED ? 500 : 1 << 20, room = 43 * count, checked = 64;
    const upsw_array points = fill_random(host_array(3 * count, UPSW_F32), 1);
    if (has_outlier)
        upsw_store(points, 0, upsw_real(1e9));
    const upsw_neighbour_search search = {sizeof search, 3, cbrtf(42 / 4.18879f / (float)count)};
    list_call call = {ctx, {search, upload(ctx, points)}};
    must(ctx, upsw_alloc(ctx, &call.arrays.offsets, count + 1, UPSW_I32));
    must(ctx, upsw_alloc(ctx, &call.arrays.indices, room, UPSW_I32));
    const bool on_cpu = upsw_backend_of(ctx) == UPSW_CPU;
    const double microseconds =
        median_time((timed_call){ctx, find_lists, &call, .wall_clock = on_cpu});
    must(ctx, upsw_wait(ctx));

    const neighbour_lists_on_host found = {search, points, download(ctx, call.arrays.offsets),
                                           download(ctx, call.arrays.indices)};
    const short_text fault = check_lists(&found, count / checked, 1e-6);
    if (fault.text[0]) {
        printf("FAILED: %s: %s\n", step_name, fault.text);
        b->failures++;
    } else {
        bench_record(b,
                     (result_row){text_of(has_outlier ? "with a far outlier" : "uniform"),
                                  .step = step_name, .count = count, .microseconds = microseconds});
    }
    upsw_free(ctx, call.arrays.points);
    upsw_free(ctx, call.arrays.offsets);
    upsw_free(ctx, call.arrays.indices);
    free(points.data);
    free(found.offsets.data);
    free(found.indices.data);
}

void study_lists(bench *b)
{
    for (int has_outlier = 0; b->gpu && has_outlier < 2; has_outlier++)
        time_lists(b, b->gpu, "library", has_outlier);
    time_lists(b, b->cpu, "library_cpu", false);
}

/* A row's name is its noise, and its parameter the polarisation. */
void study_vicsek(bench *b)
{
    enum { NOISES = 9 };
    const size_t counts[] = {400, 10000, 1000000};
    float noises[NOISES];
    double polarisations[NOISES];
    for (int i = 0; i < NOISES; i++)
        noises[i] = 1 + (float)i / 2;
    for (size_t i = 0; i < sizeof counts / sizeof *counts && b->gpu && !UPSW_EMULATED; i++) {
        if (!bench_fits(b, counts[i] * NOISES * sizeof(boid)))
            return;
        const double microseconds =
            measure_vicsek(b->gpu, counts[i], 20000, UPSW_ARRAY(noises, NOISES), polarisations);
        for (int k = 0; k < NOISES; k++)
            bench_record(b, (result_row){text_of("%g", noises[k]),
                                         text_of("%.3f", polarisations[k]), .step = "library",
                                         .count = counts[i], .microseconds = microseconds});
    }
}
