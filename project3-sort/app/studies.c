/* The list of studies, and those that only set the ladder's steps against each other. */
#include "studies.h"
#include "distributions.h"
#include "steps/steps.h"
#include "workloads.h"

enum { LADDER_COUNT = 1 << 24 };

upsw_context *fastest_context(const bench *b)
{
    return b->gpu ? b->gpu : b->cpu;
}

bool fits_on_gpu(const bench *b, size_t count, size_t item_size)
{
    return b->gpu && bench_fits(b, count * item_size);
}

void bench_named(bench *b, const char *name)
{
    bench_step(b, find_step(sort_steps, name), DEFAULT_BLOCK_SIZE);
}

void duel_on_sort(bench *b, const char *name, upsw_array keys)
{
    workload work = keys_workload(b->gpu, keys);
    work.parameter = text_of("%s", name);
    bench_duel(b, work, sort_library, (const step[]){CUB_STEP(sort_cub), {NULL}});
}

void duel_on_keys(bench *b, const char *distribution_name, size_t count, upsw_type type)
{
    if (fits_on_gpu(b, count, upsw_type_size(type)))
        duel_on_sort(b, distribution_name, draw_keys(distribution_name, count, type));
}

result_row bench_host_sort(bench *b, const step *which, upsw_array keys, hybrid_plan plan)
{
    result_row row = {text_of("host to host %s", upsw_type_name(keys.type)), .step = which->name,
                      .count = keys.count, .block_size = plan.block_size};
    if (!bench_wants(b, which))
        return row;
    outcome result = time_host_sort(b->gpu, which, keys, plan);
    if (result.fault.text[0]) {
        printf("FAILED: %s on %s: %s\n", which->name, row.name.text, result.fault.text);
        b->failures++;
    } else {
        row.microseconds = result.microseconds;
    }
    return row;
}

static void narrow_distributions(bench *b)
{
    for (const distribution *each = distributions; each->name; each++)
        duel_on_keys(b, each->name, LARGE_COUNT, each->of_floats ? UPSW_F32 : UPSW_U32);
}

static void wide_distributions(bench *b)
{
    for (const distribution *each = distributions; each->name; each++)
        duel_on_keys(b, each->name, LARGE_COUNT / 4, each->of_floats ? UPSW_F64 : UPSW_U64);
}

static void block_sizes(bench *b)
{
    study_block_sizes(b, &sort_ladder, LADDER_COUNT, "cub");
}

/* Steps that use the CPU stop early: by then their time is a straight line, and most of the
 * study's. */
static void sizes(bench *b)
{
    const size_t most_on_cpu = 1 << 20, most = b->gpu ? LARGE_COUNT : most_on_cpu;
    for (size_t count = 1 << 10; count <= most && bench_fits(b, count * sizeof(int)); count *= 4) {
        bench_begin(b, keys_workload(fastest_context(b), draw_keys("uniform", count, UPSW_U32)));
        for (const step *each = sort_steps; each->name; each++)
            if (count <= most_on_cpu || each->kind == ON_GPU || each->kind == IN_BLOCKS)
                bench_step(b, each, DEFAULT_BLOCK_SIZE);
        bench_end(b, "cub");
    }
}

static void widths(bench *b)
{
    const upsw_type types[] = {UPSW_U32, UPSW_U64};
    const char *const any_width[] = {"hybrid", "library", "library_cpu", "cub", "std"};
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        upsw_array keys = draw_keys("uniform", LADDER_COUNT, types[i]);
        bench_begin(b, keys_workload(fastest_context(b), keys));
        for (size_t name = 0; name < sizeof any_width / sizeof *any_width; name++)
            bench_named(b, any_width[name]);
        bench_end(b, "cub");
    }
}

const study studies[] = {
    {"headline", "sorts of 2^28 keys against their best peers", study_headline},
    {"small", "sorts of 2^12 to 2^24 keys, alone and with values", study_small},
    {"segments", "sorts of each segment, by their length", study_segments},
    {"top", "top-k of an array and of rows, by shape", study_top},
    {"top-inputs", "top-k with ties, NaNs, masks and sorted keys", study_top_inputs},
    {"groups", "sums and groups by id, medians, searches and a sort by a count", study_groups},
    {"cliffs", "inputs that are built to be slow, each beside its plain case", study_cliffs},
    {"cpu", "the CPU backend on one thread and on all, against vqsort on one", study_cpu},
    {"distributions", "the library against CUB, on 2^28 32-bit keys of every kind",
     narrow_distributions},
    {"wide-keys", "the same on 2^26 64-bit keys", wide_distributions},
    {"block-sizes", "every step at every block size", block_sizes},
    {"sizes", "every step, from 2^10 to 2^28 keys", sizes},
    {"widths", "32-bit against 64-bit keys", widths},
    {"hybrid", "the hybrid sort against the others, from host to host", study_hybrid},
    {"threads", "the hybrid sort, by block size and by CPU threads", study_threads},
    {"hand-over", "the hybrid sort, by the GPU's fewest pairs for each CPU thread",
     study_hand_over},
    {"sweep", "each call against CUB, from 2^8 to 2^30 items", study_sweep},
    {NULL}};
