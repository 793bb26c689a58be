/* Random problems with their answers, and the two ladders that climb them. */
#pragma once

#include "common/bench/ladder.h"

extern const ladder scan_ladder, compaction_ladder;

/* The scan of `in`, a host array that the workload takes over, written as `out_type`. */
workload scan_of(upsw_array in, upsw_type out_type, upsw_op op, unsigned flags);

/* The items of the host array `from` whose byte in `keep` is not zero, or is zero if `invert`.
 * Writes them to `out`, and gives their count. */
size_t select_on_host(upsw_array from, const uint8_t *keep, bool invert, upsw_array out);

/* The selection of `in`, which the workload takes over, by a byte of `marks` for each item. */
workload selection_of(upsw_array in, upsw_array marks);

/* Random items, of which about `share` are not zero. */
upsw_array sparse_items(size_t count, upsw_type type, double share);

/* A byte for each item, for free(): whether it is not zero. */
upsw_array nonzero_marks(upsw_array in);

/* An exclusive sum of random items; and a compaction that keeps about `share` of them. */
workload scan_workload(size_t count, upsw_type type);
workload compaction_workload(size_t count, upsw_type type, double share);
