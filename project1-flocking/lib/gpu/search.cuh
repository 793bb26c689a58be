// A thread's walk over the candidates around a point.
#pragma once

#include "lib/grid.h"

#include <upsweep/device/launch.cuh>

constexpr int search_block_size = 128;
#ifndef AT_ONCE
#define AT_ONCE 2
#endif
#ifndef FLAT
#define FLAT 1
#endif

// Calls visit(read(place), the image of the point that looks, whether it is a candidate). A few are
// read together, so the last of them may lie past the end of a span, and of all the points.
//
// A warp's lanes cut different chords from each row, but about the same length from all the rows
// together. So each lane lists its spans, and goes from one to the next at its own pace.
template <class Read, class Visit>
__device__ void for_each_candidate(const point_grid &grid, const uint32_t *starts, vector3 point,
                                   uint32_t salt, Read read, Visit visit)
{
    constexpr int at_once = AT_ONCE;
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
#if FLAT
        __shared__ point_span lists[ROWS_AROUND + 1][search_block_size];
        point_span spans[ROWS_AROUND], *next = &lists[0][threadIdx.x];
#pragma unroll
        for (int which = 0; which < ROWS_AROUND; which++)
            spans[which] = span_around(&grid, starts, at, salt, which);
        for (point_span span : spans) {
            *next = span;
            next += span.begin < span.end ? search_block_size : 0;
        }
        *next = {0, 0};

        next = &lists[0][threadIdx.x];
#pragma unroll 1
        for (point_span span = *next; span.begin < span.end;) {
            take(span);
            span.begin += at_once;
            if (span.begin >= span.end)
                span = *(next += search_block_size);
        }
#else
#pragma unroll
        for (int first = 0; first < ROWS_AROUND; first += 3) {
            point_span spans[3];
#pragma unroll
            for (int k = 0; k < 3; k++)
                spans[k] = span_around(&grid, starts, at, salt, first + k);
#pragma unroll
            for (point_span span : spans)
#pragma unroll 1
                for (; span.begin < span.end; span.begin += at_once)
                    take(span);
        }
#endif
    } while ((image = next_image(image, axes)));
}
