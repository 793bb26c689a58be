/* Places the tile on the GPU, launches a step, and compares its results with the CPU's. */
#include "measure.h"
#include "common/bench/timer.h"
#include "common/cli/program.h"
#include "common/reference/scan.h"

#include <stdlib.h>
#include <string.h>

enum {
    PERIOD = 17,
    SCANS_PER_LAP = 64, /* enough that reading the clock, and loading the tile, count for little */
    FULL_CARD_BLOCKS = UPSW_EMULATED ? 2 : 8192 /* about twice what an H100 can hold at once */
};

tile tile_after(int scans)
{
    tile result = {0};
    for (int i = 0; i < TILE_SIZE; i++)
        result.items[i] = i % PERIOD;
    for (int i = 0; i < scans; i++) {
        tile before = result;
        upsw_array in = UPSW_ARRAY(before.items, TILE_SIZE);
        reference_scan(NULL, in, UPSW_ARRAY(result.items, TILE_SIZE), UPSW_SUM, UPSW_EXCLUSIVE);
        reference_reduce(in, UPSW_ARRAY(&result.total, 1), UPSW_SUM);
        result.total = (int32_t)((uint32_t)result.total + (uint32_t)before.total);
    }
    return result;
}

short_text first_fault(upsw_array items, upsw_array totals, const tile *wanted)
{
    const int32_t *item = items.data, *total = totals.data;
    for (size_t i = 0; i < items.count; i++)
        if (item[i] != wanted->items[i % TILE_SIZE])
            return text_of("offset %zu is %d, not %d", i, item[i], wanted->items[i % TILE_SIZE]);
    for (size_t i = 0; i < totals.count; i++)
        if (total[i] != wanted->total)
            return text_of("the total is %d, not %d", total[i], wanted->total);
    return (short_text){""};
}

static upsw_array poisoned(upsw_context *ctx, size_t count)
{
    upsw_array array;
    must(ctx, upsw_alloc(ctx, &array, count, UPSW_I32));
    poison(ctx, array);
    return array;
}

static void check(const problem *p, int scans, measurement *result)
{
    upsw_array items = download(p->ctx, p->out), totals = download(p->ctx, p->second_out);
    tile wanted = tile_after(scans);
    result->fault = first_fault(items, totals, &wanted);
    memcpy(result->first_block.items, items.data, sizeof wanted.items);
    result->first_block.total = *(int32_t *)totals.data;
    free(items.data);
    free(totals.data);
}

typedef struct {
    const step *which;
    const problem *given;
} launch;

static upsw_status run_launch(const void *argument)
{
    const launch *call = argument;
    return call->which->run(call->given);
}

measurement measure(upsw_context *ctx, const step *which, int threads, method how, int launches)
{
    const size_t blocks = how == ON_FULL_CARD ? FULL_CARD_BLOCKS : 1;
    tile input = tile_after(0);
    uint64_t clocks = 0;
    upsw_array counter = upload(ctx, UPSW_ARRAY(&clocks, 1));
    schedule plan = {how == ONE_SCAN ? 1 : 2, how == ONE_SCAN ? 1 : SCANS_PER_LAP, counter.data};
    problem p = {ctx,
                 upload(ctx, UPSW_ARRAY(input.items, TILE_SIZE)),
                 poisoned(ctx, blocks * TILE_SIZE),
                 .second_out = poisoned(ctx, blocks),
                 .block_size = threads,
                 .details = &plan};
    const int scans = plan.laps * plan.scans_per_lap;

    measurement result = {.items = TILE_SIZE};
    if (how == ON_FULL_CARD) {
        result.microseconds = median_time((timed_call){ctx, run_launch, &(launch){which, &p}});
        result.items *= blocks * scans;
    } else {
        for (int i = 0; i < launches; i++)
            must(ctx, which->run(&p));
        must(ctx, upsw_copy(ctx, counter, UPSW_ARRAY(&clocks, 1)));
        result.clocks = (double)clocks / launches / plan.scans_per_lap;
    }
    check(&p, scans, &result);
    upsw_free(ctx, p.in);
    upsw_free(ctx, p.out);
    upsw_free(ctx, p.second_out);
    upsw_free(ctx, counter);
    return result;
}

short_text shape_name(int threads)
{
    return text_of("%dx%d", threads, TILE_SIZE / threads);
}
