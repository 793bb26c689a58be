/* The commands of upsweep-scan that work on a user's file. */
#pragma once

#include "common/cli/program.h"

extern const command scan_command, compact_command, unique_command, reduce_command;
