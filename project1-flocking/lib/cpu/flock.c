/* The CPU backend of flocking. A thread steers one boid at a time, against a vector's worth of
 * candidates at once; for that, the sorted boids are kept as an array for each coordinate. */
#include "common/lib/cpu_chunks.h"
#include "lib/flock_measures.h"

/* A thread's turn: enough to be worth waking it, and few enough to share out a dense cluster. */
enum { BOIDS_PER_TURN = 1024 };

typedef struct {
    float *x, *y, *z;
} vector_planes;

typedef struct {
    vector_planes positions, velocities;
    uint32_t *ids;
} boid_planes;

static vector_planes planes_in(tagged_vector *memory, size_t length)
{
    float *first = (float *)memory;
    return (vector_planes){first, first + length, first + 2 * length};
}

static boid_planes sorted_planes(const upsw_flock *flock)
{
    size_t length = (size_t)flock->count + FLOCK_LANES;
    return (boid_planes){planes_in(flock->sorted.positions, length),
                         planes_in(flock->sorted.velocities, length),
                         (uint32_t *)flock->sorted.positions + 3 * length};
}

UPSW_INLINE vector3 vector_at(vector_planes planes, size_t index)
{
    return (vector3){planes.x[index], planes.y[index], planes.z[index]};
}

static void store_vector(vector_planes planes, size_t index, vector3 vector)
{
    planes.x[index] = vector.x;
    planes.y[index] = vector.y;
    planes.z[index] = vector.z;
}

static inline int threads_for(const upsw_flock *flock)
{
    return upsw_threads_for(flock->ctx, flock->count / BOIDS_PER_TURN);
}

static upsw_status sort_by_cell(const upsw_flock *flock, after_placing then)
{
    boid_planes sorted = sorted_planes(flock);
    UPSW_TRY(upsw_flock_scan_cells(flock));
#pragma omp parallel num_threads(threads_for(flock))
    {
#pragma omp for
        for (uint32_t index = 0; index < flock->count; index++)
            place_id(flock, index, then);
#pragma omp for nowait
        for (uint32_t index = 0; index < flock->count; index++) {
            tagged_vector position = flock->boids.positions[index];
            uint32_t place = sorted_place(flock, position);
            store_vector(sorted.positions, place, position.vector);
            store_vector(sorted.velocities, place, flock->boids.velocities[index].vector);
            sorted.ids[place] = position.tag;
        }
    }
    return UPSW_OK;
}

UPSW_INLINE void settle(const upsw_flock *flock, uint32_t index, boid which, uint32_t id)
{
    uint32_t *count = &flock->cell_counts[cell_of_boid(flock, which.position, id)];
    store_boid(flock->boids, index, which, id, __atomic_fetch_add(count, 1, __ATOMIC_RELAXED));
}

/* Each lane has its own sum of vectors, and its own count. */
typedef struct {
    float x[FLOCK_LANES], y[FLOCK_LANES], z[FLOCK_LANES], count[FLOCK_LANES];
} lane_sums;

/* The value or 0, without the branch that would keep the loop from being vectorised. */
UPSW_INLINE float kept_if(bool wanted, float value)
{
    union {
        float value;
        int32_t bits;
    } kept = {value};
    kept.bits &= -(int32_t)wanted;
    return kept.value;
}

UPSW_INLINE void add_if(bool wanted, lane_sums *sums, int lane, vector3 vector)
{
    sums->x[lane] += kept_if(wanted, vector.x);
    sums->y[lane] += kept_if(wanted, vector.y);
    sums->z[lane] += kept_if(wanted, vector.z);
    sums->count[lane] += kept_if(wanted, 1);
}

UPSW_INLINE float total(const float lanes[FLOCK_LANES])
{
    return ((lanes[0] + lanes[4]) + (lanes[1] + lanes[5])) +
           ((lanes[2] + lanes[6]) + (lanes[3] + lanes[7]));
}

UPSW_INLINE vector3 vector_total(const lane_sums *sums)
{
    return (vector3){total(sums->x), total(sums->y), total(sums->z)};
}

UPSW_INLINE float folded(float offset, float box)
{
    return offset - kept_if(fabsf(offset) > box / 2, copysignf(box, offset));
}

