/* The sweep: each of the library's calls beside its peers on the GPU, at every power of two from
 * 2^8 to 2^30 items and at an odd size between each pair. */
#pragma once

#include "bench.h"

// clang-format off
#define SWEEP_OPTIONS                                                                              \
    {"case", "TEXT", "in the sweep, run only the calls whose name has this text"},                 \
    {"size", "N", "in the sweep, run only this many items"},                                       \
    {"largest", "N", "in the sweep, stop at this many items"}
// clang-format on

/* Makes a host array, for free(). Any prefix of it must be an input too. */
typedef upsw_array input_maker(size_t count);

/* A list of these ends with one without a name. Neighbours with the same maker share its array. */
typedef struct {
    const char *name;
    input_maker *make_in, *make_second_in; /* the second may be NULL */
    upsw_status (*library)(const problem *p);
    step peers[3]; /* ends with one without a name */

    /* The outputs have the type and count of `in`. `shape`, if any, is called once for each size:
     * it may lower their counts, which leaves the room behind them for a peer to use. */
    bool two_outputs, counts_output;
    void (*shape)(problem *p);

    size_t mean_length; /* unless 0, `second_in` is i32 offsets of segments of this mean length */
    const void *details;
    peer_judge *peer_fault; /* unless NULL, for peers that need not give the library's bits */
} swept_call;

/* Inputs are made once, and stay on the GPU. Small answers are checked against the CPU backend's,
 * and large ones against the first peer's, or by `peer_fault`. */
void sweep(bench *b, const swept_call *calls);
