/* What `render` and `view` both show: the camera, the box, and how boids are sized and coloured.
 * Lengths here are in sides of the box. viewer/shaders.h says the same of boids in GLSL. */
#pragma once

#include "common/cli/program.h"
#include "lib/flock_rules.h"

/* The camera circles the box at a fixed distance, and zooms as a lens does: nothing is behind it.
 */
typedef struct {
    int width, height;
    float yaw, pitch; /* radians */
    float zoom;
    bool flat; /* the flock is in a square, not a cube */
} camera;

#define CAMERA_DISTANCE 2.4f
#define LEAST_ZOOM 0.25f
#define MOST_ZOOM 16.0f

/* From PICTURE_OPTIONS. */
camera option_camera(const arguments *args);

/* Turns the camera to face a flock that is in a plane. */
void face_flock(camera *view, const upsw_flock_model *model);

/* A camera worked out for projecting. `down` is the way that a picture's rows run. */
typedef struct {
    vector3 right, down, forward;
    float centre_x, centre_y, focal_length; /* pixels */
} lens;

lens lens_of(camera view);

/* Gives x and y in pixels, and as z the depth. */
vector3 project(const lens *eye, vector3 point);

/* The point that shows at a pixel, at the depth of the box's centre. */
vector3 under_pixel(const lens *eye, float x, float y);

/* Colours are red, green and blue, from 0 to 1. */
extern const vector3 background;

/* The hue is the compass bearing; climbing is lighter, diving darker, and rest grey. */
vector3 heading_colour(vector3 heading);

/* What is further away fades into the background. */
vector3 faded(vector3 colour, float depth);

/* Half a boid's length: a share of the mean space between boids, so that a crowd stays legible. */
float boid_size(size_t count, bool flat);

typedef struct {
    vector3 ends[2], colour;
} scene_line;

/* A grid on the floor, and then the box's edges. For a square, both are pressed flat. */
enum { FLOOR_SQUARES = 8, FLOOR_LINES = 2 * (FLOOR_SQUARES - 1), SCENE_LINES = FLOOR_LINES + 12 };
scene_line line_of_scene(int which, bool flat);
