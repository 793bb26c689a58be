/* The inside of a context, and the table of what each backend does for it. */
#pragma once

#include "common/lib/types.h"

#include <upsweep/device/runtime.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What a pointer is to a backend. On the CPU, all memory is its own. */
typedef enum {
    UPSW_PAGEABLE,
    UPSW_PINNED,
    UPSW_OWN_MEMORY,
    UPSW_MANAGED,
    UPSW_OTHER_CARD
} upsw_memory_kind;

typedef struct {
    upsw_memory_kind kind;
    int device;
} upsw_location;

typedef struct {
    void (*close)(upsw_context *ctx); /* waits for all work, even if the stream is gone */
    upsw_status (*use_stream)(upsw_context *ctx, void *stream);
    upsw_status (*wait)(upsw_context *ctx);
    bool (*capturing)(upsw_context *ctx);
    void *(*allocate)(upsw_context *ctx, size_t bytes);
    void (*release)(upsw_context *ctx, void *memory);
    upsw_status (*copy)(upsw_context *ctx, const void *from, void *to, size_t bytes);
    upsw_status (*zero)(upsw_context *ctx, void *memory, size_t bytes);
    upsw_status (*locate)(upsw_context *ctx, const void *memory, upsw_location *location);
} upsw_backend_table;

/* One allocation of scratch. Those that a graph has captured outlive their replacement. */
typedef struct upsw_pool {
    void *memory;
    size_t bytes;
    bool captured;
    struct upsw_pool *older;
} upsw_pool;

typedef enum {
    UPSW_ARENA_POOL,   /* for the library's calls */
    UPSW_SCRATCH_POOL, /* for upsw_scratch */
    UPSW_CHAIN_POOL,
    UPSW_MIRROR_POOL,
    UPSW_POOL_COUNT
} upsw_pool_kind;

/* As cudaMalloc's, whatever the user's allocator gives. */
enum { UPSW_SCRATCH_ALIGNMENT = 256 };

static inline void *upsw_aligned_scratch(void *memory)
{
    return (char *)memory + -(uintptr_t)memory % UPSW_SCRATCH_ALIGNMENT;
}

enum { UPSW_SENTENCE_SIZE = 256 };

/* Large copies between pageable memory and the GPU go through a ring of pinned slots. A slot gives
 * 16 threads a megabyte each to copy; two would overlap that with the link, and a third absorbs a
 * late thread. */
enum { UPSW_STAGING_SLOTS = 3, UPSW_STAGING_SLOT_BYTES = 16 << 20 };

struct upsw_context {
    upsw_backend backend;
    const upsw_backend_table *table;
    upsw_allocator allocator;
    upsw_lender lender;
    int threads;
    upsw_pool *pools[UPSW_POOL_COUNT];
    struct upsw_call *call; /* the one in progress, if it has an arena */

    /* Work that meets bad data stores a string literal's address here, for upsw_wait to report.
     * Both the host and the backend can reach the slot. */
    const char **bad_data;
    bool broken; /* by a device error */
    char error[UPSW_SENTENCE_SIZE];
    char description[2 * UPSW_SENTENCE_SIZE];

    int device;
    void *cuda_context, *callers_cuda_context; /* the driver's */
    int (*get_current)(void **cuda_context), (*set_current)(void *cuda_context);
    int callers_capture_mode;
    uint64_t thread; /* the last to use it, if the stream is a thread's own */
    upsw_card card;
    uint32_t sample_seed; /* random, so that no input can be arranged against a sample */
    void *stream;
    void *handover; /* the event that orders a new stream behind the old one */
    char *staging;  /* the slots, pinned at the first copy that needs them */
    void *slot_crossed[UPSW_STAGING_SLOTS]; /* the event after each slot's latest transfer */
};

/* A sentence in `bad_data` that ends with a space is finished by the number in this second slot. */
static inline uint64_t *upsw_bad_item(const upsw_context *ctx)
{
    return (uint64_t *)(ctx->bad_data + 1);
}

/* Each fills in the backend's part of a context. */
upsw_status upsw_open_cpu(upsw_context *ctx);
upsw_status upsw_open_cuda(upsw_context *ctx);

/* Records the sentence for upsw_last_error, and returns `status`. `ctx` may be NULL. */
__attribute__((format(printf, 3, 4))) upsw_status upsw_fail(upsw_context *ctx, upsw_status status,
                                                            const char *format, ...);

/* The count for a `num_threads` clause that shares out `pieces` pieces of work. */
int upsw_threads_for(const upsw_context *ctx, size_t pieces);

/* A memcpy on the context's threads, whatever its backend. */
void upsw_copy_on_host(const upsw_context *ctx, const void *from, void *to, size_t bytes);

/* A pool's memory, grown to `bytes` if need be. */
upsw_status upsw_reserve(upsw_context *ctx, upsw_pool_kind kind, size_t bytes, void **memory);

/* Backend memory for a copy of a caller's host array. It is kept like scratch, but apart from it,
 * so that calls can work on it. Dropping it waits for them. */
upsw_status upsw_mirror_memory(upsw_context *ctx, size_t bytes, void **memory);
void upsw_drop_mirror(upsw_context *ctx);

/* Frees all scratch. The context's work must have finished. */
void upsw_release_scratch(upsw_context *ctx);

#ifdef __cplusplus
}
#endif

/* The function name_cuda or name_cpu, as the context's backend asks; and a call of it. */
#if UPSW_WITH_CUDA
#define UPSW_FOR_BACKEND(name, ctx) ((ctx)->backend == UPSW_CUDA ? name##_cuda : name##_cpu)
#else
#define UPSW_FOR_BACKEND(name, ctx) name##_cpu
#endif
#define UPSW_DISPATCH(name, ctx, ...) UPSW_FOR_BACKEND(name, ctx)(ctx, __VA_ARGS__)
