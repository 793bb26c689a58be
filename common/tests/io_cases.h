/* The tables of test cases for reading and writing files. */
#pragma once

#include "common/io/array.h"
#include "common/test/arrays.h"
#include "common/test/test.h"

extern const test_case io_text_cases[], io_npy_cases[], io_file_cases[];
