/* All that a model may have besides the three rules; many flocks; measures and checkpoints. */
#include "cases.h"
#include "common/test/gpu.h"

#include <stdlib.h>

static upsw_array state_of(test *t, simulation *sim)
{
    const upsw_array state = test_host(t, (size_t)sim->work.count * UPSW_BOID_FLOATS, UPSW_F32);
    read_state(sim, state);
    return state;
}

static void check_model(test *t, upsw_flock_model model, size_t members, float spread)
{
    simulation sim = open_members(t->ctx, model, (t->slow ? 300 : 2100) / members, members);
    const upsw_array state = random_state(t, sim.work.count, spread, 1);
    for (size_t i = 0; i < state.count; i++) /* the first few are at rest */
        if ((model.dimensions == 2 && i % 3 == 2) || (i < 60 && i % UPSW_BOID_FLOATS >= 3))
            store_whole(state, i, 0);
    CHECK_OK(t, set_state(&sim, state));
    if (members == 3)
        CHECK_OK(t, upsw_flock_set_noises(sim.work.flock, ITEMS(float, 0, 9, 0.5f)));
    for (int step = 0; step < 2; step++)
        CHECK_NO_FAULT(t, check_one_step(&sim, 700));
    close_simulation(&sim);
}

/* Each option alone, and then all together; in a small box, a full one and a nearly empty one. */
static void every_option(test *t)
{
    enum { FLAT, VIEW, LEAST_SPEED, MATCHING, PREDATOR, NOISE, VICSEK, MEMBERS, ALL };
    const float boxes[] = {9, 50, 9000};
    for (int option = 0; option <= ALL; option++)
        for (int turn = 0; turn < 6; turn++) {
            if (t->slow && (turn + option) % 3)
                continue;
            upsw_flock_model model = model_in_box(boxes[turn / 2], turn % 2);
            const bool all = option == ALL;
            model.dimensions = option == FLAT || (option >= NOISE && turn % 3 == 0) ? 2 : 3;
            model.field_of_view = option == VIEW || all ? 100 + 40 * (float)turn : 360;
            model.min_speed = option == LEAST_SPEED || all ? 0.6f : 0;
            model.steering = option == MATCHING || all ? UPSW_MATCH_VELOCITY : UPSW_ADD_VELOCITY;
            model.predator.radius = option == PREDATOR || all ? 20 : 0;
            model.predator_position[0] = 24;
            for (int axis = 0; axis < 3 && model.boundary == UPSW_PERIODIC; axis++)
                model.predator_position[axis] += 2 * model.box;
            model.noise =
                option == NOISE || option == VICSEK || all ? 0.3f + 1.5f * (float)turn : 0;
            model.kind = option == VICSEK ? UPSW_VICSEK : UPSW_BOIDS;
            model.cohesion.radius = turn % 3 ? 5 : 4;
            test_context(t, "option %d, turn %d", option, turn);
            check_model(t, model, option == MEMBERS ? 7 : all ? 3 : 1, fminf(model.box, 50));
        }
}

/* A box that needs a hashed grid, with boids on both sides of each wall. */
static void across_wide_walls(test *t)
{
    const float box = 4096;
    simulation sim = open_simulation(t->ctx, model_in_box(box, UPSW_PERIODIC), 400, 0);
    const upsw_array state = random_state(t, sim.work.count, 20, 2);
    for (float *number = state.data; number < (float *)state.data + state.count;
         number += UPSW_BOID_FLOATS)
        for (int axis = 0; axis < 3; axis++)
            number[axis] -= copysignf(box / 2, number[axis]);
    CHECK_OK(t, set_state(&sim, state));
    CHECK_NO_FAULT(t, check_one_step(&sim, SIZE_MAX));
    CHECK(t, measure_flock(&sim).mean_neighbours > 10);
    close_simulation(&sim);
}

static void vicsek_transition(test *t)
{
    const double wanted[] = {0.95, 0.80, 0.56, 0.27, 0.07};
    double found[5];
    if (t->slow) {
        strcpy(t->skipped, " (it takes 20,000 steps)");
        return;
    }
    measure_vicsek(t->ctx, 400, 20000, ITEMS(float, 1, 2, 3, 4, 5), found);
    for (int i = 0; i < 5; i++) {
        test_context(t, "noise %d gives %.3f", i + 1, found[i]);
        CHECK(t, fabs(found[i] - wanted[i]) < 0.04);
    }
}

static void members_start_as_they_would_alone(test *t)
{
    simulation many = open_members(t->ctx, upsw_bird_model(), 50, 3),
               one = open_simulation(t->ctx, upsw_bird_model(), 50, 2);
    CHECK_SAME(t, upsw_slice(state_of(t, &many), 600, 300), state_of(t, &one));
    CHECK(t, fabs(measure_flock(&many).mean_speed - upsw_bird_model().min_speed) < 1e-6);
    close_simulation(&many);
    close_simulation(&one);
}

/* The first flock mills round its centre, and the second flies in step. */
static void measures(test *t)
{
    simulation sim = open_members(t->ctx, upsw_default_flock_model(), 2, 2);
    CHECK_OK(t, set_state(&sim, ITEMS(float, 9, 0, 0, 0, 2, 0, 7, 0, 0, 0, -1, 0, 0, 0, 0, 0, 0, 1,
                                      0, 0, 50, 0, 0, 1)));
    const upsw_array found = test_output(t, (size_t)2 * UPSW_MEASURES, UPSW_F64, 0);
    CHECK_OK(t, upsw_flock_measure(sim.work.flock, found));
    CHECK_SAME(t, found, ITEMS(double, 1.5, 0, 1, 1, 1, 1, 0, 0));
    CHECK_REFUSED(t, upsw_flock_measure(sim.work.flock, upsw_slice(found, 0, UPSW_MEASURES)));
    close_simulation(&sim);
}

