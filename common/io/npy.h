/* NumPy's .npy format: a header that gives the type and the shape, and then the items' bytes. */
#pragma once

#include "array.h"

#include <stdio.h>

bool starts_as_npy(span file);

/* Reads versions 1 to 3, in either byte order, and in C or Fortran order. Booleans become u8. */
bool parse_npy(span file, const read_options *options, file_array *array, io_error *error);

/* The items follow it as they lie in memory, in C order, in as many writes as suits the caller. */
void write_npy_header(FILE *stream, upsw_type type, array_shape shape);
