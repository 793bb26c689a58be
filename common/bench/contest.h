/* A contest: steps run on one workload, each timed and each checked. */
#pragma once

#include "common/lib/problem.h"
#include "common/test/arrays.h"

/* A problem and its answer, in host arrays that the contest frees. A second array may be unused. */
typedef struct {
    short_text name;      /* "scan i32" */
    short_text parameter; /* where a study has an axis of its own */
    upsw_array in, second_in;
    upsw_array wanted, second_wanted;
    bool counts_output; /* outputs have room for all of `in`, and *kept is checked too */
    double tolerance;
    size_t skew; /* the arrays start this many items off alignment */
    const void *details;
} workload;

/* One backend's copy of a workload. */
typedef struct {
    problem given;
    upsw_array wanted, second_wanted;
    upsw_array owned[8];
    int owned_count;
} placement;

typedef struct {
    workload work;
    upsw_context *cpu, *gpu; /* `gpu` may be NULL */
    placement on_cpu, on_gpu;
    bool no_warm_up; /* so that a profiler sees each step once */
} contest;

typedef struct {
    double microseconds;
    short_text fault; /* empty if the answer was right */
    short_text ends;  /* the output's first and last few items */
} outcome;

bool can_run(const contest *c, const step *which);

/* `careful` asks for a benchmark's timing, as median_time gives it. Otherwise the step is timed
 * once, after one warm-up. */
outcome run_step(contest *c, const step *which, int block_size, bool careful);

/* The bytes that any method must move: each input read once, and each output written once. */
size_t bytes_moved(const workload *work);

void close_contest(contest *c);
