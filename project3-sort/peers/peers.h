/* The peers' calls that only the studies use. Those on the ladder are in steps.def: sort_cub takes
 * u32, u64, f32 and f64, and sort_std takes i32 and i64 as well. */
#pragma once

#include "steps/steps.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Keys are u8, i16, u32 or u64. The values, in `second_in` and `second_out`, are u32. The details,
 * if any, are an int: CUB is told that only so many low bits of a key can be set. */
upsw_status pairs_cub(const problem *p);

/* CUB's two segmented sorts, of u32 keys. `second_in` holds i32 offsets. */
upsw_status segments_cub_radix(const problem *p);
upsw_status segments_cub(const problem *p);

/* Merges the halves of `in`, which are sorted u32. The second half has the odd item. */
upsw_status merge_cub(const problem *p);

/* The greatest keys of each row, and their i32 indices in `second_out`. The details, if any, are a
 * size_t: the number of rows. The first takes one row, and leaves its top unsorted; the second
 * takes the shapes that it was compiled for; the third finds a top of one. */
upsw_status top_cub(const problem *p);
upsw_status top_cub_batched(const problem *p);
upsw_status top_cub_argmax(const problem *p);

static inline size_t top_rows(const problem *p)
{
    return p->details ? *(const size_t *)p->details : 1;
}

/* f32 sums by the i32 ids in `second_in`, with atomics, whose rounding differs from run to run. */
upsw_status sum_by_atomics(const problem *p);

/* The i32 places of the f32 queries in `in` among the keys in `second_in`. */
upsw_status search_cub(const problem *p);

/* On one thread of the CPU; u32 or f64. */
upsw_status sort_vqsort(const problem *p);

/* From host memory to host memory; i32, i64, f32 or f64. */
upsw_status sort_thrust(const problem *p);

#ifdef __cplusplus
}
#endif
