/* Segmented scans and reductions of host arrays: scan.h's loops, on one segment after another. */
#pragma once

#include "scan.h"

#ifdef __cplusplus
extern "C" {
#endif

/* As upsw_segmented_scan_from, or as upsw_segmented_scan if `initial` is NULL. */
void reference_segmented_scan(const upsw_scalar *initial, upsw_segments segments, upsw_array in,
                              upsw_array out, upsw_op op, unsigned flags);

/* Writes the total of each segment, of any kind, and gives their count. */
size_t reference_segmented_reduce(upsw_segments segments, upsw_array in, upsw_array out,
                                  upsw_op op);

/* As the library's calls of these names. */
void reference_scan_records(upsw_segments segments, size_t width, upsw_array in, upsw_array out,
                            upsw_op op, unsigned flags);
void reference_reduce_records(upsw_segments segments, size_t width, upsw_array in, upsw_array out,
                              upsw_op op);
void reference_recurrence(upsw_segments segments, size_t width, upsw_array factors,
                          upsw_array terms, upsw_array initial, upsw_array out, unsigned flags);
void reference_recurrence_gradients(upsw_segments segments, size_t width, upsw_array factors,
                                    upsw_array results, upsw_array gradient, upsw_array of_factors,
                                    upsw_array of_terms, unsigned flags);

/* Writes each run's key and length, and gives their count. Either output may be empty. */
size_t reference_run_lengths(upsw_array keys, upsw_array keys_out, upsw_array lengths);

void reference_offsets_from_keys(upsw_array keys, upsw_array offsets);

#ifdef __cplusplus
}
#endif
