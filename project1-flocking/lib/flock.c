/* A flock's life: argument checks, its memory, host arrays, and dispatch to a backend. */
#include "common/lib/checks.h"
#include "flock_job.h"

#include <stdlib.h>
#include <string.h>
#include <upsweep/scan.h>

/* Cells an eighth of the radius long leave little of a span outside the chord. */
enum { MOST_SLICES = 8 };

static const size_t most_boids = (size_t)1 << 31; /* ids and places are 32 bits wide */

static upsw_status check_model(upsw_context *ctx, const upsw_flock_model *model)
{
    if ((unsigned)model->boundary > UPSW_PERIODIC)
        return UPSW_REFUSE(ctx, "%d is not a upsw_boundary", (int)model->boundary);

    const float heaviest = 1000;
    const struct {
        const char *name;
        float value, least, most;
    } numbers[] = {
        {"cohesion radius", model->cohesion.radius, 0, FLOCK_LARGEST},
        {"separation radius", model->separation.radius, 0, FLOCK_LARGEST},
        {"alignment radius", model->alignment.radius, 0, FLOCK_LARGEST},
        {"cohesion weight", model->cohesion.weight, -heaviest, heaviest},
        {"separation weight", model->separation.weight, -heaviest, heaviest},
        {"alignment weight", model->alignment.weight, -heaviest, heaviest},
        {"maximum speed", model->max_speed, 0, FLOCK_LARGEST},
        {"time step", model->time_step, 0, FLOCK_LARGEST},
        {"box's side", model->box, 1 / FLOCK_LARGEST, FLOCK_LARGEST},
    };
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        if (!(numbers[i].value >= numbers[i].least && numbers[i].value <= numbers[i].most))
            return UPSW_REFUSE(ctx, "the %s is %g, but must be from %g to %g", numbers[i].name,
                               numbers[i].value, numbers[i].least, numbers[i].most);
    return UPSW_OK;
}

static upsw_status check_flock(const upsw_flock *flock)
{
    return flock ? upsw_check_context(flock->ctx) : UPSW_REFUSE(NULL, "flock is NULL");
}

static upsw_status check_boid_array(const upsw_flock *flock, const char *name, upsw_array array,
                                    upsw_type type, size_t items_per_boid)
{
    UPSW_TRY(check_flock(flock));
    UPSW_TRY(upsw_check_view(flock->ctx, name, array));
    UPSW_TRY(upsw_check_type(flock->ctx, name, array, type));
    return upsw_check_count(flock->ctx, name, array, items_per_boid * flock->count);
}

static upsw_status check_boids(const upsw_flock *flock, const boid *state)
{
    for (uint32_t id = 0; id < flock->count; id++) {
        if (is_allowed(&flock->model, state[id]))
            continue;
        vector3 at = state[id].position, velocity = state[id].velocity;
        if (!within(at, flock->grid.wall))
            return UPSW_REFUSE(flock->ctx, "boid %u is at (%g, %g, %g), not in the box of side %g",
                               id, at.x, at.y, at.z, flock->model.box);
        return UPSW_REFUSE(flock->ctx, "boid %u has the velocity (%g, %g, %g), not within %g of 0",
                           id, velocity.x, velocity.y, velocity.z, FLOCK_LARGEST);
    }
    return UPSW_OK;
}

/* Whether the backend can write the array where it is. If that fails, so will the copy to it. */
static bool in_reach(upsw_context *ctx, upsw_array array)
{
    upsw_location location;
    return ctx->table->locate(ctx, array.data, &location) == UPSW_OK &&
           location.kind != UPSW_PAGEABLE && location.kind != UPSW_OTHER_CARD;
}

upsw_status upsw_flock_scan_cells(const upsw_flock *flock)
{
    size_t cells = cell_count(&flock->grid);
    return upsw_scan(flock->ctx, UPSW_ARRAY(flock->cell_counts, cells),
                     UPSW_ARRAY(flock->cell_starts, cells + 1), UPSW_SUM, UPSW_EXCLUSIVE);
}

static upsw_status allocate_arrays(upsw_flock *flock)
{
    const size_t granule = 64; /* items; every array then starts on a 256-byte boundary */
    size_t boids = (flock->count + FLOCK_LANES + granule - 1) / granule * granule;
    size_t cells = (cell_count(&flock->grid) + granule) / granule * granule;
    size_t bytes = 4 * boids * sizeof(tagged_vector) + (boids + 2 * cells) * sizeof(uint32_t);
    UPSW_TRY(upsw_alloc(flock->ctx, &flock->memory, bytes, UPSW_U8));

    tagged_vector *vectors = flock->memory.data;
    flock->boids = (boid_arrays){vectors, vectors + boids};
    flock->sorted = (boid_arrays){vectors + 2 * boids, vectors + 3 * boids};
    flock->placed_ids = (uint32_t *)(vectors + 4 * boids);
    flock->cell_counts = flock->placed_ids + boids;
    flock->cell_starts = flock->cell_counts + cells;
    UPSW_TRY(upsw_zero(flock->ctx, flock->memory.data, bytes));
    return upsw_flock_scan_cells(flock); /* the scan takes its scratch now, and not in a step */
}

/* The `index`th word of SplitMix64. */
static uint64_t mixed(uint64_t start, uint64_t index)
{
    uint64_t word = start + (index + 1) * 0x9e3779b97f4a7c15u;
    word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9u;
    word = (word ^ word >> 27) * 0x94d049bb133111ebu;
    return word ^ word >> 31;
}

