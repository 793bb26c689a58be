// Inspecting offsets on the GPU.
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
