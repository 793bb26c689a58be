/* Arrays of more than 2^32 items, for tests. Each repeats a short period, so the reference answers
 * for one period, and the rest is made and checked on the backend. A period's length should not be
 * a power of two: an index that wraps then meets other items. */
#pragma once

#include "test.h"

/* A million items more than 32 bits can count. */
#define PAST_32_BITS (((size_t)1 << 32) + (1 << 20))

/* How many periods of this length hold PAST_32_BITS items. */
static inline size_t periods_needed(size_t length)
{
    return PAST_32_BITS / length + 1;
}

/* Whether the backend has so many bytes for each of `count` items. If not, the case is skipped,
 * and should return. */
bool test_has_room(test *t, size_t count, double bytes_each);

/* Fills a backend array with copies of the host array `period`, and gives it back. */
upsw_array fill_repeating(test *t, upsw_array array, upsw_array period);

/* A test_output of `times` periods. */
upsw_array test_repeating(test *t, upsw_array period, size_t times);

/* The backend integers `got` start with the host array `period`, and each later one is `rise` more
 * than the one a period before it, wrapped. */
#define CHECK_REPEATS(t, got, period, rise)                                                        \
    check_repeats(t, got, period, rise, #got, __FILE__, __LINE__)

bool check_repeats(test *t, upsw_array got, upsw_array period, uint64_t rise, const char *what,
                   const char *file, int line);
