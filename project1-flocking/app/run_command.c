/* upsweep-flock run: a simulation without pictures, and the files that record it. */
#include "commands.h"
#include "common/bench/results.h"
#include "common/io/npy.h"
#include "progress.h"
#include "settings.h"

#include <stdlib.h>
#include <string.h>

enum { STATE, TRAJECTORY, STATISTICS, RECORDS };

/* All are opened before the first step, so that a bad path costs no run. */
static void open_records(const arguments *args, output_file files[RECORDS])
{
    const char *const options[RECORDS] = {"output", "trajectory", "csv"};
    for (int which = 0; which < RECORDS; which++) {
        const char *path = option_text(args, options[which]);
        if (!path)
            continue;
        const char *extension = strrchr(path, '.');
        if (which != STATISTICS && (!extension || strcasecmp(extension, ".npy") != 0))
            quit_with_usage("--%s must end in .npy, and '%s' does not", options[which], path);
        io_error error;
        if (!open_output(&files[which], path, &error))
            quit(EXIT_FAILED, "%s: %s", path, error.cause);
        for (int earlier = 0; earlier < which; earlier++)
            if (same_output(&files[earlier], &files[which]))
                quit_with_usage("--%s and --%s are one file", options[earlier], options[which]);
    }
}

static void write_headings(const arguments *args, output_file files[RECORDS], const simulation *sim,
                           size_t steps, size_t every)
{
    size_t count = sim->work.count;
    if (files[STATE].stream)
        write_npy_header(files[STATE].stream, UPSW_F32,
                         (array_shape){2, {count, UPSW_BOID_FLOATS}});
    if (files[TRAJECTORY].stream)
        write_npy_header(files[TRAJECTORY].stream, UPSW_F32,
                         (array_shape){3, {steps / every + 1, count, UPSW_BOID_FLOATS}});
    if (files[STATISTICS].stream) {
        write_settings(files[STATISTICS].stream, args, sim);
        fprintf(files[STATISTICS].stream,
                "# steps: %zu\n# every: %zu\nstep,mean_speed,polarisation,mean_neighbours\n", steps,
                every);
    }
}

static void append_state(output_file *file, simulation *sim)
{
    if (!file->stream)
        return;
    upsw_array state = host_state(sim->work.count);
    read_state(sim, state);
    fwrite(state.data, sizeof(float), state.count, file->stream);
    free(state.data);
    if (ferror(file->stream))
        finish_results(file); /* says why, and ends a run that would be lost */
}

static void append_statistics(output_file *file, simulation *sim, size_t step_number)
{
    if (!file->stream)
        return;
    flock_statistics found = measure_flock(sim);
    fprintf(file->stream, "%zu,%.9g,%.9g,%.9g\n", step_number, found.mean_speed, found.polarisation,
            found.mean_neighbours);
}

static void print_summary(simulation *sim, progress course)
{
    flock_statistics found = measure_flock(sim);
    printf("%u boids after %zu steps: mean speed %.4f, polarisation %.4f, mean neighbours %.2f\n",
           sim->work.count, course.done, found.mean_speed, found.polarisation,
           found.mean_neighbours);
    if (course.done > 0)
        fprintf(stderr, "%s: %.3g ms a step, %.0f steps a second\n", sim->method->name,
                course.stepping / 1e3 / (double)course.done,
                1e6 * (double)course.done / course.stepping);
}

static int run(const arguments *args)
{
    static output_file files[RECORDS];
    size_t steps = option_number(args, "steps", 200, 0, MOST_STEPS);
    size_t every = option_number(args, "every", 10, 1, MOST_STEPS);
    open_records(args, files);
    simulation sim = start_simulation(args, DEFAULT_BOIDS);
    write_headings(args, files, &sim, steps, every);

    bool pauses = files[TRAJECTORY].stream || files[STATISTICS].stream;
    progress course = start_progress(steps);
    for (;; take_steps(&sim, pauses ? every : steps, &course)) {
        if (course.done % every == 0)
            append_state(&files[TRAJECTORY], &sim);
        append_statistics(&files[STATISTICS], &sim, course.done);
        if (course.done == steps)
            break;
    }
    append_state(&files[STATE], &sim);

    for (int which = 0; which < RECORDS; which++)
        if (files[which].stream)
            finish_results(&files[which]);
    if (files[STATISTICS].stream != stdout)
        print_summary(&sim, course);
    end_simulation(&sim);
    return EXIT_DONE;
}

const command run_command = {
    "run",
    NULL,
    "Steps a flock without drawing it.",
    run,
    {{"steps", "S", "how many to take (200)"},
     {"output", "STATE.npy", "save the last state", 'o'},
     {"trajectory", "FILE.npy", "save the first state, and one every K steps"},
     {"csv", "FILE", "save the settings, and statistics every K steps"},
     {"every", "K", "the steps between those records (10)"},
     FLOCK_OPTIONS}};
