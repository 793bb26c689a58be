/* Neighbour lists: argument checks, and the order of the work, which both backends share. */
#include "common/lib/checks.h"
#include "neighbours_job.h"
#include "project2-stream-compaction/lib/scan_job.h"
#include "project3-sort/lib/ids_job.h"

#include <upsweep/neighbours.h>

static upsw_status sort_by_cell(upsw_context *ctx, upsw_arena *arena, const neighbour_job *job,
                                point_set *set, upsw_array cell_starts)
{
    set->sorted = upsw_take(arena, (size_t)set->count + POINT_LANES, sizeof *set->sorted);
    set->bad_from_end = (uint32_t *)(set->sorted + set->count + POINT_LANES) - 1;
    UPSW_TRY(upsw_zero(ctx, set->sorted + set->count, POINT_LANES * sizeof *set->sorted));
    upsw_arena rest = *arena;
    set->cells = upsw_take(&rest, set->count, sizeof *set->cells);
    set->order = upsw_take(&rest, set->count, sizeof *set->order);
    if (!upsw_is_planning(ctx))
        UPSW_TRY(upsw_inspect_offsets(ctx, set->clouds));
    UPSW_TRY(UPSW_DISPATCH(upsw_for_points, ctx, job, set, LABEL_POINT));
    const group_job by_cell = {.grouped = UPSW_ARRAY(set->order, set->count),
                               .offsets = cell_starts};
    UPSW_TRY(
        upsw_group_by_keys(ctx, rest, &by_cell, set->cells, UPSW_ARRAY(set->cells, set->count)));
    return UPSW_DISPATCH(upsw_for_points, ctx, job, set, GATHER_POINT);
}

/* The queries are sorted too, so that neighbouring threads read the same points. */
static upsw_status find(upsw_context *ctx, upsw_arena arena, const neighbour_job *checked)
{
    neighbour_job job = *checked;
    const size_t cells = job.grid.cells, count = job.queries.count;
    job.cell_starts = upsw_take(&arena, cells + 1, sizeof *job.cell_starts);
    job.counts = upsw_take(&arena, count, sizeof *job.counts);
    job.list_starts = upsw_take(&arena, count + 1, sizeof *job.list_starts);
    UPSW_TRY(sort_by_cell(ctx, &arena, &job, &job.points, UPSW_ARRAY(job.cell_starts, cells + 1)));
    if (job.has_queries)
        UPSW_TRY(sort_by_cell(ctx, &arena, &job, &job.queries, UPSW_ARRAY(job.cell_starts, 0)));
    else
        job.queries = job.points;

    UPSW_TRY(UPSW_DISPATCH(upsw_count_neighbours, ctx, &job));
    const scan_job starts = {UPSW_ARRAY(job.counts, count), UPSW_ARRAY(job.list_starts, count + 1),
                             UPSW_SUM, SCAN_EXCLUSIVE, upsw_uint(0)};
    UPSW_TRY(UPSW_DISPATCH(upsw_scan, ctx, arena, &starts));
    return UPSW_DISPATCH(upsw_list_neighbours, ctx, &job);
}

static upsw_status check_space(upsw_context *ctx, const upsw_neighbour_search *search)
{
    const float longest = 1e18f, radius = search->radius;
    if (search->dimensions != 2 && search->dimensions != 3)
        return UPSW_REFUSE(ctx, "the dimensions are %d, but must be 2 or 3", search->dimensions);
    if (radius != 0 && !(radius >= 1 / longest && radius <= longest))
        return UPSW_REFUSE(ctx, "the radius is %g, but must be 0, or from %g to %g", radius,
                           1 / longest, longest);
    for (int axis = 0; axis < search->dimensions; axis++) {
        const float period = search->box[axis];
        if (period != 0 && !(period >= 2 * radius && period <= longest))
            return UPSW_REFUSE(ctx,
                               "a side of the box is %g, but must be 0 for open space, or from "
                               "twice the radius, %g, to %g",
                               period, 2 * radius, longest);
    }
    return UPSW_OK;
}

