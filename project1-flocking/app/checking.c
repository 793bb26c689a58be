/* The checks behind the tests, the studies and the demo. */
#include "checking.h"

#include "common/cli/program.h"
#include "reference_model.h"

#include <stdlib.h>

/* A float has 24 bits. So the square of a radius of 2^11 spacings is exact, and so is any offset in
 * a box of 2^23. Moving towards the centre keeps a boid in the box. */
static void snap_to_lattice(const upsw_flock_model *model, boid *boids, size_t count)
{
    float radius = fminf(largest_radius(model), 2 * model->box);
    float spacing = exp2f(ceilf(log2f(fmaxf(radius * 0x1p-11f, model->box * 0x1p-23f))));
#pragma omp parallel for
    for (size_t id = 0; id < count; id++) {
        vector3 at = scaled(boids[id].position, 1 / spacing);
        boids[id].position = scaled((vector3){truncf(at.x), truncf(at.y), truncf(at.z)}, spacing);
    }
}

static bool is_near(vector3 got, const double wanted[3], double tolerance)
{
    return fabs(got.x - wanted[0]) <= tolerance && fabs(got.y - wanted[1]) <= tolerance &&
           fabs(got.z - wanted[2]) <= tolerance;
}

static short_text vector_fault(size_t id, const char *what, vector3 got, const double wanted[3])
{
    return text_of("boid %zu has the %s (%.8g, %.8g, %.8g), not (%.8g, %.8g, %.8g)", id, what,
                   got.x, got.y, got.z, wanted[0], wanted[1], wanted[2]);
}

static short_text compare_boid(const upsw_flock_model *model, size_t id, boid got,
                               size_t neighbours, reference_boid wanted)
{
    /* Less than one neighbour in a thousand changes. A position is also rounded twice. */
    double in_velocity = 1e-5 * fmax(model->max_speed, 1) * fmax(wanted.stretch / 10, 1);
    double in_position = in_velocity * model->time_step + model->box * 0x1p-23;
    if (neighbours != wanted.neighbours)
        return text_of("boid %zu has %zu neighbours, not %zu", id, neighbours, wanted.neighbours);
    if (wanted.by_rounding)
        return (short_text){""};
    if (!is_near(got.velocity, wanted.velocity, in_velocity))
        return vector_fault(id, "velocity", got.velocity, wanted.velocity);
    if (!is_near(got.position, wanted.position, in_position))
        return vector_fault(id, "position", got.position, wanted.position);
    return (short_text){""};
}

short_text check_one_step(simulation *sim, size_t most_boids)
{
    return check_timed_step(sim, most_boids, NULL);
}

short_text check_timed_step(simulation *sim, size_t most_boids, double *microseconds)
{
    const upsw_flock_model *model = &sim->work.model;
    size_t count = sim->work.count, checked = count < most_boids ? count : most_boids;
    upsw_array before = host_state(count), after = host_state(count);
    upsw_array counts = host_array(count, UPSW_U32);
    read_state(sim, before);
    snap_to_lattice(model, before.data, count);
    must(sim->ctx, set_state(sim, before));
    read_neighbours(sim, counts);
    const size_t members = upsw_flock_members(sim->work.flock), size = count / members;
    const upsw_array seeds = host_array(members, UPSW_U64), noises = host_array(members, UPSW_F32);
    const uint64_t steps = steps_of(sim);
    must(sim->ctx, upsw_flock_get_members(sim->work.flock, seeds, noises));
    if (microseconds)
        *microseconds = time_steps(sim, 1);
    else
        must(sim->ctx, advance(sim, 1));
    read_state(sim, after);

    short_text found = {""};
#pragma omp parallel for
    for (size_t sample = 0; sample < checked; sample++) {
        const size_t id = sample * count / checked, member = id / size;
        reference_model plain = for_reference(model, upsw_load(seeds, member).u64, steps);
        plain.noise = (float)upsw_load(noises, member).f64;
        const float *own_flock = (const float *)before.data + member * size * UPSW_BOID_FLOATS;
        short_text fault =
            compare_boid(model, id, ((boid *)after.data)[id], ((uint32_t *)counts.data)[id],
                         reference_step_boid(&plain, own_flock, size, id % size));
        if (fault.text[0]) {
#pragma omp critical
            found = found.text[0] ? found : fault;
        }
    }
    free(before.data);
    free(after.data);
    free(counts.data);
    free(seeds.data);
    free(noises.data);
    return found;
}

const known_flock known_flocks[KNOWN_FLOCKS] = {
    {20000, 200, 0.935}, {100000, 200, 0.975}, {1000000, 200, 0.721}, {10000000, 430, 0.722}};

simulation open_known_flock(upsw_context *ctx, const known_flock *known)
{
    upsw_flock_model model = upsw_default_flock_model();
    model.box = known->box;
    return open_simulation(ctx, model, known->count, 0);
}

short_text check_mean_speed(const known_flock *known, double mean_speed)
{
    const double tolerance = 0.015;
    if (fabs(mean_speed - known->mean_speed) <= tolerance)
        return (short_text){""};
    return text_of("the mean speed is %.4f, not within %g of %g", mean_speed, tolerance,
                   known->mean_speed);
}

double measure_vicsek(upsw_context *ctx, size_t count, size_t steps, upsw_array noises,
                      double *polarisations)
{
    enum { SETTLING_STEPS = 1000, STRIDE = 20 };
    upsw_flock_model model = upsw_vicsek_model();
    model.box = sqrtf((float)count / 4);
    simulation sim = open_members(ctx, model, count, noises.count);
    const upsw_array state = host_state(sim.work.count);
    read_state(&sim, state);
    for (size_t id = 0; id < sim.work.count; id++)
        ((boid *)state.data)[id].velocity = (vector3){model.max_speed, 0, 0};
    must(ctx, set_state(&sim, state));
    must(ctx, upsw_flock_set_noises(sim.work.flock, noises));
    const double microseconds =
        time_steps(&sim, SETTLING_STEPS) / SETTLING_STEPS / (double)noises.count;

    const size_t samples = (steps - SETTLING_STEPS) / STRIDE;
    memset(polarisations, 0, noises.count * sizeof *polarisations);
    for (size_t sample = 0; sample < samples; sample++) {
        must(ctx, advance(&sim, STRIDE));
        flock_statistics *found = measure_members(&sim);
        for (size_t member = 0; member < noises.count; member++)
            polarisations[member] += found[member].polarisation / (double)samples;
        free(found);
    }
    free(state.data);
    close_simulation(&sim);
    return microseconds;
}
