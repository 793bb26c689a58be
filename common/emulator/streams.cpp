// Streams, events and graph capture, emulated. Work is put off until something waits for it, so a
// program that lacks a wait sees its work done in the wrong order, or not yet.
#include "streams.h"

#include <cstdlib>
#include <deque>
#include <list>
#include <memory>
#include <thread>
#include <vector>

using namespace emulator;

struct emulated_allocation {
    std::shared_ptr<void> memory;
    size_t bytes;
};

struct emulated_graph {
    cudaStreamCaptureMode mode;
    std::thread::id thread;
    bool spoiled = false;
    std::vector<std::function<void()>> work;
    std::vector<emulated_allocation> allocations;
};

struct emulated_stream {
    bool blocking; // it and the legacy stream wait for each other
    emulated_graph *capture = nullptr;
    std::deque<std::function<void()>> waiting;
    size_t queued = 0;

    void run_until(size_t count)
    {
        while (queued - waiting.size() < count) {
            const std::function<void()> work = std::move(waiting.front());
            waiting.pop_front();
            work();
        }
    }
    void add(const std::function<void()> &work)
    {
        waiting.push_back(work);
        queued++;
    }
    void follow(emulated_stream *other, size_t count)
    {
        if (other != this && other->queued - other->waiting.size() < count)
            add([=] { other->run_until(count); });
    }
};

struct emulated_event {
    emulated_stream *stream;
    size_t count;
    emulated_graph *capture;
};

namespace
{
// A stream outlives its handle, as its work does.
std::list<emulated_stream> streams = {{false}};
emulated_stream *const legacy = &streams.back();
thread_local cudaStreamCaptureMode thread_mode = cudaStreamCaptureModeGlobal;

emulated_stream *stream_named(cudaStream_t handle)
{
    thread_local emulated_stream *own;
    if (handle == cudaStreamPerThread && !own)
        own = &streams.emplace_front(emulated_stream{true});
    if (handle == cudaStreamPerThread)
        return own;
    return handle && handle != cudaStreamLegacy ? handle : legacy;
}

emulated_stream *after_implicit_waits(cudaStream_t handle)
{
    emulated_stream *stream = stream_named(handle);
    if (stream->blocking)
        stream->follow(legacy, legacy->queued);
    for (emulated_stream &other : streams)
        if (stream == legacy && other.blocking)
            stream->follow(&other, other.queued);
    return stream;
}

cudaError_t spoil(emulated_graph *capture)
{
    capture->spoiled = true;
    return cudaErrorStreamCaptureUnsupported;
}
} // namespace

runtime_lock::runtime_lock()
    : lock_guard([]() -> std::recursive_mutex & {
          static std::recursive_mutex lock;
          return lock;
      }())
{
}

cudaError_t emulator::queue(cudaStream_t stream, const std::function<void()> &work)
{
    const runtime_lock lock;
    if (emulated_graph *capture = stream_named(stream)->capture)
        capture->work.push_back(work);
    else
        after_implicit_waits(stream)->add(work);
    return cudaSuccess;
}

cudaError_t emulator::disturb_captures()
{
    const runtime_lock lock;
    cudaError_t error = cudaSuccess;
    for (const emulated_stream &stream : streams) {
        emulated_graph *capture = stream.capture;
        if (!capture || std::max(capture->mode, thread_mode) == cudaStreamCaptureModeRelaxed)
            continue;
        if (capture->thread == std::this_thread::get_id() ||
            std::max(capture->mode, thread_mode) == cudaStreamCaptureModeGlobal)
            error = spoil(capture);
    }
    return error;
}

void emulator::drain_device()
{
    const runtime_lock lock;
    for (emulated_stream &stream : streams)
        stream.run_until(stream.queued);
}

bool emulator::is_capturing(cudaStream_t stream)
{
    const runtime_lock lock;
    return stream_named(stream)->capture != nullptr;
}

