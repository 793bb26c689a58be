/* A flock's life: argument checks, its memory, host arrays, and dispatch to a backend. */
#include "common/lib/checks.h"
#include "common/lib/context/arena.h"
#include "flock_measures.h"

#include <stdlib.h>
#include <string.h>
#include <upsweep/scan.h>

static const size_t most_boids = (size_t)1 << 31; /* ids and places are 32 bits wide */
static const size_t most_members = (size_t)1 << 20;

upsw_status upsw_check_flock(const upsw_flock *flock)
{
    return flock ? upsw_check_context(flock->ctx) : UPSW_REFUSE(NULL, "flock is NULL");
}

upsw_status upsw_check_flock_array(const upsw_flock *flock, const char *name, upsw_array array,
                                   upsw_type type, size_t count)
{
    UPSW_TRY(upsw_check_flock(flock));
    UPSW_TRY(upsw_check_view(flock->ctx, name, array));
    UPSW_TRY(upsw_check_type(flock->ctx, name, array, type));
    return upsw_check_count(flock->ctx, name, array, count);
}

static upsw_status check_state(const upsw_flock *flock, upsw_array state)
{
    return upsw_check_flock_array(flock, "state", state, UPSW_F32,
                                  UPSW_BOID_FLOATS * upsw_flock_count(flock));
}

/* Whether the backend can write the array where it is. If that fails, so will the copy to it. */
static bool in_reach(upsw_context *ctx, upsw_array array)
{
    upsw_location location;
    return ctx->table->locate(ctx, array.data, &location) == UPSW_OK &&
           location.kind != UPSW_PAGEABLE && location.kind != UPSW_OTHER_CARD;
}

static upsw_status scan_cells(const upsw_flock *flock, size_t cells)
{
    return upsw_scan(flock->ctx, UPSW_ARRAY(flock->cell_counts, cells),
                     UPSW_ARRAY(flock->cell_starts, cells + 1), UPSW_SUM, UPSW_EXCLUSIVE);
}

upsw_status upsw_flock_scan_cells(const upsw_flock *flock)
{
    return scan_cells(flock, all_cells(flock));
}

/* There are cells enough for any model. */
static void lay_out(upsw_flock *flock, upsw_arena arena, size_t cells)
{
    const size_t boids = (size_t)flock->count + FLOCK_LANES;
    flock->boids.positions = upsw_take(&arena, boids, sizeof(tagged_vector));
    flock->boids.velocities = upsw_take(&arena, boids, sizeof(tagged_vector));
    flock->sorted.positions = upsw_take(&arena, boids, sizeof(tagged_vector));
    flock->sorted.velocities = upsw_take(&arena, boids, sizeof(tagged_vector));
    flock->placed_ids = upsw_take(&arena, boids, sizeof(uint32_t));
    flock->cell_counts = upsw_take(&arena, cells + 1, sizeof(uint32_t));
    flock->cell_starts = upsw_take(&arena, cells + 1, sizeof(uint32_t));
    flock->steps = upsw_take(&arena, 1, sizeof *flock->steps);
    flock->seeds = upsw_take(&arena, flock->members, sizeof *flock->seeds);
    flock->noises = upsw_take(&arena, flock->members, sizeof *flock->noises);
    flock->terms = upsw_take(&arena, boids, sizeof(boid_terms));
    flock->sums = upsw_take(&arena, flock->members, MEMBER_SUMS * sizeof *flock->sums);
}

/* The scan and the sums take their scratch now, and not in a later call. */
static upsw_status allocate_arrays(upsw_flock *flock)
{
    const size_t cells = upsw_most_cells(flock->member_size, flock->members) * flock->members;
    size_t bytes = 0;
    lay_out(flock, upsw_plan_arena(&bytes), cells);
    UPSW_TRY(upsw_alloc(flock->ctx, &flock->memory, bytes, UPSW_U8));
    lay_out(flock, (upsw_arena){flock->memory.data, 0, &bytes}, cells);
    UPSW_TRY(upsw_zero(flock->ctx, flock->memory.data, bytes));
    UPSW_TRY(scan_cells(flock, cells));
    UPSW_TRY(upsw_flock_add_up(flock, flock->terms, UPSW_BOID_FLOATS, flock->sums));
    return upsw_flock_add_up(flock, flock->terms, TERM_COUNT, flock->sums);
}

upsw_status upsw_open_flock(upsw_context *ctx, upsw_flock **flock, const upsw_flock_model *model,
                            size_t count, upsw_array seeds)
{
    upsw_flock_model whole;
    UPSW_TRY(upsw_read_flock_model(ctx, model, &whole));
    UPSW_TRY(upsw_check_host_array(ctx, "seeds", seeds));
    UPSW_TRY(upsw_check_type(ctx, "seeds", seeds, UPSW_U64));
    if (seeds.count == 0 || seeds.count > most_members)
        return UPSW_REFUSE(ctx, "there are %zu flocks, but must be from 1 to %zu", seeds.count,
                           most_members);
    if (count > most_boids / seeds.count)
        return UPSW_REFUSE(ctx, "a flock has at most %zu boids, not %zu", most_boids / seeds.count,
                           count);
    if (!(*flock = malloc(sizeof **flock)))
        return upsw_fail(ctx, UPSW_OUT_OF_MEMORY, "no memory for a flock");
    **flock = (upsw_flock){ctx,
                           whole,
                           upsw_grid_for_flock(&whole, count, seeds.count, ctx->backend),
                           count * seeds.count,
                           seeds.count,
                           count};
    UPSW_TRY(allocate_arrays(*flock));
    return upsw_copy(ctx, seeds, UPSW_ARRAY((*flock)->seeds, seeds.count));
}

