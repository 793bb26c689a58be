/* The ladder's grid, which limits a boid's search. The library's, in lib/grid.h, adds to it.
 *
 * Cells are numbered along x first, so with the boids sorted by cell, neighbouring cells of a row
 * are one span of boids. Rows are at least the largest radius wide: a boid's neighbours lie in its
 * own row and the 8 around it, and there only along the chord that its sphere cuts from the row. */
#pragma once

#include "lib/flock_rules.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    int rows;    /* along y, and as many along z; if periodic, never 2 */
    int columns; /* along x */
    float row_width, rows_per_unit, columns_per_unit;
    float wall;  /* half the box */
    float reach; /* the largest radius, and a margin for rounding */
} flock_grid;

/* Rows are `radii` times the reach wide, or wider where the box would need too many cells for
 * `count` boids. */
flock_grid ladder_grid(const upsw_flock_model *model, size_t count, int radii);

#ifdef __cplusplus
}
#endif

/* Places in the sorted order, from `begin` up to `end`. */
typedef struct {
    uint32_t begin, end;
} boid_span;

FLOCK_INLINE size_t cell_count(const flock_grid *grid)
{
    return (size_t)grid->rows * grid->rows * grid->columns;
}

/* A y or z coordinate, counted in rows from the wall. */
FLOCK_INLINE float in_rows(const flock_grid *grid, float place)
{
    return (place + grid->wall) * grid->rows_per_unit;
}

FLOCK_INLINE int row_of(const flock_grid *grid, float place)
{
    return clamped((int)in_rows(grid, place), 0, grid->rows - 1);
}

/* Beyond the walls, it is a column that the grid does not have. */
FLOCK_INLINE int column_of(const flock_grid *grid, float x)
{
    return (int)floorf((x + grid->wall) * grid->columns_per_unit);
}

FLOCK_INLINE uint32_t cell_at(const flock_grid *grid, int column, int y_row, int z_row)
{
    return (z_row * grid->rows + y_row) * grid->columns + column;
}

FLOCK_INLINE uint32_t cell_of(const flock_grid *grid, vector3 position)
{
    return cell_at(grid, clamped(column_of(grid, position.x), 0, grid->columns - 1),
                   row_of(grid, position.y), row_of(grid, position.z));
}

/* The row `shift` away from a boid's own, or -1 if there is none. A lone row is not its own
 * neighbour, or its boids would count twice. */
FLOCK_INLINE int row_beside(const flock_grid *grid, float place, int shift, upsw_boundary boundary)
{
    int row = row_of(grid, place) + shift;
    if (boundary == UPSW_PERIODIC && grid->rows > 1)
        return row < 0 ? grid->rows - 1 : row == grid->rows ? 0 : row;
    return row < grid->rows ? row : -1;
}

/* How far the boid is from that row. */
FLOCK_INLINE float gap_to_row(const flock_grid *grid, float place, int shift)
{
    float inside = in_rows(grid, place) - (float)row_of(grid, place);
    return shift == 0 ? 0 : (shift < 0 ? inside : 1 - inside) * grid->row_width;
}

enum { NEAR_ROWS = 9 };

/* In a periodic box a chord may pass a wall, and go on as a second span at the row's other end. */
FLOCK_INLINE int chord_span_count(upsw_boundary boundary)
{
    return boundary == UPSW_PERIODIC ? 2 * NEAR_ROWS : NEAR_ROWS;
}

/* One of the spans that together hold all of a boid's neighbours, each once. `starts` has the place
 * of each cell's first boid, and then the count of boids. */
FLOCK_INLINE boid_span chord_span(const flock_grid *grid, const uint32_t *starts, vector3 position,
                                  int which, upsw_boundary boundary)
{
    boid_span span = {0, 0};
    int y_shift = which % 3 - 1, z_shift = which / 3 % 3 - 1;
    int y_row = row_beside(grid, position.y, y_shift, boundary);
    int z_row = row_beside(grid, position.z, z_shift, boundary);
    float y_gap = gap_to_row(grid, position.y, y_shift);
    float z_gap = gap_to_row(grid, position.z, z_shift);
    float half_chord_squared = grid->reach * grid->reach - y_gap * y_gap - z_gap * z_gap;
    if (y_row < 0 || z_row < 0 || half_chord_squared < 0)
        return span;

    float half_chord = sqrtf(half_chord_squared);
    int low = column_of(grid, position.x - half_chord);
    int high = column_of(grid, position.x + half_chord);
    int begin = clamped(low, 0, grid->columns - 1), end = clamped(high, 0, grid->columns - 1) + 1;
    if (which >= NEAR_ROWS && low < 0) {
        begin = clamped(low + grid->columns, end, grid->columns);
        end = grid->columns;
    } else if (which >= NEAR_ROWS) {
        end = clamped(high + 1 - grid->columns, 0, begin);
        begin = 0;
    }
    span.begin = starts[cell_at(grid, begin, y_row, z_row)];
    span.end = starts[cell_at(grid, end, y_row, z_row)];
    return span;
}
