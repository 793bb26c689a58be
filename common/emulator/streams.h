// What the runtime's memory calls need of its streams.
#pragma once

#include <cuda_runtime.h>
#include <mutex>

namespace emulator
{
// Held by every call that reads or changes the runtime's state.
struct runtime_lock : std::lock_guard<std::recursive_mutex> {
    runtime_lock();
};

template <class T, class U>
cudaError_t answer(T *place, U value)
{
    *place = value;
    return cudaSuccess;
}

cudaError_t queue(cudaStream_t stream, const std::function<void()> &work);

// A call that waits or allocates fails, and spoils each capture whose mode forbids it.
cudaError_t disturb_captures();

// Runs all queued work, the newest stream's first.
void drain_device();

// Whether the stream is capturing. If so, its graph now owns the memory.
bool give_to_graph(cudaStream_t stream, void *memory, size_t bytes);
bool is_capturing(cudaStream_t stream);
} // namespace emulator
