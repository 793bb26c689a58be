// The CUDA backend's side of a context. Apart from launches, every call that the library makes to
// the CUDA runtime is here.
#include "common/lib/checks.h"

#include <stdio.h>
#include <stdlib.h>
#include <tuple>
#include <unistd.h>
#include <upsweep/device/launch.cuh>

// The status for a runtime call's result. Only a failure of our own is cleared from the runtime's
// last error: one that the caller left there is theirs.
static upsw_status check(upsw_context *ctx, cudaError_t error)
{
    if (error == cudaSuccess)
        return UPSW_OK;
    cudaGetLastError();
    bool during_capture =
        error >= cudaErrorStreamCaptureUnsupported && error <= cudaErrorStreamCaptureWrongThread;
    upsw_status status = during_capture                       ? UPSW_UNSUPPORTED
                         : error == cudaErrorMemoryAllocation ? UPSW_OUT_OF_MEMORY
                                                              : UPSW_DEVICE_ERROR;
    return upsw_fail(ctx, status, "CUDA reports: %s", cudaGetErrorString(error));
}

// The runtime's current device cannot be put back without starting that device, so the driver's
// current context is switched instead; a thread may have none. The relaxed mode lets this thread
// wait and allocate while another captures.
static void enter(upsw_context *ctx)
{
    ctx->get_current(&ctx->callers_cuda_context);
    if (ctx->callers_cuda_context != ctx->cuda_context)
        ctx->set_current(ctx->cuda_context);
    cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
    cudaThreadExchangeStreamCaptureMode(&mode);
    ctx->callers_capture_mode = mode;
}

static upsw_status leave(upsw_context *ctx, cudaError_t error)
{
    auto mode = (cudaStreamCaptureMode)ctx->callers_capture_mode;
    cudaThreadExchangeStreamCaptureMode(&mode);
    if (ctx->callers_cuda_context != ctx->cuda_context)
        ctx->set_current(ctx->callers_cuda_context);
    return check(ctx, error);
}

// Makes a runtime call with the context's device current, and gives its status.
#define ON_DEVICE(ctx, call) (enter(ctx), leave(ctx, call))

// Freeing memory waits for all of the device's work. Unlike cudaDeviceSynchronize, it does not end
// a capture that is in progress.
static upsw_status wait_for_device(upsw_context *ctx)
{
    void *memory = nullptr;
    if (ON_DEVICE(ctx, cudaMalloc(&memory, 1)) != UPSW_OK) // the card is full
        return ON_DEVICE(ctx, cudaDeviceSynchronize());
    return ON_DEVICE(ctx, cudaFree(memory));
}

// cudaStreamPerThread names another stream in each thread, and none can reach another's. So a
// thread that takes over such a context first waits for all that the last one queued.
static upsw_status take_over(upsw_context *ctx)
{
    static uint64_t threads;
    static __thread uint64_t thread; // pthread_self() is reused
    if (!thread)
        thread = __atomic_add_fetch(&threads, 1, __ATOMIC_RELAXED);
    if (ctx->stream == cudaStreamPerThread && ctx->thread != thread)
        UPSW_TRY(wait_for_device(ctx));
    ctx->thread = thread;
    return UPSW_OK;
}

static cudaStream_t stream_of(upsw_context *ctx)
{
    return upsw::cuda_stream_of(ctx);
}

// Which capture a stream is part of, or 0 for none. While a blocking stream captures, the legacy
// stream may not be used, and counts as part of an unknown one.
static unsigned long long capture_of(upsw_context *ctx, cudaStream_t stream,
                                     cudaGraph_t *graph = nullptr)
{
    cudaStreamCaptureStatus state = cudaStreamCaptureStatusNone;
    unsigned long long id = 0;
    enter(ctx);
    cudaError_t error = cudaStreamGetCaptureInfo(stream, &state, &id, graph);
    if (error != cudaSuccess)
        cudaGetLastError();
    leave(ctx, cudaSuccess);
    if (error == cudaErrorStreamCaptureImplicit)
        return ~0ull;
    return state == cudaStreamCaptureStatusNone ? 0 : id + 1;
}

static bool capturing(upsw_context *ctx)
{
    return ctx->stream && capture_of(ctx, stream_of(ctx)) != 0;
}

