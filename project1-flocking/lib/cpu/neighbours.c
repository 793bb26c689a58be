/* Neighbour lists on the CPU. A thread takes one query at a time, against a vector's worth of
 * candidates at once; for that, sorted points are kept as an array for each coordinate. */
#include "common/lib/cpu_chunks.h"
#include "lib/neighbours_job.h"

enum { POINTS_PER_TURN = 1024 };

typedef struct {
    float *x, *y, *z;
    uint32_t *indices;
} point_planes;

/* A vector that is read past the end of a plane reaches into the next, or into the spare room. */
static point_planes planes_of(const point_set *set)
{
    float *first = (float *)set->sorted;
    const size_t count = set->count;
    return (point_planes){first, first + count, first + 2 * count, (uint32_t *)first + 3 * count};
}

static inline int threads_for(const upsw_context *ctx, const point_set *set)
{
    return upsw_threads_for(ctx, set->count / POINTS_PER_TURN);
}

upsw_status upsw_for_points_cpu(upsw_context *ctx, const neighbour_job *job, const point_set *set,
                                point_task task)
{
    if (upsw_is_planning(ctx))
        return UPSW_OK;
    const point_planes planes = planes_of(set);
    uint32_t from_end = *set->bad_from_end;
#pragma omp parallel for reduction(max : from_end) num_threads(threads_for(ctx, set))
    for (uint32_t i = 0; i < set->count; i++) {
        if (task == GATHER_POINT) {
            const tagged_vector point = gathered_point(job, set, i);
            planes.x[i] = point.vector.x;
            planes.y[i] = point.vector.y;
            planes.z[i] = point.vector.z;
            planes.indices[i] = point.tag;
        } else if (!label_point(job, set, i) && from_end < set->count - i) {
            from_end = set->count - i;
        }
    }
    *set->bad_from_end = from_end;
    return UPSW_OK;
}

/* A bit for each of the points from `first` on that is a neighbour. */
UPSW_INLINE unsigned test_lanes(float radius_squared, eligible_points eligible, vector3 from,
                                point_planes points, size_t first)
{
    static const unsigned bits[POINT_LANES] = {1, 2, 4, 8, 16, 32, 64, 128};
    const float *x = points.x + first, *y = points.y + first, *z = points.z + first;
    const uint32_t *indices = points.indices + first;
    unsigned found = 0;
#pragma GCC unroll 1
    for (int lane = 0; lane < POINT_LANES; lane++)
        found |= bits[lane] & -(unsigned)is_neighbour(radius_squared, eligible, from,
                                                      (vector3){x[lane], y[lane], z[lane]},
                                                      indices[lane]);
    return found;
}

UPSW_INLINE void search_turn(const neighbour_job *job, uint32_t first, bool lists)
{
    const point_planes points = planes_of(&job->points), queries = planes_of(&job->queries);
    point_span spans[MOST_SPANS];
    vector3 images[MOST_SPANS];
    for (size_t place = first;
         place < upsw_smaller((size_t)first + POINTS_PER_TURN, job->queries.count); place++) {
        const uint32_t query = queries.indices[place];
        const vector3 own = {queries.x[place], queries.y[place], queries.z[place]};
        const eligible_points eligible = eligible_for(job, query);
        const bool searches = is_finite(own) && (!lists || list_fits(job, query));
        const int count =
            searches ? list_spans(&job->grid, job->cell_starts, own, eligible.salt, spans, images)
                     : 0;
        size_t next = lists ? job->list_starts[query] : 0;
        for (int which = 0; which < count; which++)
            for (size_t at = spans[which].begin; at < spans[which].end; at += POINT_LANES) {
                unsigned found =
                    test_lanes(job->radius_squared, eligible, images[which], points, at) &
                    ((1u << upsw_smaller(spans[which].end - at, POINT_LANES)) - 1);
                if (!lists)
                    next += __builtin_popcount(found);
                for (; lists && found; found &= found - 1)
                    store_number(job->indices.data, job->index_size, next++,
                                 points.indices[at + __builtin_ctz(found)]);
            }
        if (!lists)
            job->counts[query] = next;
        for (size_t i = lists && job->displacements ? job->list_starts[query] : next; i < next; i++)
            write_displacement(job, own, i);
    }
}

UPSW_AVX2 static void search_turn_avx2(const neighbour_job *job, uint32_t first, bool lists)
{
    search_turn(job, first, lists);
}

static void search(const upsw_context *ctx, const neighbour_job *job, bool lists)
{
#pragma omp parallel for schedule(dynamic) num_threads(threads_for(ctx, &job->queries))
    for (uint32_t first = 0; first < job->queries.count; first += POINTS_PER_TURN) {
        if (UPSW_HAS_AVX2)
            search_turn_avx2(job, first, lists);
        else
            search_turn(job, first, lists);
    }
}

upsw_status upsw_count_neighbours_cpu(upsw_context *ctx, const neighbour_job *job)
{
    if (!upsw_is_planning(ctx))
        search(ctx, job, false);
    return UPSW_OK;
}

upsw_status upsw_list_neighbours_cpu(upsw_context *ctx, const neighbour_job *job)
{
    if (upsw_is_planning(ctx))
        return UPSW_OK;
    for (size_t query = 0; query <= job->queries.count; query++)
        write_offset(job, query);
    if (job->indices.count)
        search(ctx, job, true);
    return UPSW_OK;
}
