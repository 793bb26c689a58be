/* The sizes at which the backends change how they cut up an array. */
#include "cases.h"
#include "common/lib/cpu_chunks.h"

#include <upsweep/device/runtime.h>

/* A row is a vector for each thread of a block. A tile is 1, 3, 5 or 7 rows, and a chunk is 16. */
enum { TILE_THREADS = 256, ROW_BYTES = TILE_THREADS * 16 };
enum { LINE_BYTES = 128, CHUNK_ROWS = 16, GROUP_TILES = 32 };

static void add_around(size_list *list, size_t edge)
{
    const size_t most_items = 1 << 23; /* the serial reference must keep up */
    for (size_t size = edge - 1; size <= edge + 1 && edge < most_items; size++)
        list->sizes[list->count++] = size;
}

size_list edge_sizes(const test *t, upsw_type type)
{
    const size_t row = ROW_BYTES / upsw_type_size(type), line = LINE_BYTES / upsw_type_size(type);
    size_list list = {{0}};
    add_around(&list, 1);
    add_around(&list, line);
    add_around(&list, row);
    if (t->backend == UPSW_CPU) {
        add_around(&list, CHUNK_ROWS * row);
        add_around(&list, 8 * row * CHUNK_ROWS); /* a second thread starts */
        return list;
    }

    /* The tile grows when the array and a line's slack pass one of these; see cut_into_tiles. */
    const size_t wanted_tiles = TILE_THREADS;
    const size_t most_rows = t->slow ? 7 * GROUP_TILES : SIZE_MAX;
    for (size_t rows = 1; rows <= 5; rows += 2) {
        add_around(&list, rows * row - line + 1);
        if (rows * wanted_tiles <= most_rows)
            add_around(&list, rows * wanted_tiles * row - line + 1);
    }

    /* For each size of tile that makes any group, the end of the first group that it makes. */
    for (size_t rows = 1; rows <= 7; rows += 2) {
        size_t group = rows * GROUP_TILES, fewest = rows == 1 ? 0 : (rows - 2) * wanted_tiles;
        size_t end = (fewest / group + 1) * group;
        if (end <= most_rows && (rows == 7 || end <= rows * wanted_tiles))
            add_around(&list, end * row);
    }
    if (!t->slow) /* one more group than a warp can watch */
        add_around(&list, 7 * row * GROUP_TILES * 33);
    return list;
}

size_t several_tiles(const test *t, upsw_type type)
{
    size_t rows = t->slow ? 6 : 9 * CHUNK_ROWS;
    return rows * ROW_BYTES / upsw_type_size(type) + 77;
}

void use_threads(test *t, int threads)
{
    upsw_options options = upsw_default_options();
    options.threads = threads;
    test_reopen(t, options);
}

size_t most_scratch(const test *t, size_t bytes)
{
    const size_t threads = t->backend == UPSW_CPU ? upsw_threads_for(t->ctx, SIZE_MAX) : 0;
    return bytes / 100 + (1 << 20) + threads * UPSW_CHUNK_BYTES;
}
