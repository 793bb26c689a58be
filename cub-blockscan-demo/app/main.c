/* upsweep-blockscan: our block scan beside cub::BlockScan's three algorithms. */
#include "common/cli/subproject.h"
#include "shapes.h"
#include "steps/steps.h"
#include "studies.h"
#include "tests/cases.h"

#include <stdio.h>

static void test_shapes(const arguments *args, const ladder *const *ladders, test_tally *tally)
{
    upsw_context *card = open_gpu(args);
    print_shapes(args, card, tally);
    upsw_destroy(card);
}

static int run_demo(const arguments *args)
{
    test_tally tally = {0};
    upsw_context *ctx = open_context(args);
    const bool on_gpu = upsw_backend_of(ctx) == UPSW_CUDA;
    print_shapes(args, on_gpu ? ctx : NULL, &tally);
    if (on_gpu)
        print_usual_shape(ctx, &tally);
    else
        printf("A block scan needs a GPU. Without one, ./run test checks ours on the emulator.\n");
    upsw_destroy(ctx);
    return tally.failed ? EXIT_FAILED : EXIT_DONE;
}

static const command test_shapes_command = {
    "test",
    NULL,
    "Checks and times every shape, and tests the device headers.",
    run_test,
    {SHAPE_OPTIONS, TEST_OPTIONS}};
static const command demo_command = {
    "demo", NULL, "Checks and times every shape.", run_demo, {SHAPE_OPTIONS}};

int main(int argc, char **argv)
{
    static const ladder block_ladder = {.steps = block_scan_steps};
    static const ladder *const ladders[] = {&block_ladder, NULL};
    static const test_case *const cases[] = {program_cases, IF_CUDA(block_cases),
                                             IF_CUDA(chain_cases), NULL};
    static const command *const commands[] = {&test_shapes_command, &bench_command, &demo_command,
                                              NULL};
    static const subproject project = {"upsweep-blockscan", ladders, studies, cases,
                                       test_shapes,         commands};
    return run_subproject(&project, argc, argv);
}
