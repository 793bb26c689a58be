/* Sorting as a plain stable merge sort of host arrays: the oracle of the tests. It compares keys as
 * numbers, and shares nothing with the library's map from bits to ranks. */
#pragma once

#include "common/lib/types.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Whether key `a` must come before key `b`. With `ties`, -0.0 equals 0.0 and all NaNs are equal, as
 * in the stable calls. Without, only keys with the same bits are equal. */
bool reference_precedes(upsw_array keys, size_t a, size_t b, unsigned flags, bool ties);

/* The indices of the keys in sorted order, equal keys as they came: an array of u64, for free(). */
upsw_array reference_order(upsw_array keys, unsigned flags, bool ties);

/* Fills `out` with the items at the first indices of `order`, bit for bit. It lies apart from `in`.
 */
void reference_permute(upsw_array in, upsw_array order, upsw_array out);

/* As upsw_sort, but `out` lies apart from `in`. */
void reference_sort(upsw_array in, upsw_array out, unsigned flags);

/* As upsw_search. */
void reference_search(upsw_array sorted, upsw_array queries, upsw_array places, unsigned flags);

#ifdef __cplusplus
}
#endif
