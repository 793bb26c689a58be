/* The tables of upsweep-flock's test cases, and what they share. */
#pragma once

#include "app/checking.h"
#include "common/test/test.h"

extern const test_case rule_cases[], method_cases[], option_cases[], neighbour_cases[],
    promise_cases[], refusal_cases[], picture_cases[];

/* The default model with another box. */
upsw_flock_model model_in_box(float box, upsw_boundary boundary);

/* A host state of the test's: boids spread over a cube of side `spread`, with random velocities. */
upsw_array random_state(test *t, size_t count, float spread, uint64_t seed);

/* Checks that a fault's text is empty, and prints it otherwise. */
#define CHECK_NO_FAULT(t, fault) check_no_fault(t, fault, __FILE__, __LINE__)
void check_no_fault(test *t, short_text fault, const char *file, int line);

/* The method after `method` that runs on the test's backend: the first for NULL, and last NULL. */
const step *next_method(const test *t, const step *method);
