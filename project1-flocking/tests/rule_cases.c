/* The rules on one or two boids, with answers worked out by hand, for every method. */
#include "cases.h"

/* The boids lie and move along one axis. */
typedef struct {
    float box;
    upsw_boundary boundary;
    size_t count;
    float places[2], speeds[2];
    float wanted_speeds[2], wanted_places[2];
} example;

static upsw_array state_along(test *t, int axis, size_t count, const float *places,
                              const float *speeds)
{
    upsw_array state = test_host(t, count * UPSW_BOID_FLOATS, UPSW_F32);
    float(*boids)[2][3] = state.data;
    for (size_t id = 0; id < count; id++)
        for (int each = 0; each < 3; each++) {
            boids[id][0][each] = each == axis ? places[id] : 0;
            boids[id][1][each] = each == axis ? speeds[id] : 0;
        }
    return state;
}

static void try_example(test *t)
{
    const example *given = t->argument;
    simulation sim =
        open_simulation(t->ctx, model_in_box(given->box, given->boundary), given->count, 0);
    upsw_array got = test_host(t, given->count * UPSW_BOID_FLOATS, UPSW_F32);
    for (const step *method = NULL; (method = next_method(t, method));) {
        use_method(&sim, method);
        for (int axis = 0; axis < (t->slow && method->kind == IN_BLOCKS ? 1 : 3); axis++) {
            test_context(t, "%s, axis %d", method->name, axis);
            CHECK_OK(t, set_state(&sim, state_along(t, axis, given->count, given->places,
                                                    given->speeds)));
            CHECK_OK(t, advance(&sim, 1));
            read_state(&sim, got);
            CHECK_CLOSE(
                t, got,
                state_along(t, axis, given->count, given->wanted_places, given->wanted_speeds),
                1e-6);
        }
    }
    close_simulation(&sim);
}

/* Pairs just within the radius, sliding over the cells' edges a float at a time. */
static void pairs_across_edges(test *t)
{
    enum { ROWS = 15, PAIRS = ROWS * ROWS };
    for (upsw_boundary boundary = UPSW_TELEPORT; boundary <= UPSW_PERIODIC; boundary++) {
        for (int axis = 0; axis < 3; axis++) {
            simulation sim = open_simulation(t->ctx, model_in_box(200, boundary), 2 * PAIRS, 0);
            flock_grid grid = ladder_grid(&sim.work.model, 2 * PAIRS, 1);
            upsw_array state = random_state(t, 2 * PAIRS, 0, 0);
            upsw_array wanted = test_host(t, 2 * PAIRS, UPSW_U32);
            float(*boids)[UPSW_BOID_FLOATS] = state.data;
            for (int id = 0; id < 2 * PAIRS; id++) {
                int edge = id / 2 / ROWS, nudge = id / 2 % ROWS;
                float first = (float)(2 * edge + 1) * grid.row_width - 100;
                first = roundf(first * 0x1p17f + (float)nudge - 0.5f * ROWS) * 0x1p-17f;
                boids[id][axis] = id % 2 ? first + (5 - 0x1p-17f) : first;
                boids[id][(axis + 1) % 3] = (float)(12 * edge - 90);
                boids[id][(axis + 2) % 3] = (float)(12 * nudge - 90);
                store_whole(wanted, id, 1);
            }
            upsw_array counts = test_output(t, 2 * PAIRS, UPSW_U32, 0);
            test_context(t, "boundary %d, axis %d", boundary, axis);
            CHECK_OK(t, set_state(&sim, state));
            read_neighbours(&sim, counts);
            CHECK_SAME(t, counts, wanted);
            close_simulation(&sim);
        }
    }
}

static void statistics_by_hand(test *t)
{
    simulation sim = open_simulation(t->ctx, upsw_default_flock_model(), 4, 0);
    boid boids[] = {{{0, 0, 0}, {0.5f, 0, 0}},
                    {{4, 0, 0}, {0, 1, 0}},
                    {{8, 0, 0}, {0, -0.5f, 0}},
                    {{50, 0, 0}, {0, 0, 0}}};
    CHECK_OK(t, set_state(&sim, upsw_view(boids, 4 * UPSW_BOID_FLOATS, UPSW_F32)));
    flock_statistics found = measure_flock(&sim);
    CHECK(t, found.mean_speed == 0.5 && found.polarisation == 0.25 && found.mean_neighbours == 1);
    close_simulation(&sim);
}

// clang-format off
#define EXAMPLE(name, ...) {name, try_example, 0, &(const example){__VA_ARGS__}}

const test_case rule_cases[] = {
    EXAMPLE("boids 4 apart cohere",
            200, UPSW_TELEPORT, 2, {-2, 2}, {0, 0}, {0.04f, -0.04f}, {-1.992f, 1.992f}),
    EXAMPLE("boids exactly 5 apart are not neighbours",
            200, UPSW_TELEPORT, 2, {-2, 3}, {0, 0}, {0, 0}, {-2, 3}),
    EXAMPLE("boids exactly 3 apart do not separate",
            200, UPSW_TELEPORT, 2, {1, 4}, {0, 0}, {0.03f, -0.03f}, {1.006f, 3.994f}),
    EXAMPLE("a boid alone stays at rest",
            200, UPSW_TELEPORT, 1, {7}, {0}, {0}, {7}),
    EXAMPLE("two boids at one point stay at rest",
            200, UPSW_TELEPORT, 2, {7, 7}, {0, 0}, {0, 0}, {7, 7}),
    EXAMPLE("two boids at one point align",
            200, UPSW_TELEPORT, 2, {0, 0}, {0.5f, 0}, {0.5f, 0.05f}, {0.1f, 0.01f}),
    EXAMPLE("speed is limited",
            200, UPSW_TELEPORT, 1, {0}, {-30}, {-1}, {-0.2f}),
    EXAMPLE("a neighbour counts once in a small periodic box",
            10, UPSW_PERIODIC, 2, {-1, 1}, {0, 0}, {-0.18f, 0.18f}, {-1.036f, 1.036f}),
    EXAMPLE("boids see through a periodic wall",
            100, UPSW_PERIODIC, 2, {-49, 49}, {0, 0}, {0.18f, -0.18f}, {-48.964f, 48.964f}),
    EXAMPLE("boids do not see through a teleporting wall",
            100, UPSW_TELEPORT, 2, {-49, 49}, {0, 0}, {0, 0}, {-49, 49}),
    EXAMPLE("boids may rest exactly on the walls",
            200, UPSW_TELEPORT, 2, {-100, 100}, {0, 0}, {0, 0}, {-100, 100}),
    EXAMPLE("a boid that passes a wall is put on the opposite one",
            200, UPSW_TELEPORT, 2, {-100, 100}, {-1, 1}, {-1, 1}, {100, -100}),
    EXAMPLE("opposite periodic walls are one place, and positions wrap",
            200, UPSW_PERIODIC, 2, {-100, 100}, {0, 0.5f}, {0.05f, 0.5f}, {-99.99f, -99.9f}),
    {"neighbours are found across every edge of a cell", pairs_across_edges},
    {"the statistics of four boids", statistics_by_hand},
    {NULL},
};
// clang-format on
