/* Ids, medians, searches and a sort by a count. */
#include "common/reference/ids.h"
#include "common/reference/sort.h"
#include "distributions.h"
#include "peers/peers.h"
#include "studies.h"
#include "workloads.h"

#include <stdlib.h>
#include <upsweep/sort.h>

static const step no_peers[] = {{NULL}};

static upsw_status sum_by_id(const problem *p)
{
    return upsw_reduce_by_id(p->ctx, p->second_in, 1, p->in, p->out, UPSW_SUM);
}

/* Small whole numbers, which even the atomics add up to one answer. */
static void bench_sums(bench *b, size_t groups)
{
    workload work = {{"sum by id"},
                     text_of("%zu groups", groups),
                     .in = fill_between(host_array(LARGE_COUNT, UPSW_F32), 1, -3, 3),
                     .second_in =
                         fill_between(host_array(LARGE_COUNT, UPSW_I32), 2, 0, (int64_t)groups - 1),
                     .wanted = host_array(groups, UPSW_F32)};
    float *sums = memset(work.wanted.data, 0, upsw_bytes(work.wanted));
    for (size_t i = 0; i < LARGE_COUNT; i++)
        sums[((int32_t *)work.second_in.data)[i]] += ((float *)work.in.data)[i];
    bench_duel(b, work, sum_by_id,
               (const step[]){{"atomics", ON_GPU, IF_TOOLKIT(sum_by_atomics)}, {NULL}});
}

static upsw_status group(const problem *p)
{
    return upsw_group(p->ctx, p->in, p->second_out.count - 1, p->out, p->second_out);
}

static void bench_group(bench *b, size_t count, size_t groups)
{
    workload work = {{"group"},
                     text_of("%zu groups", groups),
                     .in = fill_between(host_array(count, UPSW_I32), 1, 0, (int64_t)groups - 1),
                     .wanted = host_array(count, UPSW_I32),
                     .second_wanted = host_array(groups + 1, UPSW_I32)};
    reference_group(work.in, groups, work.wanted, work.second_wanted);
    bench_duel(b, work, group, no_peers);
}

/* The two middle keys of each row. */
static upsw_status medians(const problem *p)
{
    const size_t length = p->in.count / (p->out.count / 2);
    const uint64_t places[] = {length / 2 - 1, length / 2};
    return upsw_nth(p->ctx, upsw_by_rows(length), p->in, places, 2, p->out, (upsw_array){0}, 0);
}

static upsw_status sort_rows(const problem *p)
{
    return upsw_segmented_sort(p->ctx, upsw_by_rows(*(const size_t *)p->details), p->in, p->out, 0);
}

/* The library's sort of the same rows is a contest of its own, and gives the answer. */
static void bench_medians(bench *b, size_t rows, size_t length)
{
    const upsw_array offsets = host_array(rows + 1, UPSW_I32);
    for (size_t row = 0; row <= rows; row++)
        store_whole(offsets, row, (int64_t)(row * length));
    workload sort =
        segments_workload(b->gpu, draw_keys("normal", rows * length, UPSW_F32), offsets);
    sort.name = text_of("sort of rows");
    sort.parameter = text_of("%zu x %zu", rows, length);
    sort.details = &length;
    workload work = {{"median"},
                     sort.parameter,
                     .in = download(b->cpu, sort.in),
                     .wanted = host_array(2 * rows, UPSW_F32)};
    for (size_t i = 0; i < 2 * rows; i++)
        upsw_store(work.wanted, i, upsw_load(sort.wanted, i / 2 * length + length / 2 - 1 + i % 2));
    bench_duel(b, work, medians, no_peers);
    bench_duel(b, sort, sort_rows, no_peers);
}

static upsw_status sort_by_count(const problem *p)
{
    return upsw_segmented_sort(p->ctx, upsw_by_count(p->second_in.data), p->in, p->out, 0);
}

static void bench_by_count(bench *b, size_t count)
{
    workload work = {{"sort by a count"},
                     text_of("%zu", count),
                     .in = draw_keys("uniform", LARGE_COUNT, UPSW_F32),
                     .second_in = host_array(1, UPSW_U64),
                     .wanted = host_array(LARGE_COUNT, UPSW_F32)};
    poison(NULL, work.wanted);
    store_whole(work.second_in, 0, (int64_t)count);
    reference_sort(upsw_slice(work.in, 0, count), upsw_slice(work.wanted, 0, count), 0);
    const upsw_array alone = download(b->cpu, upsw_slice(work.in, 0, count));
    bench_duel(b, work, sort_by_count, no_peers);
    duel_on_sort(b, "uniform", alone);
}

static upsw_status search(const problem *p)
{
    return upsw_search(p->ctx, p->second_in, p->in, p->out, 0);
}

static void bench_search(bench *b, size_t count)
{
    const workload sort = keys_workload(b->gpu, draw_keys("uniform", count, UPSW_F32));
    workload work = {{"search"},
                     .in = fill_random(sort.in, 7),
                     .second_in = sort.wanted,
                     .wanted = host_array(count, UPSW_I32)};
    reference_search(work.second_in, work.in, work.wanted, 0);
    bench_duel(b, work, search, (const step[]){CUB_STEP(search_cub), {NULL}});
}

void study_groups(bench *b)
{
    if (!fits_on_gpu(b, LARGE_COUNT, 2 * sizeof(float)))
        return;
    bench_sums(b, 1000);
    bench_sums(b, 1 << 20);
    bench_group(b, 32768, 256);
    bench_group(b, 262144, 256);
    bench_medians(b, 1, LARGE_COUNT);
    bench_medians(b, 4096, 16384);
    bench_by_count(b, 1 << 20);
    bench_search(b, 1 << 24);
}
