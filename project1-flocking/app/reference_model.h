/* The library's model, as the reference takes it. */
#pragma once

#include "common/reference/flock.h"

#include <upsweep/flock.h>

/* For the step after `steps`. */
static inline reference_model for_reference(const upsw_flock_model *model, uint64_t seed,
                                            uint64_t steps)
{
    const float *predator = model->predator_position;
    return (reference_model){{model->cohesion.radius, model->cohesion.weight},
                             {model->separation.radius, model->separation.weight},
                             {model->alignment.radius, model->alignment.weight},
                             model->max_speed,
                             model->time_step,
                             model->box,
                             model->boundary == UPSW_PERIODIC,
                             model->kind == UPSW_VICSEK,
                             model->dimensions == 2,
                             model->steering == UPSW_MATCH_VELOCITY,
                             model->field_of_view,
                             model->min_speed,
                             model->noise,
                             {model->predator.radius, model->predator.weight},
                             {predator[0], predator[1], predator[2]},
                             seed,
                             steps + 1};
}
