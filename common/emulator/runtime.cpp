// The CUDA runtime's host side, emulated: cards, memory, events and graph capture.
#include "block.h"

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <map>
#include <mutex>
#include <vector>

struct emulated_graph {
    std::vector<std::function<void()>> work;
};

struct emulated_stream {
    emulated_graph *capture = nullptr;
};

namespace
{
constexpr size_t card_bytes = size_t(4) << 30, shared_bytes[] = {227 << 10, 64 << 10};

struct allocation {
    size_t bytes;
    cudaMemoryType type;
    int device;
};

std::mutex allocations_lock;
std::map<uintptr_t, allocation, std::greater<>> allocations;
thread_local int current_device;

// The dynamic shared memory that a kernel may have on the current card, until it opts in to more.
std::atomic<size_t> &allowance_of(const void *kernel)
{
    static std::mutex allowances_lock;
    static std::map<std::pair<int, const void *>, std::atomic<size_t>> allowances;
    std::lock_guard<std::mutex> lock(allowances_lock);
    return allowances.try_emplace({current_device, kernel}, 48 << 10).first->second;
}

cudaError_t allocate(void **memory, size_t bytes, cudaMemoryType type)
{
    if (bytes > card_bytes || posix_memalign(memory, 256, bytes) != 0)
        return cudaErrorMemoryAllocation;
    memset(*memory, 0xa5, bytes);
    std::lock_guard<std::mutex> lock(allocations_lock);
    allocations[(uintptr_t)*memory] = {bytes, type, current_device};
    return cudaSuccess;
}

// Work is done at once, except a copy to or from pinned memory. That is put off until something
// waits for it or follows it, so that a host which does not wait sees the wrong bytes.
thread_local std::deque<std::function<void()>> late_copies;
thread_local size_t late_copies_done;

cudaError_t catch_up(size_t until = SIZE_MAX)
{
    for (; late_copies_done < until && !late_copies.empty(); late_copies_done++) {
        late_copies.front()();
        late_copies.pop_front();
    }
    return cudaSuccess;
}

cudaError_t queue(cudaStream_t stream, const std::function<void()> &work, bool late = false)
{
    if (stream && stream->capture) {
        stream->capture->work.push_back(work);
    } else if (late) {
        late_copies.push_back(work);
    } else {
        catch_up();
        work();
    }
    return cudaSuccess;
}

bool is_pinned(const void *memory)
{
    cudaPointerAttributes place;
    cudaPointerGetAttributes(&place, memory);
    return place.type == cudaMemoryTypeHost;
}

template <class T, class U>
cudaError_t answer(T *place, U value)
{
    *place = value;
    return cudaSuccess;
}
} // namespace

cudaError_t cudaGetDeviceCount(int *count)
{
    return answer(count, 2);
}

cudaError_t cudaGetDevice(int *device)
{
    return answer(device, current_device);
}

cudaError_t cudaSetDevice(int device)
{
    return answer(&current_device, device);
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *card, int device)
{
    return answer(card, cudaDeviceProp{"emulator", 7, 5, 4, 0, shared_bytes[device]});
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, const void *kernel)
{
    return answer(attributes, cudaFuncAttributes{0, (int)allowance_of(kernel), 75});
}

cudaError_t cudaFuncSetAttribute(const void *kernel, int attribute, int value)
{
    if ((size_t)value > shared_bytes[current_device])
        return cudaErrorInvalidValue;
    return answer(&allowance_of(kernel), value);
}

const char *cudaGetErrorString(cudaError_t error)
{
    return error == cudaErrorMemoryAllocation ? "out of memory" : "invalid use of the runtime";
}

cudaError_t cudaMemGetInfo(size_t *free_bytes, size_t *total_bytes)
{
    return answer(free_bytes, *total_bytes = card_bytes);
}

cudaError_t cudaMalloc(void **memory, size_t bytes)
{
    return allocate(memory, bytes, cudaMemoryTypeDevice);
}

cudaError_t cudaMallocHost(void **memory, size_t bytes)
{
    return allocate(memory, bytes, cudaMemoryTypeHost);
}

cudaError_t cudaFree(void *memory)
{
    catch_up();
    std::lock_guard<std::mutex> lock(allocations_lock);
    if (memory && !allocations.erase((uintptr_t)memory))
        return cudaErrorInvalidValue;
    free(memory);
    return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *attributes, const void *memory)
{
    std::lock_guard<std::mutex> lock(allocations_lock);
    auto found = allocations.lower_bound((uintptr_t)memory);
    if (found == allocations.end() || (uintptr_t)memory - found->first >= found->second.bytes)
        return answer(attributes, cudaPointerAttributes{cudaMemoryTypeUnregistered, -1, nullptr});
    return answer(attributes,
                  cudaPointerAttributes{found->second.type, found->second.device, memory});
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, int kind, cudaStream_t stream)
{
    return queue(
        stream, [=] { memcpy(to, from, bytes); }, is_pinned(from) || is_pinned(to));
}

cudaError_t cudaMemsetAsync(void *memory, int byte, size_t bytes, cudaStream_t stream)
{
    return queue(stream, [=] { memset(memory, byte, bytes); });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags)
{
    return answer(stream, new emulated_stream);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream)
{
    delete stream;
    return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    return stream && stream->capture ? cudaErrorStreamCaptureUnsupported : catch_up();
}

cudaError_t cudaDeviceSynchronize()
{
    return catch_up();
}

// An event holds how many late copies came before it.
cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags)
{
    return answer(event, new size_t(0));
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream)
{
    return answer((size_t *)event, late_copies_done + late_copies.size());
}

cudaError_t cudaEventSynchronize(cudaEvent_t event)
{
    return catch_up(*(size_t *)event);
}

cudaError_t cudaEventDestroy(cudaEvent_t event)
{
    delete (size_t *)event;
    return cudaSuccess;
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, int mode)
{
    return answer(&stream->capture, new emulated_graph);
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph)
{
    return answer(graph, emulator::replace(&stream->capture, nullptr));
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus *status,
                                     unsigned long long *id)
{
    *id = stream ? (uintptr_t)stream->capture : 0;
    return answer(status, *id ? cudaStreamCaptureStatusActive : cudaStreamCaptureStatusNone);
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *runnable, cudaGraph_t graph, unsigned flags)
{
    return answer(runnable, new emulated_graph(*graph));
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t graph, cudaStream_t stream)
{
    for (const auto &work : graph->work)
        queue(stream, work);
    return cudaSuccess;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph)
{
    delete graph;
    return cudaSuccess;
}

cudaError_t emulator::launch(const cudaLaunchConfig_t &config, const void *kernel,
                             const std::function<void()> &thread)
{
    if (config.gridDim.x == 0 || config.blockDim.x == 0 || config.blockDim.x > 1024 ||
        config.dynamicSmemBytes > allowance_of(kernel))
        return cudaErrorInvalidValue;
    return queue(config.stream, [=] {
        run_grid(config.gridDim, config.blockDim.x, config.dynamicSmemBytes, thread);
    });
}
