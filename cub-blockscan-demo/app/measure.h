/* Runs a block scan on the tile whose item i is i mod 17, and checks and times it. */
#pragma once

#include "common/test/arrays.h"
#include "steps/steps.h"

enum { DEFAULT_LAUNCHES = 100 };

typedef struct {
    int32_t items[TILE_SIZE];
    int32_t total; /* summed over all the scans */
} tile;

/* The tile after so many exclusive sums on the CPU, each of the last one's result. */
tile tile_after(int scans);

/* Empty if each block's items and total are `wanted`; otherwise the first that is not. */
short_text first_fault(upsw_array items, upsw_array totals, const tile *wanted);

typedef struct {
    tile first_block;
    short_text fault;    /* empty if every item and total was right */
    double clocks;       /* of one scan and one barrier */
    double microseconds; /* of one launch */
    size_t items;        /* that the time covers */
} measurement;

typedef enum { ONE_SCAN, IN_ONE_BLOCK, ON_FULL_CARD } method;

/* IN_ONE_BLOCK gives the mean clocks of `launches`, and ON_FULL_CARD the median microseconds. */
measurement measure(upsw_context *ctx, const step *which, int threads, method how, int launches);

short_text shape_name(int threads); /* "256x4" */
