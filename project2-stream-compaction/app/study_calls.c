/* The library's other calls, each against a copy, and against CUB where a peer is built. */
#include "calls.h"
#include "common/reference/scan.h"
#include "common/reference/select.h"
#include "peers/peers.h"
#include "studies.h"
#include "workloads.h"

#include <stdlib.h>

enum { COUNT = 1 << 28 };

static upsw_array half_zeros(void)
{
    return sparse_items(COUNT, UPSW_I32, 0.5);
}

static workload make_reduce(void)
{
    workload work = {.in = half_zeros(), .wanted = host_array(1, UPSW_I32)};
    reference_reduce(work.in, work.wanted, UPSW_SUM);
    return work;
}

static workload make_widened_sum(void)
{
    return scan_of(half_zeros(), UPSW_I64, UPSW_SUM, UPSW_EXCLUSIVE);
}

static workload make_max(void)
{
    return scan_of(fill_random(host_array(COUNT, UPSW_I32), 1), UPSW_I32, UPSW_MAX, 0);
}

static workload make_masked(void)
{
    upsw_array in = fill_random(host_array(COUNT, UPSW_I32), 1);
    upsw_array mask = fill_between(host_array(COUNT, UPSW_U8), 2, 0, 1);
    workload work = selection_of(in, mask);
    work.second_in = mask;
    return work;
}

static workload make_unique(void)
{
    upsw_array in = fill_between(host_array(COUNT, UPSW_I32), 1, 0, 1);
    upsw_array marks = host_array(COUNT, UPSW_U8);
    reference_mark_unique(in, marks.data);
    workload work = selection_of(in, marks);
    free(marks.data);
    return work;
}

static workload make_indices(void)
{
    upsw_array in = half_zeros(), marks = nonzero_marks(in), indices = host_array(COUNT, UPSW_U32);
#pragma omp parallel for
    for (uint32_t i = 0; i < COUNT; i++)
        ((uint32_t *)indices.data)[i] = i;
    workload work = selection_of(indices, marks);
    work.in = in;
    free(indices.data);
    free(marks.data);
    return work;
}

static workload make_partition(void)
{
    workload work = {.in = half_zeros(), .wanted = host_array(COUNT, UPSW_I32)};
    upsw_array marks = nonzero_marks(work.in);
    size_t kept = select_on_host(work.in, marks.data, false, work.wanted);
    select_on_host(work.in, marks.data, true, upsw_slice(work.wanted, kept, COUNT - kept));
    free(marks.data);
    return work;
}

static workload make_byte_compaction(void)
{
    return compaction_workload(COUNT, UPSW_U8, 0.5);
}

/* Each selection keeps half of the items. */
static const struct {
    const char *name;
    workload (*make)(void);
    upsw_status (*library)(const problem *p), (*cub)(const problem *p);
} calls[] = {
    {"reduce i32", make_reduce, run_reduce, IF_TOOLKIT(reduce_cub)},
    {"sum of i32 into i64", make_widened_sum, scan_library},
    {"running max i32", make_max, run_max},
    {"select i32 by mask", make_masked, run_masked, IF_TOOLKIT(select_masked_cub)},
    {"unique i32", make_unique, run_unique, IF_TOOLKIT(unique_cub)},
    {"indices of non-zeros", make_indices, run_indices},
    {"partition i32", make_partition, run_partition, IF_TOOLKIT(partition_cub)},
    {"compaction u8", make_byte_compaction, compact_library},
};

void study_calls(bench *b)
{
    if (!b->gpu || !bench_fits(b, COUNT * sizeof(int64_t)))
        return;
    for (size_t i = 0; i < sizeof calls / sizeof *calls; i++) {
        workload work = calls[i].make();
        work.name = text_of("%s", calls[i].name);
        work.parameter = (short_text){""};
        bench_begin(b, work);
        bench_step(b, &(step){"library", ON_GPU, calls[i].library}, DEFAULT_BLOCK_SIZE);
        bench_step(b, &(step){"cub", ON_GPU, calls[i].cub}, DEFAULT_BLOCK_SIZE);
        bench_end(b, "cub");
    }
}
