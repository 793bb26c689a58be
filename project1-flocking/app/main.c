/* upsweep-flock: the test main, the studies, and the commands that run and show a flock. */
#include "commands.h"
#include "common/cli/subproject.h"
#include "ladder_test.h"
#include "progress.h"
#include "studies.h"
#include "tests/cases.h"

#include <errno.h>

static int run_demo(const arguments *args)
{
    const size_t count = UPSW_EMULATED ? 200 : 5000, steps_a_line = KNOWN_STEPS / 4;
    upsw_context *ctx = open_context(args);
    simulation sim = open_simulation(ctx, upsw_bird_model(), count, 0);
    printf(
        "%zu birds, flying every way at first\n  step  mean speed  polarisation  mean neighbours\n",
        count);
    double microseconds = 0;
    for (size_t done = steps_a_line; done <= KNOWN_STEPS; done += steps_a_line) {
        progress course = start_progress(steps_a_line);
        take_steps(&sim, steps_a_line, &course);
        microseconds += course.stepping;
        flock_statistics found = measure_flock(&sim);
        printf("  %4zu %11.3f %13.3f %16.2f\n", done, found.mean_speed, found.polarisation,
               found.mean_neighbours);
    }
    short_text fault = check_one_step(&sim, 1000);
    printf("%.3g ms a step; the next is %s%s\nTo watch them: %s view --model birds\n",
           microseconds / 1e3 / KNOWN_STEPS,
           fault.text[0] ? "wrong: " : "the same as an all-pairs loop's", fault.text,
           program_invocation_name);
    close_simulation(&sim);
    upsw_destroy(ctx);
    return fault.text[0] ? EXIT_FAILED : EXIT_DONE;
}

static const command demo_command = {"demo", NULL, "Lets a built-in flock form.", run_demo};

int main(int argc, char **argv)
{
    static const ladder flock_ladder = {.steps = flock_steps};
    static const ladder *const ladders[] = {&flock_ladder, NULL};
    static const test_case *const cases[] = {rule_cases,      method_cases,  option_cases,
                                             neighbour_cases, promise_cases, refusal_cases,
                                             picture_cases,   NULL};
    static const command *const commands[] = {&test_command, &bench_command, &demo_command,
                                              &view_command, &run_command,   &render_command,
                                              NULL};
    static const subproject project = {"upsweep-flock", ladders,     studies,
                                       cases,           test_ladder, commands};
    return run_subproject(&project, argc, argv);
}
