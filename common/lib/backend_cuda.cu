// The CUDA backend's side of a context. Apart from launches, every call that the library makes to
// the CUDA runtime is here.
#include "checks.h"

#include <cuda_runtime.h>
#include <stdio.h>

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

static void enter(upsw_context *ctx)
{
    if (cudaGetDevice(&ctx->callers_device) == cudaSuccess && ctx->callers_device != ctx->device)
        cudaSetDevice(ctx->device);
}

static upsw_status leave(upsw_context *ctx, cudaError_t error)
{
    if (ctx->callers_device != ctx->device)
        cudaSetDevice(ctx->callers_device);
    return check(ctx, error);
}

// Makes a runtime call with the context's device current, and gives its status.
#define ON_DEVICE(ctx, call) (enter(ctx), leave(ctx, call))

static cudaStream_t stream_of(upsw_context *ctx)
{
    return (cudaStream_t)ctx->stream;
}

// Which capture a stream is part of, or 0 for none.
static unsigned long long capture_of(upsw_context *ctx, cudaStream_t stream)
{
    cudaStreamCaptureStatus state = cudaStreamCaptureStatusNone;
    unsigned long long id = 0;
    ON_DEVICE(ctx, cudaStreamGetCaptureInfo(stream, &state, &id));
    return state == cudaStreamCaptureStatusNone ? 0 : id + 1;
}

static bool capturing(upsw_context *ctx)
{
    return ctx->stream && capture_of(ctx, stream_of(ctx)) != 0;
}

static upsw_status use_stream(upsw_context *ctx, void *stream)
{
    // Calls share scratch, so the new stream waits for the old; but no event may cross the edge of
    // a capture.
    cudaStream_t next = (cudaStream_t)stream;
    if (capture_of(ctx, next) != capture_of(ctx, stream_of(ctx)))
        return UPSW_OK;
    UPSW_TRY(ON_DEVICE(ctx, cudaEventRecord((cudaEvent_t)ctx->handover, stream_of(ctx))));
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

static upsw_status check_reach(upsw_context *ctx, const char *name, const void *memory)
{
    cudaPointerAttributes place;
    UPSW_TRY(ON_DEVICE(ctx, cudaPointerGetAttributes(&place, memory)));
    if (place.type == cudaMemoryTypeDevice && place.device != ctx->device)
        return UPSW_REFUSE(ctx, "%s is on device %d, but the context is on device %d", name,
                           place.device, ctx->device);
    if (place.type == cudaMemoryTypeUnregistered || place.devicePointer != memory)
        return UPSW_REFUSE(ctx, "%s is host memory, which the GPU cannot reach: use upsw_alloc",
                           name);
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
    cudaPointerAttributes source, target;
    UPSW_TRY(ON_DEVICE(ctx, cudaPointerGetAttributes(&source, from)));
    UPSW_TRY(ON_DEVICE(ctx, cudaPointerGetAttributes(&target, to)));
    bool waits = source.type < cudaMemoryTypeDevice || target.type < cudaMemoryTypeDevice;
    if (waits)
        UPSW_TRY(refuse_during_capture(ctx));

    bool up = source.type == cudaMemoryTypeUnregistered && target.type == cudaMemoryTypeDevice;
    bool down = source.type == cudaMemoryTypeDevice && target.type == cudaMemoryTypeUnregistered;
    // A host that will pin no more memory still gets the driver's own copy.
    if ((up || down) && bytes >= slot_bytes && open_staging(ctx) == UPSW_OK)
        return (up ? upload : download)(ctx, (const char *)from, (char *)to, bytes);
    UPSW_TRY(ON_DEVICE(ctx, cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_of(ctx))));
    return waits ? wait_for_stream(ctx) : UPSW_OK;
}

static upsw_status zero(upsw_context *ctx, void *memory, size_t bytes)
{
    return ON_DEVICE(ctx, cudaMemsetAsync(memory, 0, bytes, stream_of(ctx)));
}

// Above 48 KiB a kernel must opt in. The limit belongs to the kernel, which other threads may be
// launching, so it is only ever raised to the card's most.
static cudaError_t allow_shared_memory(upsw_context *ctx, const void *kernel, size_t bytes)
{
    cudaFuncAttributes attributes;
    cudaError_t error = cudaFuncGetAttributes(&attributes, kernel);
    if (error != cudaSuccess || bytes <= (size_t)attributes.maxDynamicSharedSizeBytes)
        return error;
    return cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                (int)(ctx->card.shared_bytes - attributes.sharedSizeBytes));
}

upsw_status upsw_before_launch(upsw_context *ctx, const void *kernel, size_t shared_bytes)
{
    if (shared_bytes > 0)
        UPSW_TRY(ON_DEVICE(ctx, allow_shared_memory(ctx, kernel, shared_bytes)));
    enter(ctx);
    return UPSW_OK;
}

upsw_status upsw_after_launch(upsw_context *ctx, int cuda_error)
{
    return leave(ctx, (cudaError_t)cuda_error);
}

static void close_cuda(upsw_context *ctx)
{
    ON_DEVICE(ctx, cudaDeviceSynchronize());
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

static upsw_status open_device(upsw_context *ctx)
{
    cudaDeviceProp card;
    cudaFuncAttributes code;
    UPSW_TRY(check(ctx, cudaGetDeviceProperties(&card, ctx->device)));
    if (ON_DEVICE(ctx, cudaFuncGetAttributes(&code, (const void *)probe)) != UPSW_OK)
        return upsw_fail(ctx, UPSW_NO_DEVICE,
                         "this build cannot run on the %.100s, an sm_%d%d: is it built for that?",
                         card.name, card.major, card.minor);
#ifdef UPSW_SHARED_CAP // kernels are sized by this figure, and allow_shared_memory holds them to it
    if (card.sharedMemPerBlockOptin > UPSW_SHARED_CAP)
        card.sharedMemPerBlockOptin = UPSW_SHARED_CAP;
#endif
    ctx->card = {card.multiProcessorCount, code.ptxVersion, card.sharedMemPerBlockOptin};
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
    static const upsw_backend_table table = {close_cuda, use_stream, wait_for_stream,
                                             capturing,  allocate,   release,
                                             copy,       zero,       check_reach};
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
