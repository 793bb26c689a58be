/* The peers' calls that are not on the ladder. Items and keys are 32-bit integers. */
#pragma once

#include "steps/steps.h"

#ifdef __cplusplus
extern "C" {
#endif

upsw_status scan_keys_cub(const problem *p);
upsw_status reduce_keys_cub(const problem *p);
upsw_status reduce_offsets_cub(const problem *p);
upsw_status scan_offsets_cub(const problem *p);

/* The last is CUB's scan by key, with keys that it computes. */
upsw_status reduce_rows_cub(const problem *p);
upsw_status scan_rows_cub(const problem *p);
upsw_status scan_rows_cub_by_key(const problem *p);

static inline int row_length(const problem *p)
{
    return (int)((const segmenting *)p->details)->length;
}

/* The runs of `in`: their lengths go to `out`, and their keys to `second_out`. */
upsw_status run_lengths_cub(const problem *p);

/* Thrust's inclusive_scan_by_key, or with UPSW_EXCLUSIVE its exclusive_scan_by_key, by keys or by
 * heads. */
upsw_status segmented_scan_thrust(upsw_context *ctx, upsw_segments segments, upsw_array in,
                                  upsw_array out, unsigned flags);

#ifdef __cplusplus
}
#endif

#ifdef __CUDACC__
/* A scan by key asks whether two neighbours share a segment. With head flags for keys, they do
 * unless the right one is set. */
struct right_is_no_head {
    __host__ __device__ bool operator()(uint8_t left, uint8_t right) const { return right == 0; }
};
#endif
