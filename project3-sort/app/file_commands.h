/* The commands of upsweep-sort that work on a user's file. */
#pragma once

#include "common/cli/program.h"

extern const command sort_command, argsort_command, top_command, quantile_command, group_command;
