/* Paints from the back to the front. A shape covers as much of a pixel as the distance from its
 * edge says, which smooths it without more samples. */
#include "painter.h"

#include "common/test/arrays.h"

#include <stdlib.h>
#include <upsweep/sort.h>

static void blend(picture image, int x, int y, vector3 colour, float coverage)
{
    if (coverage <= 0 || x < 0 || y < 0 || x >= image.width || y >= image.height)
        return;
    uint8_t *pixel = image.pixels + 3 * ((size_t)y * image.width + x);
    const float channels[] = {colour.x, colour.y, colour.z};
    for (int i = 0; i < 3; i++)
        pixel[i] = (uint8_t)lrintf(pixel[i] + fminf(coverage, 1) * (255 * channels[i] - pixel[i]));
}

/* Walks along the line's longer axis, and shares each stop between the two pixels across it. */
static void paint_line(picture image, const lens *eye, scene_line line)
{
    vector3 from = project(eye, line.ends[0]), run = minus(project(eye, line.ends[1]), from);
    bool steep = fabsf(run.y) > fabsf(run.x);
    float start = steep ? from.y : from.x, length = steep ? run.y : run.x;
    int first = (int)lrintf(start + fminf(length, 0)), end = (int)lrintf(start + fmaxf(length, 0));
    for (int along = first; along < end; along++) {
        vector3 at = plus(from, scaled(run, ((float)along + 0.5f - start) / length));
        float across = (steep ? at.x : at.y) - 0.5f;
        for (int side = (int)floorf(across); side <= (int)floorf(across) + 1; side++)
            blend(image, steep ? side : along, steep ? along : side, faded(line.colour, at.z),
                  1 - fabsf(across - (float)side));
    }
}

static void paint_lines(picture image, const lens *eye, bool flat, bool in_front)
{
    for (int which = 0; which < SCENE_LINES; which++) {
        scene_line line = line_of_scene(which, flat);
        bool is_near = dot(plus(line.ends[0], line.ends[1]), eye->forward) < 0;
        if (in_front == (is_near && which >= FLOOR_LINES))
            paint_line(image, eye, line);
    }
}

/* How far a point lies outside a dart that reaches `length` ahead and behind, and `width` aside. */
static float outside_dart(float ahead, float aside, float length, float width)
{
    float flank = ((ahead - length) * width + aside * 2 * length) / hypotf(2 * length, width);
    float notch = -ahead - length * (0.55f + 0.45f * aside / width);
    return fmaxf(fmaxf(flank, notch), fabsf(ahead) - length);
}

static void paint_boid(picture image, const lens *eye, vector3 at, vector3 velocity, float size)
{
    float speed = sqrtf(dot(velocity, velocity));
    vector3 heading = scaled(velocity, speed > 0 ? 1 / speed : 0);
    vector3 colour = faded(heading_colour(heading), at.z);
    vector3 way = {dot(heading, eye->right), dot(heading, eye->down), 0};
    float seen = sqrtf(dot(way, way)); /* a boid that flies at the camera looks shorter */
    way = seen > 1e-3f ? scaled(way, 1 / seen) : (vector3){1, 0, 0};

    float pixels = fmaxf(size * eye->focal_length / at.z, 0.7f), reach = 1.15f * pixels + 1;
    int left = (int)fmaxf(at.x - reach, 0), top = (int)fmaxf(at.y - reach, 0);
    for (int y = top; y < image.height && (float)y < at.y + reach; y++)
        for (int x = left; x < image.width && (float)x < at.x + reach; x++) {
            vector3 offset = {(float)x + 0.5f - at.x, (float)y + 0.5f - at.y, 0};
            float aside = fabsf(offset.x * way.y - offset.y * way.x);
            float outside =
                outside_dart(dot(offset, way), aside, pixels * fmaxf(seen, 0.6f), 0.55f * pixels);
            blend(image, x, y, colour, 0.5f - outside);
        }
}

/* The boids' ids, from the furthest to the nearest. */
static upsw_array painting_order(upsw_context *cpu, const boid *boids, size_t count,
                                 const lens *eye)
{
    upsw_array depths = host_array(count, UPSW_F32), ids = host_array(count, UPSW_U32);
    for (size_t id = 0; id < count; id++)
        ((float *)depths.data)[id] = dot(boids[id].position, eye->forward);
    must(cpu, upsw_argsort(cpu, depths, ids, UPSW_DESCENDING));
    free(depths.data);
    return ids;
}

picture paint_flock(upsw_context *cpu, upsw_array state, float box, camera view)
{
    const boid *boids = state.data;
    size_t count = state.count / UPSW_BOID_FLOATS, bytes = (size_t)3 * view.width * view.height;
    picture image = {host_array(bytes, UPSW_U8).data, view.width, view.height};
    const float backdrop[] = {background.x, background.y, background.z};
    for (size_t i = 0; i < bytes; i++)
        image.pixels[i] = (uint8_t)lrintf(255 * backdrop[i % 3]);

    lens eye = lens_of(view);
    float size = boid_size(count, view.flat);
    upsw_array ids = painting_order(cpu, boids, count, &eye);
    paint_lines(image, &eye, view.flat, false);
    for (size_t turn = 0; turn < count; turn++) {
        boid each = boids[((uint32_t *)ids.data)[turn]];
        paint_boid(image, &eye, project(&eye, scaled(each.position, 1 / box)), each.velocity, size);
    }
    paint_lines(image, &eye, view.flat, true);
    free(ids.data);
    return image;
}
