/* Backend memory: the user's arrays, and the scratch that a context keeps between calls. */
#include "common/lib/checks.h"

#include <stdlib.h>

enum { SMALLEST_POOL = 64 << 10 }; /* so that a run of small calls allocates once */

static upsw_status allocate(upsw_context *ctx, size_t bytes, void **memory)
{
    if (ctx->table->capturing(ctx))
        return upsw_fail(ctx, UPSW_UNSUPPORTED,
                         "this call must allocate, which a graph cannot capture: make the same "
                         "call once before the capture");
    const upsw_allocator *own = &ctx->allocator;
    *memory = own->allocate ? own->allocate(own->user, bytes, ctx->stream)
                            : ctx->table->allocate(ctx, bytes);
    if (!*memory)
        return upsw_fail(ctx, UPSW_OUT_OF_MEMORY, "cannot allocate %zu bytes of %s memory", bytes,
                         ctx->backend == UPSW_CUDA ? "GPU" : "host");
    return UPSW_OK;
}

static void release(upsw_context *ctx, void *memory)
{
    if (ctx->allocator.release)
        ctx->allocator.release(ctx->allocator.user, memory);
    else
        ctx->table->release(ctx, memory);
}

upsw_status upsw_alloc(upsw_context *ctx, upsw_array *array, size_t count, upsw_type type)
{
    UPSW_TRY(upsw_check_context(ctx));
    if (!array)
        return UPSW_REFUSE(ctx, "array is NULL");
    *array = upsw_view(NULL, 0, type);
    UPSW_TRY(upsw_check_view(ctx, "array", *array));
    if (count > PTRDIFF_MAX / upsw_type_size(type))
        return upsw_fail(ctx, UPSW_OUT_OF_MEMORY, "no memory holds %zu items", count);
    if (count > 0)
        UPSW_TRY(allocate(ctx, count * upsw_type_size(type), &array->data));
    array->count = count;
    return UPSW_OK;
}

void upsw_free(upsw_context *ctx, upsw_array array)
{
    if (!ctx || !array.data)
        return;
    if (ctx->allocator.release) /* cudaFree waits by itself */
        ctx->table->wait(ctx);
    release(ctx, array.data);
}

upsw_status upsw_copy(upsw_context *ctx, upsw_array from, upsw_array to)
{
    UPSW_TRY(upsw_check_context(ctx));
    UPSW_TRY(upsw_check_view(ctx, "from", from));
    UPSW_TRY(upsw_check_view(ctx, "to", to));
    UPSW_TRY(upsw_check_type(ctx, "to", to, from.type));
    UPSW_TRY(upsw_check_count(ctx, "to", to, from.count));
    UPSW_TRY(upsw_check_same_or_apart(ctx, "from and to", from, to));
    if (from.count == 0 || from.data == to.data)
        return UPSW_OK;
    return ctx->table->copy(ctx, from.data, to.data, upsw_bytes(from));
}

upsw_status upsw_zero(upsw_context *ctx, void *memory, size_t bytes)
{
    return bytes && !upsw_is_planning(ctx) ? ctx->table->zero(ctx, memory, bytes) : UPSW_OK;
}

static void drop_newest(upsw_context *ctx, upsw_pool **pools)
{
    upsw_pool *newest = *pools;
    *pools = newest->older;
    release(ctx, newest->memory);
    free(newest);
}

static upsw_status add_pool(upsw_context *ctx, upsw_pool_kind kind, size_t bytes)
{
    upsw_pool pool = {.bytes = bytes, .older = ctx->pools[kind]};
    UPSW_TRY(allocate(ctx, bytes + UPSW_SCRATCH_ALIGNMENT, &pool.memory));
    upsw_pool *kept = malloc(sizeof *kept);
    if (!kept) {
        release(ctx, pool.memory);
        return upsw_fail(ctx, UPSW_OUT_OF_MEMORY, "no host memory is left");
    }
    *kept = pool;
    ctx->pools[kind] = kept;
    return upsw_zero(ctx, upsw_aligned_scratch(pool.memory), kind == UPSW_CHAIN_POOL ? bytes : 0);
}

/* A pool grows by half at least, where there is room, so that rising sizes seldom wait for it. */
static upsw_status grow(upsw_context *ctx, upsw_pool_kind kind, size_t bytes)
{
    const upsw_pool *old = ctx->pools[kind];
    const size_t ample = old ? old->bytes + old->bytes / 2 : 0;
    /* The old memory goes first, to make room, unless a graph holds its address. */
    if (old && !old->captured && !ctx->table->capturing(ctx)) {
        UPSW_TRY(ctx->table->wait(ctx));
        drop_newest(ctx, &ctx->pools[kind]);
    }
    upsw_status status = ample > bytes ? add_pool(ctx, kind, ample) : UPSW_OUT_OF_MEMORY;
    return status == UPSW_OUT_OF_MEMORY ? add_pool(ctx, kind, bytes) : status;
}

upsw_status upsw_reserve(upsw_context *ctx, upsw_pool_kind kind, size_t bytes, void **memory)
{
    if (bytes > PTRDIFF_MAX)
        return upsw_fail(ctx, UPSW_OUT_OF_MEMORY, "no memory holds %zu bytes", bytes);
    if (!ctx->pools[kind] || ctx->pools[kind]->bytes < bytes)
        UPSW_TRY(grow(ctx, kind, bytes < SMALLEST_POOL ? SMALLEST_POOL : bytes));
    ctx->pools[kind]->captured |= ctx->table->capturing(ctx);
    *memory = upsw_aligned_scratch(ctx->pools[kind]->memory);
    return UPSW_OK;
}

upsw_status upsw_scratch(upsw_context *ctx, size_t bytes, void **memory)
{
    return upsw_reserve(ctx, UPSW_SCRATCH_POOL, bytes, memory);
}

upsw_status upsw_mirror_memory(upsw_context *ctx, size_t bytes, void **memory)
{
    UPSW_TRY(ctx->table->wait(ctx)); /* which a capture refuses, so no graph holds the mirror */
    return upsw_reserve(ctx, UPSW_MIRROR_POOL, bytes, memory);
}

void upsw_drop_mirror(upsw_context *ctx)
{
    if (ctx->pools[UPSW_MIRROR_POOL] && ctx->table->wait(ctx) == UPSW_OK)
        drop_newest(ctx, &ctx->pools[UPSW_MIRROR_POOL]);
}

void upsw_release_scratch(upsw_context *ctx)
{
    for (int kind = 0; kind < UPSW_POOL_COUNT; kind++)
        while (ctx->pools[kind])
            drop_newest(ctx, &ctx->pools[kind]);
}
