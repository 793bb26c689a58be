// What a kernel sees of CUDA, as plain C++: keywords, thread indices, and intrinsics. Only one
// thread runs at a time, so atomics are ordinary operations.
#pragma once

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

// A file that is compiled with -fsanitize=thread has its kernels checked (checks/checks.h). Such a
// kernel takes in all that it calls. Its shared arrays are found by their tag, and lie far apart in
// the host thread's own segment, so that a stray index meets nothing else.
#ifdef __SANITIZE_THREAD__
#define __global__ __attribute__((flatten))
#define __shared__ static thread_local __attribute__((used, aligned(1 << 16), abi_tag("shared")))
#else
#define __global__
#define __shared__ static
#endif
#define __device__
#define __host__
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __grid_constant__

struct dim3 {
    unsigned x, y, z;
    dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
};
struct alignas(8) uint2 {
    unsigned x, y;
};
struct alignas(16) uint4 {
    unsigned x, y, z, w;
};
struct alignas(8) float2 {
    float x, y;
};
struct alignas(16) float4 {
    float x, y, z, w;
};

extern dim3 threadIdx, blockIdx, blockDim, gridDim;
constexpr int warpSize = 32;

namespace emulator
{
extern unsigned char *dynamic_shared;

// Waits for the whole block, and gives how many threads voted true.
int block_barrier(bool vote);

struct exchanged {
    const uint64_t *words; // what each lane brought
    unsigned lanes;        // those of the mask that had not exited
};

// Waits for the lanes in `mask`. A shuffle names the lane whose word it will take.
constexpr unsigned no_lane = 32;
exchanged warp_exchange(unsigned mask, uint64_t word, unsigned source = no_lane);

// The same wait, which also orders those lanes' accesses to memory.
void warp_barrier(unsigned mask);

// While one lives, a checked kernel's accesses are one atomic operation.
struct atomic_access {
    atomic_access(const void *at, size_t bytes);
    ~atomic_access();
};

// Lets the block's other warps run.
void pause();

template <class To, class From>
To bits_as(From value)
{
    To result{};
    memcpy(&result, &value, sizeof(To) < sizeof(From) ? sizeof(To) : sizeof(From));
    return result;
}

template <class T>
T shuffle(unsigned mask, T value, unsigned source)
{
    const uint64_t *words = warp_exchange(mask, bits_as<uint64_t>(value), source).words;
    return source < no_lane ? bits_as<T>(words[source]) : value;
}

template <class T, class Fold>
T fold_lanes(unsigned mask, uint64_t word, T result, Fold fold)
{
    const exchanged all = warp_exchange(mask, word);
    for (int lane = 0; lane < 32; lane++)
        if (all.lanes >> lane & 1)
            result = fold(result, all.words[lane], lane);
    return result;
}

template <class T, class U>
T replace(T *place, U value)
{
    T old = *place;
    *place = value;
    return old;
}

template <class T, class Change>
T update(T *place, Change change)
{
#ifdef __SANITIZE_THREAD__
    const atomic_access whole(place, sizeof(T));
#endif
    return replace(place, change(*place));
}
} // namespace emulator

// clang-format off
inline void __syncthreads() { emulator::block_barrier(false); }
inline int __syncthreads_or(int vote) { return emulator::block_barrier(vote) != 0; }
inline int __syncthreads_count(int vote) { return emulator::block_barrier(vote); }
inline void __syncwarp(unsigned mask = ~0u) { emulator::warp_barrier(mask); }
inline void __nanosleep(unsigned) { emulator::pause(); }
inline void __threadfence() {}
inline long long clock64() { return 0; }

template <class T> T __shfl_sync(unsigned mask, T value, int lane)
{ return emulator::shuffle(mask, value, lane & 31); }
template <class T> T __shfl_up_sync(unsigned mask, T value, unsigned distance)
{ return emulator::shuffle(mask, value, threadIdx.x % 32 - distance); }
template <class T> T __shfl_down_sync(unsigned mask, T value, unsigned distance)
{ return emulator::shuffle(mask, value, threadIdx.x % 32 + distance); }
template <class T> T __shfl_xor_sync(unsigned mask, T value, unsigned flip)
{ return emulator::shuffle(mask, value, (threadIdx.x % 32) ^ flip); }

inline unsigned __match_any_sync(unsigned mask, uint64_t value)
{
    return emulator::fold_lanes(mask, value, 0u, [=](unsigned lanes, uint64_t word, int lane) {
        return lanes | unsigned(word == value) << lane;
    });
}
inline unsigned __ballot_sync(unsigned mask, int vote)
{
    return emulator::fold_lanes(mask, vote != 0, 0u, [](unsigned lanes, uint64_t word, int lane) {
        return lanes | unsigned(word) << lane;
    });
}
inline unsigned __reduce_add_sync(unsigned mask, unsigned value)
{
    auto add = [](unsigned sum, uint64_t word, int) { return sum + unsigned(word); };
    return emulator::fold_lanes(mask, value, 0u, add);
}
inline int __any_sync(unsigned mask, int vote) { return __ballot_sync(mask, vote) != 0; }
inline int __all_sync(unsigned mask, int vote) { return __ballot_sync(mask, !vote) == 0; }

template <class T> T min(T a, T b) { return b < a ? b : a; }
template <class T> T max(T a, T b) { return a < b ? b : a; }
template <class T, class U> auto min(T a, U b) -> decltype(a + b) { return min(a + U(), b + T()); }
template <class T, class U> auto max(T a, U b) -> decltype(a + b) { return max(a + U(), b + T()); }
template <class T, class U> T atomicAdd(T *at, U value)
{ return emulator::update(at, [=](T old) { return old + value; }); }
template <class T, class U> T atomicOr(T *at, U value)
{ return emulator::update(at, [=](T old) { return old | value; }); }
template <class T> T atomicMin(T *at, T value)
{ return emulator::update(at, [=](T old) { return min(old, value); }); }
template <class T> T atomicMax(T *at, T value)
{ return emulator::update(at, [=](T old) { return max(old, value); }); }
template <class T> T atomicCAS(T *at, T expected, T value)
{ return emulator::update(at, [=](T old) { return old == expected ? value : old; }); }

template <class T> T __ldg(const T *from) { return *from; }
inline int __popc(unsigned bits) { return __builtin_popcount(bits); }
inline int __ffs(unsigned bits) { return __builtin_ffs((int)bits); }
inline int __clz(unsigned bits) { return bits ? __builtin_clz(bits) : 32; }
inline int __clzll(uint64_t bits) { return bits ? __builtin_clzll(bits) : 64; }
inline unsigned __umulhi(unsigned a, unsigned b) { return uint64_t(a) * b >> 32; }
inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift)
{ return (uint64_t(high) << 32 | low) >> (shift & 31); }
// clang-format on
