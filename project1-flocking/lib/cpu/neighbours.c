/* Neighbour lists on the CPU. A thread takes one query at a time, against a vector's worth of
 * candidates at once; for that, sorted points are kept as an array for each coordinate. */
#include "common/lib/cpu_chunks.h"
#include "lib/neighbours_job.h"
#include "project2-stream-compaction/lib/cpu/select_avx2.h"

enum { POINTS_PER_TURN = 1024, STAGE_SIZE = 256, QUERIES_AHEAD = 8 };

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

/* Copies a vector's indices, with those that were found first. */
typedef void index_packer(const uint32_t *indices, unsigned found, uint32_t *to);

static inline void pack_indices(const uint32_t *indices, unsigned found, uint32_t *to)
{
    for (; found; found &= found - 1)
        *to++ = indices[__builtin_ctz(found)];
}

UPSW_INLINE void store_indices(const neighbour_job *job, size_t place, const uint32_t *stage,
                               size_t count)
{
    void *const all = job->indices.data;
    const size_t size = job->index_size;
    for (size_t i = 0; i < count; i++)
        store_number(all, size, place + i, stage[i]);
}

/* Lists a query's neighbours from the place `next` on, or without `pack` only counts them. It gives
 * the place after them. */
UPSW_INLINE size_t search_around(const neighbour_job *job, uint32_t query, vector3 own, size_t next,
                                 index_packer *pack)
{
    const point_planes points = planes_of(&job->points);
    const eligible_points eligible = eligible_for(job, query);
    const float radius_squared = job->radius_squared;
    point_span spans[MOST_SPANS];
    vector3 images[MOST_SPANS];
    uint32_t stage[STAGE_SIZE + POINT_LANES];
    size_t staged = 0;
    const int count = list_spans(&job->grid, job->cell_starts, own, eligible.salt, spans, images);
    for (int which = 0; which < count; which++)
        for (size_t at = spans[which].begin; at < spans[which].end; at += POINT_LANES) {
            const unsigned found = test_lanes(radius_squared, eligible, images[which], points, at) &
                                   ((1u << upsw_smaller(spans[which].end - at, POINT_LANES)) - 1);
            if (pack)
                pack(points.indices + at, found, stage + staged);
            staged += __builtin_popcount(found);
            if (pack && staged > STAGE_SIZE) {
                store_indices(job, next, stage, staged);
                next += staged;
                staged = 0;
            }
        }
    if (pack)
        store_indices(job, next, stage, staged);
    return next + staged;
}

/* Queries come in the order of their cells, so their lists lie all over memory. */
UPSW_INLINE void prefetch_list(const neighbour_job *job, const uint32_t *queries)
{
    const size_t begin = job->list_starts[queries[QUERIES_AHEAD]] * job->index_size;
    const size_t end = job->list_starts[queries[QUERIES_AHEAD] + (size_t)1] * job->index_size;
    for (size_t byte = begin; byte < upsw_smaller(end, begin + STAGE_SIZE * sizeof(uint32_t));
         byte += UPSW_CACHE_LINE)
        __builtin_prefetch((void *)((uintptr_t)job->indices.data + byte), 1);
    __builtin_prefetch(job->list_starts + queries[2 * QUERIES_AHEAD]);
}

UPSW_INLINE void search_turn(const neighbour_job *job, uint32_t first, index_packer *pack)
{
    const point_planes queries = planes_of(&job->queries);
    const size_t stop = upsw_smaller((size_t)first + POINTS_PER_TURN, job->queries.count);
    for (size_t place = first; place < stop; place++) {
        const uint32_t query = queries.indices[place];
        const vector3 own = {queries.x[place], queries.y[place], queries.z[place]};
        if (!pack) {
            job->counts[query] = is_finite(own) ? search_around(job, query, own, 0, NULL) : 0;
        } else if (is_finite(own) && list_fits(job, query)) {
            if (place + 2 * QUERIES_AHEAD < stop)
                prefetch_list(job, queries.indices + place);
            const size_t end = search_around(job, query, own, job->list_starts[query], pack);
            for (size_t i = job->list_starts[query]; job->displacements && i < end; i++)
                write_displacement(job, own, i);
        }
    }
}

#if UPSW_WITH_AVX2
UPSW_AVX2 static inline void pack_indices_avx2(const uint32_t *indices, unsigned found,
                                               uint32_t *to)
{
    pack_vector(sizeof *indices, indices, found, to);
}
#else
#define pack_indices_avx2 pack_indices
#endif

UPSW_AVX2 static void search_turn_avx2(const neighbour_job *job, uint32_t first, bool lists)
{
    if (lists)
        search_turn(job, first, pack_indices_avx2);
    else
        search_turn(job, first, NULL);
}

static void search(const upsw_context *ctx, const neighbour_job *job, bool lists)
{
#pragma omp parallel for schedule(dynamic) num_threads(threads_for(ctx, &job->queries))
    for (uint32_t first = 0; first < job->queries.count; first += POINTS_PER_TURN) {
        if (UPSW_HAS_AVX2)
            search_turn_avx2(job, first, lists);
        else
            search_turn(job, first, lists ? pack_indices : NULL);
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
