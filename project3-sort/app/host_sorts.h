/* Sorts of ordinary host memory in place, timed with all their transfers and allocations. */
#pragma once

#include "common/bench/contest.h"
#include "steps/hybrid.h"

extern const step host_hybrid, host_thrust, host_std, host_library;

/* The median time of a sort of `keys`, which stay as they are: each run gets a copy, made outside
 * the timer. The answer is verified. `plan` is for the hybrid sort. */
outcome time_host_sort(upsw_context *ctx, const step *which, upsw_array keys, hybrid_plan plan);
