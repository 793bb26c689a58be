/* upsweep-sort: the test main, the studies, the hybrid sort's table and the file commands. */
#include "common/cli/subproject.h"
#include "file_commands.h"
#include "studies.h"
#include "table_command.h"
#include "tests/cases.h"
#include "workloads.h"

#include <stdlib.h>

static int run_demo(const arguments *args)
{
    upsw_context *ctx = open_context(args);
    upsw_array keys = draw_keys("normal", UPSW_EMULATED ? 1 << 12 : 1 << 22, UPSW_F32);
    outcome result = time_host_sort(ctx, &host_library, keys, (hybrid_plan){0});
    bool right = !result.fault.text[0];
    printf("sort f32 in host memory, %zu items %s\n  gives %s in %.0f us: %s\n", keys.count,
           ends_text(keys).text, result.ends.text, result.microseconds,
           right ? "in order, and a permutation" : result.fault.text);
    free(keys.data);
    upsw_destroy(ctx);
    return right ? EXIT_DONE : EXIT_FAILED;
}

static const command demo_command = {"demo", NULL, "Sorts built-in data.", run_demo};

int main(int argc, char **argv)
{
    static const ladder *const ladders[] = {&sort_ladder, NULL};
    static const test_case *const cases[] = {
        step_cases,   sort_cases,    merge_cases,   segment_cases, top_cases,   id_cases,
        lookup_cases, refusal_cases, promise_cases, large_cases,   judge_cases, NULL};
    static const command *const commands[] = {&test_command,  &bench_and_sweep_command,
                                              &demo_command,  &table_command,
                                              &sort_command,  &argsort_command,
                                              &top_command,   &quantile_command,
                                              &group_command, NULL};
    static const subproject project = {"upsweep-sort", ladders,       studies,
                                       cases,          print_ladders, commands};
    return run_subproject(&project, argc, argv);
}