static boid first_boid(const upsw_flock_model *model, uint64_t seed, size_t id)
{
    float place[3] = {0};
    for (int axis = 0; axis < model->dimensions; axis++)
        place[axis] = (share_of_word(mixed(mixed(seed, 0), 3 * id + axis)) - 0.5f) * model->box;
    const float speed = model->kind == UPSW_VICSEK ? model->max_speed : model->min_speed;
    boid first = {{place[0], place[1], place[2]}};
    if (speed > 0)
        first.velocity = scaled(random_heading(model, chance_for(seed, 0, id)), speed);
    return first;
}

static upsw_status scatter_boids(upsw_flock *flock, const uint64_t *seeds)
{
    const size_t boids_per_thread = 1 << 16, size = flock->member_size;
    boid *state = calloc(flock->count + (size_t)1, sizeof *state);
    if (!state)
        return upsw_fail(flock->ctx, UPSW_OUT_OF_MEMORY, "no host memory for %u boids",
                         flock->count);
#pragma omp parallel for num_threads(upsw_threads_for(flock->ctx, flock->count / boids_per_thread))
    for (size_t id = 0; id < flock->count; id++)
        state[id] = first_boid(&flock->model, seeds[id / size], id % size);
    upsw_status status = upsw_flock_set_state(
        flock, upsw_view(state, (size_t)flock->count * UPSW_BOID_FLOATS, UPSW_F32));
    free(state);
    return status;
}

upsw_status upsw_flock_create_many(upsw_context *ctx, upsw_flock **flock,
                                   const upsw_flock_model *model, size_t count, upsw_array seeds)
{
    if (flock)
        *flock = NULL;
    UPSW_TRY(upsw_check_context(ctx));
    if (!flock)
        return UPSW_REFUSE(ctx, "flock is NULL");
    upsw_flock *made = NULL;
    upsw_status status = upsw_open_flock(ctx, &made, model, count, seeds);
    if (status == UPSW_OK)
        status = scatter_boids(made, seeds.data);
    if (status == UPSW_OK)
        *flock = made;
    else
        upsw_flock_destroy(made);
    return status;
}

upsw_status upsw_flock_create(upsw_context *ctx, upsw_flock **flock, const upsw_flock_model *model,
                              size_t count, uint64_t seed)
{
    return upsw_flock_create_many(ctx, flock, model, count, UPSW_ARRAY(&seed, 1));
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

size_t upsw_flock_members(const upsw_flock *flock)
{
    return flock ? flock->members : 0;
}

upsw_status upsw_flock_get_steps(upsw_flock *flock, uint64_t *steps)
{
    UPSW_TRY(upsw_check_flock(flock));
    return upsw_copy(flock->ctx, UPSW_ARRAY(flock->steps, 1), UPSW_ARRAY(steps, 1));
}

upsw_status upsw_flock_step(upsw_flock *flock, size_t steps)
{
    UPSW_TRY(upsw_check_flock(flock));
    for (size_t done = 0; done < steps && flock->count > 0; done++)
        UPSW_TRY(UPSW_DISPATCH(upsw_flock_step, flock->ctx, flock));
    return UPSW_OK;
}

upsw_status upsw_flock_get_state(upsw_flock *flock, upsw_array state)
{
    UPSW_TRY(check_state(flock, state));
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
    UPSW_TRY(check_state(flock, state));
    if (flock->count == 0)
        return UPSW_OK;
    upsw_location location;
    UPSW_TRY(flock->ctx->table->locate(flock->ctx, state.data, &location));
    const bool needs_staging = location.kind == UPSW_PAGEABLE;
    if (!needs_staging)
        UPSW_TRY(upsw_check_array(flock->ctx, "state", state));
    if (needs_staging || flock->ctx->backend == UPSW_CPU)
        UPSW_TRY(upsw_check_boids(flock, &flock->model, state.data));
    if (needs_staging) {
        upsw_array staged = upsw_view(flock->sorted.positions, state.count, UPSW_F32);
        UPSW_TRY(upsw_copy(flock->ctx, state, staged));
        state = staged;
    }
    return UPSW_DISPATCH(upsw_flock_set_state, flock->ctx, flock, state.data);
}

upsw_status upsw_flock_neighbours(upsw_flock *flock, upsw_array counts)
{
    UPSW_TRY(upsw_check_flock_array(flock, "counts", counts, UPSW_U32, upsw_flock_count(flock)));
    if (flock->count == 0)
        return UPSW_OK;
    upsw_flock widest = *flock;
    widest.model.cohesion.radius = widest.model.alignment.radius = largest_radius(&flock->model);
    widest.model.field_of_view = 360;
    if (in_reach(flock->ctx, counts))
        return UPSW_DISPATCH(upsw_flock_neighbours, flock->ctx, &widest, counts.data);
    UPSW_TRY(UPSW_DISPATCH(upsw_flock_neighbours, flock->ctx, &widest, flock->placed_ids));
    return upsw_copy(flock->ctx, UPSW_ARRAY(flock->placed_ids, flock->count), counts);
}
