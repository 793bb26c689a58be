// The rules by which a selection keeps items. A rule has `load`, which fetches what it needs
// besides the tile, and `keeps`.
#pragma once

#include <upsweep/device/tile.cuh>

namespace upsw
{

template <class T>
struct in_range {
    T low, span;
    T float_flip; // every bit but the sign for floats, and none for integers

    __device__ void load(void *room, const T *in, size_t count, tiling cut) {}
    __device__ bool keeps(const T *tile, int place) const
    {
        T item = tile[place], key = std::make_signed_t<T>(item) < 0 ? item ^ float_flip : item;
        return T(key - low) <= span;
    }
};

template <class T>
struct masked {
    const uint8_t *mask;

    __device__ void load(void *room, const T *in, size_t count, tiling cut)
    {
        mask = load_tile(room, mask, count, cut, 1);
    }
    __device__ bool keeps(const T *tile, int place) const { return mask[place] != 0; }
};

template <class T>
struct first_of_run {
    T infinity; // a float's bits for it, or 0 for integers
    T before_tile;
    int first_place; // of the whole array, if this tile has it

    // In place, the item before the tile can be overwritten only by itself, or by a later item; and
    // those wait for this tile's count.
    __device__ void load(void *room, const T *in, size_t count, tiling cut)
    {
        first_place = blockIdx.x == 0 ? cut.lead : -1;
        if (blockIdx.x > 0 && threadIdx.x == 0)
            before_tile = in[span_of(cut, count).first - 1];
    }
    __device__ T canonical(T item) const
    {
        T size = item & T(T(~T(0)) >> 1);
        if (sizeof(T) == 1 || !infinity)
            return item;
        return size > infinity ? T(infinity + 1) : (size == 0 ? size : item);
    }
    __device__ bool keeps(const T *tile, int place) const
    {
        T previous = place > 0 ? tile[place - 1] : before_tile;
        return place == first_place || canonical(tile[place]) != canonical(previous);
    }
};

} // namespace upsw
