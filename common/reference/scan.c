/* The serial scan and reduction. */
#include "scan.h"

void reference_scan(const upsw_scalar *initial, upsw_array in, upsw_array out, upsw_op op,
                    unsigned flags)
{
    const bool exclusive = flags & UPSW_EXCLUSIVE, reversed = flags & UPSW_REVERSE;
    const size_t extra = out.count - in.count;
    upsw_scalar total = initial ? *initial : upsw_identity(op, out.type);
    for (size_t turn = 0; turn < in.count; turn++) {
        const size_t i = reversed ? in.count - 1 - turn : turn;
        upsw_scalar before = total, item = upsw_load(in, i);
        total = turn == 0 && !initial && !exclusive ? item : reference_combine(op, total, item);
        upsw_store(out, reversed ? i + extra : i, exclusive ? before : total);
    }
    if (extra)
        upsw_store(out, reversed ? 0 : in.count, total);
}

void reference_reduce(upsw_array in, upsw_array out, upsw_op op)
{
    upsw_scalar total = upsw_identity(op, out.type);
    for (size_t i = 0; i < in.count; i++)
        total = reference_combine(op, total, upsw_load(in, i));
    upsw_store(out, 0, total);
}
