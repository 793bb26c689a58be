/* Moves a flock between the library and the ladder's arrays, as the method changes. */
#include "simulation.h"

#include "common/bench/bench.h"
#include "common/bench/timer.h"

#include <stdlib.h>
#include <string.h>

const step *library_step(const upsw_context *ctx)
{
    return find_step(flock_steps, upsw_backend_of(ctx) == UPSW_CUDA ? "library" : "library_cpu");
}

bool runs_on(const step *method, const upsw_context *ctx)
{
    return method->run && (method->kind == ON_CPU) == (upsw_backend_of(ctx) == UPSW_CPU);
}

bool is_too_slow(const step *method, size_t count)
{
    return strstr(method->name, "naive") && count > (method->kind == ON_CPU ? 20000 : 500000);
}

static bool in_library(const simulation *sim)
{
    return sim->method->run == flock_library;
}

simulation open_simulation(upsw_context *ctx, upsw_flock_model model, size_t count, uint64_t seed)
{
    simulation sim = {ctx, library_step(ctx), FLOCK_BLOCK_SIZE, {model, count}};
    must(ctx, upsw_flock_create(ctx, &sim.work.flock, &model, count, seed));
    return sim;
}

void close_simulation(simulation *sim)
{
    const workspace *work = &sim->work;
    upsw_array arrays[] = {sim->state, sim->next,    work->cells,
                           work->ids,  work->starts, work->sorted};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        upsw_free(sim->ctx, arrays[i]);
    upsw_flock_destroy(work->flock);
}

static upsw_status allocate_for_ladder(simulation *sim)
{
    workspace *work = &sim->work;
    size_t floats = (size_t)work->count * UPSW_BOID_FLOATS;
    flock_grid finest = upsw_flock_grid(&work->model, work->count, 1, 1);
    UPSW_TRY(upsw_alloc(sim->ctx, &sim->state, floats, UPSW_F32));
    UPSW_TRY(upsw_alloc(sim->ctx, &sim->next, floats, UPSW_F32));
    UPSW_TRY(upsw_alloc(sim->ctx, &work->sorted, floats, UPSW_F32));
    UPSW_TRY(upsw_alloc(sim->ctx, &work->cells, work->count, UPSW_U32));
    UPSW_TRY(upsw_alloc(sim->ctx, &work->ids, work->count, UPSW_U32));
    return upsw_alloc(sim->ctx, &work->starts, cell_count(&finest) + 1, UPSW_U32);
}

static void update_library(simulation *sim)
{
    if (!in_library(sim))
        must(sim->ctx, upsw_flock_set_state(sim->work.flock, sim->state));
}

static upsw_status update_ladder(simulation *sim)
{
    return in_library(sim) ? UPSW_OK : upsw_flock_get_state(sim->work.flock, sim->state);
}

void use_method(simulation *sim, const step *method)
{
    update_library(sim);
    sim->method = method;
    if (!in_library(sim) && !sim->work.starts.data)
        must(sim->ctx, allocate_for_ladder(sim));
    must(sim->ctx, update_ladder(sim));
}

upsw_status advance(simulation *sim, size_t steps)
{
    for (size_t done = 0; done < steps; done++) {
        problem p = {sim->ctx, sim->state, sim->next, .block_size = sim->block_size,
                     .details = &sim->work};
        UPSW_TRY(sim->method->run(&p));
        sim->state = p.out;
        sim->next = p.in;
    }
    return UPSW_OK;
}

typedef struct {
    simulation *sim;
    size_t steps;
} lap;

static upsw_status run_lap(const void *argument)
{
    const lap *each = argument;
    return advance(each->sim, each->steps);
}

double time_steps(simulation *sim, size_t steps)
{
    return time_once((timed_call){sim->ctx, run_lap, &(lap){sim, steps}});
}

upsw_array host_state(size_t count)
{
    return host_array(count * UPSW_BOID_FLOATS, UPSW_F32);
}

void read_state(simulation *sim, upsw_array state)
{
    must(sim->ctx, in_library(sim) ? upsw_flock_get_state(sim->work.flock, state)
                                   : upsw_copy(sim->ctx, sim->state, state));
}

upsw_status set_state(simulation *sim, upsw_array state)
{
    UPSW_TRY(upsw_flock_set_state(sim->work.flock, state));
    return update_ladder(sim);
}

void read_neighbours(simulation *sim, upsw_array counts)
{
    update_library(sim);
    must(sim->ctx, upsw_flock_neighbours(sim->work.flock, counts));
}

/* One thread adds, so that the figures do not depend on the thread count. */
flock_statistics measure_flock(simulation *sim)
{
    size_t count = sim->work.count;
    upsw_array state = host_state(count), counts = host_array(count, UPSW_U32);
    read_state(sim, state);
    read_neighbours(sim, counts);

    double speeds = 0, neighbours = 0, x = 0, y = 0, z = 0;
    for (size_t id = 0; id < count; id++) {
        vector3 velocity = ((const boid *)state.data)[id].velocity;
        double speed = sqrtf(dot(velocity, velocity)), to_unit = speed > 0 ? 1 / speed : 0;
        speeds += speed;
        x += velocity.x * to_unit;
        y += velocity.y * to_unit;
        z += velocity.z * to_unit;
        neighbours += ((const uint32_t *)counts.data)[id];
    }
    free(state.data);
    free(counts.data);
    double boids = count ? (double)count : 1;
    return (flock_statistics){speeds / boids, sqrt(x * x + y * y + z * z) / boids,
                              neighbours / boids};
}
