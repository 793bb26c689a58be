/* A call's temporary memory.
 *
 * A call's body runs twice. The first pass is a plan: it only adds up what the body takes, and its
 * launches are skipped. The memory is then found, so that an allocation which fails does so before
 * any data has changed, and the second pass does the work.
 *
 * Both passes must take the same arrays, and the plan must not touch them: host code returns once
 * it has taken its own, if upsw_is_planning. A body hands its arena to another by value, so that
 * what the other takes is free again afterwards. */
#pragma once

#include "context.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    char *start;
    size_t used;
    size_t *most_used; /* by any copy of this arena */
} upsw_arena;

typedef struct upsw_call {
    upsw_arena arena;
    upsw_status status;
    enum { UPSW_NOT_BEGUN, UPSW_PLANNING, UPSW_WORKING } pass;
    size_t arena_bytes, chain_bytes;
    void *chain, *loan;
} upsw_call;

/* Whether the body must run now. After the last pass, `status` is the call's. */
bool upsw_next_pass(upsw_context *ctx, upsw_call *call);

/* An arena without memory, which adds up in `*bytes` what is taken from it. */
upsw_arena upsw_plan_arena(size_t *bytes);

/* Room for `count` items, on a cache line of the GPU. It is NULL only if it has no bytes. */
void *upsw_take(upsw_arena *arena, size_t count, size_t size);

/* Runs both passes of `body`, which takes an arena after the context, and returns its status. */
#define UPSW_RETURN_BODY(body, ctx, job)                                                           \
    do {                                                                                           \
        upsw_call passes = {0};                                                                    \
        while (upsw_next_pass(ctx, &passes))                                                       \
            passes.status = body(ctx, passes.arena, job);                                          \
        return passes.status;                                                                      \
    } while (0)

/* The same for name_cuda or name_cpu. */
#define UPSW_RETURN_CALL(name, ctx, job) UPSW_RETURN_BODY(UPSW_FOR_BACKEND(name, ctx), ctx, job)

#ifdef __cplusplus
}

namespace upsw
{
template <class T>
T *take(upsw_arena &arena, size_t count)
{
    return (T *)upsw_take(&arena, count, sizeof(T));
}
} // namespace upsw
#endif
