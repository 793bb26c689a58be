/* The peers' calls that only the studies use. Those on the ladders are in steps.def. */
#pragma once

#include "steps/steps.h"

#ifdef __cplusplus
extern "C" {
#endif

/* CUB's own sum of 8- or 16-bit items accumulates in an int. This one keeps to their width. */
upsw_status scan_cub_narrow(const problem *p);

/* These take 32-bit integers. The mask is `second_in`. */
upsw_status reduce_cub(const problem *p);
upsw_status select_masked_cub(const problem *p);
upsw_status unique_cub(const problem *p);

/* Keeps the items that are not zero. CUB writes the others backwards, which saves it a pass and
 * does not show among zeros. */
upsw_status partition_cub(const problem *p);

/* Thrust's scan, with its temporary storage kept between calls. */
upsw_status scan_thrust_cached(const problem *p);

/* Where one call of Thrust's scan spends its time, in microseconds on the wall clock. */
typedef struct {
    double allocating, working, freeing;
} thrust_phases;

upsw_status time_thrust_scan(const problem *p, thrust_phases *phases);

#ifdef __cplusplus
}
#endif

#ifdef __CUDACC__
struct is_nonzero {
    __host__ __device__ bool operator()(int item) const { return item != 0; }
};
#endif
