/* The two passes of a call, and where its arena and its tile chain come from. */
#include "arena.h"

/* A plan's arrays have addresses, since bodies tell arrays by them, but none that can be used. */
static char *const nowhere = (char *)UPSW_SCRATCH_ALIGNMENT;

static size_t round_up(size_t bytes, size_t unit)
{
    return bytes + -bytes % unit;
}

upsw_arena upsw_plan_arena(size_t *bytes)
{
    return (upsw_arena){nowhere, 0, bytes};
}

void *upsw_take(upsw_arena *arena, size_t count, size_t size)
{
    const size_t line_bytes = 128, first = arena->used;
    arena->used += round_up(count * size, line_bytes);
    if (*arena->most_used < arena->used)
        *arena->most_used = arena->used;
    return arena->used > first ? arena->start + first : NULL;
}

bool upsw_is_planning(const upsw_context *ctx)
{
    return ctx->call && ctx->call->pass == UPSW_PLANNING;
}

upsw_status upsw_chain_memory(upsw_context *ctx, size_t bytes, void **memory, size_t *capacity)
{
    upsw_call *call = ctx->call;
    if (!call) {
        UPSW_TRY(upsw_reserve(ctx, UPSW_CHAIN_POOL, bytes, memory));
        *capacity = ctx->pools[UPSW_CHAIN_POOL]->bytes;
        return UPSW_OK;
    }
    if (call->pass == UPSW_PLANNING && call->chain_bytes < bytes)
        call->chain_bytes = bytes;
    *memory = call->chain;
    *capacity = call->chain_bytes;
    return UPSW_OK;
}

static upsw_status use_kept_memory(upsw_context *ctx, upsw_call *call)
{
    if (call->chain_bytes) {
        UPSW_TRY(upsw_reserve(ctx, UPSW_CHAIN_POOL, call->chain_bytes, &call->chain));
        call->chain_bytes = ctx->pools[UPSW_CHAIN_POOL]->bytes;
    }
    void *start = NULL;
    if (call->arena_bytes)
        UPSW_TRY(upsw_reserve(ctx, UPSW_ARENA_POOL, call->arena_bytes, &start));
    call->arena.start = start;
    return UPSW_OK;
}

/* One loan holds the chain and then the arena. */
static upsw_status borrow_memory(upsw_context *ctx, upsw_call *call)
{
    const size_t chain_room = round_up(call->chain_bytes, UPSW_SCRATCH_ALIGNMENT);
    const size_t bytes = chain_room + call->arena_bytes;
    if (bytes == 0)
        return UPSW_OK;
    call->loan = ctx->lender.borrow(ctx->lender.user, bytes + UPSW_SCRATCH_ALIGNMENT, ctx->stream);
    if (!call->loan)
        return upsw_fail(ctx, UPSW_OUT_OF_MEMORY, "cannot borrow %zu bytes", bytes);
    call->chain = upsw_aligned_scratch(call->loan);
    call->arena.start = (char *)call->chain + chain_room;
    return upsw_zero(ctx, call->chain, call->chain_bytes);
}

bool upsw_next_pass(upsw_context *ctx, upsw_call *call)
{
    if (call->pass == UPSW_NOT_BEGUN) {
        *call = (upsw_call){upsw_plan_arena(&call->arena_bytes), .pass = UPSW_PLANNING,
                            .chain = nowhere};
        ctx->call = call;
        return true;
    }
    if (call->pass == UPSW_PLANNING && call->status == UPSW_OK) {
        call->pass = UPSW_WORKING;
        call->status = ctx->lender.borrow ? borrow_memory(ctx, call) : use_kept_memory(ctx, call);
        if (call->status == UPSW_OK)
            return true;
    }
    if (call->loan)
        ctx->lender.give_back(ctx->lender.user, call->loan, ctx->stream);
    ctx->call = NULL;
    return false;
}
