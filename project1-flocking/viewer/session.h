/* A flock on show: what the keys change, and the making of one frame. */
#pragma once

#include "window.h"

/* What the figures on screen are taken from. */
typedef struct {
    double since; /* on the wall clock */
    double stepping;
    size_t frames, steps;
} tally;

typedef struct {
    window *window;
    simulation *sim;
    boid_buffer boids;
    bool paused, wants_picture;
    size_t steps_taken, steps_asked; /* a key asks for single steps */
    tally recent;
    double step_microseconds, frames_per_second; /* 0 until they are known */
    double cursor_x, cursor_y;
    float predator_radius; /* for when the mouse is the predator */
} session;

session start_session(window *w, simulation *sim);
void end_session(session *s);

void take_step(session *s);

/* Draws the flock and the figures. Showing puts them on the screen, and reads the keys. */
void draw_frame(session *s);
void show_frame(session *s);

/* Sends the window's keys and mouse to the session, which must then stay at its address. */
void listen_to_controls(session *s);
extern const char controls_help[];
