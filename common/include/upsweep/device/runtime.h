/* What code that launches kernels on a context needs from it: scratch, limits and error checks. */
#ifndef UPSWEEP_DEVICE_RUNTIME_H
#define UPSWEEP_DEVICE_RUNTIME_H

#include <stdbool.h>
#include <upsweep/core.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Returns from the calling function if `call` fails. */
#define UPSW_TRY(call)                                                                             \
    do {                                                                                           \
        upsw_status upsw_tried = (call);                                                           \
        if (upsw_tried != UPSW_OK)                                                                 \
            return upsw_tried;                                                                     \
    } while (0)

typedef struct {
    int multiprocessors;
    int capability;      /* of the library's code that the card runs: 90 for sm_90 */
    size_t shared_bytes; /* the most that one block may have */
} upsw_card;

/* All zeros on the CPU backend. */
UPSW_API upsw_card upsw_card_of(const upsw_context *ctx);
UPSW_API void *upsw_stream_of(const upsw_context *ctx);

/* Sets the `threads` of the context's options, and gives what it was. */
UPSW_API int upsw_swap_threads(upsw_context *ctx, int threads);

/* The context's scratch, grown to `bytes` if need be and aligned to 256. There is one: asking again
 * may move it. The library's own calls leave it alone, so they can work on it. */
UPSW_API upsw_status upsw_scratch(upsw_context *ctx, size_t bytes, void **memory);

/* Memory for a tile chain (chain.cuh), which starts as zeros and which nothing else may write.
 * `capacity` is its whole size, at least `bytes`. */
UPSW_API upsw_status upsw_chain_memory(upsw_context *ctx, size_t bytes, void **memory,
                                       size_t *capacity);

/* Queues the zeroing of backend memory. */
UPSW_API upsw_status upsw_zero(upsw_context *ctx, void *memory, size_t bytes);

/* Whether one of the library's calls is adding up the memory that it needs, and queues nothing. */
UPSW_API bool upsw_is_planning(const upsw_context *ctx);

/* The two halves of upsw::launch (launch.cuh). The first makes the context's device current. Unless
 * `shared_bytes` is 0 it also lets the kernel have them, which works only for a kernel that is
 * linked with the library's own CUDA runtime. The second restores the caller's device, and turns a
 * cudaError_t into a status. */
UPSW_API upsw_status upsw_before_launch(upsw_context *ctx, const void *kernel, size_t shared_bytes);
UPSW_API upsw_status upsw_after_launch(upsw_context *ctx, int cuda_error);

#ifdef __cplusplus
}
#endif

#endif
