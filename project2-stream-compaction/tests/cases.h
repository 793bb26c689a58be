/* The tables of cases that test the library's scans and selections, and what they share. */
#pragma once

#include "common/test/arrays.h"
#include "common/test/test.h"

#include <upsweep/scan.h>
#include <upsweep/select.h>

extern const test_case scan_cases[], product_cases[], select_cases[], promise_cases[],
    large_cases[];

typedef struct {
    size_t sizes[96];
    int count;
} size_list;

/* Counts of `type` on both sides of each boundary that the test's backend cuts an array at. */
size_list edge_sizes(const test *t, upsw_type type);

/* A count of several GPU tiles or CPU chunks, with the last one part full. */
size_t several_tiles(const test *t, upsw_type type);

/* For a call on `bytes` of input: 1% of them and 1 MiB, and on the CPU a chunk for each thread. */
size_t most_scratch(const test *t, size_t bytes);

/* Gives the case a new context with this many CPU threads. */
void use_threads(test *t, int threads);

/* Enough for the CPU backend's second round of chunks, and for its streaming stores. */
enum { SECOND_ROUND_BYTES = 70 << 20, STREAMING_THREADS = 4 };

/* In gather_cases.c; select_cases lists them. */
void gather_types(test *t), gather_records(test *t), gather_bad_indices(test *t),
    gather_refusals(test *t);
