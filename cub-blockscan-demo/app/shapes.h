/* The table of shapes: every block scan, checked and timed side by side. */
#pragma once

#include "common/test/test.h"

// clang-format off
#define SHAPE_OPTIONS                                                                              \
    {"iterations", "N", "launches to take the mean of (100)"},                                     \
    {"verbose", NULL, "print the input, and each scan's output"}
// clang-format on

/* Prints the table, and counts each cell in `tally`. Without a `card`, all are skipped. */
void print_shapes(const arguments *args, upsw_context *card, test_tally *tally);

/* The library's scan in one shape, in two lines that can be read without the table. */
void print_usual_shape(upsw_context *card, test_tally *tally);
