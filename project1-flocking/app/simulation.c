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

simulation adopt_flock(upsw_context *ctx, upsw_flock *flock)
{
    simulation sim = {ctx,
                      library_step(ctx),
                      FLOCK_BLOCK_SIZE,
                      {upsw_default_flock_model(), upsw_flock_count(flock), flock}};
    must(ctx, upsw_flock_get_model(flock, &sim.work.model));
    return sim;
}

simulation open_simulation(upsw_context *ctx, upsw_flock_model model, size_t count, uint64_t seed)
{
    upsw_flock *flock;
    must(ctx, upsw_flock_create(ctx, &flock, &model, count, seed));
    return adopt_flock(ctx, flock);
}

simulation open_members(upsw_context *ctx, upsw_flock_model model, size_t count, size_t members)
{
    const upsw_array seeds = host_array(members, UPSW_U64);
    for (size_t member = 0; member < members; member++)
        upsw_store(seeds, member, upsw_uint(member));
    upsw_flock *flock;
    must(ctx, upsw_flock_create_many(ctx, &flock, &model, count, seeds));
    free(seeds.data);
    return adopt_flock(ctx, flock);
}

void close_simulation(simulation *sim)
{
    const workspace *work = &sim->work;
    upsw_array arrays[] = {sim->state, sim->next,    work->cells,
                           work->ids,  work->starts, work->sorted};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        upsw_free(sim->ctx, arrays[i]);
    upsw_flock_destroy(work->flock);
    free(sim->recording.data);
}

static upsw_status allocate_for_ladder(simulation *sim)
{
    workspace *work = &sim->work;
    size_t floats = (size_t)work->count * UPSW_BOID_FLOATS;
    flock_grid finest = ladder_grid(&work->model, work->count, 1);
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

bool suits_ladder(const simulation *sim)
{
    return is_plain(&sim->work.model) && upsw_flock_members(sim->work.flock) == 1 &&
           !sim->recording.count;
}

upsw_status change_model(simulation *sim, upsw_flock_model model)
{
    if (!is_plain(&model))
        use_method(sim, library_step(sim->ctx));
    UPSW_TRY(upsw_flock_set_model(sim->work.flock, &model));
    return upsw_flock_get_model(sim->work.flock, &sim->work.model);
}

uint64_t steps_of(simulation *sim)
{
    uint64_t steps = 0;
    must(sim->ctx, upsw_flock_get_steps(sim->work.flock, &steps));
    return steps;
}

static upsw_status replay(simulation *sim, size_t steps)
{
    const size_t floats = (size_t)sim->work.count * UPSW_BOID_FLOATS;
    sim->frame = (sim->frame + steps) % (sim->recording.count / floats);
    return set_state(sim, upsw_slice(sim->recording, sim->frame * floats, floats));
}

upsw_status advance(simulation *sim, size_t steps)
{
    if (sim->recording.count)
        return replay(sim, steps);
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

flock_statistics *measure_members(simulation *sim)
{
    _Static_assert(sizeof(flock_statistics) == UPSW_MEASURES * sizeof(double), "one is the other");
    const upsw_array all =
        host_array(upsw_flock_members(sim->work.flock) * UPSW_MEASURES, UPSW_F64);
    update_library(sim);
    must(sim->ctx, upsw_flock_measure(sim->work.flock, all));
    return all.data;
}

flock_statistics measure_flock(simulation *sim)
{
    const size_t members = upsw_flock_members(sim->work.flock);
    flock_statistics *all = measure_members(sim), mean = {0};
    for (const flock_statistics *each = all; each < all + members; each++) {
        mean.mean_speed += each->mean_speed / (double)members;
        mean.polarisation += each->polarisation / (double)members;
        mean.angular_momentum += each->angular_momentum / (double)members;
        mean.mean_neighbours += each->mean_neighbours / (double)members;
    }
    free(all);
    return mean;
}
