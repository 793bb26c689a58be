/* The studies of what surrounds a kernel: transfers, allocation and launches. */
#include "common/bench/timer.h"
#include "empty_launches.h"
#include "peers/peers.h"
#include "plain_copy.h"
#include "studies.h"
#include "workloads.h"

/* The details of a problem whose step runs inside one of the wrappers below. */
typedef struct {
    const step *inner;
    upsw_array in, out; /* on the GPU */
} wrapping;

static wrapping allocate_pair(upsw_context *ctx, const step *inner, size_t count)
{
    wrapping pair = {inner};
    must(ctx, upsw_alloc(ctx, &pair.in, count, UPSW_I32));
    must(ctx, upsw_alloc(ctx, &pair.out, count, UPSW_I32));
    return pair;
}

static void free_pair(upsw_context *ctx, wrapping pair)
{
    upsw_free(ctx, pair.in);
    upsw_free(ctx, pair.out);
}

typedef upsw_status transfer(upsw_context *ctx, upsw_array from, upsw_array to);

static upsw_status run_through(const problem *p, wrapping pair, transfer *copy)
{
    problem on_gpu = {p->ctx, pair.in, pair.out, .block_size = p->block_size};
    UPSW_TRY(copy(p->ctx, p->in, pair.in));
    UPSW_TRY(pair.inner->run(&on_gpu));
    return copy(p->ctx, pair.out, p->out);
}

static upsw_status alone(const problem *p)
{
    return ((const wrapping *)p->details)->inner->run(p);
}

/* The data is on the GPU already, so the two arrays are only allocated and freed. */
static upsw_status with_allocation(const problem *p)
{
    wrapping pair = allocate_pair(p->ctx, NULL, p->in.count);
    upsw_status status = alone(p);
    free_pair(p->ctx, pair);
    return status;
}

static upsw_status with_transfers(const problem *p)
{
    return run_through(p, *(const wrapping *)p->details, upsw_copy);
}

static upsw_status with_memcpy(const problem *p)
{
#if UPSW_WITH_CUDA
    return run_through(p, *(const wrapping *)p->details, plain_copy);
#else
    return UPSW_NO_DEVICE;
#endif
}

static upsw_status with_both(const problem *p)
{
    wrapping pair = allocate_pair(p->ctx, ((const wrapping *)p->details)->inner, p->in.count);
    upsw_status status = run_through(p, pair, upsw_copy);
    free_pair(p->ctx, pair);
    return status;
}

static void begin_scan(bench *b, size_t count, const char *parameter, const void *details)
{
    workload work = scan_ladder.make(count);
    work.parameter = text_of("%s", parameter);
    work.details = details;
    bench_begin(b, work);
}

void study_transfers(bench *b)
{
    const step transferring = {"library_with_transfers", HOST_TO_HOST, with_transfers};
    const step plainly = {"library_with_memcpy", HOST_TO_HOST, with_memcpy};
    for (size_t count = 1 << 8; b->gpu && count <= 1 << 26; count *= 2) {
        if (!bench_fits(b, count * sizeof(int32_t)))
            return;
        wrapping pair = allocate_pair(b->gpu, find_step(scan_steps, "library"), count);
        begin_scan(b, count, "", &pair);
        bench_named(b, &scan_ladder, "serial");
        bench_named(b, &scan_ladder, "library_cpu");
        bench_named(b, &scan_ladder, "library");
        bench_step(b, &transferring, DEFAULT_BLOCK_SIZE);
        bench_step(b, &plainly, DEFAULT_BLOCK_SIZE);
        bench_end(b, "serial");
        free_pair(b->gpu, pair);
    }
}

void study_overheads(bench *b)
{
    const step timers[] = {{"the call alone", ON_GPU, alone},
                           {"with allocation", ON_GPU, with_allocation},
                           {"with transfers", HOST_TO_HOST, with_transfers},
                           {"with both", HOST_TO_HOST, with_both},
                           {"with cudaMemcpy", HOST_TO_HOST, with_memcpy},
                           {NULL}};
    const char *const names[] = {"naive", "work_efficient", "thrust", "library", NULL};
    if (!b->gpu)
        return;
    wrapping pair = allocate_pair(b->gpu, NULL, COURSE_COUNT);
    for (const step *timer = timers; timer->name; timer++) {
        begin_scan(b, COURSE_COUNT, timer->name, &pair);
        bench_named(b, &scan_ladder, "serial");
        for (const char *const *name = names; *name; name++) {
            pair.inner = find_step(scan_steps, *name);
            if (pair.inner->run)
                bench_step(b, &(step){*name, timer->kind, timer->run}, DEFAULT_BLOCK_SIZE);
        }
        bench_end(b, "serial");
    }
    free_pair(b->gpu, pair);
}

/* As many launches as a tree over the items has: one for each level of each sweep. */
static upsw_status empty_launches(const void *argument)
{
#if UPSW_WITH_CUDA
    const problem *p = argument;
    return launch_nothing(p, 2 * COURSE_POWER, *(const size_t *)p->details);
#else
    return UPSW_NO_DEVICE;
#endif
}

static void bench_empty_launches(bench *b, const char *name, size_t threads)
{
    if (option_text(b->args, "step"))
        return;
    problem p = {b->gpu, .block_size = option_block_size(b->args, DEFAULT_BLOCK_SIZE), &threads};
    double microseconds = median_time((timed_call){b->gpu, empty_launches, &p});
    bench_record(b, (result_row){b->current.work.name, .step = name, COURSE_COUNT, p.block_size,
                                 microseconds});
}

void study_launches(bench *b)
{
    if (!b->gpu)
        return;
    begin_scan(b, COURSE_COUNT, "", NULL);
    bench_empty_launches(b, "empty_blocks", 1);
    bench_empty_launches(b, "empty_grids", COURSE_COUNT);
    bench_named(b, &scan_ladder, "work_efficient");
    bench_named(b, &scan_ladder, "active_threads");
    bench_end(b, NULL);
}
