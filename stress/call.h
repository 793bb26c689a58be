/* A random library call: its arguments, and the reference's answer.
 *
 * All of a call's arrays lie in one block, between guard bytes. So one copy each way loads it, and
 * shows any stray write. */
#pragma once

#include "common/test/arrays.h"
#include "common/test/test.h"

#include <upsweep/flock.h>
#include <upsweep/neighbours.h>
#include <upsweep/select.h>

typedef enum {
    IN,
    SECOND_IN,
    INITIAL,
    MARKS,
    OUT,
    SECOND_OUT,
    THIRD_OUT,
    COUNTER,
    ROLE_COUNT
} role;

typedef struct {
    upsw_array items; /* on the host: an input, or what an output must hold afterwards */
    size_t start;     /* bytes into the block */
    bool overwritten; /* an input that is also an output */
} operand;

typedef struct call call;

enum { MOST_PLACES = 300 };

/* A family draws a call of its own, and makes it on `arrays`, one for each role. */
typedef struct {
    const char *name;
    void (*draw)(call *c);
    upsw_status (*run)(upsw_context *ctx, call *c, const upsw_array *arrays);
    void (*judge)(const call *c, const upsw_array *got); /* NULL to compare the outputs' bits */
} family;

extern const family scans, segmented_scans, run_lengths, key_offsets, selections, gathers, sorts,
    host_sorts, merges, flocks, records, recurrences, gradients, by_ids, nths, searches,
    neighbour_lists;

/* The key decides all but the items, which `data_seed` decides: a graph can replay on others. */
struct call {
    test *t; /* on the CPU; it owns the host arrays, and counts the failures */
    uint64_t key, draws, data_seed;
    const family *family;
    size_t count;

    operand operands[ROLE_COUNT];
    size_t bytes;        /* of the block */
    bool on_host;        /* the call takes host memory, and waits */
    upsw_status verdict; /* of the next upsw_wait */

    /* The other arguments. Each family uses some. */
    unsigned form, flags;
    upsw_op op;
    bool has_initial;
    upsw_scalar initial;
    upsw_rule rule;
    upsw_segments segments;
    size_t record_size, k;
    uint64_t places[MOST_PLACES];
    upsw_neighbour_search search;
    upsw_flock_model model;
    upsw_flock *flock; /* made by the first run */
};

/* Lives until test_release. A failed check prints its description. */
call draw_call(test *t, uint64_t key, uint64_t data_seed, size_t largest);

/* The call's next random choice: from 0 to `choices` - 1; or from 1 to `most`, and as often of one
 * order of magnitude as of another. */
uint64_t draw_below(call *c, uint64_t choices);
size_t draw_up_to(call *c, size_t most);

static inline bool one_in(call *c, uint64_t choices)
{
    return draw_below(c, choices) == 0;
}

/* An integer type of at least `least`'s width that holds `highest`. */
upsw_type draw_integer_type(call *c, upsw_type least, size_t highest);

/* Host items of any distribution: the sort's, awkward values, or any bits at all. */
upsw_array draw_items(call *c, size_t count, upsw_type type, uint64_t seed);

/* Items with one answer, by the call's operator, in any bracketing. */
upsw_array draw_operands(call *c, size_t count, upsw_type type, uint64_t seed);

/* Sets `record_size` to a width in items, and makes `count` a count of such records. */
size_t draw_width(call *c);

/* Fills in `segments`, and makes their array the input MARKS. Gives the count of segments by
 * offsets, rows or a count. Rows may lower the call's count. */
size_t draw_segments(call *c, upsw_segment_kind kind);

/* The call's segments, given by the backend's array. */
upsw_segments placed_segments(const call *c, const upsw_array *arrays);

/* Each gives an array a place in the block, at a random alignment. An output comes with a host
 * array for the reference to write, which holds what the output does before the call. */
upsw_array add_input(call *c, role which, upsw_array items);
upsw_array add_output(call *c, role which, size_t count, upsw_type type);
upsw_array add_output_over(call *c, role which, size_t count, role input);
upsw_array add_output_maybe_over(call *c, role which, size_t count, role input);

__attribute__((format(printf, 2, 3))) void describe(call *c, const char *format, ...);
