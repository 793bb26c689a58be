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

// Queues a kernel on the context's stream. An empty grid does nothing.
template <class... Parameters, class... Arguments>
upsw_status launch(upsw_context *ctx, grid shape, void (*kernel)(Parameters...),
                   Arguments... arguments)
{
    if (shape.blocks == 0)
        return UPSW_OK;
    cudaLaunchConfig_t config = {dim3((unsigned)shape.blocks), dim3(shape.threads),
                                 shape.shared_bytes, (cudaStream_t)upsw_stream_of(ctx)};
    cudaLaunchAttribute early = {cudaLaunchAttributeProgrammaticStreamSerialization};
    early.val.programmaticStreamSerializationAllowed = 1;
    config.attrs = &early;
    config.numAttrs = shape.starts_early && upsw_card_of(ctx).capability >= 90;
    UPSW_TRY(upsw_before_launch(ctx, (const void *)kernel, shape.shared_bytes));
    return upsw_after_launch(ctx, cudaLaunchKernelEx(&config, kernel, arguments...));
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
