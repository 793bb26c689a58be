/* The two things that upsweep-flock view does. Each gives the exit status. */
#pragma once

#include "common/cli/program.h"

int run_viewer(const arguments *args);
int measure_viewer(const arguments *args);
