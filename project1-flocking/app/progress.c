/* Steps in batches, with a line of progress between them. */
#include "progress.h"

#include "common/bench/timer.h"
#include "common/cli/program.h"

#include <stdio.h>
#include <unistd.h>

progress start_progress(size_t total)
{
    double now = wall_microseconds();
    return (progress){.total = total, .started = now, .reported = now};
}

static void report(progress *course)
{
    const double interval = 250e3;
    const char *erase_line = "\r\033[K";
    double now = wall_microseconds(), share = (double)course->done / (double)course->total;
    if (course->done == course->total) {
        fputs(course->on_show ? erase_line : "", stderr);
    } else if (now - course->reported > interval && isatty(STDERR_FILENO)) {
        fprintf(stderr, "%sstep %zu of %zu (%.0f%%), %.0f s left", erase_line, course->done,
                course->total, 100 * share, (now - course->started) / 1e6 * (1 / share - 1));
        course->reported = now;
        course->on_show = true;
    }
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Enough for the wait after it to cost little, and few enough to take well under a second. */
static size_t batch_size(const progress *course)
{
    const double microseconds = 100e3;
    return course->stepping > 0 ? 1 + microseconds * (double)course->done / course->stepping : 1;
}

void take_steps(simulation *sim, size_t steps, progress *course)
{
    size_t end = least(course->done + steps, course->total);
    while (course->done < end) {
        size_t batch = least(batch_size(course), end - course->done);
        double start = wall_microseconds();
        must(sim->ctx, advance(sim, batch));
        must(sim->ctx, upsw_wait(sim->ctx));
        course->stepping += wall_microseconds() - start;
        course->done += batch;
        report(course);
    }
}
