// Calling CUB and Thrust on a context's stream, with its scratch as their temporary storage.
#pragma once

#include "common/lib/problem.h"

#include <climits>
#include <cuda_runtime.h>
#include <new>

// A peer's answer to a job that it has no call for. The benchmark goes on without it.
inline upsw_status decline(const problem *p)
{
    return upsw_fail(p->ctx, UPSW_UNSUPPORTED, "this CUB has no call for the job on this card");
}

// Calls `call(scratch, bytes, count, stream)` twice: without scratch, a CUB function only says how
// much it needs.
template <class Call>
upsw_status call_cub(const problem *p, Call call)
{
    if (p->in.count > INT_MAX)
        return upsw_fail(p->ctx, UPSW_UNSUPPORTED, "CUB is built here for 32-bit offsets");
    void *scratch = nullptr;
    size_t bytes = 0;
    auto call_once = [&] {
        UPSW_TRY(upsw_before_launch(p->ctx, nullptr, 0));
        auto error = call(scratch, bytes, (int)p->in.count, (cudaStream_t)upsw_stream_of(p->ctx));
        return error == cudaErrorNotSupported ? decline(p) : upsw_after_launch(p->ctx, error);
    };
    UPSW_TRY(call_once());
    UPSW_TRY(upsw_scratch(p->ctx, bytes, &scratch));
    return call_once();
}

// Calls `function(stream)`, and turns Thrust's exceptions into a status.
template <class Function>
upsw_status call_thrust(upsw_context *ctx, Function function)
{
    try {
        function((cudaStream_t)upsw_stream_of(ctx));
        return UPSW_OK;
    } catch (const std::exception &error) {
        return upsw_fail(ctx, UPSW_DEVICE_ERROR, "Thrust reports: %s", error.what());
    }
}

// A Thrust allocator that lends the context's scratch, for a call that makes one allocation.
struct scratch_lender {
    using value_type = char;
    upsw_context *ctx;

    char *allocate(std::ptrdiff_t bytes)
    {
        void *memory;
        if (upsw_scratch(ctx, bytes, &memory) != UPSW_OK)
            throw std::bad_alloc();
        return (char *)memory;
    }
    void deallocate(char *memory, size_t bytes) {}
};
