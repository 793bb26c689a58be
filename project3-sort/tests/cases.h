/* The tables of cases that test the library's sorts, and what they share. */
#pragma once

#include "app/distributions.h"
#include "common/test/test.h"

#include <upsweep/sort.h>

#ifdef __cplusplus
extern "C" {
#endif

extern const test_case step_cases[], sort_cases[], merge_cases[], segment_cases[], top_cases[],
    id_cases[], lookup_cases[], refusal_cases[], promise_cases[], large_cases[], judge_cases[];

/* Cases that need kernels of their own. */
void misled_samples(test *t);
void bins_of_bytes(test *t);

/* Where the GPU sort changes course, on a card with room for its full-sized blocks. */
enum {
    FINISH_SIZE = 9216,     /* the most keys that one block sorts on chip */
    LEAST_TILE_SIZE = 4096, /* a block splits at least this many at a time */
    TILE_SIZE = 16384,      /* and at most this many */
    WIDE_TILE_SIZE = 10240, /* of 64-bit keys */
    SECOND_LEVEL = 590080,  /* from here on a segment's bins are split again */
    MOST_SMALL = 1 << 20,   /* the longest whole array that is sorted in two launches */
    MOST_PASSES = 6 << 20,  /* and the longest of 32-bit keys that is sorted a byte at a time */
};

/* Gives the case a context on the emulator's card with 64 KiB of shared memory, where those sizes
 * are halved, and MOST_PASSES is a sixth. False, and no change, on any other backend. */
bool use_small_card(test *t);

/* One input, and how to sort it. All arrays are on the host. */
typedef struct {
    const char *name;
    upsw_array keys;
    unsigned flags;
    const upsw_segments *segments; /* NULL for a whole array */
    bool in_place;
    size_t skew;
    bool values_in_place; /* even if the keys are not */
} attempt;

/* Keys of a distribution, which live until test_release. "awkward" gives fill_awkward's. */
attempt attempt_on(test *t, const char *distribution_name, size_t count, upsw_type type);

/* Sorts the keys alone, and checks that they are in order and a permutation. */
void check_keys(test *t, attempt a);

/* The stable order, checked as sorted, as a permutation and for stability. The other stable calls
 * must then agree with it bit for bit. */
typedef struct {
    upsw_array sorted, indices;
} stable_order;

stable_order check_stable(test *t, attempt a);
void check_argsort(test *t, attempt a, stable_order order, upsw_type index_type);
void check_pairs(test *t, attempt a, stable_order order, upsw_type value_type);
void check_top(test *t, attempt a, stable_order order, size_t k, bool with_indices);

/* check_keys and check_stable, and then test_release. */
void check_both(test *t, attempt a);

#ifdef __cplusplus
}
#endif
