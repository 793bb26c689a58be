/* upsweep-flock render: a simulation as numbered PNG files. */
#include "commands.h"
#include "painter.h"
#include "progress.h"
#include "settings.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static void save_frame(const char *folder, size_t number, picture image)
{
    char path[PATH_MAX + 32];
    io_error error;
    snprintf(path, sizeof path, "%s/frame-%05zu.png", folder, number);
    if (!write_png(path, image, &error))
        quit(EXIT_FAILED, "%s: %s", path, error.cause);
    free(image.pixels);
}

static int render(const arguments *args)
{
    const char *folder = option_text(args, "output") ? option_text(args, "output") : "frames";
    size_t steps = option_number(args, "steps", 200, 0, MOST_STEPS);
    size_t every =
        option_number(args, "every", option_text(args, "replay") ? 1 : 10, 1, MOST_STEPS);
    double turn = option_real(args, "turn", 0, -360, 360) * M_PI / 180;
    camera first_view = option_camera(args);
    io_error error;
    if (!can_write_png(&error))
        quit(EXIT_FAILED, "%s", error.cause);

    simulation sim = start_simulation(args, DEFAULT_BOIDS);
    face_flock(&first_view, &sim.work.model);
    if (sim.recording.count) {
        const size_t last = sim.recording.count / UPSW_BOID_FLOATS / sim.work.count - 1;
        steps = option_text(args, "steps") && steps < last ? steps : last;
    }
    const size_t frames = steps / every + 1;
    if (mkdir(folder, 0777) != 0 && errno != EEXIST)
        quit(EXIT_FAILED, "%s: cannot make the folder: %s", folder, strerror(errno));
    upsw_context *cpu;
    must(NULL, upsw_create(&cpu, UPSW_CPU));
    upsw_array state = host_state(sim.work.count);
    progress course = start_progress((frames - 1) * every);
    for (size_t frame = 0; frame < frames; frame++) {
        camera view = first_view;
        view.yaw += (float)fmod(turn * (double)frame, 2 * M_PI);
        read_state(&sim, state);
        save_frame(folder, frame, paint_flock(cpu, state, sim.work.model.box, view));
        take_steps(&sim, every, &course);
    }
    fprintf(stderr, "wrote %zu frame%s in %s\n", frames, frames == 1 ? "" : "s", folder);
    free(state.data);
    upsw_destroy(cpu);
    end_simulation(&sim);
    return EXIT_DONE;
}

const command render_command = {
    "render",
    NULL,
    "Draws a flock into PNG files, with no display.",
    render,
    {{"steps", "S", "how many to take (200, or all of a replay)"},
     {"output", "FOLDER", "where frame-00000.png and the rest go (frames)", 'o'},
     {"every", "K", "the steps between frames (10, or 1 in a replay)"},
     {"turn", "DEGREES", "how far the camera circles from one frame to the next (0)"},
     PICTURE_OPTIONS,
     FLOCK_OPTIONS}};
