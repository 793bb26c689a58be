/* Declares the function of each step in steps.def, and what the steps are given.
 *
 * A step of the kind IN_BLOCKS reads a state from the problem's `in`, and writes the next one to
 * `out`. The library keeps its state to itself. For both, `details` is a workspace. */
#pragma once

#include "common/lib/problem.h"
#include "grid.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    upsw_flock_model model;
    uint32_t count;
    upsw_flock *flock;
    upsw_array cells, ids; /* a u32 for each boid */
    upsw_array starts;     /* a u32 for each cell of the radius, and one more */
    upsw_array sorted;     /* a state */
} workspace;

#define STEP(name, kind, builds, function) upsw_status function(const problem *p);
#include "steps.def"
#undef STEP

/* Ends with a step without a name. */
extern const step flock_steps[];

#ifdef __cplusplus
}
#endif
