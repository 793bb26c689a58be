/* Sorting problems with their answers, and the ladder that climbs them. */
#pragma once

#include "common/bench/ladder.h"

extern const ladder sort_ladder;

/* A host array of u32, for free(): 0, 1, 2 and so on. */
upsw_array indices_below(size_t count);

/* Each takes over its host arrays. A serial sort would take minutes over the largest, so the answer
 * is the library's on `ctx`, and the program ends unless verify.h finds it right. */
workload keys_workload(upsw_context *ctx, upsw_array keys);

/* The values are the keys' indices, as u32. */
workload pairs_workload(upsw_context *ctx, upsw_array keys);

/* The offsets become `second_in`. */
workload segments_workload(upsw_context *ctx, upsw_array keys, upsw_array offsets);
