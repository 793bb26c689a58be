/* The list of studies, and those that only set the ladders' steps against each other. */
#include "studies.h"
#include "peers/peers.h"
#include "workloads.h"

enum {
    LARGE_COUNT = 1 << 28,
    CPU_COUNT = 1 << 26 /* far beyond any cache, and still quick on one core */
};

static const double headline_shares[] = {0.01, 0.5, 0.99};

void bench_named(bench *b, const ladder *which, const char *name)
{
    bench_step(b, find_step(which->steps, name), DEFAULT_BLOCK_SIZE);
}

static void duel(bench *b, const ladder *which, workload work)
{
    const bool narrow = which == &scan_ladder && upsw_type_size(work.in.type) < sizeof(int);
    const step peers[] = {*find_step(which->steps, "cub"),
                          {"cub_narrow", ON_GPU, narrow ? IF_TOOLKIT(scan_cub_narrow) : NULL},
                          {NULL}};
    bench_duel(b, work, find_step(which->steps, "library")->run, peers);
}

static void duel_on_cpu(bench *b, const ladder *which, workload work)
{
    bench_begin(b, work);
    bench_cpu_backend(b, find_step(which->steps, "library_cpu")->run);
    bench_named(b, which, "std");
    bench_end(b, "std");
}

static workload off_alignment(workload work)
{
    work.name = text_of("%s off alignment", work.name.text);
    work.skew = 1;
    return work;
}

static void headline_on_gpu(bench *b)
{
    const upsw_type types[] = {UPSW_I8, UPSW_I16, UPSW_I32, UPSW_I64, UPSW_F32, UPSW_F64};
    const ladder *scan = &scan_ladder, *compaction = &compaction_ladder;
    for (size_t count = 1 << 12; count <= 1 << 20; count *= 4)
        duel(b, scan, scan_workload(count, UPSW_I32));
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        if (bench_fits(b, LARGE_COUNT * upsw_type_size(types[i])))
            duel(b, scan, scan_workload(LARGE_COUNT, types[i]));
    if (!bench_fits(b, LARGE_COUNT * sizeof(int32_t)))
        return;
    for (size_t i = 0; i < sizeof headline_shares / sizeof *headline_shares; i++)
        duel(b, compaction, compaction_workload(LARGE_COUNT, UPSW_I32, headline_shares[i]));
    duel(b, scan, off_alignment(scan_workload(LARGE_COUNT, UPSW_I32)));
    duel(b, compaction, off_alignment(compaction_ladder.make(LARGE_COUNT)));
}

static void headline(bench *b)
{
    if (b->gpu)
        headline_on_gpu(b);
    if (!bench_fits(b, CPU_COUNT * sizeof(int32_t)))
        return;
    duel_on_cpu(b, &scan_ladder, scan_workload(CPU_COUNT, UPSW_I32));
    for (size_t i = 0; i < sizeof headline_shares / sizeof *headline_shares; i++)
        duel_on_cpu(b, &compaction_ladder,
                    compaction_workload(CPU_COUNT, UPSW_I32, headline_shares[i]));
}

static void block_sizes(bench *b)
{
    study_block_sizes(b, &scan_ladder, 1 << 9, "cub");
    study_block_sizes(b, &scan_ladder, COURSE_COUNT, "cub");
    study_block_sizes(b, &compaction_ladder, 1 << 9, "cub");
    study_block_sizes(b, &compaction_ladder, COURSE_COUNT, "cub");
}

/* The CPU's steps stop early: by then their time is a straight line, and most of the study's. */
static void sizes_of(bench *b, const ladder *which)
{
    enum { MOST_STEPS = 64 };
    step on_gpu[MOST_STEPS + 1] = {{NULL}};
    int count = 0;
    for (const step *each = which->steps; each->name && count < MOST_STEPS; each++)
        if (each->kind != ON_CPU)
            on_gpu[count++] = *each;
    study_sizes(b, which, 8, COURSE_POWER, "cub");
    if (b->gpu)
        study_sizes(b, &(ladder){which->make, on_gpu}, COURSE_POWER + 2, 28, "cub");
}

static void sizes(bench *b)
{
    sizes_of(b, &scan_ladder);
    sizes_of(b, &compaction_ladder);
}

static void kept(bench *b)
{
    const size_t count = 1 << 26;
    const double shares[] = {0, 0.01, 0.1, 0.25, 0.5, 0.75, 0.9, 0.99, 1};
    if (!b->gpu || !bench_fits(b, count * sizeof(int32_t)))
        return;
    for (size_t i = 0; i < sizeof shares / sizeof *shares; i++) {
        bench_begin(b, compaction_workload(count, UPSW_I32, shares[i]));
        for (const step *each = compaction_ladder.steps; each->name; each++)
            if (each->kind != ON_CPU)
                bench_step(b, each, DEFAULT_BLOCK_SIZE);
        bench_end(b, "cub");
    }
}

const study studies[] = {
    {"headline", "the library against CUB, and its CPU backend against std::", headline},
    {"block-sizes", "every step at every block size", block_sizes},
    {"sizes", "every step at its best block size, from 2^8 to 2^28 items", sizes},
    {"kept", "compaction on the GPU, against the share of items kept", kept},
    {"calls", "the library's other calls", study_calls},
    {"transfers", "the size from which the GPU wins, with and without transfers", study_transfers},
    {"overheads", "one scan, with allocation and transfers inside the timer", study_overheads},
    {"launches", "the tree's steps, beside launches that do nothing", study_launches},
    {"thrust", "where one call of Thrust spends its time", study_thrust},
    {"sweep", "each call against CUB, from 2^8 to 2^30 items", study_sweep},
    {NULL}};
