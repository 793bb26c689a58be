/* Timing a call. */
#include "timer.h"
#include "common/cli/program.h"
#include "common/test/gpu.h"

#include <stdlib.h>
#include <time.h>

const char timing_method[] =
    "median of 9 runs (31 under 1 ms, 1 over 1 s) after 2 warm-ups; device "
    "events with L2 emptied, or the wall clock where the host takes part";

double wall_microseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

double time_once(timed_call call)
{
    if (call.prepare)
        call.prepare(call.argument);
    if (upsw_backend_of(call.ctx) == UPSW_CUDA && !call.wall_clock) {
        gpu.start_timer(call.ctx);
        must(call.ctx, call.run(call.argument));
        return gpu.stop_timer(call.ctx);
    }
    must(call.ctx, upsw_wait(call.ctx));
    double start = wall_microseconds();
    must(call.ctx, call.run(call.argument));
    must(call.ctx, upsw_wait(call.ctx));
    return wall_microseconds() - start;
}

static int compare_reals(const void *a, const void *b)
{
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

double median_of(double *values, int count)
{
    qsort(values, count, sizeof *values, compare_reals);
    return values[count / 2];
}

double median_time(timed_call call)
{
    enum { FEW_RUNS = 9, MANY_RUNS = 31, SHORT_US = 1000, LONG_US = 1000 * 1000 };
    double first = time_once(call);
    if (first > LONG_US)
        return first;
    int runs = time_once(call) < SHORT_US ? MANY_RUNS : FEW_RUNS;
    double times[MANY_RUNS];
    for (int run = 0; run < runs; run++)
        times[run] = time_once(call);
    return median_of(times, runs);
}
