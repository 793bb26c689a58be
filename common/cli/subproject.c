/* Joins a subproject's ladders, studies and cases to the command line. */
#include "subproject.h"

#include <stdio.h>

static const subproject *current;

int run_subproject(const subproject *project, int argc, char **argv)
{
    current = project;
    return run_program(project->name, project->commands, argc, argv);
}

static void check_ladders(test *t)
{
    for (const ladder *const *each = current->ladders; *each; each++)
        check_steps(t, *each);
}

int run_test(const arguments *args)
{
    static const test_case ladder_cases[] = {
        {"every step is right at awkward sizes and every block size", check_ladders}, {NULL}};
    test_tally tally = {0};
    check_step_option(args, current->ladders);
    if (!option_text(args, "case") && !option_text(args, "large"))
        current->print_steps(args, current->ladders, &tally);
    if (option_text(args, "step") || option_text(args, "once"))
        return finish_tests(tally);

    if (current->ladders[0]->make) /* the others have no workload, and bring their own cases */
        run_cases(args, (const test_case *const[]){ladder_cases, NULL}, &tally);
    run_cases(args, current->cases, &tally);
    return finish_tests(tally);
}

static int run_bench(const arguments *args)
{
    check_step_option(args, current->ladders);
    return run_studies(args, current->studies);
}

const command test_command = {
    .name = "test",
    .summary = "Checks and times every step, and tests the library.",
    .run = run_test,
    .options = {{"size", "N", "items for the steps"},
                {"once", NULL, "for a profiler: run only the GPU's steps, each once"},
                STEP_OPTIONS,
                TEST_OPTIONS},
};

// clang-format off
#define BENCH_COMMAND(...)                                                                         \
    {"bench", "[STUDY]", "Measures one study, or all.", run_bench, {__VA_ARGS__}}
// clang-format on

const command bench_command = BENCH_COMMAND(BENCH_OPTIONS);
const command bench_and_sweep_command = BENCH_COMMAND(BENCH_OPTIONS, SWEEP_OPTIONS);

bool demonstrate(upsw_context *ctx, const ladder *which)
{
    const size_t count = UPSW_EMULATED ? 1 << 12 : 1 << 24;
    const bool on_gpu = upsw_backend_of(ctx) == UPSW_CUDA;
    contest c = {which->make(count), on_gpu ? NULL : ctx, on_gpu ? ctx : NULL};
    const step *library = find_step(which->steps, on_gpu ? "library" : "library_cpu");
    outcome result = run_step(&c, library, DEFAULT_BLOCK_SIZE, false);
    const bool right = !result.fault.text[0];

    printf("%s, %zu items %s\n", c.work.name.text, count, ends_text(c.work.in).text);
    if (c.work.second_in.data)
        printf("  with %s\n", ends_text(c.work.second_in).text);
    printf("  gives %s in %.0f us: %s\n", result.ends.text, result.microseconds,
           right ? "the same as a serial loop" : result.fault.text);
    close_contest(&c);
    return right;
}
