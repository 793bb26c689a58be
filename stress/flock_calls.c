/* The calls of flock.h: a state is set, its neighbours are counted, and one step is read back. */
#include "call.h"
#include "project1-flocking/app/reference_model.h"

#include <math.h>
#include <upsweep/device/runtime.h>

/* Boids start on a lattice where distances are exact, so rounding cannot decide who is a neighbour.
 * The box is an odd number of spacings, so no boid has two nearest images. */
static const float spacing = 0x1p-6f;

static upsw_flock_rule draw_rule(call *c)
{
    float radius = (float)draw_below(c, 17) / 2;
    return (upsw_flock_rule){radius, (float)draw_below(c, 41) / 100 - 0.1f};
}

static void draw_options(call *c, upsw_flock_model *model)
{
    model->kind = one_in(c, 4) ? UPSW_VICSEK : UPSW_BOIDS;
    model->steering = draw_below(c, UPSW_MATCH_VELOCITY + 1);
    model->field_of_view = one_in(c, 2) ? 360 : 181;
    model->min_speed = one_in(c, 2) ? 0.25f : 0;
    model->noise = (float)draw_below(c, 8);
    model->predator.radius = (float)draw_below(c, 2) * model->box / 3;
    model->predator_position[1] = 0.4f * model->box;
    describe(c, ", kind %d, view %g, noise %g", model->kind, model->field_of_view, model->noise);
}

static void draw_flock(call *c)
{
    const size_t items_per_boid = 8; /* a boid costs far more than an item */
    upsw_flock_model *model = &c->model;
    c->k = one_in(c, 3) ? draw_up_to(c, MOST_PLACES) : 1; /* flocks, whose seeds are the places */
    const size_t size = c->count / items_per_boid / c->k;
    for (size_t member = 0; member < c->k; member++)
        c->places[member] = c->key + member;
    const bool flat = one_in(c, 4);
    c->count = size * c->k;
    double room_each = 8 * (double)draw_up_to(c, 1000);
    int64_t reach =
        (int64_t)(pow(room_each * (double)(size + 1), flat ? 0.5 : 1.0 / 3) / 2 / spacing);
    *model = upsw_default_flock_model();
    model->cohesion = draw_rule(c);
    model->separation = draw_rule(c);
    model->alignment = draw_rule(c);
    model->box = (float)(2 * reach * (one_in(c, 4) ? 20 : 1) + 1) * spacing;
    model->dimensions = flat ? 2 : 3;
    if (one_in(c, 2))
        draw_options(c, model);
    model->boundary = draw_below(c, UPSW_PERIODIC + 1);
    c->on_host = one_in(c, 4);
    describe(c, ", %zu flocks, flat %d, box %g, boundary %d, on host %d", c->k, flat, model->box,
             model->boundary, c->on_host);

    upsw_array state = add_input(c, IN, test_host(c->t, c->count * UPSW_BOID_FLOATS, UPSW_F32));
    float *floats = fill_between(state, c->data_seed, -reach, reach).data;
    for (size_t i = 0; i < state.count; i++)
        floats[i] *= flat && i % 3 == 2 ? 0 : i % UPSW_BOID_FLOATS < 3 ? spacing : 1 / (float)reach;
    add_output_maybe_over(c, OUT, state.count, IN);
    add_output(c, SECOND_OUT, c->count, UPSW_U32);
}

static upsw_status run_flock(upsw_context *ctx, call *c, const upsw_array *a)
{
    if (!c->flock)
        UPSW_TRY(upsw_flock_create_many(ctx, &c->flock, &c->model, c->count / c->k,
                                        UPSW_ARRAY(c->places, c->k)));
    UPSW_TRY(upsw_flock_set_state(c->flock, a[IN]));
    UPSW_TRY(upsw_flock_neighbours(c->flock, a[SECOND_OUT]));
    UPSW_TRY(upsw_flock_step(c->flock, 1));
    return upsw_flock_get_state(c->flock, a[OUT]);
}

/* Rounding may decide whether a boid has passed a wall, so opposite walls count as one place. */
static bool is_near(const float *got, reference_boid wanted, float box)
{
    const double tolerance = wanted.by_rounding ? INFINITY : 1e-4 * fmax(wanted.stretch / 10, 1);
    bool near = true;
    for (int axis = 0; axis < 3; axis++)
        near =
            near && fabs(got[3 + axis] - wanted.velocity[axis]) <= tolerance &&
            fabs(remainder(got[axis] - wanted.position[axis], box)) <= tolerance + box * 0x1p-23 &&
            fabsf(got[axis]) <= box / 2;
    return near;
}

/* The reference visits the whole flock for each boid, so a large one is sampled. */
static void judge_flock(const call *c, const upsw_array *got)
{
    const size_t most_pairs = 1 << 18, fewest_boids = 8;
    const upsw_flock_model *m = &c->model;
    const size_t size = c->count / c->k,
                 stride = 1 + c->count / (most_pairs / (size + 1) + fewest_boids);
    uint64_t steps = 0;
    check_that(c->t, upsw_flock_get_steps(c->flock, &steps) == UPSW_OK, "the steps", __FILE__,
               __LINE__);
    for (size_t id = c->data_seed % stride; id < c->count; id += stride) {
        const reference_model plain = for_reference(m, c->places[id / size], steps - 1);
        const float *own_flock =
            (const float *)c->operands[IN].items.data + (id - id % size) * UPSW_BOID_FLOATS;
        reference_boid wanted = reference_step_boid(&plain, own_flock, size, id % size);
        if (upsw_load(got[SECOND_OUT], id).u64 != wanted.neighbours ||
            !is_near((float *)got[OUT].data + id * UPSW_BOID_FLOATS, wanted, m->box))
            check_that(c->t, false, text_of("boid %zu is wrong", id).text, __FILE__, __LINE__);
    }
}

const family flocks = {"flock", draw_flock, run_flock, judge_flock};
