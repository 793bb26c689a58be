/* The promises that every primitive makes, on each call of scan.h and select.h. */
#include "cases.h"
#include "common/reference/scan.h"
#include "common/reference/select.h"
#include "common/test/promises.h"

#include <stdlib.h>

static workload make_floats(const char *name, size_t count, uint64_t seed, size_t results)
{
    return (workload){text_of("%s", name), .in = fill_random(host_array(count, UPSW_F32), seed),
                      .wanted = host_array(results, UPSW_F32), .tolerance = 1e-4};
}

static workload make_scan(size_t count, uint64_t seed)
{
    workload work = make_floats("scan", count, seed, count);
    reference_scan(NULL, work.in, work.wanted, UPSW_SUM, 0);
    return work;
}

static upsw_status run_scan(const problem *p)
{
    return upsw_scan(p->ctx, p->in, p->out, UPSW_SUM, 0);
}

static workload make_reduce(size_t count, uint64_t seed)
{
    workload work = make_floats("reduce", count, seed, 1);
    reference_reduce(work.in, work.wanted, UPSW_SUM);
    return work;
}

static upsw_status run_reduce(const problem *p)
{
    return upsw_reduce(p->ctx, p->in, p->out, UPSW_SUM);
}

static workload make_compact(size_t count, uint64_t seed)
{
    workload work = {{"compact"},
                     .in = fill_between(host_array(count, UPSW_I32), seed, -2, 2),
                     .wanted = host_array(count, UPSW_I32),
                     .counts_output = true};
    uint8_t *keep = host_array(count, UPSW_U8).data;
    reference_mark_if(work.in, IS_LESS | IS_GREATER, upsw_int(0), keep);
    work.wanted.count = reference_select(work.in, keep, false, work.wanted);
    free(keep);
    return work;
}

static upsw_status run_compact(const problem *p)
{
    return upsw_compact(p->ctx, p->in, p->out, p->kept);
}

static workload make_partition(size_t count, uint64_t seed)
{
    workload work = {{"partition"},
                     .in = fill_random(host_array(count, UPSW_I16), seed),
                     .second_in = fill_between(host_array(count, UPSW_U8), seed + 1, 0, 1),
                     .wanted = host_array(count, UPSW_I16),
                     .skew = 1};
    size_t kept = reference_select(work.in, work.second_in.data, false, work.wanted);
    reference_select(work.in, work.second_in.data, true,
                     upsw_slice(work.wanted, kept, count - kept));
    return work;
}

static upsw_status run_partition(const problem *p)
{
    return upsw_partition(p->ctx, upsw_keep_masked(p->second_in), p->in, p->out, p->kept);
}

static workload make_gather(size_t count, uint64_t seed)
{
    workload work = make_floats("gather", count, seed, count);
    upsw_array indices = fill_between(host_array(count, UPSW_U32), seed + 1, 0, (int64_t)count - 1);
    work.second_in = indices;
    for (size_t i = 0; i < count; i++)
        upsw_store(work.wanted, i, upsw_load(work.in, upsw_load(indices, i).u64));
    work.tolerance = 0;
    return work;
}

static upsw_status run_gather(const problem *p)
{
    return upsw_gather(p->ctx, p->in, p->second_in, p->out);
}

static const promised_call calls[] = {
    {make_scan, run_scan},
    {make_reduce, run_reduce},
    {make_reduce, run_reduce, .count = 3001},                        /* one block */
    {make_compact, run_compact, .in_place = true, .count = 3000017}, /* full-sized tiles */
    {make_partition, run_partition},
    {make_gather, run_gather},
    {NULL},
};

static void little_scratch(test *t)
{
    const size_t count = t->slow ? 20000 : 1 << 22;
    for (const promised_call *call = calls; call->make; call++)
        CHECK(t, scratch_taken(t, call, count) < most_scratch(t, count * sizeof(int16_t)));
}

const test_case promise_cases[] = {
    PROMISE_CASES(calls),
    {"scratch stays under 1% of the input plus 1 MiB, and a chunk a thread", little_scratch},
    {NULL},
};
