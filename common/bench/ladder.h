/* A ladder: the steps that solve one problem. These functions run and check them. */
#pragma once

#include "common/test/test.h"
#include "contest.h"

typedef struct {
    workload (*make)(size_t count);
    const step *steps; /* ends with a step without a name */
} ladder;

enum { DEFAULT_BLOCK_SIZE = 256 };

// clang-format off
#define STEP_OPTIONS                                                                               \
    {"step", "NAME", "run only this step"},                                                        \
    {"block-size", "N", "threads in a block: a power of two from 32 to 1024"}
// clang-format on

/* --block-size, or `absent`. */
int option_block_size(const arguments *args, int absent);

/* Quits unless --step, if given, is the name of a step. `ladders` ends with NULL. */
void check_step_option(const arguments *args, const ladder *const *ladders);

/* Whether --step, --backend and --once allow a step. */
bool option_allows(const arguments *args, const step *which);

/* Prints each step's time, output and verdict: at --size, and at three fewer. */
void print_ladders(const arguments *args, const ladder *const *ladders, test_tally *tally);

/* For a test case: runs the steps of the case's backend at awkward sizes and every block size. */
void check_steps(test *t, const ladder *which);
