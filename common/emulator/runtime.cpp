// The CUDA runtime's host side, emulated: cards, memory and launches.
#include "block.h"
#include "streams.h"

#include <cstdlib>
#include <map>
#include <string_view>

using namespace emulator;

namespace
{
constexpr size_t card_bytes = size_t(4) << 30;

// A card's address is its context. A thread has none until it sets one, or a call needs one.
struct card {
    size_t shared_bytes;
    std::map<const void *, size_t> allowances; // of dynamic shared memory, for each kernel
};
card cards[] = {{227 << 10, {}}, {64 << 10, {}}};
thread_local card *current_card;

card &started_card()
{
    return *(current_card = current_card ? current_card : cards);
}

size_t &allowance_of(const void *kernel)
{
    return started_card().allowances.try_emplace(kernel, 48 << 10).first->second;
}

struct allocation {
    size_t bytes;
    cudaMemoryType type;
    int device;
};
std::map<uintptr_t, allocation, std::greater<>> allocations;

cudaError_t allocate(void **memory, size_t bytes, cudaMemoryType type,
                     cudaStream_t stream = nullptr)
{
    if (bytes > card_bytes || posix_memalign(memory, 256, bytes) != 0)
        return cudaErrorMemoryAllocation;
    memset(*memory, 0xa5, bytes);
    const runtime_lock lock;
    if (!give_to_graph(stream, *memory, bytes))
        allocations[(uintptr_t)*memory] = {bytes, type, int(&started_card() - cards)};
    return cudaSuccess;
}

cudaError_t release(void *memory)
{
    const runtime_lock lock;
    if (memory && !allocations.erase((uintptr_t)memory))
        return cudaErrorInvalidValue;
    free(memory);
    return cudaSuccess;
}

bool is_pageable(const void *memory)
{
    cudaPointerAttributes place;
    cudaPointerGetAttributes(&place, memory);
    return place.type == cudaMemoryTypeUnregistered;
}
} // namespace

cudaError_t cudaGetDeviceCount(int *count)
{
    return answer(count, std::size(cards));
}

cudaError_t cudaGetDevice(int *device)
{
    return answer(device, current_card ? current_card - cards : 0);
}

cudaError_t cudaSetDevice(int device)
{
    return answer(&current_card, cards + device);
}

cudaError_t cudaGetDriverEntryPoint(const char *symbol, void **function, unsigned flags)
{
    const std::map<std::string_view, void *> driver = {
        {"cuCtxGetCurrent", (void *)+[](card **context) { return answer(context, current_card); }},
        {"cuCtxSetCurrent", (void *)+[](card *context) { return answer(&current_card, context); }},
        {"cuDevicePrimaryCtxRetain",
         (void *)+[](card **context, int device) { return answer(context, cards + device); }}};
    return answer(function, driver.at(symbol));
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *facts, int device)
{
    return answer(facts, cudaDeviceProp{"emulator", 7, 5, 4, 0, cards[device].shared_bytes});
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, const void *kernel)
{
    const runtime_lock lock;
    return answer(attributes, cudaFuncAttributes{0, (int)allowance_of(kernel), 75});
}

cudaError_t cudaFuncSetAttribute(const void *kernel, int attribute, int value)
{
    const runtime_lock lock;
    if ((size_t)value > started_card().shared_bytes)
        return cudaErrorInvalidValue;
    return answer(&allowance_of(kernel), value);
}

const char *cudaGetErrorString(cudaError_t error)
{
    if (error == cudaErrorInvalidValue)
        return "invalid argument, such as more threads or shared memory than a block may have";
    return error == cudaErrorMemoryAllocation ? "out of memory" : "invalid use of the runtime";
}

cudaError_t cudaMemGetInfo(size_t *free_bytes, size_t *total_bytes)
{
    return answer(free_bytes, *total_bytes = card_bytes);
}

cudaError_t cudaMalloc(void **memory, size_t bytes)
{
    const cudaError_t error = disturb_captures();
    return error ? error : allocate(memory, bytes, cudaMemoryTypeDevice);
}

cudaError_t cudaMallocHost(void **memory, size_t bytes)
{
    const cudaError_t error = disturb_captures();
    return error ? error : allocate(memory, bytes, cudaMemoryTypeHost);
}

cudaError_t cudaFree(void *memory)
{
    if (const cudaError_t error = disturb_captures())
        return error;
    drain_device();
    return release(memory);
}

cudaError_t cudaMallocAsync(void **memory, size_t bytes, cudaStream_t stream)
{
    return allocate(memory, bytes, cudaMemoryTypeDevice, stream);
}

cudaError_t cudaFreeAsync(void *memory, cudaStream_t stream)
{
    return is_capturing(stream) ? cudaSuccess : queue(stream, [=] { release(memory); });
}

// Only a thread with a context is told a pointer that the card can use.
cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *attributes, const void *memory)
{
    const runtime_lock lock;
    auto found = allocations.lower_bound((uintptr_t)memory);
    if (found == allocations.end() || (uintptr_t)memory - found->first >= found->second.bytes)
        return answer(attributes, cudaPointerAttributes{cudaMemoryTypeUnregistered, -1, nullptr});
    return answer(attributes, cudaPointerAttributes{found->second.type, found->second.device,
                                                    current_card ? memory : nullptr});
}

// A copy to or from pageable memory is over when the call returns.
cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, int kind, cudaStream_t stream)
{
    queue(stream, [=] { memcpy(to, from, bytes); });
    const bool waits = (is_pageable(from) || is_pageable(to)) && !is_capturing(stream);
    return waits ? cudaStreamSynchronize(stream) : cudaSuccess;
}

cudaError_t cudaMemsetAsync(void *memory, int byte, size_t bytes, cudaStream_t stream)
{
    return queue(stream, [=] { memset(memory, byte, bytes); });
}

cudaError_t emulator::launch(const cudaLaunchConfig_t &config, const void *kernel,
                             const std::function<void()> &thread)
{
    const runtime_lock lock;
    if (config.gridDim.x == 0 || config.blockDim.x == 0 || config.blockDim.x > 1024 ||
        config.dynamicSmemBytes > allowance_of(kernel))
        return cudaErrorInvalidValue;
    return queue(config.stream, [=] {
        run_grid(config.gridDim, config.blockDim.x, config.dynamicSmemBytes, thread);
    });
}
