// A transfer that is left to the driver.
#include "plain_copy.h"

#include <upsweep/device/launch.cuh>

upsw_status plain_copy(upsw_context *ctx, upsw_array from, upsw_array to)
{
    UPSW_TRY(upsw_before_launch(ctx, nullptr, 0));
    cudaError_t error = cudaMemcpyAsync(to.data, from.data, upsw_bytes(from), cudaMemcpyDefault,
                                        upsw::cuda_stream_of(ctx));
    UPSW_TRY(upsw_after_launch(ctx, error));
    return upsw_wait(ctx);
}
