/* The library's calls that are not on a ladder, as steps for the studies. */
#pragma once

#include "common/lib/problem.h"

/* The mask is `second_in`. Indices and the partition keep the items that are not zero. */
upsw_status run_reduce(const problem *p);
upsw_status run_max(const problem *p);
upsw_status run_masked(const problem *p);
upsw_status run_unique(const problem *p);
upsw_status run_indices(const problem *p);
upsw_status run_partition(const problem *p);
