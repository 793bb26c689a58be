/* Declares the function of each step in steps.def, and says what its problem holds.
 *
 * `in` is one tile of i32, and `block_size` a power of two from 16 to 1,024. Each block scans that
 * tile again and again, every scan taking the last one's result. It leaves the final result in its
 * own tile of `out`, and the sum of all the scans' totals in its own item of `second_out`. */
#pragma once

#include "common/lib/problem.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { TILE_SIZE = 1024, ONE_WARP = 32, FEWEST_THREADS = 16 };

/* A problem's details. */
typedef struct {
    int laps, scans_per_lap;
    uint64_t *clocks; /* the first block adds to it the clocks of its last lap */
} schedule;

#define BLOCK_SCAN(name, fewest, builds, function) upsw_status function(const problem *p);
#include "steps.def"
#undef BLOCK_SCAN

#define BLOCK_SCAN(name, ...) STEP_##name,
enum {
#include "steps.def"
    STEP_COUNT,
    FIRST_PEER = STEP_cub_raking
};
#undef BLOCK_SCAN

/* It ends with a step without a name. */
extern const step block_scan_steps[STEP_COUNT + 1];

/* Whether one of those steps can scan the tile with so many threads. */
bool has_shape(const step *which, int threads);

#ifdef __cplusplus
}
#endif
