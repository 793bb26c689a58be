/* The inside of a group, and how its ranks stay in step. A rank never leaves a call by itself: each
 * stretch of local work ends in `agree`, so that all go on or all return. */
#pragma once

#include <upsweep/device/runtime.h>
#include <upsweep/mpi.h>

enum { GATHERED_BYTES = 16 };
enum { GROUP_SENTENCE_SIZE = 320 }; /* a context's sentence, after a rank's number */

/* What the ranks tell each other as a call starts. All but the count must be the same. */
typedef struct {
    enum { SCAN_CALL, SELECT_CALL, SORT_CALL } name;
    upsw_type in_type, out_type;
    upsw_op op;
    unsigned flags;
    uint64_t count;
} mpi_call;

struct upsw_mpi_group {
    MPI_Comm comm;
    int rank, size;
    bool one_thread;     /* MPI was started at a level that allows no others */
    int callers_threads; /* the context's own, while a call holds it to one */
    upsw_context *ctx;
    upsw_context *host; /* a CPU context, for the little that is worked out between messages */
    void *word;         /* 8 bytes of backend memory, for a total or a count */
    mpi_call *calls;    /* the current call, from each rank */
    void *gathered;     /* GATHERED_BYTES of host memory for each rank */
    const char *reason; /* for a local failure that `ctx` knows nothing of */
    char error[GROUP_SENTENCE_SIZE];
};

/* Returns `status`, and keeps `reason` for the next `agree` if that is a failure. */
static inline upsw_status because(upsw_mpi_group *group, upsw_status status, const char *reason)
{
    if (status != UPSW_OK)
        group->reason = reason;
    return status;
}

/* The same, for what a call on group->host returned. */
static inline upsw_status on_host(upsw_mpi_group *group, upsw_status status)
{
    return because(group, status, upsw_last_error(group->host));
}

/* Fills group->calls, and refuses on every rank if they differ. A call that has begun returns
 * through upsw_mpi_end, which gives `status`. */
upsw_status upsw_mpi_begin(upsw_mpi_group *group, mpi_call call);

static inline upsw_status upsw_mpi_end(upsw_mpi_group *group, upsw_status status)
{
    if (group->one_thread)
        upsw_swap_threads(group->ctx, group->callers_threads);
    return status;
}

/* Gives every rank the status and the sentence of the lowest one that failed, or UPSW_OK. */
upsw_status upsw_mpi_first_failure(upsw_mpi_group *group, upsw_status status);

/* The same, written so that a static analyser sees that a rank which failed never goes on. */
static inline upsw_status agree(upsw_mpi_group *group, upsw_status status)
{
    upsw_status first = upsw_mpi_first_failure(group, status);
    return first != UPSW_OK ? first : status;
}
