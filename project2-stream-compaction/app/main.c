/* upsweep-scan: the test main, the studies and the file commands of scan and compaction. */
#include "file_commands.h"
#include "studies.h"
#include "tests/cases.h"
#include "workloads.h"

static const ladder *const ladders[] = {&scan_ladder, &compaction_ladder, NULL};

static void check_ladders(test *t)
{
    for (const ladder *const *each = ladders; *each; each++)
        check_steps(t, *each);
}

static int run_test(const arguments *args)
{
    static const test_case step_cases[] = {
        {"every step is right at awkward sizes and every block size", check_ladders}, {NULL}};
    static const test_case *const tables[] = {step_cases,    scan_cases,  select_cases,
                                              promise_cases, large_cases, NULL};
    return run_ladder_tests(args, ladders, tables);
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
    bool on_gpu = upsw_backend_of(ctx) == UPSW_CUDA, right = true;
    for (const ladder *const *each = ladders; *each; each++) {
        contest c = {(*each)->make(count), on_gpu ? NULL : ctx, on_gpu ? ctx : NULL};
        const step *library = find_step((*each)->steps, on_gpu ? "library" : "library_cpu");
        outcome result = run_step(&c, library, DEFAULT_BLOCK_SIZE, false);
        printf("%s of %zu items %s\n  gives %s in %.0f us: %s\n", c.work.name.text, count,
               ends_text(c.work.in).text, result.ends.text, result.microseconds,
               result.fault.text[0] ? result.fault.text : "the same as a serial loop");
        right = right && !result.fault.text[0];
        close_contest(&c);
    }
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
static const command demo_command = {"demo", NULL, "Scans and compacts built-in data.", run_demo};

int main(int argc, char **argv)
{
    static const command *const commands[] = {
        &test_command,    &bench_command,  &demo_command,   &scan_command,
        &compact_command, &unique_command, &reduce_command, NULL};
    return run_program("upsweep-scan", commands, argc, argv);
}
