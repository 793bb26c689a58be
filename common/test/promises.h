/* Test cases for the promises that every primitive makes. A subproject lists its calls:
 *
 *     static const promised_call calls[] = {{make_sums, run_scan}, {NULL}};
 *     const test_case promise_cases[] = {PROMISE_CASES(calls), {NULL}}; */
#pragma once

#include "trial.h"

typedef void promise(test *t, trial *each);
promise promise_same_bits, promise_refusals, promise_failed_scratch, promise_no_second_allocation,
    promise_threads, promise_fork, promise_graph, promise_stream_change, promise_busy_stream,
    promise_own_scratch, promise_lender, promise_small_stack;

typedef struct {
    promise *promise;
    const promised_call *calls;
} promise_on_calls;

/* A case whose argument is a promise_on_calls. Each call gets a new context with a budget. */
void try_promise(test *t);

// clang-format off
#define PROMISE_CASE(name, promise, where, calls)                                                  \
    {name, try_promise, where, &(const promise_on_calls){promise, calls}}

#define PROMISE_CASES(calls)                                                                       \
    PROMISE_CASE("every run and thread count gives the same bits", promise_same_bits, 0, calls),   \
    PROMISE_CASE("bad arrays are refused, with the data untouched", promise_refusals, 0, calls),   \
    PROMISE_CASE("failed scratch spoils no data or context", promise_failed_scratch, 0, calls),    \
    PROMISE_CASE("a second call allocates nothing", promise_no_second_allocation, 0, calls),       \
    PROMISE_CASE("a call leaves upsw_scratch alone", promise_own_scratch, 0, calls),               \
    PROMISE_CASE("with a lender, a context keeps nothing", promise_lender, ONLY_CUDA, calls),      \
    PROMISE_CASE("contexts work on several threads at once", promise_threads, 0, calls),           \
    PROMISE_CASE("a thread needs only 64 KiB of stack", promise_small_stack, ONLY_CPU, calls),     \
    PROMISE_CASE("a forked child can make calls", promise_fork, ONLY_CPU, calls),                  \
    PROMISE_CASE("a graph replays on new data, as scratch grows", promise_graph, ONLY_CUDA, calls),\
    PROMISE_CASE("a new stream waits for the old one", promise_stream_change, ONLY_CUDA, calls),   \
    PROMISE_CASE("a busy second stream changes nothing", promise_busy_stream, ONLY_CUDA, calls)
// clang-format on

/* Runs `work` on a thread with 64 KiB of stack. It fails by returning NULL. Gives whether it
 * ran and passed. */
bool on_small_stack(test *t, void *(*work)(void *argument), void *argument);

/* Makes the call on a new context and checks its answer. Gives the bytes of scratch that it took.
 */
size_t scratch_taken(test *t, const promised_call *call, size_t count);
