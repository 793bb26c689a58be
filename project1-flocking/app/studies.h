/* The studies of upsweep-flock bench. */
#pragma once

#include "common/bench/bench.h"

/* Ends with a study without a name. */
extern const study studies[];

void study_lists(bench *b);
void study_vicsek(bench *b);
