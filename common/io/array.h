/* What every reader of a file shares: its options, its result, and how it says what went wrong.
 * Nothing in this folder prints a message or exits. */
#pragma once

#include "common/lib/types.h"

/* Bytes that belong to someone else, and need not end with a zero. */
typedef struct {
    const char *start;
    size_t length;
} span;

/* All zero reads a file as it describes itself. */
typedef struct {
    bool has_type;
    upsw_type type;
    bool is_raw;        /* whatever its name */
    const char *column; /* a name, or a number from 1 */
    char decimal_mark;  /* '.' or ',', or 0 to tell from the numbers */
    bool skip_missing;
    enum { HEADER_IF_SEEN, HAS_HEADER, HAS_NO_HEADER } header;
    bool may_have_index; /* of two columns, pass over a first that has no name, as pandas writes */
    const char *key_column; /* another column, whose runs of equal cells are wanted too */

    /* Unless NULL, it is called once the items' count and type are known, before any is stored. */
    void (*announce)(void *user, size_t count, upsw_type type);
    void *user;
} read_options;

enum { MOST_DIMENSIONS = 64 }; /* as in NumPy */

typedef struct {
    int dimensions;
    size_t lengths[MOST_DIMENSIONS];
} array_shape;

/* The runs of equal neighbours in a key column, whose cells are compared as text. The caller frees
 * both members. A run whose items were all skipped is left out. */
typedef struct {
    uint8_t *heads; /* for each item: whether it begins a run */
    char *keys;     /* a string for each run, one after another */
} key_runs;

typedef struct {
    upsw_array items; /* in C order; the caller frees items.data */
    array_shape shape;
    size_t heading_line; /* of text: the last line that was taken for a title or header, or 0 */
    size_t skipped;      /* of text: the cells that skip_missing left out */
    key_runs runs;       /* with a key column */
} file_array;

typedef struct {
    char cause[512]; /* leaves the file's name to the caller */
    const char *fix; /* the option that would help, or NULL */
    bool out_of_memory;
} io_error;

/* Both give false, so that a function can fail with `return io_fail(...)`. */
__attribute__((format(printf, 3, 4))) bool io_fail(io_error *error, const char *fix,
                                                   const char *format, ...);
bool io_fail_for_memory(io_error *error, size_t bytes);

/* Announces `count` items, and gives `array` room for them, in one dimension. */
bool allocate_items(const read_options *options, file_array *array, size_t count, upsw_type type,
                    io_error *error);

static inline array_shape flat_shape(size_t count)
{
    return (array_shape){.dimensions = 1, .lengths = {count}};
}
