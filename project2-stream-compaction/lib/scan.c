/* Scan and reduce: argument checks, and dispatch to a backend. */
#include "common/lib/checks.h"
#include "scan_job.h"

#include <upsweep/scan.h>

static upsw_status check_operands(upsw_context *ctx, upsw_array in, upsw_array out, upsw_op op)
{
    UPSW_TRY(upsw_check_context(ctx));
    UPSW_TRY(upsw_check_array(ctx, "in", in));
    UPSW_TRY(upsw_check_array(ctx, "out", out));
    return upsw_check_op(ctx, op, in, out);
}

static upsw_status scan(upsw_context *ctx, const upsw_scalar *initial, upsw_array in,
                        upsw_array out, upsw_op op, unsigned flags)
{
    UPSW_TRY(check_operands(ctx, in, out, op));
    UPSW_TRY(upsw_check_flags(ctx, flags, UPSW_EXCLUSIVE | UPSW_REVERSE));
    bool exclusive = flags & UPSW_EXCLUSIVE;
    if (!exclusive || out.count != in.count + 1)
        UPSW_TRY(upsw_check_count(ctx, "out", out, in.count));
    UPSW_TRY(upsw_check_same_or_apart(ctx, "in and out", in, out));

    /* A total at the front moves every result up a place, which makes the scan an inclusive one. */
    const bool reversed = flags & UPSW_REVERSE;
    exclusive &= !reversed || out.count == in.count;
    scan_job job = {in, out, op, exclusive ? SCAN_EXCLUSIVE : SCAN_INCLUSIVE, .reversed = reversed};
    UPSW_TRY(upsw_check_initial(ctx, initial, op, flags, out.type, &job.initial));
    if (out.count == 0)
        return UPSW_OK;
    UPSW_RETURN_CALL(upsw_scan, ctx, &job);
}

upsw_status upsw_scan(upsw_context *ctx, upsw_array in, upsw_array out, upsw_op op, unsigned flags)
{
    return scan(ctx, NULL, in, out, op, flags);
}

upsw_status upsw_scan_from(upsw_context *ctx, upsw_scalar initial, upsw_array in, upsw_array out,
                           upsw_op op, unsigned flags)
{
    return scan(ctx, &initial, in, out, op, flags);
}

upsw_status upsw_reduce(upsw_context *ctx, upsw_array in, upsw_array out, upsw_op op)
{
    UPSW_TRY(check_operands(ctx, in, out, op));
    UPSW_TRY(upsw_check_count(ctx, "out", out, 1));
    UPSW_TRY(upsw_check_apart(ctx, "in and out", in, out));
    scan_job job = {in, out, op, SCAN_TOTAL_ONLY, upsw_identity(op, out.type)};
    UPSW_RETURN_CALL(upsw_reduce, ctx, &job);
}
