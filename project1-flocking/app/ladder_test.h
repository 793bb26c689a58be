/* The opening of the test main: one step of each method, timed and checked. */
#pragma once

#include "common/bench/ladder.h"

void test_ladder(const arguments *args, const ladder *const *ladders, test_tally *tally);
