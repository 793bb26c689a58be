/* A trial: one library call, a workload for it, and guarded arrays on a test's backend. */
#pragma once

#include "common/bench/contest.h"
#include "test.h"

/* A library call under test. A list of them ends with one that has no `make`. */
typedef struct {
    /* Seeds change the data, but neither the arrays' shapes nor the details. */
    workload (*make)(size_t count, uint64_t seed);
    upsw_status (*run)(const problem *p); /* a step that makes the one call, on either backend */
    bool in_place;                        /* give it `in` as its `out` */
    size_t count;                         /* 0 for a few hundred thousand; a slow test has fewer */
} promised_call;

typedef struct {
    const promised_call *call;
    size_t count;
    workload work;
    problem given;
} trial;

/* Starting makes the workload and places it. Ending frees the workload; the arrays are the test's.
 */
trial trial_start(test *t, const promised_call *call, size_t count);
void trial_end(trial *each);

/* Gives the trial new arrays on the test's current context, and loads them. */
void trial_place(test *t, trial *each);

/* Poisons the outputs and brings the inputs: the same ones again, or another seed's. */
void trial_load(const trial *each);
void trial_change_data(trial *each, uint64_t seed);

/* Running makes the call, and then checks its answer. */
void trial_run(test *t, const trial *each);
void trial_check(test *t, const trial *each);
void trial_check_untouched(test *t, const trial *each);
