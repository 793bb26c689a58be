/* upsweep-flock run: a simulation without pictures, and the files that record it. */
#include "commands.h"
#include "common/bench/results.h"
#include "common/io/npy.h"
#include "progress.h"
#include "settings.h"

#include <stdlib.h>
#include <string.h>

enum { STATE, TRAJECTORY, STATISTICS, CHECKPOINT, RECORDS };

/* All are opened before the first step, so that a bad path costs no run. */
static void open_records(const arguments *args, output_file files[RECORDS])
{
    const char *const options[RECORDS] = {"output", "trajectory", "csv", "checkpoint"};
    for (int which = 0; which < RECORDS; which++) {
        const char *path = option_text(args, options[which]);
        if (!path)
            continue;
        const char *extension = strrchr(path, '.');
        if (which < STATISTICS && (!extension || strcasecmp(extension, ".npy") != 0))
            quit_with_usage("--%s must end in .npy, and '%s' does not", options[which], path);
        io_error error;
        if (!open_output(&files[which], path, &error))
            quit(EXIT_FAILED, "%s: %s", path, error.cause);
        for (int earlier = 0; earlier < which; earlier++)
            if (same_output(&files[earlier], &files[which]))
                quit_with_usage("--%s and --%s are one file", options[earlier], options[which]);
    }
}

static bool is_batch(const arguments *args, const simulation *sim)
{
    return option_text(args, "flocks") || upsw_flock_members(sim->work.flock) > 1;
}

static void write_headings(const arguments *args, output_file files[RECORDS], const simulation *sim,
                           size_t steps, size_t every)
{
    const size_t members = upsw_flock_members(sim->work.flock);
    for (int which = STATE; which <= TRAJECTORY; which++) {
        array_shape shape = {0};
        if (which == TRAJECTORY)
            shape.lengths[shape.dimensions++] = steps / every + 1;
        if (is_batch(args, sim))
            shape.lengths[shape.dimensions++] = members;
        shape.lengths[shape.dimensions++] = sim->work.count / members;
        shape.lengths[shape.dimensions++] = UPSW_BOID_FLOATS;
        if (files[which].stream)
            write_npy_header(files[which].stream, UPSW_F32, shape);
    }
    if (files[STATISTICS].stream) {
        write_settings(files[STATISTICS].stream, args, sim);
        fprintf(files[STATISTICS].stream,
                "# steps: %zu\n# every: %zu\nstep,mean_speed,polarisation,mean_neighbours%s%s\n",
                steps, every, option_text(args, "angular-momentum") ? ",angular_momentum" : "",
                is_batch(args, sim) ? ",flock" : "");
    }
}

static void write_checkpoint(output_file *file, simulation *sim)
{
    if (!file->stream)
        return;
    const upsw_array bytes = host_array(upsw_flock_checkpoint_size(sim->work.flock), UPSW_U8);
    must(sim->ctx, upsw_flock_save(sim->work.flock, bytes));
    fwrite(bytes.data, 1, bytes.count, file->stream);
    free(bytes.data);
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

static void append_statistics(const arguments *args, output_file *file, simulation *sim,
                              size_t step_number)
{
    if (!file->stream)
        return;
    flock_statistics *all = measure_members(sim);
    for (size_t member = 0; member < upsw_flock_members(sim->work.flock); member++) {
        fprintf(file->stream, "%zu,%.9g,%.9g,%.9g", step_number, all[member].mean_speed,
                all[member].polarisation, all[member].mean_neighbours);
        if (option_text(args, "angular-momentum"))
            fprintf(file->stream, ",%.9g", all[member].angular_momentum);
        if (is_batch(args, sim))
            fprintf(file->stream, ",%zu", member);
        fputc('\n', file->stream);
    }
    free(all);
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
    const uint64_t earlier_steps = steps_of(&sim);
    progress course = start_progress(steps);
    for (;; take_steps(&sim, pauses ? every : steps, &course)) {
        if (course.done % every == 0)
            append_state(&files[TRAJECTORY], &sim);
        append_statistics(args, &files[STATISTICS], &sim, earlier_steps + course.done);
        if (course.done == steps)
            break;
    }
    append_state(&files[STATE], &sim);
    write_checkpoint(&files[CHECKPOINT], &sim);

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
     {"angular-momentum", NULL, "add that to the statistics"},
     {"checkpoint", "FILE", "save all that --resume needs"},
     {"flocks", "F", "so many that never meet, with the seeds from K on; --noise may list theirs"},
     {"every", "K", "the steps between those records (10)"},
     FLOCK_OPTIONS}};
