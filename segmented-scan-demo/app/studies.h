/* The studies of the bench command. */
#pragma once

#include "common/bench/sweep.h"

extern const study studies[];

void study_axes(bench *b);
void study_sweep(bench *b);
