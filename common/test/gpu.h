/* What tests and benchmarks need of a GPU beyond the library: timers, streams and graphs. Each
 * tool ends the program if CUDA fails. */
#pragma once

#include <stdbool.h>
#include <upsweep/core.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    size_t free_bytes, total_bytes;
    int driver, toolkit; /* CUDA versions: 13000 is 13.0 */
} gpu_facts;

typedef struct {
    gpu_facts (*facts)(void);

    /* Starting first queues a read that empties L2. That also keeps the GPU busy while the host
     * queues the timed work, so the time is the GPU's own. Stopping gives microseconds. */
    void (*start_timer)(upsw_context *ctx);
    double (*stop_timer)(upsw_context *ctx);

    bool (*same_bytes)(upsw_context *ctx, const void *a, const void *b, size_t bytes);

    /* The first integer that is not `rise` more than the one `period` before it, or their count. */
    size_t (*first_misfit)(upsw_context *ctx, upsw_array items, size_t period, uint64_t rise);

    void (*fill)(upsw_context *ctx, void *memory, int byte, size_t bytes);

    void *(*new_stream)(void);
    void (*free_stream)(void *stream);

    /* Stream-ordered memory, which arrives with every bit set. */
    void *(*borrow)(size_t bytes, void *stream);
    void (*give_back)(void *memory, void *stream);

    /* Queues some milliseconds of kernels that crowd the card. */
    void (*keep_busy)(void *stream);

    /* Captures the context's stream, which must not be NULL. Ending gives the graph. */
    void (*begin_capture)(upsw_context *ctx);
    void *(*end_capture)(upsw_context *ctx);
    void (*replay)(upsw_context *ctx, void *graph);
    void (*free_graph)(void *graph);
} gpu_tools;

/* In a build without CUDA they are all NULL, and there is no GPU context to use them on. */
extern const gpu_tools gpu;

#ifdef __cplusplus
}
#endif
