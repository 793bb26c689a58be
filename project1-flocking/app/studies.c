/* Each row is the time of one step, after which the method is checked against the reference. */
#include "studies.h"

#include "candidates.h"
#include "checking.h"
#include "common/bench/timer.h"

#include <stdlib.h>
#include <string.h>

/* Checking a boid reads the whole flock. */
enum { CHECKED_BOIDS = 64 };

/* The emulator only shows that the studies run. */
static size_t scaled_count(size_t count)
{
    return UPSW_EMULATED ? count / 2000 : count;
}

static bool has_room(const bench *b, size_t count)
{
    return bench_fits(b, count * (sizeof(boid) + 2 * sizeof(uint32_t)));
}

/* A simulation, and the state in backend memory that each timed run starts from. */
typedef struct {
    simulation sim;
    upsw_array start;
} course;

static course open_course(simulation sim, size_t steps_before)
{
    course made = {sim};
    must(sim.ctx,
         upsw_alloc(sim.ctx, &made.start, (size_t)sim.work.count * UPSW_BOID_FLOATS, UPSW_F32));
    must(sim.ctx, advance(&made.sim, steps_before));
    read_state(&made.sim, made.start);
    return made;
}

static void close_course(course *each)
{
    upsw_free(each->sim.ctx, each->start);
    close_simulation(&each->sim);
}

typedef struct {
    course *each;
    size_t untimed_steps, timed_steps;
} stretch;

static double run_stretch(const void *argument)
{
    const stretch *s = argument;
    simulation *sim = &s->each->sim;
    must(sim->ctx, set_state(sim, s->each->start));
    must(sim->ctx, advance(sim, s->untimed_steps));
    return time_steps(sim, s->timed_steps);
}

/* Every run starts from the same state, and then takes its untimed steps. */
static double time_a_step(course *each, size_t untimed_steps, size_t timed_steps)
{
    const stretch s = {each, untimed_steps, timed_steps};
    return (UPSW_EMULATED ? run_stretch(&s) : steady_median(run_stretch, &s)) / (double)timed_steps;
}

static bool passes(bench *b, const simulation *sim, short_text fault)
{
    if (fault.text[0]) {
        printf("FAILED: %s on %u boids: %s\n", sim->method->name, sim->work.count, fault.text);
        b->failures++;
    }
    return !fault.text[0];
}

static result_row row_for(const simulation *sim, double microseconds)
{
    return (result_row){.name = text_of("box %g", sim->work.model.box),
                        .step = sim->method->name,
                        .count = sim->work.count,
                        .block_size = sim->method->kind == IN_BLOCKS ? sim->block_size : 0,
                        .microseconds = microseconds};
}

/* The parameter is the mean speed at the end. */
static void time_known_flock(bench *b, upsw_context *ctx, const known_flock *known)
{
    if (!ctx || !bench_wants(b, library_step(ctx)) || !has_room(b, known->count))
        return;
    course each = open_course(open_known_flock(ctx, known), 0);
    result_row row = row_for(&each.sim, time_a_step(&each, 0, KNOWN_STEPS));
    double mean_speed = measure_flock(&each.sim).mean_speed;
    row.parameter = text_of("%.3f", mean_speed);
    if (passes(b, &each.sim, check_mean_speed(known, mean_speed)) &&
        passes(b, &each.sim, check_one_step(&each.sim, CHECKED_BOIDS)))
        bench_record(b, row);
    close_course(&each);
}

static void study_headline(bench *b)
{
    for (int i = 0; i < KNOWN_FLOCKS && !UPSW_EMULATED; i++)
        time_known_flock(b, b->gpu, &known_flocks[i]);
}

static void study_two_threads(bench *b)
{
    upsw_context *cpu;
    upsw_options options = upsw_default_options();
    options.backend = UPSW_CPU;
    options.threads = 2;
    must(NULL, upsw_create_with(&cpu, &options));
    time_known_flock(b, cpu, &known_flocks[0]);
    upsw_destroy(cpu);
}

