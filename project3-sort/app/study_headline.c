/* Sorts of whole arrays against their best peers: large ones, and small. */
#include "calls.h"
#include "distributions.h"
#include "peers/peers.h"
#include "studies.h"
#include "workloads.h"

#include <stdlib.h>

static const step pairs_peers[] = {CUB_STEP(pairs_cub), {NULL}};

#if UPSW_WITH_CUDA && !UPSW_EMULATED
/* The indices that CUB sorts along are ready beforehand, in `second_in`. It must write the sorted
 * keys too: they go to memory that the context keeps between runs. */
static upsw_status argsort_cub(const problem *p)
{
    problem pairs = *p;
    pairs.second_out = p->out;
    UPSW_TRY(upsw_mirror_memory(p->ctx, upsw_bytes(p->in), &pairs.out.data));
    return pairs_cub(&pairs);
}
#endif

static void pairs(bench *b, upsw_type type)
{
    if (!fits_on_gpu(b, LARGE_COUNT, upsw_type_size(type) + sizeof(uint32_t)))
        return;
    workload work = pairs_workload(b->gpu, draw_keys("uniform", LARGE_COUNT, type));
    work.parameter = text_of("uniform");
    bench_duel(b, work, pairs_library, pairs_peers);
}

/* Only CUB is told how few bits the keys use. */
static void pairs_of_short_keys(bench *b, size_t count, upsw_type type, int key_bits)
{
    upsw_array keys = fill_between(host_array(count, type), 1, 0, (INT64_C(1) << key_bits) - 1);
    workload work = pairs_workload(b->gpu, keys);
    work.parameter = text_of("below 2^%d", key_bits);
    work.details = &key_bits;
    bench_duel(b, work, pairs_library, pairs_peers);
}

void duel_with_indices(bench *b, const char *name, upsw_array keys)
{
    workload work = pairs_workload(b->gpu, keys);
    work.name = text_of("with indices %s", upsw_type_name(keys.type));
    work.parameter = text_of("%s", name);
    bench_duel(b, work, with_indices_library, pairs_peers);
}

static void argsort(bench *b)
{
    workload pairs = pairs_workload(b->gpu, draw_keys("uniform", LARGE_COUNT, UPSW_U32));
    free(pairs.wanted.data);
    workload work = {{"argsort u32"}, {"uniform"}, pairs.in, pairs.second_in, pairs.second_wanted};
    bench_duel(b, work, argsort_library, (const step[]){CUB_STEP(argsort_cub), {NULL}});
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

void study_headline(bench *b)
{
    duel_on_keys(b, "uniform", LARGE_COUNT, UPSW_U32);
    duel_on_keys(b, "uniform", LARGE_COUNT, UPSW_U64);
    duel_on_keys(b, "normal", LARGE_COUNT, UPSW_F32);
    duel_on_keys(b, "normal", LARGE_COUNT, UPSW_F64);
    pairs(b, UPSW_U32);
    pairs(b, UPSW_U64);
    if (fits_on_gpu(b, LARGE_COUNT, 2 * sizeof(uint32_t))) {
        pairs_of_short_keys(b, LARGE_COUNT, UPSW_U32, 16);
        argsort(b);
    }
    if (fits_on_gpu(b, LARGE_COUNT, sizeof(uint32_t)))
        host_to_host(b);
}

void study_small(bench *b)
{
    const size_t counts[] = {1 << 12, 1 << 14, 1 << 15, 1 << 16, 1 << 17, 300000, 1 << 20, 1 << 24};
    const char *const uneven[] = {"all equal", "16 distinct", "sorted", "Zipf", "one outlier"};
    const char *const shapes[] = {"uniform", "3 words ANDed", "0 or 1"};
    const upsw_type narrow[] = {UPSW_U8, UPSW_I16, UPSW_U32};
    const size_t past_two_launches = 3000000, past_passes = 1 << 23;
    if (!b->gpu)
        return;
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++)
        duel_on_keys(b, "uniform", counts[i], UPSW_U32);
    for (size_t i = 0; i < sizeof uneven / sizeof *uneven; i++)
        duel_on_keys(b, uneven[i], 1 << 16, UPSW_U32);
    duel_on_keys(b, "normal", 1 << 16, UPSW_F32);
    for (size_t k = 0; k < sizeof shapes / sizeof *shapes; k++) {
        duel_on_keys(b, shapes[k], past_two_launches, UPSW_U32);
        for (size_t i = 0; i < sizeof narrow / sizeof *narrow; i++) {
            duel_with_indices(b, shapes[k], draw_keys(shapes[k], 1 << 18, narrow[i]));
            duel_with_indices(b, shapes[k], draw_keys(shapes[k], past_two_launches, narrow[i]));
        }
    }
    for (size_t k = 0; k < sizeof shapes / sizeof *shapes; k++) {
        duel_on_keys(b, shapes[k], past_passes, UPSW_U32);
        duel_with_indices(b, shapes[k], draw_keys(shapes[k], past_passes, UPSW_U32));
        duel_on_keys(b, shapes[k], past_two_launches / 2, UPSW_U64);
    }
    pairs_of_short_keys(b, 5000000, UPSW_U32, 16);
    pairs_of_short_keys(b, 5000000, UPSW_U64, 45);
}
