/* The common core's tables of test cases. */
#pragma once

#include "common/lib/problem.h"
#include "common/test/arrays.h"
#include "common/test/test.h"

#ifdef __cplusplus
extern "C" {
#endif

extern const test_case context_cases[], harness_cases[], device_cases[], caller_cases[];

#ifdef __cplusplus
}
#endif
