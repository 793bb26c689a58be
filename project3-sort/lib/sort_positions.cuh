// Where a key lies within the range of its piece, from which the finish takes its bin.
#pragma once

#include "sort_lists.cuh"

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
        const Rank zero = order.infinity, flip = order.flip; // ranks count outwards from zero's
        auto value_of = [=](Rank rank) {
            rank ^=
                Rank(opaque(int32_t(flip))); // no bits or all; there are no registers to keep it
            return rank > zero ? bit_cast<Real>(min(rank - zero, zero))
                               : -bit_cast<Real>(zero - rank);
        };
        if (zero && min(map.low ^ flip, map.high ^ flip) <= zero + 1 &&
            max(map.low ^ flip, map.high ^ flip) >= zero) {
            const Real first = value_of(map.low), range = value_of(map.high) - first;
            const Real stretch = Real(0.999) * by_rank(map.high) / range; // short, for rounding
            if (isfinite(range) && isfinite(stretch))
                return use([=](Rank rank) { return uint32_t((value_of(rank) - first) * stretch); });
        }
    }
    return use(by_rank);
}

} // namespace upsw
