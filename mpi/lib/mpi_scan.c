/* Scan across ranks: each reduces its items, and then scans them from the earlier ranks' total. */
#include "common/lib/types.h"
#include "group.h"

#include <upsweep/scan.h>

static upsw_status reduce_own(upsw_mpi_group *group, upsw_array in, upsw_op op, upsw_array total)
{
    if (upsw_is_half(total.type)) /* which would round the total that one rank hands the next */
        return because(group, UPSW_UNSUPPORTED, "out must be f32 for a sum of f16 or bf16");
    upsw_array word = upsw_view(group->word, 1, total.type);
    UPSW_TRY(upsw_reduce(group->ctx, in, word, op));
    return upsw_copy(group->ctx, word, total);
}

/* The totals are combined here, not by MPI_Exscan, which knows neither the library's rules for NaN
 * nor a fixed order for floats. */
static upsw_status scan_own(upsw_mpi_group *group, upsw_array in, upsw_array out, upsw_op op,
                            unsigned flags)
{
    uint64_t word;
    upsw_array earlier = upsw_view(group->gathered, group->rank, out.type);
    upsw_array before = upsw_view(&word, 1, out.type);
    UPSW_TRY(on_host(group, upsw_reduce(group->host, earlier, before, op)));
    UPSW_TRY(upsw_scan_from(group->ctx, upsw_load(before, 0), in, out, op, flags));
    return upsw_wait(group->ctx);
}

static upsw_status run(upsw_mpi_group *group, upsw_array in, upsw_array out, upsw_op op,
                       unsigned flags)
{
    upsw_array total =
        upsw_slice(upsw_view(group->gathered, group->size, out.type), group->rank, 1);
    UPSW_TRY(agree(group, reduce_own(group, in, op, total)));
    MPI_Allgather(MPI_IN_PLACE, 0, MPI_BYTE, group->gathered, (int)upsw_bytes(total), MPI_BYTE,
                  group->comm);
    return agree(group, scan_own(group, in, out, op, flags));
}

upsw_status upsw_mpi_scan(upsw_mpi_group *group, upsw_array in, upsw_array out, upsw_op op,
                          unsigned flags)
{
    UPSW_TRY(upsw_mpi_begin(group, (mpi_call){SCAN_CALL, in.type, out.type, op, flags, in.count}));
    return upsw_mpi_end(group, run(group, in, out, op, flags));
}
