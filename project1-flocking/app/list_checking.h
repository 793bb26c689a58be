/* Checking neighbour lists against a search of all the points. */
#pragma once

#include "common/test/arrays.h"

#include <upsweep/neighbours.h>

/* All on the host. */
typedef struct {
    upsw_neighbour_search search;
    upsw_array points, offsets, indices, displacements;
} neighbour_lists_on_host;

/* Checks every `stride`th query's count and, if it fits, its list. A pair that is within `margin`
 * of the radius, as a share of it, may be in a list or not. Gives a fault, or empty text. */
short_text check_lists(const neighbour_lists_on_host *lists, size_t stride, double margin);
