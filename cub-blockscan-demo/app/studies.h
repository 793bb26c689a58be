/* The studies of `upsweep-blockscan bench`. */
#pragma once

#include "common/bench/bench.h"

extern const study studies[];
