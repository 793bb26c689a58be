/* Selection across ranks: each selects from its own items, and they share only their counts. */
#include "group.h"

static upsw_status select_own(upsw_mpi_group *group, upsw_rule rule, upsw_array in, upsw_array out,
                              upsw_mpi_part *kept)
{
    if (!kept)
        return because(group, UPSW_INVALID_ARGUMENT, "kept is NULL");
    if (rule.kind == UPSW_KEEP_UNIQUE)
        return because(group, UPSW_UNSUPPORTED, "upsw_keep_unique does not work across ranks");
    UPSW_TRY(upsw_select(group->ctx, rule, in, out, group->word));
    uint64_t *counts = group->gathered;
    UPSW_TRY(upsw_copy(group->ctx, upsw_view(group->word, 1, UPSW_U64),
                       UPSW_ARRAY(counts + group->rank, 1)));
    return upsw_wait(group->ctx);
}

upsw_status upsw_mpi_select(upsw_mpi_group *group, upsw_rule rule, upsw_array in, upsw_array out,
                            upsw_mpi_part *kept)
{
    UPSW_TRY(upsw_mpi_begin(group, (mpi_call){SELECT_CALL, in.type, out.type, .count = in.count}));
    UPSW_TRY(upsw_mpi_end(group, agree(group, select_own(group, rule, in, out, kept))));

    uint64_t *counts = group->gathered;
    MPI_Allgather(MPI_IN_PLACE, 0, MPI_BYTE, counts, 1, MPI_UINT64_T, group->comm);
    upsw_mpi_part part = {.count = counts[group->rank]};
    for (int rank = 0; rank < group->size; rank++) {
        part.first += rank < group->rank ? counts[rank] : 0;
        part.total += counts[rank];
    }
    *kept = part;
    return UPSW_OK;
}

upsw_status upsw_mpi_compact(upsw_mpi_group *group, upsw_array in, upsw_array out,
                             upsw_mpi_part *kept)
{
    return upsw_mpi_select(group, upsw_keep_nonzero(), in, out, kept);
}
