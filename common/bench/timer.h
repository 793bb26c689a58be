/* Timing a call, on the GPU's clock or the host's. */
#pragma once

#include <stdbool.h>
#include <upsweep/core.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    upsw_context *ctx;
    upsw_status (*run)(const void *argument);
    const void *argument;
    bool wall_clock; /* from the call until the context is idle; always so on the CPU */
    void (*prepare)(const void *argument); /* unless NULL, runs before each run, untimed */
} timed_call;

double wall_microseconds(void);

/* Both give microseconds, and end the program if the call fails. On the GPU, L2 starts empty. */
double time_once(timed_call call);

/* Makes one run, and gives its microseconds. */
typedef double measured_run(const void *argument);

/* The median of some runs after warm-ups: the longer a run, the fewer. If they scatter, or the
 * threads were short of cores, it tries up to twice more and gives the least median. */
double steady_median(measured_run *run, const void *argument);

/* steady_median of time_once. */
double median_time(timed_call call);

/* The median of `count` values, which it sorts. */
double median_of(double *values, int count);

/* median_time's method, for a results file. */
extern const char timing_method[];

#ifdef __cplusplus
}
#endif
