/* The options that describe a model. Each function ends the program with a message if one is bad.
 */
#pragma once

#include "common/cli/program.h"

#include <stdio.h>
#include <upsweep/flock.h>

// clang-format off
#define MODEL_OPTIONS                                                                              \
    {"model", "boids|birds|vicsek", "what the options below start from; shown are those of boids"},\
    {"box", "SIDE", "the side of the cube (200)"},                                                 \
    {"boundary", "teleport|periodic", "what the walls do"},                                        \
    {"cohesion-radius", "R", "how far a boid looks for a centre to fly to (5)"},                   \
    {"cohesion-weight", "W", "how hard it turns there (0.01)"},                                    \
    {"separation-radius", "R", "how near another must be to push it away (3)"},                    \
    {"separation-weight", "W", "how hard each one pushes (0.1)"},                                  \
    {"alignment-radius", "R", "how far it looks for others to fly with (5)"},                      \
    {"alignment-weight", "W", "the share of their mean velocity that it adds (0.1)"},              \
    {"max-speed", "V", "the speed limit (1)"},                                                     \
    {"time-step", "T", "a step moves a boid by T times its velocity (0.2)"},                       \
    {"dimensions", "3|2", "a cube, or a square"},                                                  \
    {"steering", "add|match", "whether alignment adds that mean, or steers toward it"},            \
    {"field-of-view", "DEGREES", "the angle around its heading that a boid sees (360)"},           \
    {"min-speed", "V", "the least speed (0)"},                                                     \
    {"noise", "RADIANS", "each step turns a boid by up to half of this (0)"},                      \
    {"predator", "X,Y,Z", "a point that boids flee"},                                              \
    {"predator-radius", "R", "how far they see it (an eighth of the box)"},                        \
    {"predator-weight", "W", "how hard they flee (0.5)"}
// clang-format on

double option_real(const arguments *args, const char *name, double absent, double low, double high);

/* Numbers between commas, as a host array of f32 for free(). It is empty without the option. */
upsw_array option_list(const arguments *args, const char *name);

/* The model that --model names; and a model with the other options laid over it. */
upsw_flock_model named_model(const arguments *args);
upsw_flock_model option_model(const arguments *args, upsw_flock_model model);

static inline float usual_predator_radius(const upsw_flock_model *model)
{
    return model->box / 8;
}

/* "# option: value" lines. A plain model needs only the first few, and the noise is left out. */
void write_model(FILE *file, upsw_flock_model model, bool in_full);
void write_list(FILE *file, const char *name, upsw_array numbers);
