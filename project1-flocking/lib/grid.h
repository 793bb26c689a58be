/* The grid that limits the search for a point's neighbours, in C that both backends compile.
 *
 * Cells are numbered along x first, so with the points sorted by cell, neighbouring cells of a row
 * are one span of points. Rows are at least the radius wide: a point's neighbours lie in its own
 * row and the 8 around it, and there only along the chord that its sphere cuts from the row. For a
 * dense flock on the GPU they are half as wide, and 25 of them fit the sphere more closely.
 *
 * Where a box would need too many cells, or there is no box, the grid is hashed: a row starts at a
 * cell that its y and z choose, and shares cells with far rows, whose points fail the test of
 * distance. A row that is too long turns back on itself, so a chord is still one span.
 *
 * Periodic space is searched as open space, from each image of the point that is near the box. */
#pragma once

#include "vectors.h"

#include <upsweep/flock.h>

typedef struct {
    bool hashed, flat;
    uint32_t cells;
    int rows;    /* along y, and unless flat along z */
    int shifts;  /* the rows to search on each side of a point's own */
    int columns; /* if hashed, a power of two */
    uint32_t y_stride, z_stride, mask;
    float wall;                  /* half the box */
    float rows_per_unit, slices; /* and a cell is a row's width over `slices` long */
    float reach;                 /* in rows: the radius, and a margin for rounding */
    float period[3];             /* or 0; the points lie within half of it from the origin */
    float image_from[3];         /* a point this far from the origin has an image near the box */
} point_grid;

#ifdef __cplusplus
extern "C" {
#endif

/* The most cells that each of so many flocks is given, whatever its model. */
size_t upsw_most_cells(size_t count, size_t members);
point_grid upsw_grid_for_flock(const upsw_flock_model *model, size_t count, size_t members,
                               upsw_backend backend);
point_grid upsw_grid_for_points(size_t count, int dimensions, float radius, const float period[3]);

#ifdef __cplusplus
}
#endif

/* Places in the sorted order, from `begin` up to `end`. */
typedef struct __attribute__((aligned(8))) {
    uint32_t begin, end;
} point_span;

/* A coordinate, counted in cells. A hashed grid's wrap, and are found in double precision, so that
 * a point may be any distance from the origin. */
typedef struct {
    uint32_t whole;
    float fraction;
} grid_coordinate;

typedef struct {
    grid_coordinate x, y, z;
} grid_place;

FLOCK_INLINE grid_coordinate in_cells(const point_grid *grid, float place, float per_unit)
{
    if (grid->hashed) {
        const double far = 0x1p62, exact = fmin(fmax((double)place * (double)per_unit, -far), far);
        const grid_coordinate found = {(uint32_t)(int64_t)floor(exact),
                                       (float)(exact - floor(exact))};
        return found;
    }
    const float near = (place + grid->wall) * per_unit;
    const grid_coordinate found = {(uint32_t)(int)floorf(near), near - floorf(near)};
    return found;
}

FLOCK_INLINE grid_place place_of(const point_grid *grid, vector3 point)
{
    grid_place at = {in_cells(grid, point.x, grid->rows_per_unit * grid->slices),
                     in_cells(grid, point.y, grid->rows_per_unit),
                     {0, 0}};
    if (!grid->flat)
        at.z = in_cells(grid, point.z, grid->rows_per_unit);
    if (grid->hashed)
        at.x.whole += grid->columns / 2; /* the origin is as far as can be from a turn */
    return at;
}

FLOCK_INLINE uint32_t turned_column(const point_grid *grid, uint32_t column)
{
    return (column & grid->columns ? ~column : column) & (grid->columns - 1);
}

/* `salt` moves a whole cloud of points to other cells of a hashed grid. */
FLOCK_INLINE uint32_t start_of_row(const point_grid *grid, uint32_t y, uint32_t z, uint32_t salt)
{
    const uint32_t cell = y * grid->y_stride + z * grid->z_stride;
    return grid->hashed ? (cell + salt) & grid->mask : cell;
}

FLOCK_INLINE uint32_t cell_of_point(const point_grid *grid, vector3 point, uint32_t salt)
{
    const grid_place at = place_of(grid, point);
    if (grid->hashed)
        return start_of_row(grid, at.y.whole, at.z.whole, salt) + turned_column(grid, at.x.whole);
    return start_of_row(grid, clamped((int)at.y.whole, 0, grid->rows - 1),
                        clamped((int)at.z.whole, 0, grid->rows - 1), 0) +
           clamped((int)at.x.whole, 0, grid->columns - 1);
}

