/* upsweep-scan: the test main, the studies and the file commands of scan and compaction. */
#include "common/cli/subproject.h"
#include "file_commands.h"
#include "studies.h"
#include "tests/cases.h"
#include "workloads.h"

static int run_demo(const arguments *args)
{
    upsw_context *ctx = open_context(args);
    bool right = demonstrate(ctx, &scan_ladder) && demonstrate(ctx, &compaction_ladder);
    upsw_destroy(ctx);
    return right ? EXIT_DONE : EXIT_FAILED;
}

static const command demo_command = {"demo", NULL, "Scans and compacts built-in data.", run_demo};

int main(int argc, char **argv)
{
    static const ladder *const ladders[] = {&scan_ladder, &compaction_ladder, NULL};
    static const test_case *const cases[] = {scan_cases,    product_cases, select_cases,
                                             promise_cases, large_cases,   NULL};
    static const command *const commands[] = {
        &test_command,    &bench_and_sweep_command, &demo_command,   &scan_command,
        &compact_command, &unique_command,          &reduce_command, NULL};
    static const subproject project = {"upsweep-scan", ladders,       studies,
                                       cases,          print_ladders, commands};
    return run_subproject(&project, argc, argv);
}
