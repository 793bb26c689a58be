/* upsweep-segscan: the test main, the studies and the file commands of the segmented scan. */
#include "example.h"
#include "file_commands.h"
#include "studies.h"
#include "tests/cases.h"
#include "workloads.h"

static const ladder *const ladders[] = {&scan_ladder, NULL};

static void check_ladder(test *t)
{
    check_steps(t, &scan_ladder);
}

/* On the GPU if there is one. A test of only a step or some cases goes without. */
static bool open_with_example(const arguments *args)
{
    if (option_text(args, "case") || option_text(args, "large") || option_text(args, "step") ||
        option_text(args, "once"))
        return true;
    upsw_context *ctx = open_gpu(args);
    if (!ctx && args->backend == UPSW_CUDA)
        return true;
    if (!ctx)
        must(NULL, upsw_create(&ctx, UPSW_CPU));
    bool right = print_example(ctx);
    upsw_destroy(ctx);
    return right;
}

static int run_test(const arguments *args)
{
    static const test_case own_cases[] = {
        {"the fifteen-item example, four ways", check_example},
        {"every step is right at awkward sizes and every block size", check_ladder},
        {NULL}};
    static const test_case *const tables[] = {
        own_cases, segmented_cases, offset_cases, refusal_cases, promise_cases, large_cases, NULL};
    bool example_is_right = open_with_example(args);
    int status = run_ladder_tests(args, ladders, tables);
    return example_is_right ? status : EXIT_FAILED;
}

static int run_bench(const arguments *args)
{
    check_step_option(args, ladders);
    return run_studies(args, studies);
}

static int run_demo(const arguments *args)
{
    const size_t count = UPSW_EMULATED ? 1 << 12 : 1 << 24;
    upsw_context *ctx = open_context(args);
    bool on_gpu = upsw_backend_of(ctx) == UPSW_CUDA, right = print_example(ctx);
    contest c = {scan_ladder.make(count), on_gpu ? NULL : ctx, on_gpu ? ctx : NULL};
    const step *library = find_step(scan_steps, on_gpu ? "library" : "library_cpu");
    outcome result = run_step(&c, library, DEFAULT_BLOCK_SIZE, false);
    printf("scan of %zu items %s by heads %s\n  gives %s in %.0f us: %s\n", count,
           ends_text(c.work.in).text, ends_text(c.work.second_in).text, result.ends.text,
           result.microseconds,
           result.fault.text[0] ? result.fault.text : "the same as a serial loop");
    close_contest(&c);
    upsw_destroy(ctx);
    return right && !result.fault.text[0] ? EXIT_DONE : EXIT_FAILED;
}

static const command test_command = {
    "test",
    NULL,
    "Shows an example, checks and times every step, and tests the library.",
    run_test,
    {LADDER_TEST_OPTIONS}};
static const command bench_command = {
    "bench", "[STUDY]", "Measures one study, or all.", run_bench, {BENCH_OPTIONS, SWEEP_OPTIONS}};
static const command demo_command = {"demo", NULL, "Scans built-in data in segments.", run_demo};

int main(int argc, char **argv)
{
    static const command *const commands[] = {&test_command, &bench_command,  &demo_command,
                                              &scan_command, &reduce_command, NULL};
    return run_program("upsweep-segscan", commands, argc, argv);
}