/* The parameter is all that a fresh context allocates for the flock and its steps, in bytes. */
static void weigh_flock(bench *b, upsw_context *ctx, size_t count, float box, float radius)
{
    if (!bench_wants(b, library_step(ctx)) || !has_room(b, count))
        return;
    upsw_flock_model model = upsw_default_flock_model();
    model.box = box;
    model.cohesion.radius = model.alignment.radius = radius;
    model.separation.radius = 0.6f * radius;
    model.time_step = 0.04f * radius;
    test scales = {.backend = upsw_backend_of(ctx)};
    test_use_budget(&scales);
    simulation sim = open_simulation(scales.ctx, model, count, 0);
    must(sim.ctx, advance(&sim, 1));
    size_t bytes = scales.budget.bytes, promised = 200 * count + (64 << 20);

    course each = open_course(sim, 0);
    result_row row = row_for(&each.sim, time_a_step(&each, 1, 1));
    row.name = text_of("box %.0f radius %g", box, radius);
    row.parameter = text_of("%zu", bytes);
    if (passes(b, &each.sim, bytes < promised ? text_of("%s", "") : text_of("%zu bytes", bytes)) &&
        passes(b, &each.sim, check_one_step(&each.sim, CHECKED_BOIDS)))
        bench_record(b, row);
    close_course(&each);
    upsw_destroy(scales.ctx);
}

static void study_memory(bench *b)
{
    upsw_context *ctx = b->gpu ? b->gpu : b->cpu;
    const size_t million = scaled_count(1000000);
    weigh_flock(b, ctx, million / 50, 200, 5);
    weigh_flock(b, ctx, million, 200, 5);
    weigh_flock(b, ctx, million, 1, 0.05f);
    weigh_flock(b, ctx, million, 1e6f, 5);
    if (b->gpu)
        weigh_flock(b, ctx, 10 * million, 430, 5);
}

/* The other studies start half way through the headline's run, when flocks have formed. */
static course open_formed_flock(upsw_context *ctx, size_t count)
{
    return open_course(open_simulation(ctx, upsw_default_flock_model(), scaled_count(count), 0),
                       UPSW_EMULATED ? 1 : FORMING_STEPS);
}

/* A row without a step, if the method is left out or wrong. The untimed step brings the library's
 * boids back into cell order. Short steps are timed ten at a time, as a program would queue them.
 */
static result_row time_method(bench *b, course *each, const step *method, int block_size)
{
    const size_t most_for_short_steps = 200000;
    simulation *sim = &each->sim;
    bool naive = strstr(method->name, "naive");
    if (!bench_wants(b, method) || !runs_on(method, sim->ctx) ||
        is_too_slow(method, sim->work.count))
        return (result_row){0};

    use_method(sim, method);
    sim->block_size = option_block_size(b->args, block_size);
    bool is_short = !naive && method->kind != ON_CPU && sim->work.count <= most_for_short_steps;
    result_row row = row_for(sim, time_a_step(each, !naive, is_short ? 10 : 1));
    return passes(b, sim, check_one_step(sim, CHECKED_BOIDS)) ? row : (result_row){0};
}

static void record(bench *b, result_row row)
{
    if (row.step)
        bench_record(b, row);
}

static void time_all_methods(bench *b, upsw_context *ctx, size_t count)
{
    course each = open_formed_flock(ctx, count);
    for (const step *method = flock_steps; method->name; method++)
        record(b, time_method(b, &each, method, FLOCK_BLOCK_SIZE));
    close_course(&each);
}

static void study_flock_sizes(bench *b)
{
    const size_t counts[] = {2000, 5000, 20000, 50000, 100000, 200000, 500000, 1000000, 2000000};
    const size_t most_for_cpu = 200000;
    for (size_t i = 0; i < sizeof counts / sizeof *counts && has_room(b, counts[i]); i++) {
        if (b->gpu)
            time_all_methods(b, b->gpu, counts[i]);
        if (counts[i] <= most_for_cpu && b->args->backend != UPSW_CUDA)
            time_all_methods(b, b->cpu, counts[i]);
    }
}

static void study_blocks(bench *b)
{
    const size_t counts[] = {5000, 20000, 100000, 1000000};
    const char *const names[] = {"naive", "scattered", "coherent", "shared", "library", NULL};
    for (size_t i = 0; b->gpu && i < sizeof counts / sizeof *counts && has_room(b, counts[i]);
         i++) {
        course each = open_formed_flock(b->gpu, counts[i]);
        for (const char *const *name = names; *name; name++) {
            const step *method = find_step(flock_steps, *name);
            bool sweeps = method->kind == IN_BLOCKS && !option_text(b->args, "block-size");
            for (int block_size = 32; block_size <= (sweeps ? 1024 : 32); block_size *= 2)
                record(b, time_method(b, &each, method, block_size));
        }
        close_course(&each);
    }
}

/* Two rows with one time. Their parameters are the candidates that a boid tests, and the share of
 * the warps' lanes that have one to test. */
