// Every line of inline PTX, each with a twin for older cards and the emulator.
#pragma once

#include <cuda_runtime.h>
#include <stdint.h>

namespace upsw
{

// From sm_90 on, a kernel can be launched while the one before it still runs, which hides the gap
// between them. It calls this before it touches memory, and so lets the next one start early too.
// It must not read an earlier kernel's output through __ldg or a const __restrict__ pointer: such a
// load may be moved above the wait.
__device__ inline void wait_for_earlier_kernels()
{
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait; griddepcontrol.launch_dependents;" ::: "memory");
#endif
}

// The same 32-bit value, but the compiler no longer knows where it came from, and so cannot keep
// what it was made of instead.
template <class T>
__device__ T opaque(T value)
{
#ifdef __CUDA_ARCH__
    asm volatile("" : "+r"(value));
#endif
    return value;
}

// On sm_90 the address of shared memory takes four instructions to form, and the compiler forms it
// again inside every branch, unless it cannot see where the address came from.
template <class T>
__device__ T *held_in_register(T *shared)
{
#if __CUDA_ARCH__ >= 900
    return (T *)__cvta_shared_to_generic(opaque((unsigned)__cvta_generic_to_shared(shared)));
#else
    return shared;
#endif
}

// The lanes of a whole warp for which `bits` is zero, if it is for this lane; otherwise the rest.
__device__ inline unsigned lanes_agreeing(unsigned bits)
{
    // In C this takes an instruction more. But for sm_100 on, ptxas runs out of predicates for PTX.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 1000
    unsigned lanes;
    asm volatile("{ .reg .pred set; setp.ne.u32 set, %1, 0;"
                 "vote.sync.ballot.b32 %0, set, 0xffffffff; @!set not.b32 %0, %0; }"
                 : "=r"(lanes)
                 : "r"(bits));
    return lanes;
#else
    return __ballot_sync(0xffffffff, bits != 0) ^ (bits ? 0 : 0xffffffff);
#endif
}

// Two 64-bit words that other blocks read and write during a kernel. Each word moves whole, and
// past L1; the pair may not.
struct alignas(16) word_pair {
    uint64_t first, second;
};

__device__ inline word_pair load_relaxed(const word_pair *from)
{
#ifdef __CUDA_ARCH__
    word_pair pair;
    asm volatile("ld.relaxed.gpu.global.v2.u64 {%0, %1}, [%2];"
                 : "=l"(pair.first), "=l"(pair.second)
                 : "l"(from)
                 : "memory");
    return pair;
#else
    return *from;
#endif
}

__device__ inline void store_relaxed(word_pair *to, word_pair pair)
{
#ifdef __CUDA_ARCH__
    asm volatile("st.relaxed.gpu.global.v2.u64 [%0], {%1, %2};" ::"l"(to), "l"(pair.first),
                 "l"(pair.second)
                 : "memory");
#else
    *to = pair;
#endif
}

// Starts bringing one sector into L2.
__device__ inline void prefetch_sector(const void *address)
{
#ifdef __CUDA_ARCH__
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
#endif
}

// Starts bringing whole vectors into L2. Before sm_90 it does nothing.
__device__ inline void prefetch_vectors(const uint4 *from, int count)
{
#if __CUDA_ARCH__ >= 900
    asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(from), "r"(16 * count));
#endif
}

// Copies from global to shared memory that hold no registers while they are in flight. Every thread
// of the block calls begin_copies and finish_copies, once, and both may be block barriers. Between
// them, copy_vectors is called by one warp if copies_in_bulk, and otherwise by the whole block.
#if __CUDA_ARCH__ >= 900

constexpr bool copies_in_bulk = true;

// Hopper's copy engine moves a whole span at one thread's word, and counts the bytes in here.
__device__ inline unsigned copy_barrier()
{
    __shared__ uint64_t barrier;
    return __cvta_generic_to_shared(&barrier);
}

__device__ inline void begin_copies()
{
    if (threadIdx.x == 0)
        asm volatile("mbarrier.init.shared.b64 [%0], 1;"
                     "fence.proxy.async.shared::cta;" ::"r"(copy_barrier())
                     : "memory");
    __syncthreads();
}

#if __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1208
#define UPSW_BULK_TARGET "shared::cta"
#else
#define UPSW_BULK_TARGET "shared::cluster"
#endif

__device__ inline void copy_vectors(uint4 *to, const uint4 *from, int count)
{
    if (threadIdx.x % 32 == 0 && count > 0)
        asm volatile("mbarrier.expect_tx.shared.b64 [%3], %2;"
                     "cp.async.bulk." UPSW_BULK_TARGET ".global.mbarrier::complete_tx::bytes"
                     " [%0], [%1], %2, [%3];" ::"r"((unsigned)__cvta_generic_to_shared(to)),
                     "l"(from), "r"(16 * count), "r"(copy_barrier())
                     : "memory");
}

__device__ inline void finish_copies()
{
    __syncthreads();
    if (threadIdx.x == 0)
        asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(copy_barrier()) : "memory");
    asm volatile("{ .reg .pred done;"
                 "again: mbarrier.try_wait.parity.shared.b64 done, [%0], 0;"
                 "@!done bra again; }" ::"r"(copy_barrier())
                 : "memory");
}

#else

constexpr bool copies_in_bulk = false;

__device__ inline void begin_copies() {}

__device__ inline void copy_vectors(uint4 *to, const uint4 *from, int count)
{
#pragma unroll 4
    for (int i = threadIdx.x; i < count; i += blockDim.x) {
#if __CUDA_ARCH__ >= 800
        asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(
                         (unsigned)__cvta_generic_to_shared(to + i)),
                     "l"(from + i)
                     : "memory");
#else
        to[i] = from[i];
#endif
    }
}

__device__ inline void finish_copies()
{
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_all;" ::: "memory");
#endif
    __syncthreads();
}

#endif

} // namespace upsw
