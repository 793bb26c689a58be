/* Checking, reading and changing a flock's model, and its members' seeds and noises. */
#include "common/lib/checks.h"
#include "flock_job.h"

#include <stdlib.h>

static upsw_status check_model(upsw_context *ctx, const upsw_flock_model *model)
{
    if ((unsigned)model->boundary > UPSW_PERIODIC)
        return UPSW_REFUSE(ctx, "%d is not a upsw_boundary", (int)model->boundary);
    if ((unsigned)model->kind > UPSW_VICSEK)
        return UPSW_REFUSE(ctx, "%d is not a upsw_flock_kind", (int)model->kind);
    if ((unsigned)model->steering > UPSW_MATCH_VELOCITY)
        return UPSW_REFUSE(ctx, "%d is not a upsw_steering", (int)model->steering);
    if (model->dimensions != 2 && model->dimensions != 3)
        return UPSW_REFUSE(ctx, "the dimensions are %d, but must be 2 or 3", model->dimensions);

    const float heaviest = 1000;
    const struct {
        const char *name;
        float value, least, most;
    } numbers[] = {
        {"cohesion radius", model->cohesion.radius, 0, FLOCK_LARGEST},
        {"separation radius", model->separation.radius, 0, FLOCK_LARGEST},
        {"alignment radius", model->alignment.radius, 0, FLOCK_LARGEST},
        {"cohesion weight", model->cohesion.weight, -heaviest, heaviest},
        {"separation weight", model->separation.weight, -heaviest, heaviest},
        {"alignment weight", model->alignment.weight, -heaviest, heaviest},
        {"maximum speed", model->max_speed, 0, FLOCK_LARGEST},
        {"time step", model->time_step, 0, FLOCK_LARGEST},
        {"box's side", model->box, 1 / FLOCK_LARGEST, FLOCK_LARGEST},
        {"field of view", model->field_of_view, 0, 360},
        {"least speed", model->min_speed, 0, model->max_speed},
        {"noise", model->noise, 0, FLOCK_LARGEST},
        {"predator's radius", model->predator.radius, 0, FLOCK_LARGEST},
        {"predator's weight", model->predator.weight, -heaviest, heaviest},
        {"predator's x", model->predator_position[0], -FLOCK_LARGEST, FLOCK_LARGEST},
        {"predator's y", model->predator_position[1], -FLOCK_LARGEST, FLOCK_LARGEST},
        {"predator's z", model->predator_position[2], -FLOCK_LARGEST, FLOCK_LARGEST},
    };
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        if (!(numbers[i].value >= numbers[i].least && numbers[i].value <= numbers[i].most))
            return UPSW_REFUSE(ctx, "the %s is %g, but must be from %g to %g", numbers[i].name,
                               numbers[i].value, numbers[i].least, numbers[i].most);
    return UPSW_OK;
}

upsw_status upsw_read_flock_model(upsw_context *ctx, const upsw_flock_model *given,
                                  upsw_flock_model *model)
{
    *model = upsw_default_flock_model();
    if (!upsw_read_sized(model, given, sizeof(float)))
        return UPSW_REFUSE(ctx, "model must start from upsw_default_flock_model()");
    model->dimensions = model->dimensions ? model->dimensions : 3;
    model->field_of_view = model->field_of_view != 0 ? model->field_of_view : 360;
    return check_model(ctx, model);
}

upsw_status upsw_check_boids(const upsw_flock *flock, const upsw_flock_model *model,
                             const boid *state)
{
    for (uint32_t id = 0; id < flock->count; id++) {
        if (is_allowed(model, state[id]))
            continue;
        vector3 at = state[id].position, velocity = state[id].velocity;
        if (!within(at, model->box / 2))
            return UPSW_REFUSE(flock->ctx, "boid %u is at (%g, %g, %g), not in the box of side %g",
                               id, at.x, at.y, at.z, model->box);
        if (within(velocity, FLOCK_LARGEST))
            return UPSW_REFUSE(flock->ctx,
                               "boid %u has a z or a vz that is not 0, in two dimensions", id);
        return UPSW_REFUSE(flock->ctx, "boid %u has the velocity (%g, %g, %g), not within %g of 0",
                           id, velocity.x, velocity.y, velocity.z, FLOCK_LARGEST);
    }
    return UPSW_OK;
}

