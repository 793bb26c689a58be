// Keys to ranks and back, for kernels that have the key's width as a type.
#pragma once

#include "key_order.h"

#include <cuda_runtime.h>
#include <stdint.h>
#include <type_traits>

namespace upsw
{

// Ranks are handled in whole registers.
template <class Key>
using rank_for = std::conditional_t<sizeof(Key) <= 4, uint32_t, uint64_t>;

template <class Key>
__device__ rank_for<Key> rank_of(key_order order, rank_for<Key> bits)
{
    if constexpr (sizeof(Key) <= 2)
        return sizeof(Key) == 1 ? key_rank_8(order, bits) : key_rank_16(order, bits);
    else
        return sizeof(Key) == 4 ? key_rank_32(order, bits) : key_rank_64(order, bits);
}

template <class Key>
__device__ Key key_of(key_order order, rank_for<Key> rank)
{
    if constexpr (sizeof(Key) <= 2)
        return sizeof(Key) == 1 ? key_bits_8(order, rank) : key_bits_16(order, rank);
    else
        return sizeof(Key) == 4 ? key_bits_32(order, rank) : key_bits_64(order, rank);
}

// Calls `loop` with an order whose kind the compiler knows, so that integers do not pay for floats.
template <class Key, class Loop>
__device__ void with_known_order(key_order order, Loop loop)
{
    if (sizeof(Key) > 1 && rank_for<Key>(order.infinity) != 0)
        loop(order);
    else
        loop(key_order{order.flip, 0, false});
}

} // namespace upsw
