// What the first launch of a small sort tells the second.
#pragma once

#include "common/lib/gpu/search.cuh"
#include "lib/gpu/lists.cuh"

namespace upsw
{

constexpr int tile_rows = 16, most_tiles = 128;

// A bin of equal keys may be most of the array. The blocks of the empty bins beside it help to copy
// it.
struct alignas(4) duty {
    uint8_t bin, part, last_part;
    bool is_sorted;
};

struct small_plan {
    uint32_t count, tile_size, tiles;
    int bins;
    tile_share *shares; // a row for each bin
    duty *duties;
};

template <class Rank>
__device__ duty duty_of(int bin, digit_rule<Rank> rule, const Rank *splitters)
{
    const duty own = {uint8_t(bin)};
    const int cuts = rule.bins - 1;
    if (rule.kind != by_splitters || bin >= cuts)
        return own;
    // Ranks 0 and 1 both repeat as splitters of 0, so a mask's two values share those bins.
    const int zeros = bisect(0, cuts, [&](int other) { return splitters[other] == 0; });
    const int with_zero = max(1, zeros < cuts && splitters[zeros] == 1 ? zeros / 2 : zeros);

    // The least rank of a bin, or of the bin that an empty one would help.
    auto least_of = [&](int of) { return of < with_zero ? 0 : Rank(splitters[of - 1] + 1); };
    const Rank least = least_of(bin);
    const int helped = bisect(0, cuts, [&](int other) { return splitters[other] < least; });
    if (helped == cuts || splitters[helped] != least || (least == 0 && splitters[bin] != 0))
        return own;
    const int first = bisect(0, bin, [&](int other) { return least_of(other) < least; });
    const int last = bisect(bin, cuts, [&](int other) { return least_of(other) == least; }) - 1;
    return {uint8_t(helped), uint8_t(bin - first), uint8_t(last - first), true};
}

} // namespace upsw