bool emulator::give_to_graph(cudaStream_t stream, void *memory, size_t bytes)
{
    const runtime_lock lock;
    emulated_graph *capture = stream_named(stream)->capture;
    if (capture)
        capture->allocations.push_back({{memory, free}, bytes});
    return capture != nullptr;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags)
{
    const runtime_lock lock;
    return answer(stream, &streams.emplace_front(emulated_stream{flags != cudaStreamNonBlocking}));
}

cudaError_t cudaStreamSynchronize(cudaStream_t handle)
{
    const runtime_lock lock;
    if (emulated_graph *capture = stream_named(handle)->capture)
        return spoil(capture);
    if (cudaError_t error = disturb_captures())
        return error;
    emulated_stream *stream = after_implicit_waits(handle);
    stream->run_until(stream->queued);
    return cudaSuccess;
}

cudaError_t cudaDeviceSynchronize()
{
    const runtime_lock lock;
    for (const emulated_stream &stream : streams)
        if (stream.capture)
            return spoil(stream.capture);
    drain_device();
    return cudaSuccess;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags)
{
    return answer(event, new emulated_event{legacy, 0, nullptr});
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t handle)
{
    const runtime_lock lock;
    emulated_stream *stream = after_implicit_waits(handle);
    return answer(event, emulated_event{stream, stream->queued, stream->capture});
}

// Waiting for an event of a capture joins that capture.
cudaError_t cudaStreamWaitEvent(cudaStream_t handle, cudaEvent_t event, unsigned flags)
{
    const runtime_lock lock;
    emulated_stream *stream = stream_named(handle);
    if (stream->capture && stream->capture != event->capture)
        return spoil(stream->capture);
    stream->capture = event->capture;
    if (!stream->capture)
        stream->follow(event->stream, event->count);
    return cudaSuccess;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event)
{
    const runtime_lock lock;
    event->stream->run_until(event->count);
    return disturb_captures();
}

cudaError_t cudaEventDestroy(cudaEvent_t event)
{
    delete event;
    return cudaSuccess;
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode *mode)
{
    return answer(mode, replace(&thread_mode, *mode));
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode)
{
    const runtime_lock lock;
    return answer(&stream_named(stream)->capture,
                  new emulated_graph{mode, std::this_thread::get_id()});
}

cudaError_t cudaStreamEndCapture(cudaStream_t handle, cudaGraph_t *graph)
{
    const runtime_lock lock;
    *graph = stream_named(handle)->capture;
    for (emulated_stream &stream : streams)
        if (stream.capture == *graph)
            stream.capture = nullptr;
    return (*graph)->spoiled ? cudaErrorStreamCaptureInvalidated : cudaSuccess;
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus *status,
                                     unsigned long long *id, cudaGraph_t *graph)
{
    const runtime_lock lock;
    emulated_graph *capture = stream_named(stream)->capture;
    *id = (uintptr_t)capture;
    if (graph)
        *graph = capture;
    return answer(status, capture ? cudaStreamCaptureStatusActive : cudaStreamCaptureStatusNone);
}

// A graph shows only the nodes that allocate.
cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count)
{
    for (size_t i = 0; nodes && i < *count; i++)
        nodes[i] = &graph->allocations[i];
    return answer(count, graph->allocations.size());
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType *type)
{
    return answer(type, cudaGraphNodeTypeMemAlloc);
}

cudaError_t cudaGraphMemAllocNodeGetParams(cudaGraphNode_t node, cudaMemAllocNodeParams *taken)
{
    return answer(taken, cudaMemAllocNodeParams{node->bytes, node->memory.get()});
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *runnable, cudaGraph_t graph, unsigned flags)
{
    return answer(runnable, new emulated_graph(*graph));
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t graph, cudaStream_t stream)
{
    return queue(stream, [copy = *graph] {
        for (const auto &work : copy.work)
            work();
    });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph)
{
    delete graph;
    return cudaSuccess;
}