// Calls share scratch, so the new stream waits for the old. No event may cross the edge of a
// capture, so there the host waits instead.
static upsw_status use_stream(upsw_context *ctx, void *stream)
{
    UPSW_TRY(take_over(ctx));
    // With a lender, only a user's own kernels make the context keep anything.
    if (ctx->lender.borrow && !ctx->pools[UPSW_CHAIN_POOL] && !ctx->pools[UPSW_SCRATCH_POOL])
        return UPSW_OK;
    cudaStream_t old = stream_of(ctx), next = stream ? (cudaStream_t)stream : cudaStreamLegacy;
    const unsigned long long old_capture = capture_of(ctx, old);
    if (old_capture != capture_of(ctx, next))
        return old_capture ? wait_for_device(ctx) : ON_DEVICE(ctx, cudaStreamSynchronize(old));
    UPSW_TRY(ON_DEVICE(ctx, cudaEventRecord((cudaEvent_t)ctx->handover, old)));
    return ON_DEVICE(ctx, cudaStreamWaitEvent(next, (cudaEvent_t)ctx->handover, 0));
}

static upsw_status refuse_during_capture(upsw_context *ctx)
{
    if (capturing(ctx))
        return upsw_fail(ctx, UPSW_UNSUPPORTED, "this call waits, which a graph cannot capture");
    return UPSW_OK;
}

static upsw_status wait_for_stream(upsw_context *ctx)
{
    UPSW_TRY(refuse_during_capture(ctx));
    UPSW_TRY(take_over(ctx));
    return ON_DEVICE(ctx, cudaStreamSynchronize(stream_of(ctx)));
}

static void *allocate(upsw_context *ctx, size_t bytes)
{
    void *memory = nullptr;
    return ON_DEVICE(ctx, cudaMalloc(&memory, bytes)) == UPSW_OK ? memory : nullptr;
}

static void release(upsw_context *ctx, void *memory)
{
    ON_DEVICE(ctx, cudaFree(memory));
}

// Memory that cudaMallocAsync gives during a capture is not mapped until the graph runs. Until
// then, only the graph's nodes know of it.
static bool graph_allocates(cudaGraph_t graph, const void *memory)
{
    size_t count = 0;
    cudaGraphGetNodes(graph, nullptr, &count);
    auto *nodes = (cudaGraphNode_t *)malloc(count * sizeof(cudaGraphNode_t));
    bool found = false;
    if (nodes && count && cudaGraphGetNodes(graph, nodes, &count) == cudaSuccess) {
        while (count > 0 && !found) {
            cudaGraphNodeType type;
            cudaMemAllocNodeParams taken;
            found = cudaGraphNodeGetType(nodes[--count], &type) == cudaSuccess &&
                    type == cudaGraphNodeTypeMemAlloc &&
                    cudaGraphMemAllocNodeGetParams(nodes[count], &taken) == cudaSuccess &&
                    (uintptr_t)memory - (uintptr_t)taken.dptr < taken.bytesize;
        }
    }
    free(nodes);
    return found;
}

static upsw_status locate(upsw_context *ctx, const void *memory, upsw_location *location)
{
    cudaPointerAttributes place;
    cudaGraph_t graph = nullptr;
    UPSW_TRY(ON_DEVICE(ctx, cudaPointerGetAttributes(&place, memory)));
    *location = {UPSW_PAGEABLE, place.device};
    if (place.type == cudaMemoryTypeDevice && place.device != ctx->device && place.device >= 0)
        location->kind = UPSW_OTHER_CARD;
    else if (place.type != cudaMemoryTypeUnregistered && place.devicePointer == memory)
        location->kind = place.type == cudaMemoryTypeHost     ? UPSW_PINNED
                         : place.type == cudaMemoryTypeDevice ? UPSW_OWN_MEMORY
                                                              : UPSW_MANAGED;
    else if (capture_of(ctx, stream_of(ctx), &graph) && graph && graph_allocates(graph, memory))
        location->kind = UPSW_OWN_MEMORY;
    return UPSW_OK;
}

// The driver stages pageable memory itself, but on one thread, at a fifth of the link's speed. Here
// the context's threads fill or drain one pinned slot while the others cross. They only copy
// bytes: every runtime call is the calling thread's, on the context's stream.
constexpr size_t slot_count = UPSW_STAGING_SLOTS, slot_bytes = UPSW_STAGING_SLOT_BYTES;

struct staged_piece {
    size_t first, bytes;
    char *slot;
    cudaEvent_t crossed;
};

static staged_piece piece_of(upsw_context *ctx, size_t index, size_t all_bytes)
{
    size_t first = index * slot_bytes, rest = all_bytes - first, slot = index % slot_count;
    return {first, rest < slot_bytes ? rest : slot_bytes, ctx->staging + slot * slot_bytes,
            (cudaEvent_t)ctx->slot_crossed[slot]};
}

