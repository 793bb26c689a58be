// Gather. A record is moved in the widest units that its size and both arrays' alignment allow, a
// thread to a unit, so that the writes are coalesced whatever the record's size.
#include "lib/select_job.h"

#include <upsweep/device/launch.cuh>
#include <upsweep/device/operators.cuh>

using namespace upsw;

constexpr int block_size = 256;
constexpr int units_per_thread = 4; // independent reads in flight

// `limit` is below any negative index's bits, so one comparison refuses those too.
template <class Unit>
__global__ static void gather_units(gather_job job, int index_size, uint64_t limit,
                                    size_t units_in_record, const char **bad_data)
{
    const size_t count = job.indices.count * units_in_record;
    const size_t first = (size_t)blockIdx.x * block_size * units_per_thread + threadIdx.x;
    Unit units[units_per_thread] = {};
    bool found[units_per_thread] = {};
#pragma unroll
    for (int k = 0; k < units_per_thread; k++) {
        size_t unit = first + (size_t)k * block_size;
        if (unit >= count)
            break;
        size_t record = units_in_record == 1 ? unit : unit / units_in_record;
        uint64_t index = with_width(index_size, [&](auto width) {
            return (uint64_t)((const decltype(width) *)job.indices.data)[record];
        });
        found[k] = index < limit;
        if (found[k])
            units[k] = ((const Unit *)job.in)[unit + (index - record) * units_in_record];
        else
            *bad_data = job.complaint;
    }
#pragma unroll
    for (int k = 0; k < units_per_thread; k++)
        if (found[k])
            ((Unit *)job.out)[first + (size_t)k * block_size] = units[k];
}

template <class Unit>
static upsw_status run(upsw_context *ctx, const gather_job *job)
{
    size_t units_in_record = job->record_size / sizeof(Unit);
    size_t blocks =
        pieces_of(job->indices.count * units_in_record, (size_t)block_size * units_per_thread);
    uint64_t highest = upsw_highest(job->indices.type).u64;
    uint64_t limit = highest < job->record_count ? highest + 1 : job->record_count;
    return launch(ctx, {blocks, block_size}, gather_units<Unit>, *job,
                  (int)upsw_type_size(job->indices.type), limit, units_in_record, ctx->bad_data);
}

upsw_status upsw_gather_cuda(upsw_context *ctx, const gather_job *job)
{
    uintptr_t offsets = (uintptr_t)job->in | (uintptr_t)job->out | job->record_size;
    size_t alignment = offsets & -offsets;
    if (alignment >= sizeof(uint4))
        return run<uint4>(ctx, job);
    return with_width(alignment, [&](auto unit) { return run<decltype(unit)>(ctx, job); });
}
