/* A group's life, and the two steps that keep its ranks together. */
#include "group.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Thread_local char error_without_group[GROUP_SENTENCE_SIZE];

/* For a mistake that leaves no way to reach the other ranks. */
static upsw_status refuse_alone(const char *sentence)
{
    snprintf(error_without_group, sizeof error_without_group, "%s", sentence);
    return UPSW_INVALID_ARGUMENT;
}

const char *upsw_mpi_last_error(const upsw_mpi_group *group)
{
    return group ? group->error : error_without_group;
}

upsw_status upsw_mpi_first_failure(upsw_mpi_group *group, upsw_status status)
{
    const char *reason = group->reason ? group->reason : upsw_last_error(group->ctx);
    group->reason = NULL;
    int failed = status == UPSW_OK ? group->size : group->rank;
    MPI_Allreduce(MPI_IN_PLACE, &failed, 1, MPI_INT, MPI_MIN, group->comm);
    if (failed == group->size)
        return UPSW_OK;

    snprintf(group->error, sizeof group->error, "rank %d: %s", group->rank, reason);
    MPI_Bcast(group->error, sizeof group->error, MPI_CHAR, failed, group->comm);
    MPI_Bcast(&status, sizeof status, MPI_BYTE, failed, group->comm);
    return status;
}

static const char *difference(mpi_call a, mpi_call b)
{
    return a.name != b.name                                     ? "calls"
           : a.in_type != b.in_type || a.out_type != b.out_type ? "types"
           : a.op != b.op                                       ? "operators"
           : a.flags != b.flags                                 ? "flags"
                                                                : NULL;
}

upsw_status upsw_mpi_begin(upsw_mpi_group *group, mpi_call call)
{
    if (!group)
        return refuse_alone("group is NULL");
    MPI_Allgather(&call, sizeof call, MPI_BYTE, group->calls, sizeof call, MPI_BYTE, group->comm);
    for (int rank = 1; rank < group->size; rank++) {
        const char *what = difference(group->calls[0], group->calls[rank]);
        if (what) {
            snprintf(group->error, sizeof group->error, "ranks 0 and %d have different %s", rank,
                     what);
            return UPSW_INVALID_ARGUMENT;
        }
    }
    if (group->one_thread)
        group->callers_threads = upsw_swap_threads(group->ctx, 1);
    return UPSW_OK;
}

static upsw_status check_communicator(MPI_Comm comm)
{
    int started, finished, joins_two;
    MPI_Initialized(&started);
    MPI_Finalized(&finished);
    if (!started || finished)
        return refuse_alone("MPI is not running: call MPI_Init first");
    if (comm == MPI_COMM_NULL)
        return refuse_alone("comm is MPI_COMM_NULL");
    MPI_Comm_test_inter(comm, &joins_two);
    return joins_two ? refuse_alone("comm is an intercommunicator") : UPSW_OK;
}

static upsw_status acquire(upsw_mpi_group *group, upsw_mpi_group **home)
{
    if (!home || !group->ctx)
        return because(group, UPSW_INVALID_ARGUMENT, home ? "ctx is NULL" : "group is NULL");
    upsw_array word;
    UPSW_TRY(upsw_alloc(group->ctx, &word, 1, UPSW_U64));
    group->word = word.data;

    upsw_options options = upsw_default_options();
    options.backend = UPSW_CPU;
    options.threads = 1;
    group->calls = calloc(group->size, sizeof *group->calls);
    group->gathered = calloc(group->size, GATHERED_BYTES);
    *home = malloc(sizeof **home);
    if (!group->calls || !group->gathered || !*home || upsw_create_with(&group->host, &options))
        return because(group, UPSW_OUT_OF_MEMORY, "no host memory for a group");
    return UPSW_OK;
}

static void release(upsw_mpi_group *group)
{
    upsw_free(group->ctx, upsw_view(group->word, 1, UPSW_U64));
    upsw_destroy(group->host);
    free(group->calls);
    free(group->gathered);
    MPI_Comm_free(&group->comm);
}

upsw_status upsw_mpi_create(upsw_context *ctx, upsw_mpi_group **group, MPI_Comm comm)
{
    if (group)
        *group = NULL;
    UPSW_TRY(check_communicator(comm));

    /* It starts on the stack, so that a rank without memory can still say so. Ranks cannot agree on
     * a failure of MPI itself, and ending the job is better than hanging it. */
    upsw_mpi_group made = {.ctx = ctx}, *home = NULL;
    if (MPI_Comm_dup(comm, &made.comm) != MPI_SUCCESS)
        return refuse_alone("MPI cannot duplicate comm");
    MPI_Comm_set_errhandler(made.comm, MPI_ERRORS_ARE_FATAL);
    MPI_Comm_rank(made.comm, &made.rank);
    MPI_Comm_size(made.comm, &made.size);
    int level;
    MPI_Query_thread(&level);
    made.one_thread = level == MPI_THREAD_SINGLE;

    upsw_status status = agree(&made, acquire(&made, group ? &home : NULL));
    if (status == UPSW_OK) {
        *home = made;
        *group = home;
    } else {
        memcpy(error_without_group, made.error, sizeof made.error);
        release(&made);
        free(home);
    }
    return status;
}

void upsw_mpi_destroy(upsw_mpi_group *group)
{
    if (group)
        release(group);
    free(group);
}