static upsw_status send_across(upsw_context *ctx, staged_piece piece, const void *from, void *to)
{
    cudaStream_t stream = stream_of(ctx);
    UPSW_TRY(ON_DEVICE(ctx, cudaMemcpyAsync(to, from, piece.bytes, cudaMemcpyDefault, stream)));
    return ON_DEVICE(ctx, cudaEventRecord(piece.crossed, stream));
}

static upsw_status upload(upsw_context *ctx, const char *from, char *to, size_t bytes)
{
    UPSW_TRY(wait_for_stream(ctx)); // the caller's queued work may still write the source
    for (size_t index = 0; index * slot_bytes < bytes; index++) {
        staged_piece piece = piece_of(ctx, index, bytes);
        if (index >= slot_count)
            UPSW_TRY(ON_DEVICE(ctx, cudaEventSynchronize(piece.crossed)));
        upsw_copy_on_host(ctx, from + piece.first, piece.slot, piece.bytes);
        UPSW_TRY(send_across(ctx, piece, piece.slot, to + piece.first));
    }
    return wait_for_stream(ctx);
}

static upsw_status download(upsw_context *ctx, const char *from, char *to, size_t bytes)
{
    for (size_t index = 0, sent = 0; index * slot_bytes < bytes; index++) {
        for (; sent < index + slot_count && sent * slot_bytes < bytes; sent++) {
            staged_piece ahead = piece_of(ctx, sent, bytes);
            UPSW_TRY(send_across(ctx, ahead, from + ahead.first, ahead.slot));
        }
        staged_piece piece = piece_of(ctx, index, bytes);
        UPSW_TRY(ON_DEVICE(ctx, cudaEventSynchronize(piece.crossed)));
        upsw_copy_on_host(ctx, piece.slot, to + piece.first, piece.bytes);
    }
    return UPSW_OK;
}

static upsw_status create_event(upsw_context *ctx, void **event)
{
    return ON_DEVICE(ctx, cudaEventCreateWithFlags((cudaEvent_t *)event, cudaEventDisableTiming));
}

static upsw_status open_staging(upsw_context *ctx)
{
    for (void *&event : ctx->slot_crossed)
        if (!event)
            UPSW_TRY(create_event(ctx, &event));
    void *slots = ctx->staging;
    if (!slots)
        UPSW_TRY(ON_DEVICE(ctx, cudaMallocHost(&slots, slot_count * slot_bytes)));
    ctx->staging = (char *)slots;
    return UPSW_OK;
}

static upsw_status copy(upsw_context *ctx, const void *from, void *to, size_t bytes)
{
    upsw_location source, target;
    UPSW_TRY(locate(ctx, from, &source));
    UPSW_TRY(locate(ctx, to, &target));
    const bool waits = source.kind <= UPSW_PINNED || target.kind <= UPSW_PINNED;
    if (waits)
        UPSW_TRY(refuse_during_capture(ctx));
    UPSW_TRY(take_over(ctx));

    const bool up = source.kind == UPSW_PAGEABLE && target.kind == UPSW_OWN_MEMORY;
    const bool down = source.kind == UPSW_OWN_MEMORY && target.kind == UPSW_PAGEABLE;
    // A host that will pin no more memory still gets the driver's own copy.
    if ((up || down) && bytes >= slot_bytes && open_staging(ctx) == UPSW_OK)
        return (up ? upload : download)(ctx, (const char *)from, (char *)to, bytes);
    UPSW_TRY(ON_DEVICE(ctx, cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_of(ctx))));
    return waits ? wait_for_stream(ctx) : UPSW_OK;
}

static upsw_status zero(upsw_context *ctx, void *memory, size_t bytes)
{
    UPSW_TRY(take_over(ctx));
    return ON_DEVICE(ctx, cudaMemsetAsync(memory, 0, bytes, stream_of(ctx)));
}

upsw_status upsw_before_launch(upsw_context *ctx, const void *kernel, size_t shared_bytes)
{
    upsw::grid shape = {0, 0, shared_bytes};
    UPSW_TRY(take_over(ctx));
    if (shared_bytes > 0)
        UPSW_TRY(ON_DEVICE(ctx, upsw::prepare_kernel(ctx, kernel, &shape)));
    enter(ctx);
    return UPSW_OK;
}

upsw_status upsw_after_launch(upsw_context *ctx, int cuda_error)
{
    return leave(ctx, (cudaError_t)cuda_error);
}

