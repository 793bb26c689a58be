// Hands a scan to the device headers' scan, with the right types and operator.
#include "common/lib/gpu/with_operator.cuh"
#include "lib/scan_job.h"

#include <upsweep/device/scan.cuh>

using namespace upsw;

template <class In, class Out, class Op>
static upsw_status run(upsw_context *ctx, const scan_job *job, Op op)
{
    scan_arguments<In, value_for<Op>, Out> arguments = {
        (const In *)job->in.data,
        job->in.count,
        (Out *)job->out.data,
        job->out.count,
        nullptr,
        value_of<Out, Op>(job->initial, job->out.type),
        job->kind == SCAN_EXCLUSIVE,
        job->reversed};
    return scan(ctx, arguments, op);
}

upsw_status upsw_scan_cuda(upsw_context *ctx, upsw_arena arena, const scan_job *job)
{
    return with_operator(job->in.type, job->out.type, job->op, [&](auto in, auto out, auto op) {
        return run<decltype(in), decltype(out)>(ctx, job, op);
    });
}