static upsw_status check_set(upsw_context *ctx, const char *name, upsw_array points, int dimensions,
                             upsw_array clouds, point_set *set)
{
    size_t count;
    UPSW_TRY(upsw_check_array(ctx, name, points));
    UPSW_TRY(upsw_check_type(ctx, name, points, UPSW_F32));
    UPSW_TRY(upsw_check_records(ctx, name, points, dimensions, &count));
    if (count > (size_t)1 << 31 || clouds.count > (size_t)1 << 31)
        return UPSW_REFUSE(ctx, "there are more than 2^31 %s, or clouds of them", name);
    const upsw_segments segments = clouds.count ? upsw_by_offsets(clouds) : upsw_by_rows(count);
    UPSW_TRY(upsw_check_segments(ctx, segments, count));
    set->coordinates = points.data;
    set->count = count;
    set->clouds = upsw_offsets_of(segments, count);
    return UPSW_OK;
}

static upsw_status check_outputs(upsw_context *ctx, const upsw_neighbour_search *search,
                                 upsw_array points, const neighbour_job *job,
                                 upsw_array displacements)
{
    UPSW_TRY(upsw_check_counter(ctx, "offsets", job->offsets, 0));
    UPSW_TRY(upsw_check_count(ctx, "offsets", job->offsets, job->queries.count + (size_t)1));
    UPSW_TRY(upsw_check_array(ctx, "indices", job->indices));
    UPSW_TRY(upsw_check_index_type(ctx, "indices", job->indices,
                                   job->indices.count ? job->points.count : 0));
    if (displacements.count) {
        UPSW_TRY(upsw_check_array(ctx, "displacements", displacements));
        UPSW_TRY(upsw_check_type(ctx, "displacements", displacements, UPSW_F32));
        UPSW_TRY(upsw_check_record_count(ctx, "displacements", displacements, job->indices.count,
                                         job->dimensions));
    }
    enum { OUTPUTS = 3 };
    const upsw_array all[] = {job->offsets,    job->indices,   displacements,       points,
                              search->queries, search->clouds, search->query_clouds};
    for (size_t output = 0; output < OUTPUTS; output++)
        for (size_t other = output + 1; other < sizeof all / sizeof *all; other++)
            UPSW_TRY(upsw_check_apart(ctx, "an output and another array", all[output], all[other]));
    return UPSW_OK;
}

upsw_status upsw_find_neighbours(upsw_context *ctx, const upsw_neighbour_search *search,
                                 upsw_array points, upsw_array offsets, upsw_array indices,
                                 upsw_array displacements)
{
    UPSW_TRY(upsw_check_context(ctx));
    upsw_neighbour_search whole = {sizeof whole};
    if (!upsw_read_sized(&whole, search, sizeof(float)))
        return UPSW_REFUSE(ctx, "search must start with its own size");
    UPSW_TRY(check_space(ctx, &whole));
    neighbour_job job = {
        .dimensions = whole.dimensions,
        .points.complaint = "a coordinate is not finite in point ",
        .queries.complaint = "a coordinate is not finite in query ",
        .has_queries = whole.queries.count > 0,
        .offsets = offsets,
        .indices = indices,
        .offset_size = upsw_type_size(offsets.type),
        .index_size = upsw_type_size(indices.type),
        .displacements = displacements.count ? displacements.data : NULL,
        .bad_data = ctx->bad_data,
        .too_many = "the offsets' type cannot hold the count of neighbours, which is ",
        .too_little_room =
            "lists were left out, since indices has less room than the count of neighbours, ",
        .bad_item = upsw_bad_item(ctx),
    };
    UPSW_TRY(check_set(ctx, "points", points, whole.dimensions, whole.clouds, &job.points));
    if (job.has_queries)
        UPSW_TRY(check_set(ctx, "queries", whole.queries, whole.dimensions, whole.query_clouds,
                           &job.queries));
    else
        job.queries = job.points;
    if (whole.query_clouds.count != (job.has_queries ? whole.clouds.count : 0))
        return UPSW_REFUSE(ctx,
                           "query_clouds has %zu items, but must have as many as clouds if there "
                           "are queries, and otherwise none",
                           whole.query_clouds.count);
    UPSW_TRY(check_outputs(ctx, &whole, points, &job, displacements));

    /* At half a period, rounding could let a point be found from two images. */
    float radius = whole.radius;
    for (int axis = 0; axis < whole.dimensions; axis++)
        radius = whole.box[axis] ? fminf(radius, whole.box[axis] * (0.5f - 0x1p-22f)) : radius;
    job.radius_squared = radius * radius;
    job.highest_offset = upsw_highest(offsets.type).u64;
    job.grid = upsw_grid_for_points(job.points.count, whole.dimensions, radius, whole.box);
    UPSW_RETURN_BODY(find, ctx, &job);
}
