/* The tables of cases that test the segmented calls, and what they share. */
#pragma once

#include "common/test/arrays.h"
#include "common/test/test.h"

#include <upsweep/segmented.h>

extern const test_case segmented_cases[], offset_cases[], refusal_cases[], promise_cases[],
    record_cases[], recurrence_cases[], large_cases[];

/* Cuts are a host array of u64 offsets, from which any kind of segments is made. Like all that
 * these functions give, they last until test_release. */

/* Segments of random lengths around `mean`; with MIXED_LENGTHS, of every order of magnitude. */
enum { MIXED_LENGTHS = 0 };
upsw_array random_cuts(test *t, size_t count, size_t mean, uint64_t seed);

/* Cuts at `first`, and after it at every `period` items. */
upsw_array regular_cuts(test *t, size_t count, size_t first, size_t period);

/* The same cuts with empty segments among them: single ones everywhere, and `stretch` together at
 * the start, in the middle and at the end. */
upsw_array with_empty_segments(test *t, upsw_array cuts, size_t stretch);

/* Host offsets with so many empty segments after them that the GPU finds their totals by tiles. */
upsw_array made_many(test *t, upsw_array offsets);

/* A kind of segments, and the type of the array that gives them. */
typedef struct {
    upsw_segment_kind kind;
    upsw_type type;
} marking;

enum { MARKING_COUNT = 14 };
extern const marking markings[MARKING_COUNT], by_keys, by_heads, by_offsets;

/* Host segments with these cuts. Keys and heads have no empty segments, and leave them out. */
upsw_segments segments_at(test *t, upsw_array cuts, marking how);

/* Items whose results, floats included, are the same in any bracketing. */
upsw_array items_for(test *t, upsw_op op, size_t count, upsw_type type);

/* The same for a recurrence's factors: 1 and -1, with a rare 0. */
upsw_array exact_factors(test *t, size_t count, upsw_type type, uint64_t seed);

/* A count of several GPU tiles or CPU chunks, with the last one part full. */
size_t several_tiles(const test *t, upsw_type type);

/* A row is a vector for each thread of a block. A GPU tile has 1, 3, 5 or 7 of them. */
enum { TILE_THREADS = 256, ROW_BYTES = TILE_THREADS * 16 };
enum { GROUP_TILES = 32, CPU_CHUNK_ITEMS = 8192 };

typedef enum { INCLUSIVE, EXCLUSIVE, TOTALS, FORM_COUNT } call_form;

typedef struct {
    upsw_op op;
    call_form form;
    bool widens;
    bool in_place;              /* for a scan */
    bool drops_keys;            /* for the totals of keys */
    const upsw_scalar *initial; /* for a scan; of the output's kind */
    size_t in_skew, out_skew, marks_skew, keys_out_skew;
    bool reversed;
    size_t width; /* unless 0, the call is one on records */
} segmented_call;

/* Makes the call that suits the form and the kind of segments, and compares it with the reference.
 * Takes host arrays, and ends by releasing the test's arrays. */
void check_call(test *t, upsw_segments segments, upsw_array items, segmented_call call);

/* The same, on items_for and random_cuts. */
void check_random(test *t, size_t count, upsw_type type, marking how, size_t mean,
                  segmented_call call);

/* Checks an output of which only the first `count` items should be written. */
void check_written(test *t, upsw_array out, upsw_array wanted, size_t count);
