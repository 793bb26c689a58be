/* upsweep-segscan: the test main, the studies and the file commands of the segmented scan. */
#include "common/cli/subproject.h"
#include "example.h"
#include "file_commands.h"
#include "studies.h"
#include "tests/cases.h"
#include "workloads.h"

/* On the GPU if there is one. A test of one step, or for a profiler, goes without the example. */
static void print_example_and_steps(const arguments *args, const ladder *const *ladders,
                                    test_tally *tally)
{
    if (!option_text(args, "step") && !option_text(args, "once")) {
        upsw_context *ctx = open_gpu(args);
        if (!ctx && args->backend != UPSW_CUDA)
            must(NULL, upsw_create(&ctx, UPSW_CPU));
        if (ctx && !print_example(ctx))
            tally->failed++;
        upsw_destroy(ctx);
    }
    print_ladders(args, ladders, tally);
}

static int run_demo(const arguments *args)
{
    upsw_context *ctx = open_context(args);
    bool right = print_example(ctx) && demonstrate(ctx, &scan_ladder);
    upsw_destroy(ctx);
    return right ? EXIT_DONE : EXIT_FAILED;
}

static const command demo_command = {"demo", NULL, "Scans built-in data in segments.", run_demo};

static const test_case example_cases[] = {{"the fifteen-item example, four ways", check_example},
                                          {NULL}};

int main(int argc, char **argv)
{
    static const ladder *const ladders[] = {&scan_ladder, NULL};
    static const test_case *const cases[] = {example_cases, segmented_cases,  offset_cases,
                                             record_cases,  recurrence_cases, refusal_cases,
                                             promise_cases, large_cases,      NULL};
    static const command *const commands[] = {&test_command,   &bench_and_sweep_command,
                                              &demo_command,   &scan_command,
                                              &reduce_command, NULL};
    static const subproject project = {"upsweep-segscan",       ladders, studies, cases,
                                       print_example_and_steps, commands};
    return run_subproject(&project, argc, argv);
}
