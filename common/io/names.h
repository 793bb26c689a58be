/* Compares a header's cell with the name that a user typed. */
#pragma once

#include "array.h"

/* Case does not matter, in any alphabet. A line break or a run of blanks is one space, and a
 * doubled quote is one quote. */
bool is_same_name(span cell, span typed);
