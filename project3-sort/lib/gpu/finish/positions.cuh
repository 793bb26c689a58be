// Where a key lies within the range of its piece, from which the finish takes its bin.
#pragma once

#include "lib/gpu/lists.cuh"

namespace upsw
{

// Calls `use(position_of)` with a function from a rank to 32 bits, which never falls as ranks rise
// and never passes the map's own top. That is the rank's place in the range, except for floats
// around zero: most ranks there belong to tiny numbers that few keys have, so they go by value.
template <class Key, class Rank, class Use>
__device__ auto with_positions(linear_map<Rank> map, key_order order, Use use)
{
    auto by_rank = [=](Rank rank) { return map.top_word(map.stretch(rank)); };
    if constexpr (sizeof(Key) >= sizeof(float)) {
        using Real = std::conditional_t<sizeof(Key) == sizeof(float), float, double>;
        // A float's rank counts outwards from zero's, which lies infinity's bits from either end.
        const Rank rank_of_zero = order.infinity, flip = order.flip;
        auto value_of = [=](Rank rank) {
            // A float flips no bits or all. Being opaque, the result is not kept in registers.
            rank ^= Rank(opaque(int32_t(flip)));
            if (rank <= rank_of_zero)
                return -bit_cast<Real>(rank_of_zero - rank);
            return bit_cast<Real>(min(rank - rank_of_zero, (Rank)order.infinity)); // NaNs too
        };
        const bool is_float = rank_of_zero != 0;
        if (is_float && min(map.low ^ flip, map.high ^ flip) <= rank_of_zero + 1 &&
            max(map.low ^ flip, map.high ^ flip) >= rank_of_zero) {
            const Real first = value_of(map.low), range = value_of(map.high) - first;
            const Real stretch = Real(0.999) * by_rank(map.high) / range; // short, for rounding
            if (isfinite(range) && isfinite(stretch))
                return use([=](Rank rank) { return uint32_t((value_of(rank) - first) * stretch); });
        }
    }
    return use(by_rank);
}

} // namespace upsw
