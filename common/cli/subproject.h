/* What the five programs share: the test and bench commands, and the demonstration of a ladder. */
#pragma once

#include "common/bench/sweep.h"

/* Each list ends with NULL. */
typedef struct {
    const char *name;
    const ladder *const *ladders;
    const study *studies;
    const test_case *const *cases;

    /* What a test checks and prints before its cases: usually print_ladders. */
    void (*print_steps)(const arguments *args, const ladder *const *ladders, test_tally *tally);

    const command *const *commands; /* the first runs if none is named */
} subproject;

int run_subproject(const subproject *project, int argc, char **argv);

/* The last is for a subproject that has a sweep among its studies. */
extern const command test_command, bench_command, bench_and_sweep_command;

/* What test_command runs, for a test command with other options. */
int run_test(const arguments *args);

/* Runs the library's step on the context's backend. Prints the result, and whether it is right. */
bool demonstrate(upsw_context *ctx, const ladder *which);
