/* Scans, reductions and recurrences that start again at each segment, and the runs of equal keys.
 *
 * Types, operators and widened sums are those of scan.h. Segments are made by the upsw_by_
 * functions of core.h. No output may overlap the array that gives the segments. */
#ifndef UPSWEEP_SEGMENTED_H
#define UPSWEEP_SEGMENTED_H

#include <upsweep/core.h>

#ifdef __cplusplus
extern "C" {
#endif

/* upsw_scan of each segment, forward or in reverse. `out` has in.count items, and may be the same
 * array as `in`. */
UPSW_API upsw_status upsw_segmented_scan(upsw_context *ctx, upsw_segments segments, upsw_array in,
                                         upsw_array out, upsw_op op, unsigned flags);

/* The same, with `initial` before the first item of every segment. */
UPSW_API upsw_status upsw_segmented_scan_from(upsw_context *ctx, upsw_segments segments,
                                              upsw_scalar initial, upsw_array in, upsw_array out,
                                              upsw_op op, unsigned flags);

/* upsw_reduce of each segment, given by offsets, rows or a count. `out` has an item for each
 * segment, and lies apart from `in`. An empty segment gives the operator's identity. */
UPSW_API upsw_status upsw_segmented_reduce(upsw_context *ctx, upsw_segments segments, upsw_array in,
                                           upsw_array out, upsw_op op);

/* A record is `width` neighbouring items. In the next three calls segments count records, and each
 * of the `width` columns is worked on by itself. So axis k of a C array is upsw_by_rows(shape[k]),
 * with the product of the later dimensions as its width. */

/* upsw_segmented_scan of each column. */
UPSW_API upsw_status upsw_scan_records(upsw_context *ctx, upsw_segments segments, size_t width,
                                       upsw_array in, upsw_array out, upsw_op op, unsigned flags);

/* upsw_segmented_reduce of each column. `out` has a record for each segment. */
UPSW_API upsw_status upsw_reduce_records(upsw_context *ctx, upsw_segments segments, size_t width,
                                         upsw_array in, upsw_array out, upsw_op op);

/* out[i] = factors[i] * out[i - 1] + terms[i], down each column of each segment. With UPSW_REVERSE,
 * out[i + 1] takes the place of out[i - 1]. All the arrays have one float type; halves accumulate
 * in f32. `out` may be the same array as `terms`, or as factors that have one item for each term.
 *
 * `factors` has one item, or one for each term; or, with UPSW_FACTOR_PER_RECORD or
 * UPSW_FACTOR_PER_COLUMN, one for each of those. `initial` is what comes before each segment. It is
 * empty, for zeros, or has a record for each segment, which keys and heads do not allow.
 *
 * A product of factors neither overflows nor underflows on the way. But the terms are not added in
 * a serial loop's order, so where factors above 1 make them cancel, precision is lost. */
UPSW_API upsw_status upsw_recurrence(upsw_context *ctx, upsw_segments segments, size_t width,
                                     upsw_array factors, upsw_array terms, upsw_array initial,
                                     upsw_array out, unsigned flags);

/* The backward pass of a recurrence that had a factor for each term, no `initial`, and these flags.
 * From its `results` and their `gradient`, it gives those of the factors and the terms. All five
 * arrays have one count and one float type, and each output lies apart from the others. */
UPSW_API upsw_status upsw_recurrence_gradients(upsw_context *ctx, upsw_segments segments,
                                               size_t width, upsw_array factors, upsw_array results,
                                               upsw_array gradient, upsw_array of_factors,
                                               upsw_array of_terms, unsigned flags);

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
