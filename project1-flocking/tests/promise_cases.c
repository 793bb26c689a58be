/* The library's promises. A flock outlives a call, so the shared cases of promises.h do not fit. */
#include "cases.h"
#include "common/test/gpu.h"
#include "common/test/promises.h"

#include <pthread.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* A crowded box, where many boids share a cell and their order matters. */
static const float crowded_box = 24;

static size_t usual_count(const test *t)
{
    return t->slow ? 301 : 4099;
}

static upsw_flock *new_flock(test *t, upsw_context *ctx, uint64_t seed)
{
    upsw_flock *flock;
    upsw_flock_model model = model_in_box(crowded_box, UPSW_TELEPORT);
    must(ctx, upsw_flock_create(ctx, &flock, &model, usual_count(t), seed));
    return flock;
}

static upsw_array state_of(test *t, upsw_flock *flock)
{
    upsw_array state = test_host(t, upsw_flock_count(flock) * UPSW_BOID_FLOATS, UPSW_F32);
    CHECK_OK(t, upsw_flock_get_state(flock, state));
    return state;
}

static upsw_array state_after(test *t, upsw_context *ctx, uint64_t seed, size_t steps)
{
    upsw_flock *flock = new_flock(t, ctx, seed);
    CHECK_OK(t, upsw_flock_step(flock, steps));
    upsw_array state = state_of(t, flock);
    upsw_flock_destroy(flock);
    return state;
}

static upsw_context *new_context(upsw_backend backend, int threads)
{
    upsw_context *ctx;
    upsw_options options = upsw_default_options();
    options.backend = backend;
    options.threads = threads;
    must(NULL, upsw_create_with(&ctx, &options));
    return ctx;
}

static void seeding(test *t)
{
    upsw_context *cpu = new_context(UPSW_CPU, 1);
    upsw_array state = state_after(t, t->ctx, 1, 0);
    CHECK_SAME(t, state, state_after(t, cpu, 1, 0));
    CHECK(t, first_difference(state, state_after(t, t->ctx, 2, 0), 0) == 0);
    size_t in_octant[8] = {0};
    for (const boid *each = state.data; each < (boid *)state.data + usual_count(t); each++) {
        vector3 at = each->position;
        CHECK(t, within(at, crowded_box / 2) && within(each->velocity, 0));
        in_octant[(at.x > 0) + 2 * (at.y > 0) + 4 * (at.z > 0)]++;
    }
    double expected = (double)usual_count(t) / 8;
    for (int octant = 0; octant < 8; octant++)
        CHECK(t, fabs((double)in_octant[octant] - expected) < 4 * sqrt(expected));
    upsw_destroy(cpu);
}

static void same_seed_twice(test *t)
{
    size_t count = t->slow ? 200 : 2100, steps = t->slow ? 20 : 1000;
    upsw_array states[2];
    for (int run = 0; run < 2; run++) {
        simulation sim = open_simulation(t->ctx, model_in_box(60, UPSW_TELEPORT), count, 7);
        CHECK_OK(t, advance(&sim, steps));
        states[run] = state_of(t, sim.work.flock);
        close_simulation(&sim);
    }
    CHECK_SAME(t, states[0], states[1]);
}

static void any_thread_count(test *t)
{
    upsw_array wanted = state_after(t, t->ctx, 1, 5);
    for (int threads = 1; threads <= 4; threads++) {
        upsw_context *ctx = new_context(UPSW_CPU, threads);
        CHECK_SAME(t, state_after(t, ctx, 1, 5), wanted);
        upsw_destroy(ctx);
    }
}

/* The second flock has another past. On the way it is read, and its neighbours are counted. */
static void resuming(test *t)
{
    upsw_flock_model model = model_in_box(crowded_box, UPSW_PERIODIC);
    size_t count = usual_count(t);
    upsw_array counts = test_output(t, count, UPSW_U32, 1);
    upsw_array saved = test_output(t, count * UPSW_BOID_FLOATS, UPSW_F32, 1);
    upsw_array wanted = test_host(t, saved.count, UPSW_F32);
    for (const step *method = NULL; (method = next_method(t, method));) {
        simulation whole = open_simulation(t->ctx, model, count, 1);
        simulation resumed = open_simulation(t->ctx, model, count, 2);
        test_context(t, "%s", method->name);
        use_method(&whole, method);
        CHECK_OK(t, advance(&whole, 1));
        read_state(&whole, saved);
        CHECK_OK(t, advance(&whole, 2));
        read_state(&whole, wanted);

        CHECK_OK(t, advance(&resumed, 1));
        use_method(&resumed, method);
        CHECK_OK(t, set_state(&resumed, saved));
        for (int step = 0; step < 2; step++) {
            read_neighbours(&resumed, counts);
            CHECK_OK(t, advance(&resumed, 1));
            read_state(&resumed, saved);
        }
        CHECK_SAME(t, saved, wanted);
        close_simulation(&whole);
        close_simulation(&resumed);
    }
}