FLOCK_INLINE float gap_to(grid_coordinate own, int shift)
{
    return shift == 0  ? 0
           : shift < 0 ? own.fraction - (float)(shift + 1)
                       : (float)shift - own.fraction;
}

/* The GPU's is out by a few roundings, which the margin in `reach` covers. */
FLOCK_INLINE float quick_root(float square)
{
#ifdef __CUDA_ARCH__
    asm("sqrt.approx.ftz.f32 %0, %0;" : "+f"(square));
    return square;
#else
    return sqrtf(square);
#endif
}

enum { MOST_SHIFTS = 2 };

/* One of the spans that together hold all of a point's neighbours, each once. `starts` has the
 * place of each cell's first point, and then the count of points. */
FLOCK_INLINE point_span span_around(const point_grid *grid, const uint32_t *starts, grid_place at,
                                    uint32_t salt, int y_shift, int z_shift)
{
    point_span span = {0, 0};
    const uint32_t y = at.y.whole + y_shift, z = at.z.whole + z_shift, rows = grid->rows;
    const float y_gap = gap_to(at.y, y_shift), z_gap = gap_to(at.z, z_shift);
    const float half_chord_squared = grid->reach * grid->reach - y_gap * y_gap - z_gap * z_gap;
    if (half_chord_squared < 0 || (grid->flat && z_shift != 0) ||
        (!grid->hashed && (y >= rows || z >= rows)))
        return span;

    const float half_chord = quick_root(half_chord_squared) * grid->slices;
    const uint32_t low = at.x.whole + (int)floorf(at.x.fraction - half_chord);
    const uint32_t high = at.x.whole + (int)floorf(at.x.fraction + half_chord);
    uint32_t begin = clamped((int)low, 0, grid->columns),
             end = clamped((int)(high + 1), 0, grid->columns);
    if (grid->hashed) {
        const uint32_t a = turned_column(grid, low), b = turned_column(grid, high);
        begin = low & ~high & grid->columns ? 0 : a < b ? a : b;
        end = ~low & high & grid->columns ? (uint32_t)grid->columns : (a < b ? b : a) + 1;
    }
    const uint32_t row = start_of_row(grid, y, z, salt);
    span.begin = starts[row + begin];
    span.end = starts[row + end];
    return span;
}

/* A bit for each axis along which the point has an image. Each subset of them is one image. */
FLOCK_INLINE unsigned axes_with_images(const point_grid *grid, vector3 point)
{
    return (grid->period[0] > 0 && fabsf(point.x) > grid->image_from[0]) |
           (grid->period[1] > 0 && fabsf(point.y) > grid->image_from[1]) << 1 |
           (grid->period[2] > 0 && fabsf(point.z) > grid->image_from[2]) << 2;
}

/* After the last image comes the first again, which is 0: the point itself. */
FLOCK_INLINE unsigned next_image(unsigned image, unsigned axes)
{
    return (image - axes) & axes;
}

FLOCK_INLINE vector3 image_of(const point_grid *grid, vector3 point, unsigned image)
{
    const vector3 shift = {image & 1 ? copysignf(grid->period[0], point.x) : 0,
                           image & 2 ? copysignf(grid->period[1], point.y) : 0,
                           image & 4 ? copysignf(grid->period[2], point.z) : 0};
    return minus(point, shift);
}

enum { ROWS_AROUND = 9, MOST_SPANS = 8 * ROWS_AROUND };

/* For the CPU: all the spans that are not empty, each with its image. Gives their count. */
FLOCK_INLINE int list_spans(const point_grid *grid, const uint32_t *starts, vector3 point,
                            uint32_t salt, point_span spans[MOST_SPANS], vector3 images[MOST_SPANS])
{
    const unsigned axes = axes_with_images(grid, point);
    unsigned image = 0;
    int count = 0;
    do {
        const vector3 from = image_of(grid, point, image);
        const grid_place at = place_of(grid, from);
#if !defined(__CUDACC__)
#pragma GCC unroll 9
#endif
        for (int which = 0; which < ROWS_AROUND; which++) {
            spans[count] = span_around(grid, starts, at, salt, which % 3 - 1, which / 3 - 1);
            images[count] = from;
            count += spans[count].begin < spans[count].end;
        }
    } while ((image = next_image(image, axes)));
    return count;
}