static upsw_status scatter_boids(upsw_flock *flock, uint64_t seed)
{
    const size_t boids_per_thread = 1 << 16;
    float(*state)[UPSW_BOID_FLOATS] = calloc(flock->count + 1, sizeof *state);
    if (!state)
        return upsw_fail(flock->ctx, UPSW_OUT_OF_MEMORY, "no host memory for %u boids",
                         flock->count);
    uint64_t start = mixed(seed, 0);
#pragma omp parallel for num_threads(upsw_threads_for(flock->ctx, flock->count / boids_per_thread))
    for (size_t id = 0; id < flock->count; id++)
        for (int axis = 0; axis < 3; axis++) {
            float share = (float)(mixed(start, 3 * id + axis) >> 40) * 0x1p-24f;
            state[id][axis] = (share - 0.5f) * flock->model.box;
        }
    upsw_status status =
        upsw_flock_set_state(flock, UPSW_ARRAY(*state, (size_t)flock->count * UPSW_BOID_FLOATS));
    free(state);
    return status;
}

upsw_status upsw_flock_create(upsw_context *ctx, upsw_flock **flock, const upsw_flock_model *model,
                              size_t count, uint64_t seed)
{
    if (flock)
        *flock = NULL;
    UPSW_TRY(upsw_check_context(ctx));
    if (!flock)
        return UPSW_REFUSE(ctx, "flock is NULL");
    upsw_flock_model whole = upsw_default_flock_model();
    if (!upsw_read_sized(&whole, model, sizeof(float)))
        return UPSW_REFUSE(ctx, "model must start from upsw_default_flock_model()");
    UPSW_TRY(check_model(ctx, &whole));
    if (count > most_boids)
        return UPSW_REFUSE(ctx, "a flock has at most %zu boids, not %zu", most_boids, count);

    upsw_flock *made = malloc(sizeof *made);
    if (!made)
        return upsw_fail(ctx, UPSW_OUT_OF_MEMORY, "no memory for a flock");
    *made = (upsw_flock){ctx, whole, upsw_flock_grid(&whole, count, 1, MOST_SLICES), count};
    upsw_status status = allocate_arrays(made);
    if (status == UPSW_OK)
        status = scatter_boids(made, seed);
    if (status == UPSW_OK)
        *flock = made;
    else
        upsw_flock_destroy(made);
    return status;
}

void upsw_flock_destroy(upsw_flock *flock)
{
    if (flock)
        upsw_free(flock->ctx, flock->memory);
    free(flock);
}

size_t upsw_flock_count(const upsw_flock *flock)
{
    return flock ? flock->count : 0;
}

upsw_status upsw_flock_step(upsw_flock *flock, size_t steps)
{
    UPSW_TRY(check_flock(flock));
    for (size_t done = 0; done < steps && flock->count > 0; done++)
        UPSW_TRY(UPSW_DISPATCH(upsw_flock_step, flock->ctx, flock));
    return UPSW_OK;
}

upsw_status upsw_flock_get_state(upsw_flock *flock, upsw_array state)
{
    UPSW_TRY(check_boid_array(flock, "state", state, UPSW_F32, UPSW_BOID_FLOATS));
    if (flock->count == 0)
        return UPSW_OK;
    if (in_reach(flock->ctx, state))
        return UPSW_DISPATCH(upsw_flock_get_state, flock->ctx, flock, state.data);
    upsw_array staged = upsw_view(flock->sorted.positions, state.count, UPSW_F32);
    UPSW_TRY(UPSW_DISPATCH(upsw_flock_get_state, flock->ctx, flock, staged.data));
    return upsw_copy(flock->ctx, staged, state);
}

upsw_status upsw_flock_set_state(upsw_flock *flock, upsw_array state)
{
    UPSW_TRY(check_boid_array(flock, "state", state, UPSW_F32, UPSW_BOID_FLOATS));
    if (flock->count == 0)
        return UPSW_OK;
    upsw_location location;
    UPSW_TRY(flock->ctx->table->locate(flock->ctx, state.data, &location));
    const bool needs_staging = location.kind == UPSW_PAGEABLE;
    if (!needs_staging)
        UPSW_TRY(upsw_check_array(flock->ctx, "state", state));
    if (needs_staging || flock->ctx->backend == UPSW_CPU)
        UPSW_TRY(check_boids(flock, state.data));
    if (needs_staging) {
        upsw_array staged = upsw_view(flock->sorted.positions, state.count, UPSW_F32);
        UPSW_TRY(upsw_copy(flock->ctx, state, staged));
        state = staged;
    }
    return UPSW_DISPATCH(upsw_flock_set_state, flock->ctx, flock, state.data);
}

upsw_status upsw_flock_neighbours(upsw_flock *flock, upsw_array counts)
{
    UPSW_TRY(check_boid_array(flock, "counts", counts, UPSW_U32, 1));
    if (flock->count == 0)
        return UPSW_OK;
    upsw_flock widest = *flock;
    widest.model.cohesion.radius = largest_radius(&flock->model);
    if (in_reach(flock->ctx, counts))
        return UPSW_DISPATCH(upsw_flock_neighbours, flock->ctx, &widest, counts.data);
    UPSW_TRY(UPSW_DISPATCH(upsw_flock_neighbours, flock->ctx, &widest, flock->placed_ids));
    return upsw_copy(flock->ctx, UPSW_ARRAY(flock->placed_ids, flock->count), counts);
}
