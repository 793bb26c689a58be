/* `upsweep-sort CPU_THREADS BLOCK_SIZE LOG2_SIZE`. */
#pragma once

#include "common/cli/program.h"

extern const command table_command;
