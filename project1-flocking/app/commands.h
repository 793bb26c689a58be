/* The commands that work on a user's own flock. */
#pragma once

#include "common/cli/program.h"

extern const command run_command, render_command, view_command;
