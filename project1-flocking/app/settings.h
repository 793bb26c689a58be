/* The options that run, render and view share, and the simulation that they describe. Each function
 * ends the program with a message if an option is bad. */
#pragma once

#include "common/cli/program.h"
#include "simulation.h"

#include <stdio.h>

// clang-format off
#define FLOCK_OPTIONS                                                                              \
    {"boids", "N", "how many, at rest in random places (5000)"},                                   \
    {"seed", "K", "chooses those places (0)"},                                                     \
    {"from", "STATE.npy", "start from a saved state instead"},                                     \
    {"method", "tuned|naive|scattered|coherent|shared", "the CPU has the first two"},              \
    {"cells", "27|8|reach", "the cells that scattered and coherent search"},                       \
    {"block-size", "N", "threads in a block, for all but tuned: 32 to 1024 (128)"},                \
    {"box", "SIDE", "the side of the cube (200)"},                                                 \
    {"boundary", "teleport|periodic", "what the walls do"},                                        \
    {"cohesion-radius", "R", "how far a boid looks for a centre to fly to (5)"},                   \
    {"cohesion-weight", "W", "how hard it turns there (0.01)"},                                    \
    {"separation-radius", "R", "how near another must be to push it away (3)"},                    \
    {"separation-weight", "W", "how hard each one pushes (0.1)"},                                  \
    {"alignment-radius", "R", "how far it looks for others to fly with (5)"},                      \
    {"alignment-weight", "W", "the share of their mean velocity that it adds (0.1)"},              \
    {"max-speed", "V", "the speed limit (1)"},                                                     \
    {"time-step", "T", "a step moves a boid by T times its velocity (0.2)"}
#define PICTURE_OPTIONS                                                                            \
    {"resolution", "WIDTHxHEIGHT", "in pixels (1280x800)"},                                        \
    {"zoom", "FACTOR", "at 1, the default, the whole box shows"}
// clang-format on

enum { DEFAULT_BOIDS = 5000 };

/* Steps are counted exactly in a double, and frames cannot overflow. */
#define MOST_STEPS ((size_t)1 << 48)

double option_real(const arguments *args, const char *name, double absent, double low, double high);

/* Opens a context too. `usual_count` stands in for a missing --boids. */
simulation start_simulation(const arguments *args, size_t usual_count);
void end_simulation(simulation *sim);

/* The step that a value of --method names on the context's backend, or NULL if it has none. */
const step *method_named(const upsw_context *ctx, const char *name);

/* A "# option: value" line for everything that decides the flock's course. */
void write_settings(FILE *file, const arguments *args, const simulation *sim);
