// Thrust as people call it: each call allocates its temporary storage, waits for its kernels, and
// frees the storage. Two allocators take that apart.
#include "common/bench/peer_calls.cuh"
#include "common/bench/timer.h"
#include "peers.h"

#include <new>
#include <stdexcept>
#include <thrust/copy.h>
#include <thrust/scan.h>
#include <thrust/system/cuda/execution_policy.h>

template <class Policy>
static upsw_status scan_with(const problem *p, Policy policy)
{
    auto *in = (uint32_t *)p->in.data, *out = (uint32_t *)p->out.data;
    return call_thrust(p->ctx, [&](cudaStream_t stream) {
        thrust::exclusive_scan(policy.on(stream), in, in + p->in.count, out);
    });
}

upsw_status scan_thrust(const problem *p)
{
    return scan_with(p, thrust::cuda::par);
}

upsw_status compact_thrust(const problem *p)
{
    int *in = (int *)p->in.data, *out = (int *)p->out.data;
    return call_thrust(p->ctx, [&](cudaStream_t stream) {
        auto policy = thrust::cuda::par.on(stream);
        uint64_t kept = thrust::copy_if(policy, in, in + p->in.count, out, is_nonzero()) - out;
        // Thrust gives the count to the host. A copy from the stack reads it before returning.
        if (cudaMemcpyAsync(p->kept, &kept, sizeof kept, cudaMemcpyHostToDevice, stream))
            throw std::runtime_error("the count cannot be copied");
    });
}

upsw_status scan_thrust_cached(const problem *p)
{
    scratch_lender allocator = {p->ctx};
    return scan_with(p, thrust::cuda::par(allocator));
}

// Does what Thrust's own allocator does, and times it.
struct timing_allocator {
    using value_type = char;
    thrust_phases *phases;

    char *allocate(std::ptrdiff_t bytes)
    {
        void *memory;
        double start = wall_microseconds();
        if (cudaMalloc(&memory, bytes) != cudaSuccess)
            throw std::bad_alloc();
        phases->allocating += wall_microseconds() - start;
        return (char *)memory;
    }
    void deallocate(char *memory, size_t bytes)
    {
        cudaDeviceSynchronize(); // as cudaFree would; but that wait is the kernels' time
        double start = wall_microseconds();
        cudaFree(memory);
        phases->freeing += wall_microseconds() - start;
    }
};

upsw_status time_thrust_scan(const problem *p, thrust_phases *phases)
{
    timing_allocator allocator = {phases};
    *phases = {};
    UPSW_TRY(upsw_wait(p->ctx));
    double start = wall_microseconds();
    UPSW_TRY(scan_with(p, thrust::cuda::par(allocator)));
    phases->working = wall_microseconds() - start - phases->allocating - phases->freeing;
    return UPSW_OK;
}
