// Launching a kernel on a context, and reaching its dynamic shared memory.
#pragma once

#include <upsweep/device/ptx.cuh>
#include <upsweep/device/runtime.h>

namespace upsw
{

// Grids have one dimension: only then do blocks start in the order of their indices.
struct grid {
    size_t blocks;
    int threads;
    size_t shared_bytes = 0;   // dynamic
    bool starts_early = false; // only for a kernel that begins with wait_for_earlier_kernels()
};

// How many pieces of `size` cover `count`.
__host__ __device__ constexpr size_t pieces_of(size_t count, size_t size)
{
    return (count + size - 1) / size;
}

// For __launch_bounds__: `wanted` blocks on a multiprocessor, or as many as sm_75's can hold.
constexpr int resident_blocks(int wanted, int threads)
{
#if __CUDA_ARCH__ == 750
    return wanted * threads > 1024 ? 1024 / threads : wanted;
#else
    return wanted;
#endif
}

// A grid with a thread for each of `count` items.
inline grid thread_for_each(size_t count, int block_size, bool starts_early = false)
{
    return {pieces_of(count, block_size), block_size, 0, starts_early};
}

// The context's stream. NULL is the legacy stream, even in a file whose default is the thread's.
inline cudaStream_t cuda_stream_of(const upsw_context *ctx)
{
    return upsw_stream_of(ctx) ? (cudaStream_t)upsw_stream_of(ctx) : cudaStreamLegacy;
}

// Lets a kernel have its shared memory, and finds whether it may start early. Only the CUDA runtime
// that a kernel is linked with knows it, and a shared libupsweep has another: so this is inline.
static inline cudaError_t prepare_kernel(const upsw_context *ctx, const void *kernel, grid *shape)
{
    if (shape->shared_bytes == 0 && !shape->starts_early)
        return cudaSuccess;
    cudaFuncAttributes code;
    if (cudaError_t error = cudaFuncGetAttributes(&code, kernel); error != cudaSuccess)
        return error;
    shape->starts_early &= code.ptxVersion >= 90; // in older code, the wait compiles to nothing
    if (shape->shared_bytes <= (size_t)code.maxDynamicSharedSizeBytes)
        return cudaSuccess;
    // The limit belongs to the kernel, which other threads may be launching, so it only ever rises
    // to the card's most.
    return cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                (int)(upsw_card_of(ctx).shared_bytes - code.sharedSizeBytes));
}

// Queues a kernel on the context's stream. An empty grid does nothing.
template <class... Parameters, class... Arguments>
upsw_status launch(upsw_context *ctx, grid shape, void (*kernel)(Parameters...),
                   Arguments... arguments)
{
    if (shape.blocks == 0 || upsw_is_planning(ctx))
        return UPSW_OK;
    UPSW_TRY(upsw_before_launch(ctx, nullptr, 0));
    cudaError_t error = prepare_kernel(ctx, (const void *)kernel, &shape);
    if (error == cudaSuccess) {
        cudaLaunchAttribute early = {cudaLaunchAttributeProgrammaticStreamSerialization};
        early.val.programmaticStreamSerializationAllowed = 1;
        const cudaLaunchConfig_t config = {dim3((unsigned)shape.blocks),
                                           dim3(shape.threads),
                                           shape.shared_bytes,
                                           cuda_stream_of(ctx),
                                           &early,
                                           shape.starts_early};
        error = cudaLaunchKernelEx(&config, kernel, arguments...);
    }
    if (error != cudaSuccess)
        cudaGetLastError(); // the status reports it
    return upsw_after_launch(ctx, error);
}

// The context's scratch, as `count` items.
template <class T>
upsw_status scratch(upsw_context *ctx, size_t count, T **items)
{
    return upsw_scratch(ctx, count * sizeof(T), (void **)items);
}

// This thread's place in the whole grid.
__device__ inline size_t thread_index()
{
    return (size_t)blockIdx.x * blockDim.x + threadIdx.x;
}

__device__ inline bool is_last_thread()
{
    return blockIdx.x == gridDim.x - 1 && threadIdx.x == blockDim.x - 1;
}

template <class T>
__device__ T *dynamic_shared()
{
#ifdef __CUDACC__
    extern __shared__ __align__(128) unsigned char dynamic_bytes[];
    return (T *)held_in_register(dynamic_bytes);
#else
    return (T *)emulator::dynamic_shared;
#endif
}

} // namespace upsw
