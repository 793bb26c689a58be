/* Sorting, merging and top-k, of whole arrays or of each segment.
 *
 * `flags` is 0 for ascending order, or UPSW_DESCENDING. NaN of either sign is greatest, and every
 * key keeps its bits. Calls that carry values or indices, and top-k, are stable in both directions,
 * with -0.0 equal to 0.0 and all NaNs equal. Keys alone put -0.0 before 0.0 and order NaNs by their
 * bits, and descending is the exact reverse.
 *
 * An output may be the same array as its input, unless the call says otherwise. No other overlap
 * is allowed. Indices have any integer type that can index all the keys (for rows, one row). */
#ifndef UPSWEEP_SORT_H
#define UPSWEEP_SORT_H

#include <upsweep/core.h>

#ifdef __cplusplus
extern "C" {
#endif

UPSW_API upsw_status upsw_sort(upsw_context *ctx, upsw_array in, upsw_array out, unsigned flags);

/* Each value, of any type, follows its key. */
UPSW_API upsw_status upsw_sort_pairs(upsw_context *ctx, upsw_array keys_in, upsw_array values_in,
                                     upsw_array keys_out, upsw_array values_out, unsigned flags);

/* indices[i] is the place in `keys` of the key that sorts to place i. */
UPSW_API upsw_status upsw_argsort(upsw_context *ctx, upsw_array keys, upsw_array indices,
                                  unsigned flags);

/* The same, and also writes the sorted keys. */
UPSW_API upsw_status upsw_sort_with_indices(upsw_context *ctx, upsw_array keys, upsw_array sorted,
                                            upsw_array indices, unsigned flags);

/* The first top.count keys and indices that upsw_sort_with_indices would give: the smallest, or
 * with UPSW_DESCENDING the greatest. `indices` may be empty. Both lie apart from `keys`. */
UPSW_API upsw_status upsw_top(upsw_context *ctx, upsw_array keys, upsw_array top,
                              upsw_array indices, unsigned flags);

/* Merges two arrays that upsw_sort has sorted with the same flags; `out` lies apart from both. If
 * they are not sorted, what `out` gets is unspecified. */
UPSW_API upsw_status upsw_merge(upsw_context *ctx, upsw_array first, upsw_array second,
                                upsw_array out, unsigned flags);

/* Sorts ordinary host memory in place, and waits. The context keeps the GPU's copy of the array as
 * scratch. An array that the GPU cannot hold is sorted there in pieces, which the CPU merges; that
 * takes a second copy's worth of host memory. */
UPSW_API upsw_status upsw_sort_host(upsw_context *ctx, upsw_array host_items, unsigned flags);

/* These work on each segment, given by offsets or by rows. Indices count from their segment's
 * start. */
UPSW_API upsw_status upsw_segmented_sort(upsw_context *ctx, upsw_segments segments, upsw_array in,
                                         upsw_array out, unsigned flags);
UPSW_API upsw_status upsw_segmented_argsort(upsw_context *ctx, upsw_segments segments,
                                            upsw_array keys, upsw_array indices, unsigned flags);
UPSW_API upsw_status upsw_segmented_sort_with_indices(upsw_context *ctx, upsw_segments segments,
                                                      upsw_array keys, upsw_array sorted,
                                                      upsw_array indices, unsigned flags);

/* `top` has k places for each segment, and so has `indices` unless it is empty. A segment of fewer
 * than k keys leaves the rest of its places unwritten. */
UPSW_API upsw_status upsw_segmented_top(upsw_context *ctx, upsw_segments segments, size_t k,
                                        upsw_array keys, upsw_array top, upsw_array indices,
                                        unsigned flags);

#ifdef __cplusplus
}
#endif

#endif
