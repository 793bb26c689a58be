/* The test main of the common core. */
#include "cases.h"
#include "io_cases.h"

static int run_tests(const arguments *args)
{
    static const test_case *const tables[] = {context_cases, harness_cases, IF_CUDA(device_cases),
                                              IF_CUDA(caller_cases), NULL};
    test_tally tally = {0};
    run_cases(args, (const test_case *const[]){io_text_cases, io_npy_cases, io_file_cases, NULL},
              &tally);
    run_cases(args, tables, &tally);
    return finish_tests(tally);
}

int main(int argc, char **argv)
{
    static const command tests = {
        "test", NULL, "Tests the common core.", run_tests, {TEST_OPTIONS}};
    return run_program("upsweep-common", (const command *const[]){&tests, NULL}, argc, argv);
}
