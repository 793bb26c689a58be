/* Chooses a grid. */
#include "grid.h"

#include "flock_rules.h"

/* Every step scans all the cells, so there should be few for each boid. The spare ones cost a small
 * flock next to nothing, and the most keeps a cell's number within an int. */
enum { CELLS_PER_BOID = 4, SPARE_CELLS = 1 << 17, MOST_CELLS = 1 << 30 };

/* Cells an eighth of the radius long leave little of a span outside the chord. In a hashed grid
 * each cell of a span also brings strangers. */
enum { MOST_SLICES = 8, HASHED_SLICES = 4 };

/* With so many boids in a cube of the radius, narrow rows save more candidates than they cost. */
enum { DENSE_BOIDS = 6 };

/* With fewer places for a row to start, the spans around a point could overlap. */
enum { LEAST_HASHED = 1024, STARTS_PER_COLUMN = 8 };

/* Several times what rounding can move a coordinate or a distance, as a share of its range. */
static const double rounding_margin = 0x1p-19;

static void set_periods(point_grid *grid, double radius, const float period[3])
{
    for (int axis = 0; axis < (grid->flat ? 2 : 3); axis++) {
        grid->period[axis] = period[axis];
        grid->image_from[axis] =
            (float)(period[axis] / 2.0 - radius - (radius + period[axis]) * rounding_margin);
    }
}

/* The strides are the inverse and the inverse square of the plastic number, whose multiples spread
 * any block of rows evenly. */
static point_grid hashed_grid(size_t most_cells, bool flat, double radius)
{
    uint32_t starts = LEAST_HASHED;
    while (2 * (size_t)(starts + starts / STARTS_PER_COLUMN) <= most_cells)
        starts *= 2;
    const double narrowest = 1e-18, width = fmax(radius * (1 + 2 * rounding_margin), narrowest);
    return (point_grid){.hashed = true,
                        .flat = flat,
                        .shifts = 1,
                        .cells = starts + starts / STARTS_PER_COLUMN,
                        .columns = (int)(starts / STARTS_PER_COLUMN),
                        .y_stride = (uint32_t)(starts * 0.7548776662466927) | 1,
                        .z_stride = (uint32_t)(starts * 0.5698402909980532) | 1,
                        .mask = starts - 1,
                        .rows_per_unit = (float)(1 / width),
                        .slices = HASHED_SLICES,
                        .reach = 1};
}

point_grid upsw_grid_for_points(size_t count, int dimensions, float radius, const float period[3])
{
    point_grid grid = hashed_grid((size_t)fmin(CELLS_PER_BOID * (double)count, MOST_CELLS),
                                  dimensions == 2, radius);
    set_periods(&grid, radius, period);
    return grid;
}

size_t upsw_most_cells(size_t count, size_t members)
{
    const size_t wanted = count * CELLS_PER_BOID + SPARE_CELLS / members + 1;
    return wanted < MOST_CELLS / members ? wanted : MOST_CELLS / members;
}

point_grid upsw_grid_for_flock(const upsw_flock_model *model, size_t count, size_t members,
                               upsw_backend backend)
{
    const double box = model->box, most_growth = 1.3;
    const double radius = fmin(largest_radius(model), 2 * box); /* no two boids are further apart */
    const double reach = radius + (radius + box) * rounding_margin;
    const double most_cells = (double)upsw_most_cells(count, members);
    const bool flat = model->dimensions == 2, periodic = model->boundary == UPSW_PERIODIC;
    if (periodic && 2 * reach >= box) /* a boid could be seen from two images */
        return (point_grid){
            .flat = flat, .cells = 1, .rows = 1, .shifts = 1, .columns = 1, .slices = 1};

    const bool is_dense = !flat && (double)count * pow(reach / box, 3) >= DENSE_BOIDS;
    const int shifts = backend == UPSW_CUDA && is_dense ? MOST_SHIFTS : 1;
    const double rows =
        fmin(ceil(box / reach * shifts), floor(flat ? sqrt(most_cells) : cbrt(most_cells)));
    const double width = fmax(reach / shifts, box / rows), cubes = rows * rows * (flat ? 1 : rows);
    const double slices = fmax(fmin(floor(most_cells / cubes), MOST_SLICES / (double)shifts), 1);
    point_grid grid = {.flat = flat,
                       .cells = (uint32_t)(cubes * slices),
                       .rows = (int)rows,
                       .shifts = shifts,
                       .columns = (int)(rows * slices),
                       .y_stride = (uint32_t)(rows * slices),
                       .z_stride = (uint32_t)(rows * rows * slices),
                       .wall = model->box / 2,
                       .rows_per_unit = (float)(1 / width),
                       .slices = (float)slices,
                       .reach = (float)(reach / width)};
    if (width > most_growth * reach && most_cells >= 2 * LEAST_HASHED)
        grid = hashed_grid((size_t)most_cells, flat, radius);
    if (periodic)
        set_periods(&grid, radius, (const float[]){model->box, model->box, model->box});
    return grid;
}
