/* Prints a line for each shape, with a column for each block scan. */
#include "shapes.h"
#include "measure.h"

#include <math.h>
#include <stdio.h>

enum { MOST_LAUNCHES = 1000000, COLUMN_WIDTH = 15, USUAL_THREADS = 128 };

static void print_items(const char *label, const tile *values)
{
    printf("  %s:", label);
    for (int i = 0; i < TILE_SIZE; i++)
        printf(" %d", values->items[i]);
    printf("\n");
}

/* The output of a single scan, with the clocks of a timed run if there are `launches`. */
static measurement check_and_time(upsw_context *card, const step *which, int threads, int launches)
{
    measurement result = measure(card, which, threads, ONE_SCAN, 1);
    result.clocks = 0;
    if (launches > 0 && !result.fault.text[0]) {
        measurement timed = measure(card, which, threads, IN_ONE_BLOCK, launches);
        result.fault = timed.fault;
        result.clocks = timed.fault.text[0] ? 0 : timed.clocks;
    }
    return result;
}

static void print_line(int threads, const measurement *results)
{
    double best_peer = INFINITY;
    printf("%-8s", shape_name(threads).text);
    for (int i = 0; i < STEP_COUNT; i++) {
        short_text cell = text_of("%s", results[i].fault.text[0] ? "FAILED" : "passed");
        if (results[i].clocks > 0)
            cell = text_of("passed %.3f", results[i].clocks / TILE_SIZE);
        if (results[i].clocks > 0 && i >= FIRST_PEER)
            best_peer = fmin(best_peer, results[i].clocks);
        if (!block_scan_steps[i].run)
            cell = text_of("skipped");
        printf("%*s", COLUMN_WIDTH, has_shape(&block_scan_steps[i], threads) ? cell.text : "-");
    }
    if (results[STEP_library].clocks > 0 && isfinite(best_peer))
        printf("  %.2fx CUB's best", best_peer / results[STEP_library].clocks);
    printf("\n");
}

static void run_shape(upsw_context *card, int threads, int launches, bool verbose,
                      test_tally *tally)
{
    measurement results[STEP_COUNT] = {0};
    for (int i = 0; i < STEP_COUNT; i++)
        if (block_scan_steps[i].run && has_shape(&block_scan_steps[i], threads))
            results[i] = check_and_time(card, &block_scan_steps[i], threads, launches);
    print_line(threads, results);

    for (int i = 0; i < STEP_COUNT; i++) {
        const char *name = block_scan_steps[i].name, *fault = results[i].fault.text;
        if (!has_shape(&block_scan_steps[i], threads))
            continue;
        if (!block_scan_steps[i].run) {
            tally->skipped++;
            continue;
        }
        *(fault[0] ? &tally->failed : &tally->passed) += 1;
        if (fault[0])
            printf("  %s: %s\n", name, fault);
        if (verbose)
            print_items(text_of("%s, total %d", name, results[i].first_block.total).text,
                        &results[i].first_block);
    }
}

void print_shapes(const arguments *args, upsw_context *card, test_tally *tally)
{
    const int usual = option_text(args, "quick") ? 0 : DEFAULT_LAUNCHES;
    const bool has_clock = !UPSW_EMULATED;
    const int launches =
        has_clock * (int)option_number(args, "iterations", usual, 1, MOST_LAUNCHES);
    const bool verbose = option_text(args, "verbose");
    if (!card) {
        for (int threads = TILE_SIZE; threads >= FEWEST_THREADS; threads /= 2)
            for (const step *each = block_scan_steps; each->name; each++)
                tally->skipped += args->backend != UPSW_CPU && has_shape(each, threads);
        return;
    }

    printf("%s\nOne block's exclusive sum and total of %d ints", upsw_describe(card), TILE_SIZE);
    if (launches > 0)
        printf(": clocks an item, the mean of %d launches", launches);
    printf("\n");
    tile input = tile_after(0);
    if (verbose)
        print_items("input", &input);
    printf("\n%-8s", "shape");
    for (const step *each = block_scan_steps; each->name; each++)
        printf("%*s", COLUMN_WIDTH, each->name);
    printf("\n");
    for (int threads = TILE_SIZE; threads >= FEWEST_THREADS; threads /= 2)
        run_shape(card, threads, launches, verbose, tally);
    printf("\n");
}

void print_usual_shape(upsw_context *card, test_tally *tally)
{
    measurement result = check_and_time(card, &block_scan_steps[STEP_library], USUAL_THREADS,
                                        UPSW_EMULATED ? 0 : DEFAULT_LAUNCHES);
    const bool right = !result.fault.text[0];
    printf("block scan i32, %d items in one block of %d threads\n  gives the total %d%s: %s\n",
           TILE_SIZE, USUAL_THREADS, result.first_block.total,
           result.clocks > 0 ? text_of(" in %.0f clocks", result.clocks).text : "",
           right ? "the same as a serial loop" : result.fault.text);
    *(right ? &tally->passed : &tally->failed) += 1;
}
