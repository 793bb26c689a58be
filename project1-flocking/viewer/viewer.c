/* The live viewer's loop, and its pictures. */
#include "viewer.h"

#include "app/settings.h"
#include "session.h"

#include <stdlib.h>
#include <unistd.h>

/* A failure is only reported, since the flock on show would be lost with the program. */
static bool save_picture(const window *w, const char *path)
{
    picture image = take_picture(w);
    io_error error;
    bool saved = write_png(path, image, &error);
    fprintf(stderr, "%s: %s\n", path, saved ? "saved" : error.cause);
    free(image.pixels);
    return saved;
}

static short_text unused_name(void)
{
    for (int number = 1;; number++) {
        short_text name = text_of("flock-%d.png", number);
        if (access(name.text, F_OK) != 0)
            return name;
    }
}

int run_viewer(const arguments *args)
{
    size_t last_step = option_number(args, "steps", SIZE_MAX, 0, MOST_STEPS);
    bool vsync = option_choice(args, "vsync") == 0;
    camera view = option_camera(args);
    simulation sim = start_simulation(args, DEFAULT_BOIDS);
    face_flock(&view, &sim.work.model);
    window w = open_window(view, vsync);
    session s = start_session(&w, &sim);
    s.paused = option_text(args, "paused");
    listen_to_controls(&s);

    for (;; show_frame(&s)) {
        bool closing = glfwWindowShouldClose(w.handle);
        if (!closing && s.steps_taken < last_step && (!s.paused || s.steps_asked > 0)) {
            take_step(&s);
            s.steps_asked -= s.steps_asked > 0;
        }
        draw_frame(&s);
        if (s.wants_picture)
            save_picture(&w, unused_name().text);
        s.wants_picture = false;
        if (closing || s.steps_taken == last_step)
            break;
    }

    const char *path = option_text(args, "output");
    bool good = !path || save_picture(&w, path);
    end_session(&s);
    close_window(&w);
    end_simulation(&sim);
    return good ? EXIT_DONE : EXIT_FAILED;
}
