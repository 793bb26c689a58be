/* Bad arguments and bad states: each gets a sentence, and changes nothing. */
#include "cases.h"

#include <stddef.h>
#include <string.h>

enum { COUNT = 300 };

static void check_refusal(test *t, upsw_status status, const char *words)
{
    test_context(t, "wanted '%s', and the error is '%s'", words, upsw_last_error(t->ctx));
    CHECK(t, status == UPSW_INVALID_ARGUMENT && strstr(upsw_last_error(t->ctx), words));
    forget_errors(t);
}

static void bad_models(test *t)
{
    const upsw_flock_model good = upsw_default_flock_model();
    upsw_flock_model model = good;
    upsw_flock *flock;
    float *const numbers[] = {
        &model.cohesion.radius,   &model.cohesion.weight,  &model.separation.radius,
        &model.separation.weight, &model.alignment.radius, &model.alignment.weight,
        &model.max_speed,         &model.time_step,        &model.box};
    const float faults[] = {NAN, INFINITY, -1001, 2e9f};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        for (size_t fault = 0; fault < sizeof faults / sizeof *faults; fault++) {
            *numbers[i] = faults[fault];
            check_refusal(t, upsw_flock_create(t->ctx, &flock, &model, COUNT, 0), "must be from");
            CHECK(t, flock == NULL);
            model = good;
        }
    model.box = 0;
    check_refusal(t, upsw_flock_create(t->ctx, &flock, &model, COUNT, 0), "box");
    model = model_in_box(200, UPSW_PERIODIC + 1);
    check_refusal(t, upsw_flock_create(t->ctx, &flock, &model, COUNT, 0), "upsw_boundary");
    model.size = 0;
    check_refusal(t, upsw_flock_create(t->ctx, &flock, &model, COUNT, 0), "model");
    check_refusal(t, upsw_flock_create(t->ctx, &flock, NULL, COUNT, 0), "model");
    check_refusal(t, upsw_flock_create(t->ctx, NULL, &good, COUNT, 0), "flock is NULL");
    check_refusal(t, upsw_flock_create(t->ctx, &flock, &good, SIZE_MAX, 0), "at most");
    CHECK_STATUS(t, upsw_flock_create(NULL, &flock, &good, COUNT, 0), UPSW_INVALID_ARGUMENT);
}

static void shorter_model(test *t)
{
    upsw_flock_model model = model_in_box(200, UPSW_PERIODIC + 1);
    model.size = offsetof(upsw_flock_model, boundary);
    upsw_flock *flock;
    CHECK_OK(t, upsw_flock_create(t->ctx, &flock, &model, COUNT, 0));
    upsw_flock_destroy(flock);
}

static void state_on_another_card(test *t)
{
    upsw_context *other;
    upsw_array state;
    upsw_options options = upsw_default_options();
    options.backend = UPSW_CUDA;
    options.device = 1;
    if (upsw_create_with(&other, &options) == UPSW_NO_DEVICE) {
        strcpy(t->skipped, " (it needs two cards)");
        return;
    }
    simulation sim = open_simulation(t->ctx, upsw_default_flock_model(), COUNT, 0);
    CHECK_OK(t, upsw_alloc(other, &state, COUNT * UPSW_BOID_FLOATS, UPSW_F32));
    check_refusal(t, upsw_flock_set_state(sim.work.flock, state), "device 1");
    upsw_free(other, state);
    upsw_destroy(other);
    close_simulation(&sim);
}

