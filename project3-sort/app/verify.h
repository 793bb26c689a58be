/* Whether an answer is a sort of its input. It takes one parallel pass, so it can judge arrays that
 * the reference sort would take minutes over. */
#pragma once

#include "common/test/arrays.h"

/* Host arrays, all of them. */
typedef struct {
    upsw_array keys;
    upsw_segments segments; /* a whole array is one row */
    unsigned flags;
    upsw_array sorted;
    upsw_array indices; /* empty for a sort of keys alone */
} sort_answer;

/* Says how the answer is out of order, unstable or no permutation; nothing if it is right. */
short_text sort_fault(const sort_answer *answer);