static void bounded_memory(test *t)
{
    const float boxes[] = {1e-9f, 1, 200, 1e6f, 1e9f}, radii[] = {0, 0.05f, 5, 1e9f};
    for (size_t i = 0; i < (t->slow ? 4 : 20); i++) {
        size_t count = t->slow ? 100 : (i == 14 ? 1000000 : 1000);
        upsw_flock_model model = model_in_box(boxes[i % 5], i % 2 ? UPSW_PERIODIC : UPSW_TELEPORT);
        model.cohesion.radius = model.separation.radius = model.alignment.radius = radii[i % 4];
        upsw_flock *flock;
        test_context(t, "box %g, radius %g", model.box, radii[i % 4]);
        test_use_budget(t);
        t->budget.limit = 200 * count + (64 << 20);
        if (!CHECK_OK(t, upsw_flock_create(t->ctx, &flock, &model, count, i)))
            continue;
        size_t allocations = t->budget.allocations;
        CHECK_OK(t, upsw_flock_step(flock, 2));
        CHECK_OK(t, upsw_flock_neighbours(flock, test_host(t, count, UPSW_U32)));
        /* So all are still in the box. */
        CHECK_OK(t, upsw_flock_set_state(flock, state_of(t, flock)));
        CHECK(t, t->budget.allocations == allocations);
        upsw_flock_destroy(flock);
    }
}

/* With no room the first allocation fails, and with a byte too few the last one does. */
static void failed_allocation(test *t)
{
    upsw_flock_model model = model_in_box(crowded_box, UPSW_TELEPORT);
    test_use_budget(t);
    upsw_flock *flock = new_flock(t, t->ctx, 1);
    size_t needed = t->budget.bytes;
    upsw_flock_destroy(flock);
    const size_t scratch = t->budget.bytes; /* which the context keeps */
    for (int last = 0; last <= 1; last++) {
        test_use_budget(t);
        t->budget.limit = last ? needed - 1 : 0;
        CHECK_STATUS(t, upsw_flock_create(t->ctx, &flock, &model, usual_count(t), 1),
                     UPSW_OUT_OF_MEMORY);
        CHECK(t, flock == NULL && t->budget.bytes <= (last ? scratch : 0));
        t->budget.limit = SIZE_MAX;
        state_after(t, t->ctx, 1, 1);
    }
}

static void graph_replay(test *t)
{
    void *stream = gpu.new_stream();
    upsw_flock *flock = new_flock(t, t->ctx, 0);
    upsw_array state = test_output(t, usual_count(t) * UPSW_BOID_FLOATS, UPSW_F32, 0);
    upsw_array counts = test_output(t, usual_count(t), UPSW_U32, 0);
    CHECK_OK(t, upsw_set_stream(t->ctx, stream));
    gpu.begin_capture(t->ctx);
    CHECK_OK(t, upsw_flock_set_state(flock, state));
    CHECK_OK(t, upsw_flock_neighbours(flock, counts));
    void *loading = gpu.end_capture(t->ctx);
    gpu.begin_capture(t->ctx);
    CHECK_OK(t, upsw_flock_step(flock, 1));
    CHECK_OK(t, upsw_flock_get_state(flock, state));
    void *stepping = gpu.end_capture(t->ctx);

    for (uint64_t seed = 1; seed <= 2; seed++) {
        CHECK_OK(t, upsw_copy(t->ctx, state_after(t, t->ctx, seed, 0), state));
        gpu.replay(t->ctx, loading);
        CHECK(t, !test_untouched(t, counts));
        for (int step = 0; step < 3; step++)
            gpu.replay(t->ctx, stepping);
        CHECK_SAME(t, state, state_after(t, t->ctx, seed, 3));

        void *memory; /* the scan's scratch moves, but the graphs keep theirs */
        size_t capacity;
        CHECK_OK(t, upsw_chain_memory(t->ctx, seed << 20, &memory, &capacity));
    }
    gpu.free_graph(loading);
    gpu.free_graph(stepping);
    upsw_flock_destroy(flock);
    CHECK_OK(t, upsw_set_stream(t->ctx, NULL));
    gpu.free_stream(stream);
}

