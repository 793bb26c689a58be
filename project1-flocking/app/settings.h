/* The options that run, render and view share, and the simulation that they describe. Each function
 * ends the program with a message if an option is bad. */
#pragma once

#include "model_options.h"
#include "simulation.h"

#include <stdio.h>

// clang-format off
#define FLOCK_OPTIONS                                                                              \
    {"boids", "N", "how many, at rest in random places (5000)"},                                   \
    {"seed", "K", "chooses those places, and the noise (0)"},                                      \
    {"from", "STATE.npy", "start from a saved state instead"},                                     \
    {"method", "tuned|naive|scattered|coherent|shared", "the CPU has the first two"},              \
    {"cells", "27|8|reach", "the cells that scattered and coherent search"},                       \
    {"block-size", "N", "threads in a block, for all but tuned: 32 to 1024 (128)"},                \
    {"resume", "FILE", "go on from a checkpoint; options of the model change it"},                 \
    MODEL_OPTIONS
#define PICTURE_OPTIONS                                                                            \
    {"replay", "FILE.npy", "show a saved trajectory, a state for each step"},                      \
    {"resolution", "WIDTHxHEIGHT", "in pixels (1280x800)"},                                        \
    {"zoom", "FACTOR", "at 1, the default, the whole box shows"}
// clang-format on

enum { DEFAULT_BOIDS = 5000, DEFAULT_PARTICLES = 400 };

/* Steps are counted exactly in a double, and frames cannot overflow. */
#define MOST_STEPS ((size_t)1 << 48)

/* Opens a context too. `usual_count` stands in for a missing --boids. */
simulation start_simulation(const arguments *args, size_t usual_count);
void end_simulation(simulation *sim);

/* The step that a value of --method names on the context's backend, or NULL if it has none. */
const step *method_named(const upsw_context *ctx, const char *name);

/* A "# option: value" line for everything that decides the flock's course. */
void write_settings(FILE *file, const arguments *args, const simulation *sim);
