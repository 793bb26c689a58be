/* One thread's context, and the ways in which it tries a call. */
#pragma once

#include "common/test/test.h"
#include "lender.h"

#include <stdatomic.h>

/* What all the workers have done so far. */
typedef struct {
    atomic_size_t calls, large_calls, items, replays, wraps, failed_allocations, failures;
} tally;

enum { LARGE_CALL = 1000000 }; /* items */

typedef struct {
    upsw_context *ctx;
    void *stream;
    lender lender;
    test host;
    size_t largest;
    tally *done;
} worker;

/* Neither may overlap another worker's calls: closing waits for the whole card, which would spoil
 * a capture. */
void open_worker(worker *w, upsw_backend backend, size_t largest, tally *done);
void close_worker(worker *w);

/* Draws the call that `key` decides, makes it and checks it. Prints what is wrong, and gives false.
 */
bool try_call(worker *w, uint64_t key);
