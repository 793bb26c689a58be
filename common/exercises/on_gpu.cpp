// Grades on a GPU, where blocks run together, and prints the last check's time in microseconds.
#include "common/bench/timer.h"
#include "grader.h"

#include <cstdio>
#include <cstdlib>

namespace
{
double run_or_quit(upsw_context *ctx, const check &which, trial_size size, trial::purpose why)
{
    trial own(ctx, size.count, size.block_size, why);
    which.run(own);
    if (own.failed) {
        show_input(ctx, which, size);
        exit(EXIT_FAILURE);
    }
    return own.microseconds;
}
} // namespace

upsw_array make_room(upsw_context *ctx, trial::array &array, size_t word_count)
{
    require(ctx, upsw_alloc(ctx, &array.memory, word_count, UPSW_U32));
    return array.memory;
}

double time_of(upsw_context *ctx, const std::function<upsw_status()> &work)
{
    auto call = [](const void *own) { return (*(const std::function<upsw_status()> *)own)(); };
    return median_time({ctx, call, &work});
}

int grade(char **, std::initializer_list<check> checks)
{
    upsw_context *ctx;
    require(nullptr, upsw_create(&ctx, UPSW_CUDA));
    for (const check &each : checks)
        for (const trial_size size : trial_sizes)
            run_or_quit(ctx, each, size, trial::to_check);
    const check &last = checks.end()[-1];
    const double time =
        run_or_quit(ctx, last, {last.timed_items, measured_block_size}, trial::to_time);
    printf("%zu %.1f\n", last.timed_items, time);
    upsw_destroy(ctx);
    return EXIT_SUCCESS;
}
