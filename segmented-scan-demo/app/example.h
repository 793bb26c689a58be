/* Fifteen 2s in six segments, scanned four ways: inclusive and exclusive, by keys and by heads. */
#pragma once

#include "common/test/test.h"

/* Prints each way in columns, and gives whether all were right. */
bool print_example(upsw_context *ctx);

/* The same checks, as a test case. */
void check_example(test *t);