static void close_cuda(upsw_context *ctx)
{
    wait_for_device(ctx);
    if (ctx->handover)
        ON_DEVICE(ctx, cudaEventDestroy((cudaEvent_t)ctx->handover));
    for (void *event : ctx->slot_crossed)
        if (event)
            ON_DEVICE(ctx, cudaEventDestroy((cudaEvent_t)event));
    ON_DEVICE(ctx, cudaFreeHost(ctx->staging));
    ON_DEVICE(ctx, cudaFreeHost(ctx->bad_data));
}

// Never launched: asking for its attributes shows whether this build has code for the card.
static __global__ void probe() {}

// The library does not link the driver, so that it can run where there is none.
template <class Function>
static bool find_in_driver(const char *name, Function **function)
{
#if CUDART_VERSION >= 12050
    cudaGetDriverEntryPointByVersion(name, (void **)function, 12000, cudaEnableDefault);
#else
    cudaGetDriverEntryPoint(name, (void **)function, cudaEnableDefault);
#endif
    return *function != nullptr;
}

// The thread's current context if that is on the device, and otherwise the one the runtime uses.
static upsw_status find_cuda_context(upsw_context *ctx)
{
    int (*retain_primary)(void **cuda_context, int device) = nullptr;
    int current_device;
    if (!find_in_driver("cuCtxGetCurrent", &ctx->get_current) ||
        !find_in_driver("cuCtxSetCurrent", &ctx->set_current) ||
        !find_in_driver("cuDevicePrimaryCtxRetain", &retain_primary))
        return upsw_fail(ctx, UPSW_NO_DEVICE, "no GPU: the NVIDIA driver is too old");
    UPSW_TRY(check(ctx, cudaGetDevice(&current_device)));
    if (current_device == ctx->device)
        ctx->get_current(&ctx->cuda_context);
    // The driver's codes are the runtime's.
    if (int error = ctx->cuda_context ? 0 : retain_primary(&ctx->cuda_context, ctx->device))
        return upsw_fail(ctx, UPSW_NO_DEVICE, "GPU %d cannot be used: %s", ctx->device,
                         cudaGetErrorString((cudaError_t)error));
    return UPSW_OK;
}

static upsw_status open_device(upsw_context *ctx)
{
    cudaDeviceProp card;
    cudaFuncAttributes code;
    UPSW_TRY(find_cuda_context(ctx));
    UPSW_TRY(check(ctx, cudaGetDeviceProperties(&card, ctx->device)));
    if (ON_DEVICE(ctx, cudaFuncGetAttributes(&code, (const void *)probe)) != UPSW_OK)
        return upsw_fail(ctx, UPSW_NO_DEVICE,
                         "this build cannot run on the %.100s, an sm_%d%d: is it built for that?",
                         card.name, card.major, card.minor);
#ifdef UPSW_SHARED_CAP // kernels are sized by this figure, and prepare_kernel holds them to it
    if (card.sharedMemPerBlockOptin > UPSW_SHARED_CAP)
        card.sharedMemPerBlockOptin = UPSW_SHARED_CAP;
#endif
    ctx->card = {card.multiProcessorCount, code.ptxVersion, card.sharedMemPerBlockOptin};
    std::ignore = getentropy(&ctx->sample_seed, sizeof ctx->sample_seed); // any seed is right
    snprintf(ctx->description, sizeof ctx->description, "%s", card.name);

    upsw_status status = create_event(ctx, &ctx->handover);
    if (status == UPSW_OK)
        status = ON_DEVICE(ctx, cudaMallocHost((void **)&ctx->bad_data, 2 * sizeof(uint64_t)));
    if (status == UPSW_OK)
        *ctx->bad_data = nullptr;
    else
        close_cuda(ctx);
    return status;
}

upsw_status upsw_open_cuda(upsw_context *ctx)
{
    static const upsw_backend_table table = {
        close_cuda, use_stream, wait_for_stream, capturing, allocate, release, copy, zero, locate};
    int devices = 0;
    cudaError_t error = cudaGetDeviceCount(&devices);
    if (error == cudaSuccess && ctx->device < 0)
        error = cudaGetDevice(&ctx->device);
    if (error != cudaSuccess) {
        cudaGetLastError();
        return upsw_fail(ctx, UPSW_NO_DEVICE, "no GPU: %s",
                         error == cudaErrorInsufficientDriver
                             ? "the NVIDIA driver is missing or too old"
                             : cudaGetErrorString(error));
    }
    if (ctx->device >= devices)
        return upsw_fail(ctx, UPSW_NO_DEVICE, "no GPU has the number %d: there are %d", ctx->device,
                         devices);

    upsw_status status = open_device(ctx);
    ctx->broken = false; // a failed probe must not break the CPU context that UPSW_AUTO then makes
    ctx->backend = UPSW_CUDA;
    ctx->table = &table;
    return status;
}
