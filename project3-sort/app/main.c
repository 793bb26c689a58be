/* upsweep-sort: the test main, the studies, the hybrid sort's table and the file commands. */
#include "file_commands.h"
#include "studies.h"
#include "table_command.h"
#include "tests/cases.h"
#include "workloads.h"

#include <stdlib.h>

static const ladder *const ladders[] = {&sort_ladder, NULL};

static int run_test(const arguments *args)
{
    static const test_case *const tables[] = {step_cases,    sort_cases,    merge_cases,
                                              segment_cases, refusal_cases, promise_cases,
                                              large_cases,   NULL};
    return run_ladder_tests(args, ladders, tables);
}

static int run_bench(const arguments *args)
{
    check_step_option(args, ladders);
    return run_studies(args, studies);
}

static int run_demo(const arguments *args)
{
    upsw_context *ctx = open_context(args);
    upsw_array keys = draw_keys("normal", UPSW_EMULATED ? 1 << 12 : 1 << 22, UPSW_F32);
    outcome result = time_host_sort(ctx, &host_library, keys, (hybrid_plan){0});
    bool right = !result.fault.text[0];
    printf("sort of %zu f32 in host memory %s\n  gives %s in %.0f us: %s\n", keys.count,
           ends_text(keys).text, result.ends.text, result.microseconds,
           right ? "in order, and a permutation" : result.fault.text);
    free(keys.data);
    upsw_destroy(ctx);
    return right ? EXIT_DONE : EXIT_FAILED;
}

static const command test_command = {"test",
                                     NULL,
                                     "Checks and times every step, and tests the library.",
                                     run_test,
                                     {LADDER_TEST_OPTIONS}};
static const command bench_command = {
    "bench", "[STUDY]", "Measures one study, or all.", run_bench, {BENCH_OPTIONS, SWEEP_OPTIONS}};
static const command demo_command = {"demo", NULL, "Sorts built-in data.", run_demo};

int main(int argc, char **argv)
{
    static const command *const commands[] = {
        &test_command, &bench_command,   &demo_command, &table_command,
        &sort_command, &argsort_command, &top_command,  NULL};
    return run_program("upsweep-sort", commands, argc, argv);
}
