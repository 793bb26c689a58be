/* Scan and reduce.
 *
 * `out` has `in`'s type; a sum may instead be written to the 64-bit type of its kind, and then
 * accumulates in that. Float results are the same bits on every run, for a given build, device
 * and alignment, but they are not added in a serial loop's order, so a partial sum can overflow
 * where that loop's would not. A partial product cannot: only the results are rounded to the type.
 *
 * f16 and bf16 have only the sum. It accumulates in f32, and is written to f32 or to `in`'s type.
 */
#ifndef UPSWEEP_SCAN_H
#define UPSWEEP_SCAN_H

#include <upsweep/core.h>

#ifdef __cplusplus
extern "C" {
#endif

/* out[i] combines in[0] to in[i]. With UPSW_EXCLUSIVE it stops before in[i], so out[0] is the
 * operator's identity: 0, 1, or the type's highest or lowest value (for floats, an infinity).
 *
 * `out` has as many items as `in`. An exclusive scan may be given one more, and then ends with the
 * total. `in` and `out` may be the same array, and may not overlap otherwise.
 *
 * With UPSW_REVERSE the scan runs from the last item to the first. An exclusive scan with one more
 * output then begins with the total, and ends with the identity. */
UPSW_API upsw_status upsw_scan(upsw_context *ctx, upsw_array in, upsw_array out, upsw_op op,
                               unsigned flags);

/* The same, with `initial` in place of the identity: it is part of every result. */
UPSW_API upsw_status upsw_scan_from(upsw_context *ctx, upsw_scalar initial, upsw_array in,
                                    upsw_array out, upsw_op op, unsigned flags);

/* Combines all of `in` into the one item of `out`, which lies outside it. No items give the
 * identity. */
UPSW_API upsw_status upsw_reduce(upsw_context *ctx, upsw_array in, upsw_array out, upsw_op op);

#ifdef __cplusplus
}
#endif

#endif
