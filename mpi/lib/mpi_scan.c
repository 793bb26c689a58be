/* Scan across ranks: each reduces its items, and then scans them from the earlier ranks' total. */
#include "common/lib/scaled.h"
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

/* A rank's product of floats may be out of range though no result is. It is then worked out again
 * on the host, with an exponent of its own. */
static upsw_status multiply_own(upsw_mpi_group *group, upsw_array in, upsw_type type,
                                upsw_scaled *product)
{
    double room[2048];
    upsw_array block = upsw_view(room, 1, type);
    UPSW_TRY(reduce_own(group, in, UPSW_PRODUCT, block));
    const double total = upsw_load(block, 0).f64;
    const bool in_range = type == UPSW_F32 ? isnormal((float)total) : isnormal(total);
    *product = upsw_scaled_of(in_range ? total : 1);
    for (size_t first = 0; !in_range && first < in.count; first += block.count) {
        const size_t left = in.count - first, most = sizeof room / sizeof *room;
        block.count = left < most ? left : most;
        UPSW_TRY(upsw_copy(group->ctx, upsw_slice(in, first, block.count), block));
        for (size_t i = 0; i < block.count; i++)
            *product = upsw_scaled_times(*product, upsw_scaled_of(upsw_load(block, i).f64));
    }
    return UPSW_OK;
}

static upsw_status scan_own(upsw_mpi_group *group, upsw_scalar before, upsw_array in,
                            upsw_array out, upsw_op op, unsigned flags)
{
    UPSW_TRY(upsw_scan_from(group->ctx, before, in, out, op, flags));
    return upsw_wait(group->ctx);
}

static upsw_status multiply(upsw_mpi_group *group, upsw_array in, upsw_array out, unsigned flags)
{
    _Static_assert(sizeof(upsw_scaled) <= GATHERED_BYTES, "a product must fit");
    upsw_scaled *products = group->gathered, before = upsw_scaled_of(1);
    UPSW_TRY(agree(group, multiply_own(group, in, out.type, products + group->rank)));
    MPI_Allgather(MPI_IN_PLACE, 0, MPI_BYTE, products, sizeof *products, MPI_BYTE, group->comm);
    for (int rank = 0; rank < group->rank; rank++)
        before = upsw_scaled_times(before, products[rank]);
    upsw_scalar start = upsw_real(upsw_unscaled(before));
    return agree(group, scan_own(group, start, in, out, UPSW_PRODUCT, flags));
}

/* The totals are combined here, not by MPI_Exscan, which knows neither the library's rules for NaN
 * nor a fixed order for floats. */
static upsw_status combine(upsw_mpi_group *group, upsw_array in, upsw_array out, upsw_op op,
                           unsigned flags)
{
    uint64_t word;
    upsw_array earlier = upsw_view(group->gathered, group->rank, out.type);
    upsw_array total = upsw_slice(earlier, group->rank, 1), before = upsw_view(&word, 1, out.type);
    UPSW_TRY(agree(group, reduce_own(group, in, op, total)));
    MPI_Allgather(MPI_IN_PLACE, 0, MPI_BYTE, group->gathered, (int)upsw_bytes(total), MPI_BYTE,
                  group->comm);
    upsw_status status = on_host(group, upsw_reduce(group->host, earlier, before, op));
    if (status == UPSW_OK)
        status = scan_own(group, upsw_load(before, 0), in, out, op, flags);
    return agree(group, status);
}

upsw_status upsw_mpi_scan(upsw_mpi_group *group, upsw_array in, upsw_array out, upsw_op op,
                          unsigned flags)
{
    UPSW_TRY(upsw_mpi_begin(group, (mpi_call){SCAN_CALL, in.type, out.type, op, flags, in.count}));
    const bool scales = op == UPSW_PRODUCT && (out.type == UPSW_F32 || out.type == UPSW_F64);
    return upsw_mpi_end(group, scales ? multiply(group, in, out, flags)
                                      : combine(group, in, out, op, flags));
}
