/* A checked search for neighbours, and its work on one point, in C that both backends compile.
 *
 *     label    each point with its cell
 *     sort     the points by cell, stably, and find where the cells start
 *     count    each query's neighbours, and scan the counts
 *     list     them, by the same search again */
#pragma once

#include "common/lib/segments.h"
#include "grid.h"

/* Points or queries. */
typedef struct {
    const float *coordinates;
    uint32_t count;
    upsw_offsets clouds; /* one row, if there are none */
    const char *complaint;

    uint32_t *bad_from_end; /* 0, or the count from the first that is not finite to the end */
    uint32_t *cells, *order;
    tagged_vector *sorted; /* within the box, with their indices; and room for POINT_LANES more */
} point_set;

enum { POINT_LANES = 8 };

typedef struct {
    int dimensions;
    float radius_squared;
    point_grid grid;
    point_set points, queries;
    bool has_queries; /* if not, `queries` are the points */

    uint32_t *cell_starts, *counts;
    uint64_t *list_starts;
    upsw_array offsets, indices;
    size_t offset_size, index_size;
    uint64_t highest_offset;
    float *displacements;
    const char **bad_data, *too_many, *too_little_room;
    uint64_t *bad_item;
} neighbour_job;

#ifdef __cplusplus
extern "C" {
#endif

/* Each of these runs its function below on all that there are. */
typedef enum { LABEL_POINT, GATHER_POINT } point_task;
upsw_status upsw_for_points_cpu(upsw_context *ctx, const neighbour_job *job, const point_set *set,
                                point_task task);
upsw_status upsw_for_points_cuda(upsw_context *ctx, const neighbour_job *job, const point_set *set,
                                 point_task task);

upsw_status upsw_count_neighbours_cpu(upsw_context *ctx, const neighbour_job *job);
upsw_status upsw_count_neighbours_cuda(upsw_context *ctx, const neighbour_job *job);

/* It writes the offsets and the displacements too. */
upsw_status upsw_list_neighbours_cpu(upsw_context *ctx, const neighbour_job *job);
upsw_status upsw_list_neighbours_cuda(upsw_context *ctx, const neighbour_job *job);

#ifdef __cplusplus
}
#endif

/* The remainder is exact, and seldom needed. */
FLOCK_INLINE float within_period(float place, float period)
{
    return period > 0 && fabsf(place) > period / 2 ? remainderf(place, period) : place;
}

FLOCK_INLINE vector3 point_at(const neighbour_job *job, const point_set *set, size_t index)
{
    const float *own = set->coordinates + index * job->dimensions, *period = job->grid.period;
    const vector3 point = {within_period(own[0], period[0]), within_period(own[1], period[1]),
                           job->dimensions == 3 ? within_period(own[2], period[2]) : 0};
    return point;
}

FLOCK_INLINE bool is_finite(vector3 point)
{
    return within(point, 0x1.fffffep127f);
}

FLOCK_INLINE uint32_t cloud_of(const point_set *set, uint32_t index)
{
    const size_t next =
        set->clouds.offsets ? upsw_first_segment_from(set->clouds, index + (size_t)1) : 0;
    return next > 0 ? (uint32_t)next - 1 : 0;
}

/* Clouds that overlap in space get different cells. */
FLOCK_INLINE uint32_t salt_of(uint32_t cloud)
{
    return cloud * 0x9e3779b1u >> 2;
}

/* Gives whether the point is finite. */
FLOCK_INLINE bool label_point(const neighbour_job *job, const point_set *set, uint32_t index)
{
    const vector3 point = point_at(job, set, index);
    set->cells[index] = cell_of_point(&job->grid, point, salt_of(cloud_of(set, index)));
    return is_finite(point);
}

FLOCK_INLINE tagged_vector gathered_point(const neighbour_job *job, const point_set *set,
                                          uint32_t place)
{
    const tagged_vector found = {point_at(job, set, set->order[place]), set->order[place]};
    return found;
}

/* Which points a query may find. */
typedef struct {
    uint32_t salt, first, count, except;
} eligible_points;

FLOCK_INLINE eligible_points eligible_for(const neighbour_job *job, uint32_t query)
{
    const uint32_t cloud = cloud_of(&job->queries, query);
    eligible_points found = {salt_of(cloud), 0, job->points.count,
                             job->has_queries ? UINT32_MAX : query};
    if (job->points.clouds.offsets && cloud < job->points.clouds.segment_count) {
        found.first = (uint32_t)upsw_offset_at(job->points.clouds, cloud);
        found.count = (uint32_t)upsw_offset_at(job->points.clouds, cloud + (size_t)1) - found.first;
    }
    return found;
}

/* Both searches must round alike, so a GPU's compiler is left no choice of what to fuse. */
FLOCK_INLINE bool is_neighbour(float radius_squared, eligible_points eligible, vector3 from,
                               vector3 point, uint32_t index)
{
    const vector3 offset = minus(point, from);
#ifdef __CUDA_ARCH__
    const float squared = fmaf(offset.z, offset.z, fmaf(offset.y, offset.y, offset.x * offset.x));
#else
    const float squared = dot(offset, offset);
#endif
    return (squared < radius_squared) & (index - eligible.first < eligible.count) &
           (index != eligible.except);
}

FLOCK_INLINE bool list_fits(const neighbour_job *job, size_t query)
{
    return job->list_starts[query + 1] <= job->indices.count;
}

FLOCK_INLINE void store_number(void *array, size_t size, size_t place, uint64_t number)
{
    if (size == 8)
        ((uint64_t *)array)[place] = number;
    else if (size == 4)
        ((uint32_t *)array)[place] = (uint32_t)number;
    else if (size == 2)
        ((uint16_t *)array)[place] = (uint16_t)number;
    else
        ((uint8_t *)array)[place] = (uint8_t)number;
}

FLOCK_INLINE uint64_t index_at(const neighbour_job *job, size_t place)
{
    const void *all = job->indices.data;
    if (job->index_size >= 4)
        return job->index_size == 8 ? ((const uint64_t *)all)[place]
                                    : ((const uint32_t *)all)[place];
    return job->index_size == 2 ? ((const uint16_t *)all)[place] : ((const uint8_t *)all)[place];
}

FLOCK_INLINE void write_displacement(const neighbour_job *job, vector3 query, size_t place)
{
    const vector3 offset = minus(point_at(job, &job->points, index_at(job, place)), query);
    float *own = job->displacements + place * job->dimensions;
    own[0] = within_period(offset.x, job->grid.period[0]);
    own[1] = within_period(offset.y, job->grid.period[1]);
    if (job->dimensions == 3)
        own[2] = within_period(offset.z, job->grid.period[2]);
}

/* The last offset's turn is also the time to report. */
FLOCK_INLINE void write_offset(const neighbour_job *job, size_t query)
{
    const uint64_t start = job->list_starts[query];
    store_number(job->offsets.data, job->offset_size, query, start);
    if (query < job->queries.count)
        return;
    const point_set *bad = *job->points.bad_from_end ? &job->points : &job->queries;
    if (*bad->bad_from_end) {
        *job->bad_data = bad->complaint;
        *job->bad_item = bad->count - *bad->bad_from_end;
    } else if (start > job->highest_offset || (job->indices.count && start > job->indices.count)) {
        *job->bad_data = start > job->highest_offset ? job->too_many : job->too_little_room;
        *job->bad_item = start;
    }
}
