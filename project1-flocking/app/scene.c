/* The camera's geometry, and the look of the picture. */
#include "scene.h"

#include "settings.h"

const vector3 background = {0.035f, 0.045f, 0.085f};

camera option_camera(const arguments *args)
{
    enum { FEWEST_PIXELS = 16, MOST_PIXELS = 8192 };
    camera view = {1280, 800, .yaw = 0.5f, .pitch = 0.3f,
                   .zoom = (float)option_real(args, "zoom", 1, LEAST_ZOOM, MOST_ZOOM)};
    const char *text = option_text(args, "resolution");
    char width[16], height[16], extra;
    if (!text)
        return view;
    if (sscanf(text, "%15[0-9]x%15[0-9]%c", width, height, &extra) != 2)
        quit_with_usage("--resolution must look like 1280x800, not '%s'", text);
    view.width = (int)parse_number("the width", width, FEWEST_PIXELS, MOST_PIXELS);
    view.height = (int)parse_number("the height", height, FEWEST_PIXELS, MOST_PIXELS);
    return view;
}

void face_flock(camera *view, const upsw_flock_model *model)
{
    view->flat = model->dimensions == 2;
    if (view->flat) {
        view->yaw = view->pitch = 0;
        view->zoom *= 1.5f;
    }
}

lens lens_of(camera view)
{
    const float fits_box = 1.45f; /* the focal length, as a share of the picture's shorter side */
    const float lift = 0.16f;     /* from above, the near corner hangs far below the box's centre */
    float width = (float)view.width, height = (float)view.height, side = fminf(width, height);
    vector3 level = {-sinf(view.yaw), 0, -cosf(view.yaw)}, plumb = {0, -1, 0};
    return (lens){.right = {-level.z, 0, level.x},
                  .down = minus(scaled(plumb, cosf(view.pitch)), scaled(level, sinf(view.pitch))),
                  .forward = plus(scaled(level, cosf(view.pitch)), scaled(plumb, sinf(view.pitch))),
                  .centre_x = width / 2,
                  .centre_y = height / 2 - lift * side * sinf(2 * view.pitch),
                  .focal_length = fits_box * view.zoom * side};
}

vector3 project(const lens *eye, vector3 point)
{
    float depth = CAMERA_DISTANCE + dot(point, eye->forward), scale = eye->focal_length / depth;
    return (vector3){eye->centre_x + scale * dot(point, eye->right),
                     eye->centre_y + scale * dot(point, eye->down), depth};
}

vector3 under_pixel(const lens *eye, float x, float y)
{
    const vector3 across =
        plus(scaled(eye->right, x - eye->centre_x), scaled(eye->down, y - eye->centre_y));
    return scaled(across, CAMERA_DISTANCE / eye->focal_length);
}

static float share(float value)
{
    return fminf(fmaxf(value, 0), 1);
}

vector3 heading_colour(vector3 heading)
{
    float grey = 0.66f + 0.14f * heading.y;
    return (vector3){share(grey + 0.62f * heading.x),
                     share(grey - 0.31f * heading.x + 0.54f * heading.z),
                     share(grey - 0.31f * heading.x - 0.54f * heading.z)};
}

vector3 faded(vector3 colour, float depth)
{
    float haze = 0.85f * share(0.4f + (depth - CAMERA_DISTANCE));
    return plus(colour, scaled(minus(background, colour), haze));
}

float boid_size(size_t count, bool flat)
{
    const float crowd = fmaxf((float)count, 1000);
    return flat ? 0.35f / sqrtf(crowd) : 0.17f / cbrtf(crowd);
}

static scene_line line_of_cube(int which)
{
    const vector3 floor_colour = {0.16f, 0.2f, 0.3f}, edge_colour = {0.5f, 0.58f, 0.75f};
    if (which < FLOOR_LINES) {
        float at = (float)(1 + (which >> 1)) / FLOOR_SQUARES - 0.5f;
        return which % 2 ? (scene_line){{{at, -0.5f, -0.5f}, {at, -0.5f, 0.5f}}, floor_colour}
                         : (scene_line){{{-0.5f, -0.5f, at}, {0.5f, -0.5f, at}}, floor_colour};
    }
    int edge = which - FLOOR_LINES;
    float a = edge & 1 ? 0.5f : -0.5f, b = edge & 2 ? 0.5f : -0.5f;
    vector3 ends[] = {{0.5f, a, b}, {a, 0.5f, b}, {a, b, 0.5f}};
    vector3 lengths[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    return (scene_line){{minus(ends[edge / 4], lengths[edge / 4]), ends[edge / 4]}, edge_colour};
}

scene_line line_of_scene(int which, bool flat)
{
    scene_line line = line_of_cube(which);
    if (flat)
        line.ends[0].z = line.ends[1].z = 0;
    return line;
}
