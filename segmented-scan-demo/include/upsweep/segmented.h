/* Scans and reductions that start again at each segment, and the runs of equal keys.
 *
 * Types, operators and widened sums are those of scan.h. Segments are made by the upsw_by_
 * functions of core.h. No output may overlap the array that gives the segments. */
#ifndef UPSWEEP_SEGMENTED_H
#define UPSWEEP_SEGMENTED_H

#include <upsweep/core.h>

#ifdef __cplusplus
extern "C" {
#endif

/* upsw_scan of each segment. `out` has in.count items, and may be the same array as `in`. */
UPSW_API upsw_status upsw_segmented_scan(upsw_context *ctx, upsw_segments segments, upsw_array in,
                                         upsw_array out, upsw_op op, unsigned flags);

/* The same, with `initial` before the first item of every segment. */
UPSW_API upsw_status upsw_segmented_scan_from(upsw_context *ctx, upsw_segments segments,
                                              upsw_scalar initial, upsw_array in, upsw_array out,
                                              upsw_op op, unsigned flags);

/* upsw_reduce of each segment, given by offsets or by rows. `out` has an item for each segment, and
 * lies apart from `in`. An empty segment gives the operator's identity. */
UPSW_API upsw_status upsw_segmented_reduce(upsw_context *ctx, upsw_segments segments, upsw_array in,
                                           upsw_array out, upsw_op op);

/* In the next three calls the number of segments is known only afterwards: it is written to
 * `*count`, in backend memory. Outputs have room for in.count or keys.count items, and lie apart
 * from the inputs and from each other. Their items past *count are left alone. */

/* For each run of equal neighbouring integer keys: its key, and upsw_reduce of its items.
 * `keys_out` may be empty. */
UPSW_API upsw_status upsw_reduce_by_key(upsw_context *ctx, upsw_array keys, upsw_array in,
                                        upsw_array keys_out, upsw_array out, upsw_op op,
                                        uint64_t *count);

/* upsw_reduce of each segment that `heads` marks, as in upsw_by_heads. */
UPSW_API upsw_status upsw_reduce_by_heads(upsw_context *ctx, upsw_array heads, upsw_array in,
                                          upsw_array out, upsw_op op, uint64_t *count);

/* For each run of equal neighbouring integer keys: its key and its length. `lengths` are 32- or
 * 64-bit integers that can hold keys.count. */
UPSW_API upsw_status upsw_run_lengths(upsw_context *ctx, upsw_array keys, upsw_array keys_out,
                                      upsw_array lengths, uint64_t *count);

/* offsets[i] is how many of the ascending integer `keys` are less than i: the row pointers of a CSR
 * matrix, from its sorted row numbers. Offsets are 32- or 64-bit integers that can hold keys.count.
 * If every key lies from 0 to offsets.count - 2, they suit upsw_by_offsets. If the keys are not
 * ascending, the offsets are unspecified. */
UPSW_API upsw_status upsw_offsets_from_keys(upsw_context *ctx, upsw_array keys, upsw_array offsets);

#ifdef __cplusplus
}
#endif

#endif