static void changing_streams(test *t)
{
    void *streams[] = {gpu.new_stream(), gpu.new_stream()};
    upsw_flock *flock = new_flock(t, t->ctx, 1);
    for (int step = 0; step < 4; step++) {
        CHECK_OK(t, upsw_set_stream(t->ctx, streams[step % 2]));
        if (step == 0 && !t->slow)
            gpu.keep_busy(streams[0]);
        CHECK_OK(t, upsw_flock_step(flock, 1));
    }
    CHECK_OK(t, upsw_set_stream(t->ctx, NULL));
    CHECK_SAME(t, state_of(t, flock), state_after(t, t->ctx, 1, 4));
    upsw_flock_destroy(flock);
    gpu.free_stream(streams[0]);
    gpu.free_stream(streams[1]);
}

/* The thread has a test of its own, whose argument is the wanted state. */
static void *work_on_thread(void *own_test)
{
    test *t = own_test;
    t->ctx = new_context(t->backend, 2);
    CHECK_SAME(t, state_after(t, t->ctx, 1, 3), *(const upsw_array *)t->argument);
    test_release(t);
    upsw_destroy(t->ctx);
    return NULL;
}

static void several_threads(test *t)
{
    enum { THREADS = 3 };
    upsw_array wanted = state_after(t, t->ctx, 1, 3);
    test tests[THREADS];
    pthread_t ids[THREADS];
    for (int i = 0; i < THREADS; i++) {
        tests[i] = (test){.backend = t->backend, .slow = t->slow, .argument = &wanted};
        if (pthread_create(&ids[i], NULL, work_on_thread, &tests[i]) != 0)
            quit(EXIT_FAILED, "cannot start a thread");
    }
    for (int i = 0; i < THREADS; i++)
        CHECK(t, pthread_join(ids[i], NULL) == 0 && tests[i].failures == 0);
}

static void forked_child(test *t)
{
    const unsigned seconds_until_hung = 60;
    upsw_context *ctx = new_context(UPSW_CPU, 4);
    upsw_array wanted = state_after(t, ctx, 1, 2), got = test_host(t, wanted.count, UPSW_F32);
    upsw_flock *flock = new_flock(t, ctx, 1);
    pid_t child = fork();
    if (child == 0) {
        alarm(seconds_until_hung);
        _exit(upsw_flock_step(flock, 2) != UPSW_OK || upsw_flock_get_state(flock, got) != UPSW_OK ||
              memcmp(got.data, wanted.data, upsw_bytes(got)) != 0);
    }
    int status;
    CHECK(t, child > 0 && waitpid(child, &status, 0) == child && status == 0);
    upsw_flock_destroy(flock);
    upsw_destroy(ctx);
}

static void *make_and_step(void *own_test)
{
    test *t = own_test;
    return state_after(t, t->ctx, 1, 2).data;
}

static void small_stack(test *t)
{
    on_small_stack(t, make_and_step, t);
}

const test_case promise_cases[] = {
    {"a seed spreads resting boids alike on both backends", seeding},
    {"the same seed twice gives the same bits", same_seed_twice},
    {"every thread count gives the same bits", any_thread_count, ONLY_CPU},
    {"a resumed flock gives the bits of an unbroken one", resuming},
    {"any box and radius fit the promised memory, allocated once", bounded_memory},
    {"a failed allocation leaks nothing and spoils no context", failed_allocation},
    {"a graph replays on new data, as scratch grows", graph_replay, ONLY_CUDA},
    {"a new stream waits for the old one", changing_streams, ONLY_CUDA},
    {"contexts work on several threads at once", several_threads},
    {"a thread needs only 64 KiB of stack", small_stack, ONLY_CPU},
    {"a forked child can step a flock", forked_child, ONLY_CPU},
    {NULL},
};
