/* The segmented calls that CUB has too, at every size. */
#include "peers/peers.h"
#include "studies.h"

#include <upsweep/segmented.h>

/* The segments' mean lengths. CUB gives each segment by offsets a block, so those are longer. */
enum { RUN_LENGTH = 16, OFFSETS_LENGTH = 256 };

static upsw_array random_items(size_t count)
{
    return fill_random(host_array(count, UPSW_I32), 1);
}

/* The key rises once in each stretch of RUN_LENGTH items, at a random place. */
static upsw_array rising_keys(size_t count)
{
    upsw_array keys = host_array(count, UPSW_I32);
#pragma omp parallel for
    for (size_t i = 0; i < count; i++)
        ((int32_t *)keys.data)[i] =
            (int32_t)((i + random_word(2, i / RUN_LENGTH) % RUN_LENGTH) / RUN_LENGTH);
    return keys;
}

static upsw_array random_heads(size_t count)
{
    upsw_array heads = host_array(count, UPSW_U8);
#pragma omp parallel for
    for (size_t i = 0; i < count; i++)
        ((uint8_t *)heads.data)[i] = random_word(2, i) % RUN_LENGTH == 0;
    return heads;
}

static void a_total_each(problem *p)
{
    p->out.count = p->second_in.count - 1;
}

static upsw_status run_lengths_library(const problem *p)
{
    return upsw_run_lengths(p->ctx, p->in, p->second_out, p->out, p->kept);
}

void study_sweep(bench *b)
{
    static const segmenting keys = {UPSW_BY_KEYS}, heads = {UPSW_BY_HEADS};
    static const segmenting offsets = {UPSW_BY_OFFSETS};
    static const swept_call calls[] = {
        {"scan by heads",
         random_items,
         random_heads,
         scan_library,
         {CUB_STEP(scan_pairs_cub), {"cub_by_key", ON_GPU, IF_TOOLKIT(scan_heads_cub)}},
         .details = &heads},
        {"scan by keys",
         random_items,
         rising_keys,
         scan_library,
         {CUB_STEP(scan_keys_cub)},
         .details = &keys},
        {"reduce by keys",
         random_items,
         rising_keys,
         reduce_library,
         {CUB_STEP(reduce_keys_cub)},
         .two_outputs = true,
         .counts_output = true,
         .details = &keys},
        {"reduce by offsets",
         random_items,
         NULL,
         reduce_library,
         {CUB_STEP(reduce_offsets_cub)},
         .shape = a_total_each,
         .mean_length = OFFSETS_LENGTH,
         .details = &offsets},
        {"scan by offsets",
         random_items,
         NULL,
         scan_library,
         {CUB_STEP(scan_offsets_cub)},
         .mean_length = OFFSETS_LENGTH,
         .details = &offsets},
        {"run lengths",
         rising_keys,
         NULL,
         run_lengths_library,
         {CUB_STEP(run_lengths_cub)},
         .two_outputs = true,
         .counts_output = true},
        {NULL}};
    sweep(b, calls);
}
