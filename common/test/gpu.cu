// The GPU tools of tests and benchmarks.
#include "common/cli/program.h"
#include "gpu.h"

#include <upsweep/device/launch.cuh>
#include <upsweep/device/operators.cuh>

static void require(cudaError_t error)
{
    if (error != cudaSuccess)
        quit(EXIT_FAILED, "CUDA reports: %s", cudaGetErrorString(error));
}

static cudaStream_t stream_of(upsw_context *ctx)
{
    return (cudaStream_t)upsw_stream_of(ctx);
}

static gpu_facts facts()
{
    gpu_facts found = {};
    require(cudaMemGetInfo(&found.free_bytes, &found.total_bytes));
    require(cudaDriverGetVersion(&found.driver));
    require(cudaRuntimeGetVersion(&found.toolkit));
    return found;
}

// Reading leaves L2 full of clean lines; writing would leave the timed kernel to write them back.
// profile/summarise.awk knows this kernel and find_difference by name.
static __global__ void read_zeros(uint4 *zeros, size_t count)
{
    unsigned seen = 0;
    for (size_t i = upsw::thread_index(); i < count; i += (size_t)gridDim.x * blockDim.x)
        seen |= zeros[i].x;
    if (seen) // never, but the compiler cannot know that
        zeros->x = seen;
}

static void sweep_l2(cudaStream_t stream)
{
    static void *zeros;
    static size_t bytes;
    if (!zeros) {
        const size_t times_l2 = 5;
        cudaDeviceProp card;
        require(cudaGetDeviceProperties(&card, 0));
        bytes = times_l2 * card.l2CacheSize + sizeof(uint4);
        require(cudaMalloc(&zeros, bytes));
        require(cudaMemsetAsync(zeros, 0, bytes, stream));
    }
    size_t count = bytes / sizeof(uint4);
    cudaLaunchConfig_t config = {dim3(upsw::pieces_of(count, 8192)), dim3(512), 0, stream};
    require(cudaLaunchKernelEx(&config, read_zeros, (uint4 *)zeros, count));
}

static cudaEvent_t started, stopped;

static void start_timer(upsw_context *ctx)
{
    if (!started) {
        require(cudaEventCreateWithFlags(&started, 0));
        require(cudaEventCreateWithFlags(&stopped, 0));
    }
    sweep_l2(stream_of(ctx));
    require(cudaEventRecord(started, stream_of(ctx)));
}

static double stop_timer(upsw_context *ctx)
{
    float milliseconds = 0;
    require(cudaEventRecord(stopped, stream_of(ctx)));
    require(cudaEventSynchronize(stopped));
    require(cudaEventElapsedTime(&milliseconds, started, stopped));
    return milliseconds * 1e3;
}

static __global__ void find_difference(const char *a, const char *b, size_t bytes, bool *differ)
{
    for (size_t i = upsw::thread_index(); i < bytes; i += (size_t)gridDim.x * blockDim.x)
        if (a[i] != b[i])
            *differ = true;
}

static bool same_bytes(upsw_context *ctx, const void *a, const void *b, size_t bytes)
{
    static bool *differ;
    if (!differ)
        require(cudaMallocHost((void **)&differ, sizeof *differ));
    *differ = false;
    must(ctx, upsw::launch(ctx, {upsw::pieces_of(bytes, 16384), 256}, find_difference,
                           (const char *)a, (const char *)b, bytes, differ));
    must(ctx, upsw_wait(ctx));
    return !*differ;
}

template <class T>
static __global__ void find_misfit(const T *items, size_t count, size_t period, T rise,
                                   unsigned long long *first)
{
    for (size_t i = period + upsw::thread_index(); i < count; i += (size_t)gridDim.x * blockDim.x)
        if (items[i] != T(items[i - period] + rise)) {
            atomicMin(first, (unsigned long long)i);
            return;
        }
}

static size_t first_misfit(upsw_context *ctx, upsw_array items, size_t period, uint64_t rise)
{
    static unsigned long long *on_card;
    if (!on_card)
        require(cudaMalloc((void **)&on_card, sizeof *on_card));
    unsigned long long first = items.count;
    must(ctx, upsw_copy(ctx, UPSW_ARRAY(&first, 1), UPSW_ARRAY(on_card, 1)));
    must(ctx, upsw::with_width(upsw_type_size(items.type), [&](auto item) {
             using T = decltype(item);
             return upsw::launch(ctx, {upsw::pieces_of(items.count, 16384), 256}, find_misfit<T>,
                                 (const T *)items.data, items.count, period, (T)rise, on_card);
         }));
    must(ctx, upsw_copy(ctx, UPSW_ARRAY(on_card, 1), UPSW_ARRAY(&first, 1)));
    return first;
}

static void fill(upsw_context *ctx, void *memory, int byte, size_t bytes)
{
    require(cudaMemsetAsync(memory, byte, bytes, stream_of(ctx)));
}

static void *new_stream()
{
    cudaStream_t stream;
    require(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    return stream;
}

static void free_stream(void *stream)
{
    require(cudaStreamSynchronize((cudaStream_t)stream));
    require(cudaStreamDestroy((cudaStream_t)stream));
}

static void *borrow(size_t bytes, void *stream)
{
    void *memory;
    require(cudaMallocAsync(&memory, bytes, (cudaStream_t)stream));
    require(cudaMemsetAsync(memory, 0xff, bytes, (cudaStream_t)stream));
    return memory;
}

static void give_back(void *memory, void *stream)
{
    require(cudaFreeAsync(memory, (cudaStream_t)stream));
}

static void keep_busy(void *stream)
{
    for (int sweep = 0; sweep < 50; sweep++)
        sweep_l2((cudaStream_t)stream);
}

// A global capture would forbid the tools' own waits on other threads.
static void begin_capture(upsw_context *ctx)
{
    require(cudaStreamBeginCapture(stream_of(ctx), cudaStreamCaptureModeThreadLocal));
}

static void *end_capture(upsw_context *ctx)
{
    cudaGraph_t graph;
    cudaGraphExec_t runnable;
    require(cudaStreamEndCapture(stream_of(ctx), &graph));
    require(cudaGraphInstantiate(&runnable, graph, 0));
    require(cudaGraphDestroy(graph));
    return runnable;
}

static void replay(upsw_context *ctx, void *graph)
{
    require(cudaGraphLaunch((cudaGraphExec_t)graph, stream_of(ctx)));
}

static void free_graph(void *graph)
{
    require(cudaGraphExecDestroy((cudaGraphExec_t)graph));
}

const gpu_tools gpu = {facts,     start_timer,   stop_timer,  same_bytes, first_misfit,
                       fill,      new_stream,    free_stream, borrow,     give_back,
                       keep_busy, begin_capture, end_capture, replay,     free_graph};
