// Scans and reductions across the lanes of a warp, for any plain struct. All 32 lanes must call,
// or, where a function is given `lanes`, exactly that many from lane 0 on.
#pragma once

#include <upsweep/device/operators.cuh>

namespace upsw
{

constexpr int warp_size = 32;
constexpr unsigned all_lanes = 0xffffffff;

__device__ inline int lane_index()
{
    return threadIdx.x % warp_size;
}

__device__ inline int warp_index()
{
    return threadIdx.x / warp_size;
}

// The lanes of this thread's warp, in a block of `Threads`: only the last warp can have too few.
template <int Threads>
__device__ int lanes_in_warp()
{
    if constexpr (Threads <= warp_size)
        return Threads;
    else
        return Threads % warp_size && warp_index() == Threads / warp_size ? Threads % warp_size
                                                                          : warp_size;
}

__device__ inline unsigned first_lanes(int lanes)
{
    return all_lanes >> (warp_size - lanes);
}

// A word with its first `count` bits set, for any count.
__device__ inline unsigned bits_below(int count)
{
    return count >= warp_size ? all_lanes : (1u << max(count, 0)) - 1;
}

// How many of the lanes in `lanes` come before this one.
__device__ inline int lanes_before(unsigned lanes)
{
    return __popc(lanes & ((1u << lane_index()) - 1));
}

// Applies a 32-bit shuffle to each word of a value.
template <class T, class Shuffle>
__device__ T shuffle_words(T value, Shuffle shuffle)
{
    unsigned words[(sizeof(T) + 3) / 4] = {};
    memcpy(words, &value, sizeof value);
    for (unsigned &word : words)
        word = shuffle(word);
    memcpy(&value, words, sizeof value);
    return value;
}

template <class T>
__device__ T from_lane(T value, int lane, int lanes = warp_size)
{
    return shuffle_words(
        value, [=](unsigned word) { return __shfl_sync(first_lanes(lanes), word, lane); });
}

// The value of the lane `distance` earlier. A lane that has none gets its own.
template <class T>
__device__ T from_earlier_lane(T value, int distance, int lanes = warp_size)
{
    return shuffle_words(
        value, [=](unsigned word) { return __shfl_up_sync(first_lanes(lanes), word, distance); });
}

// A round's Radix - 1 shuffles are in flight together. Radix 2 takes five rounds and five shuffles,
// and radix 4 three rounds and seven.
template <int Radix = 2, class T, class Op>
__device__ T warp_inclusive_scan(T value, Op op, int lanes = warp_size)
{
#pragma unroll
    for (int stride = 1; stride < warp_size; stride *= Radix) {
        const T offered = value;
#pragma unroll
        for (int distance = stride; distance < stride * Radix; distance += stride) {
            if (distance >= lanes)
                continue;
            T earlier = from_earlier_lane(offered, distance, lanes);
            if (lane_index() >= distance)
                value = op(earlier, value);
        }
    }
    return value;
}

// What comes before a lane's value, and the total of all lanes.
template <class T>
struct scanned {
    T before, total;
};

template <int Radix = 2, class T, class Op>
__device__ scanned<T> warp_scan(T value, Op op, int lanes = warp_size)
{
    T inclusive = warp_inclusive_scan<Radix>(value, op, lanes);
    T before = from_earlier_lane(inclusive, 1, lanes);
    return {lane_index() == 0 ? op.identity() : before, from_lane(inclusive, lanes - 1, lanes)};
}

// From sm_80 on, one instruction reduces a warp's 32-bit integers. The emulator has it too. The
// ptxas of CUDA 12.0 to 12.4 can put its result in the wrong half of a 64-bit value; 12.6 does not.
#if !defined(__CUDA_ARCH__) ||                                                                     \
    (__CUDA_ARCH__ >= 800 && __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1206)
#define UPSW_HAS_REDUX 1
#else
#define UPSW_HAS_REDUX 0
#endif

template <class Op>
constexpr bool reduces_at_once = UPSW_HAS_REDUX && (std::is_same_v<Op, sum<uint32_t>> ||
                                                    std::is_same_v<Op, sum<int32_t>>);

// The total of all lanes, in every lane.
template <class T, class Op>
__device__ T warp_reduce(T value, Op op, int lanes = warp_size)
{
#if UPSW_HAS_REDUX
    if constexpr (reduces_at_once<Op>)
        return __reduce_add_sync(first_lanes(lanes), value);
#endif
    return from_lane(warp_inclusive_scan(value, op, lanes), lanes - 1, lanes);
}

// The greatest of all lanes' unsigned integers, in every lane.
__device__ inline uint32_t warp_max(uint32_t value)
{
#if UPSW_HAS_REDUX && defined(__CUDA_ARCH__)
    return __reduce_max_sync(all_lanes, value);
#else
    return warp_reduce(value, extreme<uint32_t>{0});
#endif
}

__device__ inline uint64_t warp_max(uint64_t value)
{
    uint32_t high = warp_max(uint32_t(value >> 32));
    return uint64_t(high) << 32 | warp_max(value >> 32 == high ? uint32_t(value) : 0);
}

// And the least.
__device__ inline uint32_t warp_min(uint32_t value)
{
#if UPSW_HAS_REDUX && defined(__CUDA_ARCH__)
    return __reduce_min_sync(all_lanes, value);
#else
    return ~warp_max(~value);
#endif
}

__device__ inline uint64_t warp_min(uint64_t value)
{
    return ~warp_max(~value);
}

} // namespace upsw
