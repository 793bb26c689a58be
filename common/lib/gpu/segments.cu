// Inspecting offsets and counts on the GPU.
#include "common/lib/segments.h"

#include <upsweep/device/launch.cuh>

using namespace upsw;

static __global__ void inspect_offsets(upsw_offsets table, const char *complaint,
                                       const char **bad_data)
{
    size_t segment = thread_index();
    if (segment <= table.segment_count && !upsw_offset_is_sound(table, segment))
        *bad_data = complaint;
}

upsw_status upsw_inspect_offsets_cuda(upsw_context *ctx, upsw_offsets table)
{
    return launch(ctx, thread_for_each(table.segment_count + 1, 256), inspect_offsets, table,
                  +upsw_bad_offsets, ctx->bad_data);
}

static __global__ void read_count(upsw_offsets table, uint64_t *offsets, const char *complaint,
                                  const char **bad_data)
{
    wait_for_earlier_kernels();
    const uint64_t count = *(const uint64_t *)table.offsets;
    if (count > table.item_count)
        *bad_data = complaint;
    if (offsets) {
        offsets[0] = 0;
        offsets[1] = count > table.item_count ? 0 : count;
    }
}

upsw_status upsw_read_count_cuda(upsw_context *ctx, upsw_offsets table, uint64_t *offsets)
{
    return launch(ctx, {1, 1, 0, true}, read_count, table, offsets, +upsw_bad_count, ctx->bad_data);
}
