/* Sorting, merging, top-k and searching, of whole arrays or of each segment; and grouping by id.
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

/* These work on each segment, given by offsets, rows or a count. Indices count from their
 * segment's start. */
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

/* For each segment, the keys that a stable sort would put at `places`, and their indices unless
 * that array is empty. `places` is host memory, and is read before the call returns; it may be in
 * any order, with repeats. Each output has place_count items for each segment, and lies apart from
 * `keys`. A place past a segment's end is left unwritten. */
UPSW_API upsw_status upsw_nth(upsw_context *ctx, upsw_segments segments, upsw_array keys,
                              const uint64_t *places, size_t place_count, upsw_array out,
                              upsw_array indices, unsigned flags);

/* places[i] is where queries[i] would be inserted into `sorted`: before the keys that equal it, or
 * with UPSW_AFTER_EQUAL after them. `sorted` is in the order of a stable sort with the same
 * UPSW_DESCENDING, and the queries have its type. `places` has any integer type that can hold
 * sorted.count, and lies apart from both. */
UPSW_API upsw_status upsw_search(upsw_context *ctx, upsw_array sorted, upsw_array queries,
                                 upsw_array places, unsigned flags);

/* In the next three calls, `ids` are integers in any order, and each names its item's group. A
 * negative id leaves its item out. So does one that is too large, and the next upsw_wait reports
 * it. Outputs lie apart from the inputs and from each other. */

/* upsw_reduce of each group's records of `width` items, a column at a time. `out` has a record for
 * each group, and an empty group gets the operator's identity. */
UPSW_API upsw_status upsw_reduce_by_id(upsw_context *ctx, upsw_array ids, size_t width,
                                       upsw_array in, upsw_array out, upsw_op op);

/* How many items each group has. `counts` are 32- or 64-bit integers that can hold ids.count. */
UPSW_API upsw_status upsw_count_ids(upsw_context *ctx, upsw_array ids, upsw_array counts);

/* `order` gets the stable permutation that sorts the items by group, with those left out last, and
 * group g is order[offsets[g]] up to order[offsets[g + 1]]. `offsets` has groups + 1 items, of 32
 * or 64 bits. With groups + 2 they end at ids.count, as upsw_by_offsets needs, and the items that
 * were left out are one more group. */
UPSW_API upsw_status upsw_group(upsw_context *ctx, upsw_array ids, size_t groups, upsw_array order,
                                upsw_array offsets);

#ifdef __cplusplus
}
#endif

#endif
