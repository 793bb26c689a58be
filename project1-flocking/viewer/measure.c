/* view --measure: the same steps as `view` takes them, a frame each, and as `run` does. */
#include "viewer.h"

#include "app/progress.h"
#include "app/settings.h"
#include "common/bench/results.h"
#include "common/bench/timer.h"
#include "session.h"

#include <stdlib.h>

typedef struct {
    const arguments *args;
    window window;
    size_t steps;
    output_file csv;
} survey;

static double time_frames(session *s, size_t frames)
{
    double start = wall_microseconds();
    for (size_t frame = 0; frame < frames; frame++) {
        take_step(s);
        draw_frame(s);
        show_frame(s);
        if (glfwWindowShouldClose(s->window->handle))
            quit(EXIT_FAILED, "the window was closed before the measurement had finished");
    }
    glFinish();
    return (wall_microseconds() - start) / (double)frames;
}

static void record(survey *v, const session *s, const char *command_name, double microseconds)
{
    const simulation *sim = s->sim;
    short_text block_size =
        sim->method->kind == IN_BLOCKS ? text_of("%d", sim->block_size) : text_of("%s", "");
    fprintf(v->csv.stream, "%s,%s,%u,%s,\"%s\",%s,%.6g\n", command_name, sim->method->name,
            sim->work.count, block_size.text, renderer_name(), route_of(&s->boids), microseconds);
    fprintf(stderr, "%-4s %-12s %8u boids %10.1f frames a second\n", command_name,
            sim->method->name, sim->work.count, 1e6 / microseconds);
}

static void measure_method(survey *v, session *s, upsw_array start)
{
    const size_t warm_up_frames = 2;
    time_frames(s, warm_up_frames);
    must(s->sim->ctx, set_state(s->sim, start));
    record(v, s, "view", time_frames(s, v->steps));

    must(s->sim->ctx, set_state(s->sim, start));
    progress course = start_progress(v->steps);
    take_steps(s->sim, v->steps, &course);
    record(v, s, "run", course.stepping / (double)v->steps);
}

static void measure_flock_of(survey *v, simulation *sim)
{
    const char *const methods[] = {"naive", "scattered", "coherent", "tuned", NULL};
    session s = start_session(&v->window, sim);
    upsw_array start = host_state(sim->work.count);
    read_state(sim, start);
    if (option_text(v->args, "method"))
        measure_method(v, &s, start);
    for (const char *const *name = methods; *name && !option_text(v->args, "method"); name++) {
        const step *method = method_named(sim->ctx, *name);
        if (method && !is_too_slow(method, sim->work.count) &&
            (method == library_step(sim->ctx) || suits_ladder(sim))) {
            use_method(sim, method);
            measure_method(v, &s, start);
        }
    }
    free(start.data);
    end_session(&s);
}

static void write_heading(survey *v, upsw_context *ctx, bool vsync)
{
    upsw_context *cpu;
    must(NULL, upsw_create(&cpu, UPSW_CPU));
    write_machine(v->csv.stream, cpu, upsw_backend_of(ctx) == UPSW_CUDA ? ctx : NULL);
    upsw_destroy(cpu);
    fprintf(v->csv.stream,
            "# settings: the wall clock's mean over the first %zu steps, in a window of %d x %d "
            "with vsync %s\ncase,step,count,block_size,renderer,route,time_us\n",
            v->steps, v->window.view.width, v->window.view.height, vsync ? "on" : "off");
}

int measure_viewer(const arguments *args)
{
    static survey v;
    const size_t counts[] = {DEFAULT_BOIDS, 20000, 100000, 1000000};
    const bool has_boids = option_text(args, "boids") || option_text(args, "from") ||
                           option_text(args, "resume") || option_text(args, "replay");
    size_t flocks = has_boids ? 1 : sizeof counts / sizeof *counts;
    bool vsync = option_text(args, "vsync") && option_choice(args, "vsync") == 0;
    const char *path = option_text(args, "measure");
    camera view = option_camera(args);
    if (option_text(args, "output") || option_text(args, "paused"))
        quit_with_usage("--measure goes with neither --output nor --paused");
    v = (survey){args, .steps = option_number(args, "steps", 200, 1, MOST_STEPS)};
    io_error error;
    if (!open_output(&v.csv, path, &error))
        quit(EXIT_FAILED, "%s: %s", path, error.cause);

    for (size_t i = 0; i < flocks; i++) {
        simulation sim = start_simulation(args, counts[i]);
        if (i == 0) {
            v.window = open_window(view, vsync);
            write_heading(&v, sim.ctx, vsync);
            flocks -=
                flocks > 1 && upsw_backend_of(sim.ctx) == UPSW_CPU; /* a million would crawl */
        }
        measure_flock_of(&v, &sim);
        end_simulation(&sim);
    }
    finish_results(&v.csv);
    close_window(&v.window);
    return EXIT_DONE;
}
