/* A contest: steps run on one workload, each timed and each checked. */
#pragma once

#include "common/lib/problem.h"
#include "common/test/arrays.h"

/* Judges the outputs in `p`, where a peer need not give the library's bits. `wanted` is the first
 * output's answer. All are in the backend's memory. Gives no text if they are right. */
typedef short_text peer_judge(const problem *p, upsw_array wanted);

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
    bool in_place;          /* steps get `out` as `in` too, filled outside their time */
    peer_judge *peer_fault; /* may be NULL */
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

/* A careful run_step. The time is 0 if the peer declines the job, with UPSW_UNSUPPORTED. */
outcome run_peer(contest *c, const step *which);

/* The bytes that any method must move: each input read once, and each output written once. */
size_t bytes_moved(const workload *work);

void close_contest(contest *c);
