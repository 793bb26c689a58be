/* A frame: step, fill the vertex buffer, draw, and keep the figures. */
#include "session.h"

#include "app/progress.h"
#include "common/bench/timer.h"

session start_session(window *w, simulation *sim)
{
    session s = {w, sim, open_boid_buffer(sim), .recent = {wall_microseconds()}};
    fill_boid_buffer(&s.boids, sim);
    return s;
}

void end_session(session *s)
{
    close_boid_buffer(&s->boids);
}

void take_step(session *s)
{
    progress course = start_progress(1);
    take_steps(s->sim, 1, &course);
    fill_boid_buffer(&s->boids, s->sim);
    s->recent.stepping += course.stepping;
    s->recent.steps++;
    s->steps_taken++;
}

static short_text figures(const session *s, const char *separator)
{
    short_text step_time =
        s->step_microseconds > 0 ? text_of("%.3f", s->step_microseconds / 1e3) : text_of("-");
    short_text rate =
        s->frames_per_second > 0 ? text_of("%.1f", s->frames_per_second) : text_of("-");
    return text_of("%zu boids%s%s%sstep %zu%s%s%s ms a step%s%s frames a second", s->boids.count,
                   separator, s->sim->method->name, separator, s->steps_taken,
                   s->paused ? " (paused)" : "", separator, step_time.text, separator, rate.text);
}

void draw_frame(session *s)
{
    draw_flock(s->window, &s->boids, s->sim->work.model.box);
    const upsw_flock_model *model = &s->sim->work.model;
    draw_text(s->window,
              text_of("%s\ncohesion %.3g\nseparation %.3g\nalignment %.3g", figures(s, "\n").text,
                      model->cohesion.weight, model->separation.weight, model->alignment.weight),
              AT_TOP);
    draw_text(s->window, text_of("%s", controls_help), AT_BOTTOM);
}

/* A few times a second, so that the digits can be read. */
static void refresh_figures(session *s)
{
    const double interval = 250e3;
    double now = wall_microseconds();
    if (now - s->recent.since < interval)
        return;
    s->frames_per_second = 1e6 * (double)s->recent.frames / (now - s->recent.since);
    if (s->recent.steps > 0)
        s->step_microseconds = s->recent.stepping / (double)s->recent.steps;
    s->recent = (tally){now};
    glfwSetWindowTitle(s->window->handle, text_of("Upsweep flock: %s", figures(s, ", ").text).text);
}

void show_frame(session *s)
{
    const double idle_seconds = 1.0 / 30;
    glfwSwapBuffers(s->window->handle);
    s->recent.frames++;
    refresh_figures(s);
    if (s->paused && s->steps_asked == 0)
        glfwWaitEventsTimeout(idle_seconds);
    else
        glfwPollEvents();
}