static void time_search(bench *b, course *each, const char *name, search_kind kind)
{
    result_row row = time_method(b, each, find_step(flock_steps, name), FLOCK_BLOCK_SIZE);
    if (!row.step)
        return;
    search_work work = {0};
#if UPSW_WITH_CUDA
    const simulation *sim = &each->sim;
    problem p = {sim->ctx, each->start, .block_size = sim->block_size, .details = &sim->work};
    must(sim->ctx, count_search_work(&p, kind, &work));
#endif
    row.name = text_of("candidates");
    row.parameter = text_of("%.1f", (double)work.candidates / (double)row.count);
    record(b, row);
    row.name = text_of("busy lanes");
    row.parameter = text_of("%.3f", (double)work.candidates / (double)work.lane_turns);
    record(b, row);
}

static void study_cells(bench *b)
{
    const size_t counts[] = {20000, 200000, 2000000};
    for (size_t i = 0; b->gpu && i < sizeof counts / sizeof *counts && has_room(b, counts[i]);
         i++) {
        course each = open_formed_flock(b->gpu, counts[i]);
        time_search(b, &each, "coherent_8", SEARCH_8);
        time_search(b, &each, "coherent", SEARCH_27);
        time_search(b, &each, "coherent_reach", SEARCH_REACH);
        close_course(&each);
    }
}

static void time_early_steps(bench *b, const char *name, simulation sim, size_t steps)
{
    course each = open_course(sim, 0);
    result_row row = row_for(&each.sim, time_a_step(&each, 0, UPSW_EMULATED ? 1 : steps));
    row.name = text_of("%s", name);
    if (passes(b, &each.sim, check_one_step(&each.sim, CHECKED_BOIDS)))
        bench_record(b, row);
    close_course(&each);
}

static void study_options(bench *b)
{
    const size_t counts[] = {scaled_count(1000000), scaled_count(10000000)};
    if (!b->gpu)
        return;
    upsw_flock_model model = upsw_default_flock_model();
    time_early_steps(b, "100 flocks", open_members(b->gpu, model, scaled_count(100000) / 100, 100),
                     KNOWN_STEPS);
    model.noise = 0.1f;
    model.field_of_view = 270;
    for (int i = 0; i < 2 && has_room(b, counts[i]); i++, model.box = 430)
        time_early_steps(b, "noise and a field of view",
                         open_simulation(b->gpu, model, counts[i], 0), KNOWN_STEPS);
}

/* Each boid has about 6 neighbours, in a cube of the `side` or along a line. */
static void time_shape(bench *b, const char *name, bool in_line, float widening)
{
    const size_t count = scaled_count(300000), steps = 10;
    const float side = in_line ? (float)count * 10 / 6 : cbrtf((float)count * 523.6f / 6);
    upsw_flock_model model = upsw_default_flock_model();
    model.box = side * widening;
    simulation sim = open_simulation(b->gpu, model, count, 0);
    const upsw_array state = host_state(count);
    read_state(&sim, state);
    for (boid *each = state.data; each < (boid *)state.data + count; each++)
        each->position =
            in_line ? (vector3){0, 0, each->position.z} : scaled(each->position, 1 / widening);
    must(sim.ctx, set_state(&sim, state));
    free(state.data);
    time_early_steps(b, name, sim, steps);
}

static void study_cliffs(bench *b)
{
    if (b->gpu) {
        time_shape(b, "filling the box", false, 1);
        time_shape(b, "in a box 100 times as wide", false, 100);
        time_shape(b, "in a line along z", true, 1);
    }
    upsw_flock_model model = upsw_default_flock_model();
    model.box = 30;
    for (; model.boundary <= UPSW_PERIODIC; model.boundary++)
        time_early_steps(b,
                         model.boundary == UPSW_PERIODIC ? "one CPU thread, periodic"
                                                         : "one CPU thread, teleporting",
                         open_simulation(b->one_thread, model, scaled_count(20000), 0), 1);
}

const study studies[] = {
    {"headline", "the library's first 200 steps, and the mean speed after them", study_headline},
    {"cpu", "the same for 20,000 boids on two CPU threads", study_two_threads},
    {"options", "noise and a field of view, and many flocks at once", study_options},
    {"cliffs", "flocks of awkward shapes, each beside its plain case", study_cliffs},
    {"lists", "neighbour lists of 2^20 points", study_lists},
    {"vicsek", "polarisation against noise, in flocks of up to a million", study_vicsek},
    {"memory", "the bytes that the library allocates", study_memory},
    {"sizes", "every method, as the box fills", study_flock_sizes},
    {"block-sizes", "flock size, block size and method", study_blocks},
    {"cells", "the candidates and busy lanes of each search, at three densities", study_cells},
    {NULL},
};
