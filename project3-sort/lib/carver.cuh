// Several arrays in the context's one scratch.
#pragma once

#include <upsweep/device/tile.cuh>

namespace upsw
{

// Hands out parts of the scratch. With no memory it only adds up their sizes.
struct carver {
    char *memory;
    size_t used = 0;

    template <class T>
    T *take(size_t count)
    {
        size_t start = used;
        used += pieces_of(count * sizeof(T), line_bytes) * line_bytes;
        return memory && count ? (T *)(memory + start) : nullptr;
    }
};

} // namespace upsw
