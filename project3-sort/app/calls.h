/* The library's calls that are not on a ladder, as steps for the studies. */
#pragma once

#include "common/lib/problem.h"

/* `second_in` holds the pairs' values, or the segments' offsets. */
upsw_status pairs_library(const problem *p);
upsw_status argsort_library(const problem *p);
upsw_status with_indices_library(const problem *p);
upsw_status segments_library(const problem *p);

/* It takes what top_cub does. */
upsw_status top_library(const problem *p);
