/* The tables of upsweep-blockscan's test cases. */
#pragma once

#include "common/test/arrays.h"
#include "common/test/test.h"

#ifdef __cplusplus
extern "C" {
#endif

extern const test_case program_cases[], block_cases[], chain_cases[];

#ifdef __cplusplus
}
#endif
