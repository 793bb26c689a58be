/* Every shape and block scan, alone in one block and on a full card. */
#include "studies.h"
#include "measure.h"

#include <stdio.h>

/* A row has either clocks or microseconds, and neither if its step was left out. */
static double cost_of(const result_row *row)
{
    return row->clocks + row->microseconds;
}

static result_row measure_row(bench *b, const step *which, int threads, method how)
{
    if (!has_shape(which, threads) || !bench_wants(b, which))
        return (result_row){0};
    measurement result = measure(b->gpu, which, threads, how, DEFAULT_LAUNCHES);
    if (result.fault.text[0]) {
        printf("FAILED: %s on %s: %s\n", which->name, shape_name(threads).text, result.fault.text);
        b->failures++;
        return (result_row){0};
    }
    return (result_row){
        text_of("block scan i32"), shape_name(threads),    which->name, result.items, threads,
        result.microseconds,       .clocks = result.clocks};
}

/* Each row is rated against the best of CUB's algorithms for its shape. */
static void bench_shape(bench *b, int threads, method how)
{
    result_row rows[STEP_COUNT];
    const result_row *peer = NULL;
    for (int i = 0; i < STEP_COUNT; i++) {
        rows[i] = measure_row(b, &block_scan_steps[i], threads, how);
        if (i >= FIRST_PEER && rows[i].step && (!peer || cost_of(&rows[i]) < cost_of(peer)))
            peer = &rows[i];
    }
    for (result_row *row = rows; row < rows + STEP_COUNT; row++) {
        if (!row->step)
            continue;
        if (peer) {
            row->peer = peer->step;
            row->peer_ratio = cost_of(peer) / cost_of(row);
        }
        bench_record(b, *row);
    }
}

static void bench_shapes(bench *b, method how)
{
    const int only = option_block_size(b->args, 0);
    if (!b->gpu)
        printf("A block scan needs a GPU.\n");
    for (int threads = TILE_SIZE; threads >= FEWEST_THREADS; threads /= 2)
        if (!only || threads == only)
            bench_shape(b, threads, how);
}

static void study_headline(bench *b)
{
    bench_shapes(b, IN_ONE_BLOCK);
}

static void study_throughput(bench *b)
{
    bench_shapes(b, ON_FULL_CARD);
}

const study studies[] = {
    {"headline", "the clocks of one scan and one barrier, in one block", study_headline},
    {"throughput", "the time of a million scans, on a full card", study_throughput},
    {NULL},
};
