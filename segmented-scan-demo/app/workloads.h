/* Random problems with their answers, and the ladder that climbs them. */
#pragma once

#include "common/bench/ladder.h"
#include "steps/steps.h"

extern const ladder scan_ladder;

/* As a length: one segment in x has x items or more, up to a sixteenth of the array. For any other
 * length, each item begins a segment with the same chance, one in that length. */
enum { POWER_LAW = 0 };

/* The inclusive sum of random i32 in each segment, and their total in each. `how` becomes the
 * workload's details, and must outlive it. */
workload scan_workload(size_t count, const segmenting *how);
workload reduce_workload(size_t count, const segmenting *how);

/* Segments of one length, which divides the count, and `empty` more without items. */
typedef struct {
    size_t length, empty;
    bool in_a_run; /* the empty ones are all in the middle; otherwise they are spread evenly */
} even_segments;

/* The same sums or totals, of such segments, given by offsets. */
workload even_workload(size_t count, even_segments how, bool totals);
