/* Every method against the all-pairs reference, and the library against known results. */
#include "cases.h"

/* The reference takes the square of the count, so a large flock is sampled. */
enum { MOST_CHECKED = 1000 };

/* All pairs take the CPU long, and the emulator far longer. */
static size_t large_count(const test *t)
{
    return t->slow ? 501 : (t->backend == UPSW_CPU ? 3001 : 10007);
}

static void check_methods(test *t, upsw_flock_model model, upsw_array state, int block_size)
{
    simulation sim = open_simulation(t->ctx, model, state.count / UPSW_BOID_FLOATS, 0);
    sim.block_size = block_size;
    for (const step *method = NULL; (method = next_method(t, method));) {
        test_context(t, "%s, %u boids, box %g, boundary %d, blocks of %d", method->name,
                     sim.work.count, model.box, model.boundary, block_size);
        use_method(&sim, method);
        CHECK_OK(t, set_state(&sim, state));
        CHECK_NO_FAULT(t, check_one_step(&sim, MOST_CHECKED));
    }
    close_simulation(&sim);
}

static void check_both_boundaries(test *t, upsw_flock_model model, size_t count, float spread)
{
    for (model.boundary = UPSW_TELEPORT; model.boundary <= UPSW_PERIODIC; model.boundary++)
        check_methods(t, model, random_state(t, count, spread, count), FLOCK_BLOCK_SIZE);
}

/* The argument is the mean count of neighbours. */
static void at_density(test *t)
{
    const double sphere = 4 * M_PI / 3 * 5 * 5 * 5;
    size_t count = large_count(t);
    float box = roundf(cbrt((double)count * sphere / *(const double *)t->argument));
    check_both_boundaries(t, model_in_box(box, UPSW_TELEPORT), count, box);
}

/* From a box that every boid sees all of, to one of four rows. */
static void small_boxes(test *t)
{
    const float boxes[] = {1, 10, 15.5f, 7, 12, 15, 21, 31};
    for (size_t i = 0; i < (t->slow ? 3 : sizeof boxes / sizeof *boxes); i++)
        check_both_boundaries(t, model_in_box(boxes[i], UPSW_TELEPORT), 100, boxes[i]);
}

static void extreme_boxes(test *t)
{
    upsw_flock_model tiny = model_in_box(1, UPSW_TELEPORT);
    tiny.cohesion.radius = tiny.alignment.radius = 0.05f;
    tiny.separation.radius = 0.03f;
    check_both_boundaries(t, tiny, t->slow ? 300 : large_count(t), 1);
    check_both_boundaries(t, model_in_box(1e6f, UPSW_TELEPORT), t->slow ? 100 : 2000, 30);
}

/* Each rule in turn has the largest radius, or none. A long step may cross the box twice. */
static void other_models(test *t)
{
    const upsw_flock_model models[] = {
        {sizeof *models, {7, 0.02f}, {2, 0.3f}, {4, 0.5f}, 2, 0.1f, 40},
        {sizeof *models, {0, 0.01f}, {6, 0.01f}, {3, -0.2f}, 0.5f, 200, 40},
        {sizeof *models, {0, 1}, {0, 1}, {0, 1}, 1, 0.2f, 40},
        {sizeof *models, {3, -0.1f}, {0, 0.1f}, {8, 0.1f}, 10, 1, 40},
        {sizeof *models, {1e9f, 0.01f}, {3, 0.1f}, {0, 0.1f}, 0, 0, 40},
    };
    for (size_t i = 0; i < (t->slow ? 3 : sizeof models / sizeof *models); i++)
        check_both_boundaries(t, models[i], t->slow ? 200 : 1500, 40);
}

static void awkward_counts(test *t)
{
    upsw_flock_model model = model_in_box(30, UPSW_PERIODIC);
    for (size_t count = 0; count <= 1; count++)
        check_methods(t, model, random_state(t, count, model.box, 1), FLOCK_BLOCK_SIZE);
    for (int block_size = 32; block_size <= 1024; block_size *= t->slow ? 32 : 2) {
        model.boundary = model.boundary == UPSW_PERIODIC ? UPSW_TELEPORT : UPSW_PERIODIC;
        check_methods(t, model, random_state(t, block_size + 1, model.box, 1), block_size);
    }
}

/* After some steps the library's boids are out of their first order, and some lie on the walls. */
static void formed_flocks(test *t)
{
    for (upsw_boundary boundary = UPSW_TELEPORT; boundary <= UPSW_PERIODIC; boundary++) {
        size_t count = t->slow ? 200 : 5000;
        simulation sim =
            open_simulation(t->ctx, model_in_box(t->slow ? 24 : 80, boundary), count, 3);
        upsw_array state = test_host(t, count * UPSW_BOID_FLOATS, UPSW_F32);
        CHECK_OK(t, advance(&sim, t->slow ? 10 : 100));
        read_state(&sim, state);
        check_methods(t, sim.work.model, state, FLOCK_BLOCK_SIZE);
        close_simulation(&sim);
    }
}

static void check_known_flock(test *t, const known_flock *known)
{
    simulation sim = open_known_flock(t->ctx, known);
    test_context(t, "%zu boids", known->count);
    CHECK_OK(t, advance(&sim, KNOWN_STEPS));
    CHECK_NO_FAULT(t, check_mean_speed(known, measure_flock(&sim).mean_speed));
    CHECK_NO_FAULT(t, check_one_step(&sim, 100));
    close_simulation(&sim);
}

static void smallest_known_flock(test *t)
{
    check_known_flock(t, &known_flocks[0]);
}

/* The two of millions would take a CPU minutes. */
static void all_known_flocks(test *t)
{
    for (int i = 0; i < (t->backend == UPSW_CPU ? 2 : KNOWN_FLOCKS); i++)
        check_known_flock(t, &known_flocks[i]);
}

const test_case method_cases[] = {
    {"every method is right in a sparse flock", at_density, 0, &(const double){1.5}},
    {"every method is right in a dense flock", at_density, 0, &(const double){60}},
    {"every method is right in boxes of few cells", small_boxes},
    {"every method is right in boxes of side 1 and 10^6", extreme_boxes},
    {"every method is right for other radii, weights and speeds", other_models},
    {"every method is right at awkward counts and block sizes", awkward_counts},
    {"every method is right once flocks have formed", formed_flocks},
    {"20,000 boids reach their known mean speed", smallest_known_flock, ONLY_CPU},
    {"flocks of up to ten million reach their known mean speeds", all_known_flocks, LARGE},
    {NULL},
};
