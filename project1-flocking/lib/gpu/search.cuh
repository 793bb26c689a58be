// A thread's walk over the candidates around a point.
#pragma once

#include "lib/grid.h"

#include <upsweep/device/launch.cuh>

constexpr int search_block_size = 128;

// Calls visit(read(place), the image of the point that looks, whether it is a candidate). A few are
// read together, so the last of them may lie past the end of a span, and of all the points.
template <class Read, class Visit>
__device__ void for_each_candidate(const point_grid &grid, const uint32_t *starts, vector3 point,
                                   uint32_t salt, Read read, Visit visit)
{
    constexpr int at_once = 2;
    const unsigned axes = axes_with_images(&grid, point);
    unsigned image = 0;
#pragma unroll 1
    do {
        const vector3 from = image_of(&grid, point, image);
        const grid_place at = place_of(&grid, from);
        auto take = [&](point_span span) {
            decltype(read(0)) candidates[at_once];
            for (int k = 0; k < at_once; k++)
                candidates[k] = read((size_t)span.begin + k);
            for (int k = 0; k < at_once; k++)
                visit(candidates[k], from, k == 0 || span.begin + k < span.end);
        };
#pragma unroll 1
        for (int z_shift = -grid.shifts; z_shift <= grid.shifts; z_shift++) {
            point_span spans[2 * MOST_SHIFTS + 1] = {};
#pragma unroll
            for (int y_shift = -MOST_SHIFTS; y_shift <= MOST_SHIFTS; y_shift++)
                if (abs(y_shift) <= grid.shifts)
                    spans[y_shift + MOST_SHIFTS] =
                        span_around(&grid, starts, at, salt, y_shift, z_shift);
#pragma unroll
            for (point_span span : spans)
#pragma unroll 1
                for (; span.begin < span.end; span.begin += at_once)
                    take(span);
        }
    } while ((image = next_image(image, axes)));
}