/* Only if it `is_choosy` does it fold offsets, or keep to a field of view. */
UPSW_INLINE sightings look_around(const upsw_flock *flock, boid_planes sorted, boid self,
                                  uint32_t id, bool is_choosy)
{
    const upsw_flock_model model = flock->model;
    const field_of_view view = is_choosy ? view_of(&model, self.velocity) : (field_of_view){0};
    const float box = folds_offsets(flock) ? model.box : INFINITY;
    lane_sums cohesion = {{0}}, separation = {{0}}, alignment = {{0}};
    point_span spans[MOST_SPANS];
    vector3 images[MOST_SPANS];
    const int count =
        list_spans(&flock->grid, starts_for(flock, id), self.position, 0, spans, images);
    for (int which = 0; which < count; which++) {
        const vector3 from = images[which];
        for (size_t first = spans[which].begin; first < spans[which].end; first += FLOCK_LANES) {
            uint32_t left = spans[which].end - first;
#pragma omp simd
            for (int lane = 0; lane < FLOCK_LANES; lane++) {
                vector3 velocity = vector_at(sorted.velocities, first + lane);
                vector3 offset = minus(vector_at(sorted.positions, first + lane), from);
                bool real = (uint32_t)lane < left;
                if (is_choosy) {
                    offset.x = folded(offset.x, box);
                    offset.y = folded(offset.y, box);
                    offset.z = folded(offset.z, box);
                    real &= in_view(view, offset);
                }
                add_if(real & in_sight(offset, model.cohesion.radius), &cohesion, lane, offset);
                add_if(real & in_sight(offset, model.separation.radius), &separation, lane, offset);
                add_if(real & in_sight(offset, model.alignment.radius), &alignment, lane, velocity);
            }
        }
    }
    return (sightings){vector_total(&cohesion), vector_total(&separation), vector_total(&alignment),
                       total(cohesion.count), total(alignment.count)};
}

/* Steers a turn's boids; or, given `counts`, counts their neighbours. */
UPSW_INLINE void take_turn(const upsw_flock *flock, uint32_t first, uint32_t *counts)
{
    const boid_planes sorted = sorted_planes(flock);
    const bool is_choosy = folds_offsets(flock) || flock->model.field_of_view < 360;
    for (uint32_t place = first; place < first + BOIDS_PER_TURN && place < flock->count; place++) {
        const uint32_t id = sorted.ids[place];
        boid self = {vector_at(sorted.positions, place), vector_at(sorted.velocities, place)};
        sightings seen = is_choosy ? look_around(flock, sorted, self, id, true)
                                   : look_around(flock, sorted, self, id, false);
        if (counts)
            counts[id] = (uint32_t)others(seen.alignment_count);
        else if (is_plain_flock(flock))
            settle(flock, place, advanced(&flock->model, self, &seen), id);
        else
            settle(flock, place, advanced_in(flock, id, self, &seen), id);
    }
}

UPSW_AVX2 static void take_turn_avx2(const upsw_flock *flock, uint32_t first, uint32_t *counts)
{
    take_turn(flock, first, counts);
}

static upsw_status visit_boids(const upsw_flock *flock, uint32_t *counts)
{
    UPSW_TRY(sort_by_cell(flock, counts ? KEEP_COUNTS : CLEAR_COUNTS));
#pragma omp parallel for num_threads(threads_for(flock)) schedule(dynamic)
    for (uint32_t first = 0; first < flock->count; first += BOIDS_PER_TURN) {
        if (UPSW_HAS_AVX2)
            take_turn_avx2(flock, first, counts);
        else
            take_turn(flock, first, counts);
    }
    return UPSW_OK;
}

upsw_status upsw_flock_step_cpu(upsw_context *ctx, const upsw_flock *flock)
{
    return visit_boids(flock, NULL);
}

upsw_status upsw_flock_neighbours_cpu(upsw_context *ctx, const upsw_flock *flock, uint32_t *counts)
{
    return visit_boids(flock, counts);
}

upsw_status upsw_flock_get_state_cpu(upsw_context *ctx, const upsw_flock *flock, boid *state)
{
#pragma omp parallel for num_threads(threads_for(flock))
    for (uint32_t index = 0; index < flock->count; index++)
        state[flock->boids.positions[index].tag] = boid_at(flock->boids, index);
    return UPSW_OK;
}

upsw_status upsw_flock_set_state_cpu(upsw_context *ctx, const upsw_flock *flock, const boid *state)
{
    UPSW_TRY(upsw_zero(ctx, flock->cell_counts, all_cells(flock) * sizeof(uint32_t)));
#pragma omp parallel for num_threads(threads_for(flock))
    for (uint32_t id = 0; id < flock->count; id++)
        settle(flock, id, state[id], id);
    return UPSW_OK;
}

upsw_status upsw_flock_terms_cpu(upsw_context *ctx, const upsw_flock *flock)
{
#pragma omp parallel for num_threads(threads_for(flock))
    for (uint32_t id = 0; id < flock->count; id++)
        write_terms(flock, id);
    return UPSW_OK;
}

upsw_status upsw_flock_means_cpu(upsw_context *ctx, const upsw_flock *flock)
{
    for (uint32_t member = 0; member < flock->members; member++)
        write_means(flock, member);
    return UPSW_OK;
}
