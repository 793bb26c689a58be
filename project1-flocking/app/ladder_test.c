/* Prints as common/bench/ladder.c does, which is the form that ./run profile reads. */
#include "ladder_test.h"

#include "checking.h"

#include <stdio.h>
#include <stdlib.h>

enum { CHECKED_BOIDS = 200 };

/* The CPU forms the flock, so that a profiler need not sit through those steps. */
static upsw_array formed_state(upsw_context *cpu, size_t count)
{
    simulation sim = open_simulation(cpu, upsw_default_flock_model(), count, 0);
    upsw_array state = host_state(count);
    must(cpu, advance(&sim, FORMING_STEPS));
    read_state(&sim, state);
    close_simulation(&sim);
    return state;
}

static bool try_method(const arguments *args, upsw_context *ctx, const step *method,
                       upsw_array state)
{
    simulation sim =
        open_simulation(ctx, upsw_default_flock_model(), state.count / UPSW_BOID_FLOATS, 0);
    sim.block_size = option_block_size(args, FLOCK_BLOCK_SIZE);
    use_method(&sim, method);
    must(ctx, set_state(&sim, state));
    must(ctx, advance(&sim, option_text(args, "once") ? 0 : 1)); /* a warm-up */
    double microseconds;
    short_text fault = check_timed_step(&sim, CHECKED_BOIDS, &microseconds);
    printf("  %-24s %s  %s%s\n", method->name,
           UPSW_EMULATED ? "(not timed)" : text_of("%11.1f us", microseconds).text,
           fault.text[0] ? "FAILED: " : "passed", fault.text);
    close_simulation(&sim);
    return !fault.text[0];
}

void test_ladder(const arguments *args, const ladder *const *ladders, test_tally *tally)
{
    bool slow = UPSW_EMULATED || option_text(args, "quick");
    size_t count = option_number(args, "size", slow ? 1000 : 5000, 1, INT32_MAX);
    option_block_size(args, FLOCK_BLOCK_SIZE);
    upsw_context *cpu, *card = open_gpu(args);
    must(NULL, upsw_create(&cpu, UPSW_CPU));
    printf("%s%s%s\n", card ? upsw_describe(card) : "", card ? "; " : "", upsw_describe(cpu));

    upsw_array state = formed_state(cpu, count);
    printf("\nformed flock, %zu items %s\n", count, ends_text(state).text);
    for (const step *method = ladders[0]->steps; method->name; method++) {
        upsw_context *ctx = method->kind == ON_CPU ? cpu : card;
        if (!option_allows(args, method) ||
            (is_too_slow(method, count) && !option_text(args, "step")))
            continue;
        if (!ctx || !method->run)
            tally->skipped++;
        else
            *(try_method(args, ctx, method, state) ? &tally->passed : &tally->failed) += 1;
    }
    printf("\n");
    free(state.data);
    upsw_destroy(card);
    upsw_destroy(cpu);
}