upsw_status upsw_flock_get_model(const upsw_flock *flock, upsw_flock_model *model)
{
    UPSW_TRY(upsw_check_flock(flock));
    upsw_flock_model ignored = flock->model;
    if (!upsw_read_sized(&ignored, model, sizeof(float)))
        return UPSW_REFUSE(flock->ctx, "model must start from upsw_default_flock_model()");
    memcpy(&model->cohesion, &flock->model.cohesion, model->size - sizeof model->size);
    return UPSW_OK;
}

/* The boids are taken out, and put into the new cells. */
static upsw_status change_grid(upsw_flock *flock, const upsw_flock_model *model, upsw_array state)
{
    UPSW_TRY(upsw_flock_get_state(flock, state));
    UPSW_TRY(upsw_check_boids(flock, model, state.data));
    flock->model = *model;
    flock->grid =
        upsw_grid_for_flock(model, flock->member_size, flock->members, flock->ctx->backend);
    return upsw_flock_set_state(flock, state);
}

upsw_status upsw_flock_set_model(upsw_flock *flock, const upsw_flock_model *model)
{
    upsw_flock_model next;
    UPSW_TRY(upsw_check_flock(flock));
    UPSW_TRY(upsw_read_flock_model(flock->ctx, model, &next));
    const upsw_flock_model *now = &flock->model;
    if (next.box == now->box && next.boundary == now->boundary &&
        next.dimensions == now->dimensions && largest_radius(&next) == largest_radius(now)) {
        flock->model = next;
        return UPSW_OK;
    }
    float *state = malloc((flock->count + (size_t)1) * UPSW_BOID_FLOATS * sizeof *state);
    if (!state)
        return upsw_fail(flock->ctx, UPSW_OUT_OF_MEMORY, "no host memory for %u boids",
                         flock->count);
    const upsw_status status =
        change_grid(flock, &next, UPSW_ARRAY(state, (size_t)flock->count * UPSW_BOID_FLOATS));
    free(state);
    return status;
}

/* An array in host memory with an item for each member, or with none. */
static upsw_status check_member_array(const upsw_flock *flock, const char *name, upsw_array array,
                                      upsw_type type)
{
    UPSW_TRY(upsw_check_flock(flock));
    if (array.count == 0)
        return UPSW_OK;
    UPSW_TRY(upsw_check_flock_array(flock, name, array, type, flock->members));
    return upsw_check_host_array(flock->ctx, name, array);
}

upsw_status upsw_flock_set_noises(upsw_flock *flock, upsw_array noises)
{
    UPSW_TRY(check_member_array(flock, "noises", noises, UPSW_F32));
    upsw_flock_model model = flock->model;
    for (size_t member = 0; member < noises.count; member++) {
        model.noise = ((const float *)noises.data)[member];
        UPSW_TRY(check_model(flock->ctx, &model));
    }
    flock->has_own_noises = noises.count > 0;
    return noises.count ? upsw_copy(flock->ctx, noises, UPSW_ARRAY(flock->noises, noises.count))
                        : UPSW_OK;
}

upsw_status upsw_flock_get_members(upsw_flock *flock, upsw_array seeds, upsw_array noises)
{
    UPSW_TRY(check_member_array(flock, "seeds", seeds, UPSW_U64));
    UPSW_TRY(check_member_array(flock, "noises", noises, UPSW_F32));
    if (seeds.count)
        UPSW_TRY(upsw_copy(flock->ctx, UPSW_ARRAY(flock->seeds, seeds.count), seeds));
    if (noises.count && flock->has_own_noises)
        return upsw_copy(flock->ctx, UPSW_ARRAY(flock->noises, noises.count), noises);
    for (size_t member = 0; member < noises.count; member++)
        ((float *)noises.data)[member] = flock->model.noise;
    return UPSW_OK;
}
