/* The scans and selections that CUB has too, at every size. Each selection keeps half. */
#include "calls.h"
#include "peers/peers.h"
#include "studies.h"
#include "workloads.h"

static upsw_array random_i32(size_t count)
{
    return fill_random(host_array(count, UPSW_I32), 1);
}

static upsw_array random_i64(size_t count)
{
    return fill_random(host_array(count, UPSW_I64), 1);
}

/* Their sums stay far below 2^24, so every order of adding them gives the same bits. */
static upsw_array small_whole_f32(size_t count)
{
    return fill_between(host_array(count, UPSW_F32), 1, -9, 9);
}

static upsw_array half_zeros(size_t count)
{
    return sparse_items(count, UPSW_I32, 0.5);
}

static upsw_array random_mask(size_t count)
{
    return fill_between(host_array(count, UPSW_U8), 2, 0, 1);
}

static upsw_array two_values(size_t count)
{
    return fill_between(host_array(count, UPSW_I32), 1, 0, 1);
}

static void one_total(problem *p)
{
    p->out.count = 1;
}

void study_sweep(bench *b)
{
    static const swept_call calls[] = {
        {"scan i64", random_i64, NULL, scan_library, {CUB_STEP(scan_cub)}},
        {"scan f32", small_whole_f32, NULL, scan_library, {CUB_STEP(scan_cub)}},
        {"scan i32", random_i32, NULL, scan_library, {CUB_STEP(scan_cub)}},
        {"reduce i32", random_i32, NULL, run_reduce, {CUB_STEP(reduce_cub)}, .shape = one_total},
        {"select i32 by mask",
         random_i32,
         random_mask,
         run_masked,
         {CUB_STEP(select_masked_cub)},
         .counts_output = true},
        {"compaction i32",
         half_zeros,
         NULL,
         compact_library,
         {CUB_STEP(compact_cub)},
         .counts_output = true},
        {"partition i32", half_zeros, NULL, run_partition, {CUB_STEP(partition_cub)}},
        {"unique i32", two_values, NULL, run_unique, {CUB_STEP(unique_cub)}, .counts_output = true},
        {NULL}};
    sweep(b, calls);
}
