/* One number as text: read as people write it, and written in digits that read back exactly. */
#pragma once

#include "array.h"

enum { LONGEST_NUMBER = 400 }; /* the greatest f64 has 309 digits */

/* A number as C writes it. */
typedef struct {
    char text[LONGEST_NUMBER + 1];
    bool whole; /* it has no fraction and no exponent */
    bool truth; /* it was written as True or False */
} plain_number;

/* False if the cell is no number. `decimal_mark` is '.' or ',', and the other may group thousands:
 * 1,234.5 or 1.234,5. "nan", "inf" and "infinity" are numbers, and True and False are 1 and 0. */
bool scan_number(span cell, char decimal_mark, plain_number *number);

/* Whether it is a number with either decimal mark. */
bool is_number(span cell);

/* Stores item `index`. False if the type cannot hold the number; floats are rounded. */
bool store_number(const plain_number *number, upsw_array array, size_t index);

/* Whether a whole number is too long for f64 to hold exactly. */
bool loses_digits_as_f64(const plain_number *number);

void format_item(upsw_array array, size_t index, char text[static LONGEST_NUMBER]);