static void changing_the_model(test *t)
{
    upsw_flock_model model = model_in_box(40, UPSW_TELEPORT);
    simulation sim = open_simulation(t->ctx, model, 300, 0);
    CHECK_OK(t, advance(&sim, 2));
    for (int change = 0; change < 4; change++) {
        model.max_speed = change ? 2 : 0;
        model.alignment.radius += change == 1 ? 4 : 0;
        model.boundary = change >= 2 ? UPSW_PERIODIC : UPSW_TELEPORT;
        model.box = change == 3 ? 1e4f : 40;
        CHECK_OK(t, change_model(&sim, model));
        CHECK_NO_FAULT(t, check_one_step(&sim, SIZE_MAX));
    }
    const upsw_array before = state_of(t, &sim);
    upsw_flock_model bad[] = {model, model, model, model, model, model};
    bad[0].box = 10;
    bad[1].dimensions = 2;
    bad[2].dimensions = 4;
    bad[3].min_speed = 3;
    bad[4].field_of_view = 361;
    bad[5].predator_position[2] = NAN;
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
        CHECK_REFUSED(t, change_model(&sim, bad[i]));
    CHECK_REFUSED(t, upsw_flock_set_noises(sim.work.flock, ITEMS(float, -1)));
    CHECK_SAME(t, state_of(t, &sim), before);
    CHECK(t, steps_of(&sim) == 6);
    CHECK_NO_FAULT(t, check_one_step(&sim, SIZE_MAX));
    close_simulation(&sim);
}

static void checkpoints(test *t)
{
    simulation sim = open_members(t->ctx, upsw_vicsek_model(), 100, 2);
    CHECK_OK(t, upsw_flock_set_noises(sim.work.flock, ITEMS(float, 1, 3)));
    CHECK_OK(t, advance(&sim, 3));
    const upsw_array bytes = test_host(t, upsw_flock_checkpoint_size(sim.work.flock), UPSW_U8);
    CHECK_OK(t, upsw_flock_save(sim.work.flock, bytes));
    upsw_flock *flock;
    CHECK_OK(t, upsw_flock_load(t->ctx, &flock, bytes));
    simulation resumed = adopt_flock(t->ctx, flock);
    CHECK_OK(t, advance(&sim, 3));
    CHECK_OK(t, advance(&resumed, 3));
    CHECK_SAME(t, state_of(t, &resumed), state_of(t, &sim));
    close_simulation(&resumed);
    close_simulation(&sim);

    for (size_t length = 0; length < bytes.count; length = 3 * length + 1)
        CHECK_REFUSED(t, upsw_flock_load(t->ctx, &flock, upsw_slice(bytes, 0, length)));
    const size_t spoilt[] = {0, 8, 16, 31, 47, bytes.count - 1}; /* magic, version, sizes, a vz */
    for (size_t i = 0; i < sizeof spoilt / sizeof *spoilt; i++) {
        ((uint8_t *)bytes.data)[spoilt[i]] ^= 0x40;
        CHECK_REFUSED(t, upsw_flock_load(t->ctx, &flock, bytes));
        CHECK(t, !flock);
        ((uint8_t *)bytes.data)[spoilt[i]] ^= 0x40;
    }
}

static void a_graph_draws_new_noise(test *t)
{
    void *stream = gpu.new_stream();
    CHECK_OK(t, upsw_set_stream(t->ctx, stream));
    simulation replayed = open_simulation(t->ctx, upsw_vicsek_model(), 200, 5);
    simulation stepped = open_simulation(t->ctx, upsw_vicsek_model(), 200, 5);
    const upsw_array found = test_output(t, UPSW_MEASURES, UPSW_F64, 0);
    gpu.begin_capture(t->ctx);
    CHECK_OK(t, advance(&replayed, 1));
    CHECK_OK(t, upsw_flock_measure(replayed.work.flock, found));
    void *graph = gpu.end_capture(t->ctx);
    for (int turn = 0; turn < 3; turn++)
        gpu.replay(t->ctx, graph);
    CHECK_OK(t, advance(&stepped, 3));
    CHECK_SAME(t, state_of(t, &replayed), state_of(t, &stepped));
    CHECK_SAME(t, upsw_slice(found, UPSW_POLARISATION, 1),
               ITEMS(double, measure_flock(&stepped).polarisation));
    gpu.free_graph(graph);
    close_simulation(&replayed);
    close_simulation(&stepped);
    CHECK_OK(t, upsw_set_stream(t->ctx, NULL));
    gpu.free_stream(stream);
}

const test_case option_cases[] = {
    {"options: each alone and all together, against the reference", every_option},
    {"options: boids see across the walls of a very wide box", across_wide_walls},
    {"options: Vicsek's model has its known polarisations", vicsek_transition},
    {"options: each of many flocks starts as it would alone", members_start_as_they_would_alone},
    {"options: measures", measures},
    {"options: the model changes between steps", changing_the_model},
    {"options: a checkpoint resumes to the bit, and a damaged one is refused", checkpoints},
    {"options: a replayed graph draws new noise", a_graph_draws_new_noise, ONLY_CUDA},
    {NULL},
};
