/* The commands that scan and reduce a user's file in segments. */
#pragma once

#include "common/cli/program.h"

extern const command scan_command, reduce_command;
