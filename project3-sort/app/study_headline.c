/* Each of the library's calls against the best peer that it has. */
#include "calls.h"
#include "distributions.h"
#include "peers/peers.h"
#include "studies.h"
#include "workloads.h"

#include <stdlib.h>

enum { CPU_COUNT = 1 << 26, TOP_COUNT = 1000 };

typedef upsw_status call(const problem *p);

static void duel(bench *b, workload work, call *library, call *cub)
{
    bench_begin(b, work);
    bench_step(b, &(step){"library", ON_GPU, library}, DEFAULT_BLOCK_SIZE);
    bench_step(b, &(step){"cub", ON_GPU, cub}, DEFAULT_BLOCK_SIZE);
    bench_end(b, "cub");
}

#if UPSW_WITH_CUDA && !UPSW_EMULATED
/* CUB must write all the sorted keys. They go to memory that the context keeps between runs. */
static upsw_status redirect_keys(problem *p)
{
    p->out = p->in;
    return upsw_mirror_memory(p->ctx, upsw_bytes(p->in), &p->out.data);
}

/* The indices that it sorts along are ready beforehand, in `second_in`. */
static upsw_status argsort_cub(const problem *p)
{
    problem pairs = *p;
    pairs.second_out = p->out;
    UPSW_TRY(redirect_keys(&pairs));
    return pairs_cub(&pairs);
}

static upsw_status top_cub(const problem *p)
{
    problem whole = *p;
    UPSW_TRY(redirect_keys(&whole));
    UPSW_TRY(sort_cub(&whole));
    return upsw_copy(p->ctx, upsw_slice(whole.out, 0, p->out.count), p->out);
}
#endif

static void pairs(bench *b, upsw_type type)
{
    if (!fits_on_gpu(b, LARGE_COUNT, upsw_type_size(type) + sizeof(uint32_t)))
        return;
    workload work = pairs_workload(b->gpu, draw_keys("uniform", LARGE_COUNT, type));
    work.parameter = text_of("uniform");
    duel(b, work, pairs_library, IF_TOOLKIT(pairs_cub));
}

static void pairs_of_short_keys(bench *b)
{
    static const int key_bits = 16;
    upsw_array keys = fill_between(host_array(LARGE_COUNT, UPSW_U32), 1, 0, (1 << key_bits) - 1);
    workload work = pairs_workload(b->gpu, keys);
    work.parameter = text_of("below 2^%d", key_bits);
    work.details = &key_bits;
    duel(b, work, pairs_library, IF_TOOLKIT(pairs_cub));
}

static void argsort(bench *b)
{
    workload pairs = pairs_workload(b->gpu, draw_keys("uniform", LARGE_COUNT, UPSW_U32));
    free(pairs.wanted.data);
    workload work = {{"argsort u32"}, {"uniform"}, pairs.in, pairs.second_in, pairs.second_wanted};
    duel(b, work, argsort_library, IF_TOOLKIT(argsort_cub));
}

static void top(bench *b)
{
    workload work = keys_workload(b->gpu, draw_keys("normal", LARGE_COUNT, UPSW_F32));
    work.name = text_of("top %d f32", TOP_COUNT);
    work.parameter = text_of("normal");
    work.wanted.count = TOP_COUNT;
    duel(b, work, top_library, IF_TOOLKIT(top_cub));
}

static void host_to_host(bench *b)
{
    upsw_array keys = draw_keys("uniform", LARGE_COUNT, UPSW_I32);
    result_row rows[] = {bench_host_sort(b, &host_library, keys, (hybrid_plan){0}),
                         bench_host_sort(b, &host_thrust, keys, (hybrid_plan){0})};
    const result_row peer = rows[1];
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        if (rows[i].microseconds == 0)
            continue;
        rows[i].parameter = text_of("uniform");
        rows[i].peer = peer.microseconds > 0 ? peer.step : NULL;
        rows[i].peer_ratio = peer.microseconds / rows[i].microseconds;
        bench_record(b, rows[i]);
    }
    free(keys.data);
}

static void cpu_backend(bench *b)
{
    workload work = keys_workload(fastest_context(b), draw_keys("uniform", CPU_COUNT, UPSW_U32));
    work.parameter = text_of("uniform");
    bench_begin(b, work);
    bench_named(b, "library_cpu");
    bench_named(b, "std");
    bench_end(b, "std");
}

void study_headline(bench *b)
{
    for (size_t count = 1 << 16; count <= 1 << 24; count *= 2)
        duel_on_keys(b, "uniform", count, UPSW_U32);
    duel_on_keys(b, "uniform", LARGE_COUNT, UPSW_U32);
    duel_on_keys(b, "uniform", LARGE_COUNT, UPSW_U64);
    duel_on_keys(b, "normal", LARGE_COUNT, UPSW_F32);
    duel_on_keys(b, "normal", LARGE_COUNT, UPSW_F64);
    pairs(b, UPSW_U32);
    pairs(b, UPSW_U64);
    if (fits_on_gpu(b, LARGE_COUNT, 2 * sizeof(uint32_t))) {
        pairs_of_short_keys(b);
        argsort(b);
    }
    if (fits_on_gpu(b, LARGE_COUNT, sizeof(uint32_t))) {
        duel_on_segments(b);
        top(b);
        host_to_host(b);
    }
    if (b->args->backend != UPSW_CUDA && bench_fits(b, CPU_COUNT * sizeof(uint32_t)))
        cpu_backend(b);
}
