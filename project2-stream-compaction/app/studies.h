/* The studies of the bench command. */
#pragma once

#include "common/bench/sweep.h"

extern const study studies[];

/* The size at which course reports of this project usually end. */
enum { COURSE_POWER = 24, COURSE_COUNT = 1 << COURSE_POWER };

/* The studies in study_*.c. */
void study_calls(bench *b);
void study_transfers(bench *b);
void study_overheads(bench *b);
void study_launches(bench *b);
void study_thrust(bench *b);
void study_sweep(bench *b);

/* Times the named step of a ladder in the current contest, at the default block size. */
void bench_named(bench *b, const ladder *which, const char *name);
