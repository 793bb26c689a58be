/* Timing a call. */
#include "timer.h"
#include "common/cli/program.h"
#include "common/test/gpu.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>

const char timing_method[] =
    "median of 9 runs (31 under 1 ms, 3 over 20 ms, 1 over 0.5 s) after warm-ups, repeated if "
    "disturbed; device events with L2 emptied, or the wall clock where the host takes part";

enum { MANY_RUNS = 31, USUAL_RUNS = 9, FEW_RUNS = 3, MOST_ATTEMPTS = 3 };
enum { SHORT_US = 1000, LONG_US = 20 * 1000, ONE_RUN_US = 500 * 1000, NO_WARM_UP_US = 1000 * 1000 };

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

static long preemptions(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_nivcsw;
}

typedef struct {
    double median;
    bool disturbed;
} attempt;

/* If the scheduler puts two of OpenMP's threads on one core, each spins at a barrier until a tick
 * lets the other run. Every run then takes the same few ticks, and only the preemptions show it. */
static attempt try_runs(measured_run *run, const void *argument, int runs)
{
    double times[MANY_RUNS];
    const long before = preemptions();
    for (int i = 0; i < runs; i++)
        times[i] = run(argument);
    const double median = median_of(times, runs), least = times[0];
    const bool crowded = preemptions() - before > runs / 2 && median > SHORT_US && median < LONG_US;
    return (attempt){median, crowded || median > 1.5 * least};
}

double steady_median(measured_run *run, const void *argument)
{
    const double first = run(argument);
    if (first > NO_WARM_UP_US)
        return first;
    const double second = run(argument);
    if (second > ONE_RUN_US)
        return second;

    const int runs = second < SHORT_US ? MANY_RUNS : second < LONG_US ? USUAL_RUNS : FEW_RUNS;
    attempt latest = try_runs(run, argument, runs);
    double best = latest.median;
    for (int made = 1; latest.disturbed && made < MOST_ATTEMPTS; made++) {
        /* Idle threads stop spinning and sleep, so the scheduler places them anew. */
        nanosleep(&(struct timespec){.tv_nsec = 30L * 1000 * 1000}, NULL);
        run(argument);
        latest = try_runs(run, argument, runs);
        best = latest.median < best ? latest.median : best;
    }
    return best;
}

static double run_call(const void *call)
{
    return time_once(*(const timed_call *)call);
}

double median_time(timed_call call)
{
    return steady_median(run_call, &call);
}