static void bad_arrays(test *t)
{
    simulation sim = open_simulation(t->ctx, upsw_default_flock_model(), COUNT, 0);
    const struct {
        upsw_status (*call)(upsw_flock *flock, upsw_array array);
        upsw_array good;
    } calls[] = {{upsw_flock_get_state, test_output(t, COUNT * UPSW_BOID_FLOATS, UPSW_F32, 0)},
                 {upsw_flock_set_state, test_output(t, COUNT * UPSW_BOID_FLOATS, UPSW_F32, 0)},
                 {upsw_flock_neighbours, test_output(t, COUNT, UPSW_U32, 0)}};
    for (size_t i = 0; i < sizeof calls / sizeof *calls; i++) {
        upsw_array good = calls[i].good;
        upsw_flock *flock = sim.work.flock;
        check_refusal(t, calls[i].call(flock, upsw_view(NULL, good.count, good.type)), "NULL");
        check_refusal(t, calls[i].call(flock, upsw_slice(good, 0, good.count - 1)), "must have");
        check_refusal(t, calls[i].call(flock, upsw_view(good.data, good.count, UPSW_I32)), "i32");
        check_refusal(t,
                      calls[i].call(flock, upsw_view((char *)good.data + 1, good.count, good.type)),
                      "aligned");
        CHECK_STATUS(t, calls[i].call(NULL, good), UPSW_INVALID_ARGUMENT);
        CHECK(t, test_untouched(t, good));
    }
    CHECK_STATUS(t, upsw_flock_step(NULL, 1), UPSW_INVALID_ARGUMENT);
    CHECK_NO_FAULT(t, check_one_step(&sim, COUNT));
    close_simulation(&sim);
}

/* Each state has two bad boids, and comes once from the host and once from the backend. */
static void bad_boids(test *t)
{
    const struct {
        int lane;
        float value;
    } faults[] = {{0, 1e6f}, {0, NAN}, {1, -15.001f}, {2, INFINITY}, {3, NAN}, {5, -2e9f}};
    const size_t first_bad = 17, second_bad = 290;
    simulation sim = open_simulation(t->ctx, model_in_box(30, UPSW_TELEPORT), COUNT, 0);
    simulation twin = open_simulation(t->ctx, sim.work.model, COUNT, 0);
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        upsw_array state = random_state(t, COUNT, 30, i);
        float(*boids)[UPSW_BOID_FLOATS] = state.data;
        boids[first_bad][faults[i].lane] = boids[second_bad][faults[i].lane] = faults[i].value;
        check_refusal(t, upsw_flock_set_state(sim.work.flock, state), "boid 17 ");
        upsw_status status = upsw_flock_set_state(sim.work.flock, test_input(t, state, 0));
        check_refusal(t, status == UPSW_OK ? upsw_wait(t->ctx) : status, "boid 17");
        CHECK_OK(t, advance(&sim, 1));
        CHECK_OK(t, advance(&twin, 1));
    }
    upsw_array got = random_state(t, COUNT, 0, 0), wanted = random_state(t, COUNT, 0, 0);
    read_state(&sim, got);
    read_state(&twin, wanted);
    CHECK_SAME(t, got, wanted);
    close_simulation(&sim);
    close_simulation(&twin);
}

static void lone_bad_boid(test *t)
{
    const size_t ids[] = {0, 255, 256, COUNT - 1}; /* the ends of the flock, and of a block */
    simulation sim = open_simulation(t->ctx, model_in_box(30, UPSW_TELEPORT), COUNT, 0);
    for (size_t i = 0; i < sizeof ids / sizeof *ids; i++) {
        const short_text name = text_of("boid %zu", ids[i]);
        upsw_array state = random_state(t, COUNT, 30, i);
        upsw_store(state, ids[i] * UPSW_BOID_FLOATS, upsw_real(16));
        check_refusal(t, upsw_flock_set_state(sim.work.flock, state), name.text);
        upsw_status status = upsw_flock_set_state(sim.work.flock, test_input(t, state, 0));
        check_refusal(t, status == UPSW_OK ? upsw_wait(t->ctx) : status, name.text);
    }
    close_simulation(&sim);
}

const test_case refusal_cases[] = {
    {"bad models are refused", bad_models},
    {"a model of an older, shorter struct gets defaults", shorter_model},
    {"a state on another card is refused", state_on_another_card, ONLY_CUDA},
    {"bad arrays are refused, with the data untouched", bad_arrays},
    {"a bad boid is named, and the flock stays as it was", bad_boids},
    {"a lone bad boid is found, even the first or the last", lone_bad_boid},
    {NULL},
};
