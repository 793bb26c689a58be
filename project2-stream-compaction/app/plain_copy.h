/* A transfer as a first CUDA program makes it, without the library's pinned buffers. */
#pragma once

#include "common/lib/problem.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What cudaMemcpy does, but on the context's stream: the driver's own copy, and a wait. */
upsw_status plain_copy(upsw_context *ctx, upsw_array from, upsw_array to);

#ifdef __cplusplus
}
#endif
