/* Scan, selection and sort of an array that is spread over the ranks of a communicator. It is the
 * ranks' parts, one after another; they may have any counts, 0 included. Link libupsweep_mpi.
 *
 * Every rank makes the same calls in the same order, with the same types, operator and flags. Each
 * call waits for its work. If it fails on any rank, all return the status and the sentence of the
 * lowest such rank. What `out` then holds is unspecified; the group stays usable unless the status
 * is UPSW_DEVICE_ERROR. A failure of MPI itself ends the job.
 *
 * After a plain MPI_Init, which allows a process one thread, these calls use one. For the context's
 * own count, ask MPI_Init_thread for MPI_THREAD_FUNNELED or more. */
#ifndef UPSWEEP_MPI_H
#define UPSWEEP_MPI_H

#include <mpi.h>
#include <upsweep/select.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A rank's context, and a private copy of the communicator. */
typedef struct upsw_mpi_group upsw_mpi_group;

/* This rank holds `count` items, from place `first` on, of an array of `total`. */
typedef struct {
    uint64_t first, count, total;
} upsw_mpi_part;

/* The ranks' backends may differ. A rank that could not make a context passes NULL, and the call
 * then fails on all. */
UPSW_API upsw_status upsw_mpi_create(upsw_context *ctx, upsw_mpi_group **group, MPI_Comm comm);

/* Destroy each group on every rank, before its context and before MPI_Finalize. */
UPSW_API void upsw_mpi_destroy(upsw_mpi_group *group);

/* Why the group's last failed call failed. For NULL: this thread's last failure without a group. */
UPSW_API const char *upsw_mpi_last_error(const upsw_mpi_group *group);

/* upsw_scan of the whole array; each rank gets the results for its own items. An exclusive scan's
 * optional extra item is the total up to the end of this rank. f16 and bf16 are summed to f32. */
UPSW_API upsw_status upsw_mpi_scan(upsw_mpi_group *group, upsw_array in, upsw_array out, upsw_op op,
                                   unsigned flags);

/* upsw_select of the whole array, by any rule but upsw_keep_unique(). Kept items stay on their
 * rank. `kept` is in host memory. */
UPSW_API upsw_status upsw_mpi_select(upsw_mpi_group *group, upsw_rule rule, upsw_array in,
                                     upsw_array out, upsw_mpi_part *kept);

/* upsw_mpi_select with upsw_keep_nonzero(). */
UPSW_API upsw_status upsw_mpi_compact(upsw_mpi_group *group, upsw_array in, upsw_array out,
                                      upsw_mpi_part *kept);

/* upsw_sort of the whole array, on up to 2,048 ranks. `in` is not changed. `*out` is a new array,
 * for upsw_free, and is empty after a failure. Whatever the keys, no rank gets more than 1.1 times
 * an equal share, rounded up. */
UPSW_API upsw_status upsw_mpi_sort(upsw_mpi_group *group, upsw_array in, upsw_array *out,
                                   unsigned flags);

#ifdef __cplusplus
}
#endif

#endif
