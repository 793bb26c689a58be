/* Chooses the grid for a model and a count of boids. */
#include "grid.h"

/* Every step scans all the cells, so there should be few for each boid. The spare ones cost a small
 * flock next to nothing, and the most keeps a cell's number within an int. */
enum { CELLS_PER_BOID = 4, SPARE_CELLS = 1 << 17, MOST_CELLS = 1 << 30 };

/* Several times what rounding can move a coordinate or a distance, as a share of its range. */
static const double rounding_margin = 0x1p-19;

flock_grid ladder_grid(const upsw_flock_model *model, size_t count, int radii)
{
    double box = model->box;
    double radius = fmin(largest_radius(model), 2 * box); /* no two boids are further apart */
    double reach = radius + (radius + box) * rounding_margin;
    double most_cells = fmin((double)count * CELLS_PER_BOID + SPARE_CELLS, MOST_CELLS);

    /* Periodic rows must fill the box exactly. Otherwise the last may stick out. */
    bool periodic = model->boundary == UPSW_PERIODIC;
    double width = radii * reach;
    double rows = fmin(periodic ? floor(box / width) : ceil(box / width), floor(cbrt(most_cells)));
    if (periodic && rows < 3)
        rows = 1; /* of two, the other would lie on both sides */
    width = periodic ? box / rows : fmax(width, box / rows);

    return (flock_grid){.rows = (int)rows,
                        .columns = (int)rows,
                        .row_width = (float)width,
                        .rows_per_unit = (float)(1 / width),
                        .columns_per_unit = (float)(1 / width),
                        .wall = model->box / 2,
                        .reach = (float)reach};
}
