/* The OpenGL calls. */
#include "window.h"

#include "shaders.h"

#include <stb/stb_easy_font.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The same shape as a boid, so that one layout serves both programs. */
typedef struct {
    vector3 place, colour;
} flat_vertex_data;

static void attach_shader(GLuint program, GLenum kind, const char *source)
{
    GLuint shader = glCreateShader(kind);
    glShaderSource(shader, 2, (const char *[]){preamble, source}, NULL);
    glCompileShader(shader);
    GLint compiled;
    char log[1024];
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    if (!compiled)
        quit(EXIT_FAILED, "OpenGL cannot compile a shader: %s", log);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

static GLuint make_program(const char *vertex_source, const char *fragment_source)
{
    GLuint program = glCreateProgram();
    attach_shader(program, GL_VERTEX_SHADER, vertex_source);
    attach_shader(program, GL_FRAGMENT_SHADER, fragment_source);
    glLinkProgram(program);
    GLint linked;
    char log[1024];
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    if (!linked)
        quit(EXIT_FAILED, "OpenGL cannot link the shaders: %s", log);
    return program;
}

static GLFWwindow *create_window(camera view)
{
    GLFWwindow *handle = NULL;
    if (glfwInit()) {
        glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
        glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
        glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
        handle = glfwCreateWindow(view.width, view.height, "Upsweep flock", NULL, NULL);
    }
    const char *cause = NULL;
    glfwGetError(&cause);
    if (!handle)
        quit(EXIT_FAILED, "cannot open a window (%s); render draws without one",
             cause ? cause : "GLFW gives no reason");
    return handle;
}

window open_window(camera view, bool vsync)
{
    window w = {create_window(view), view};
    glfwMakeContextCurrent(w.handle);
    glfwSwapInterval(vsync);
    glewExperimental = GL_TRUE;
    GLenum status = glewInit();
    if (!GLEW_VERSION_3_3) /* on Wayland GLEW misses GLX, but has loaded all of OpenGL */
        quit(EXIT_FAILED, "GLEW finds no OpenGL 3.3: %s", glewGetErrorString(status));
    glGetError(); /* GLEW's probing can leave one in a core profile */
    fprintf(stderr, "renderer: %s\n", renderer_name());

    w.boid_program = make_program(boid_vertex, boid_fragment);
    w.flat_program = make_program(flat_vertex, flat_fragment);
    glGenBuffers(1, &w.flat_buffer);
    glGenVertexArrays(1, &w.vertex_array);
    glBindVertexArray(w.vertex_array);
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);
    glEnable(GL_PROGRAM_POINT_SIZE);
    glEnable(GL_LINE_SMOOTH);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    glClearColor(background.x, background.y, background.z, 1);
    return w;
}

void close_window(window *w)
{
    glfwDestroyWindow(w->handle);
    glfwTerminate();
}

const char *renderer_name(void)
{
    return (const char *)glGetString(GL_RENDERER);
}

static void set_number(GLuint program, const char *name, float value)
{
    glUniform1f(glGetUniformLocation(program, name), value);
}

static void use_program(const window *w, GLuint program, GLuint buffer)
{
    lens eye = lens_of(w->view);
    glUseProgram(program);
    glUniform2f(glGetUniformLocation(program, "screen"), w->view.width, w->view.height);
    glUniform2f(glGetUniformLocation(program, "centre"), eye.centre_x, eye.centre_y);
    glUniform3f(glGetUniformLocation(program, "background"), background.x, background.y,
                background.z);
    set_number(program, "camera_distance", CAMERA_DISTANCE);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, sizeof(boid), NULL);
    glVertexAttribPointer(1, 3, GL_FLOAT, GL_FALSE, sizeof(boid), (void *)offsetof(boid, velocity));
}

static void draw_flat(const window *w, GLenum shapes, const flat_vertex_data *vertices, int count)
{
    use_program(w, w->flat_program, w->flat_buffer);
    glBufferData(GL_ARRAY_BUFFER, count * sizeof *vertices, vertices, GL_STREAM_DRAW);
    glDrawArrays(shapes, 0, count);
}

static void draw_box(const window *w, const lens *eye)
{
    flat_vertex_data ends[SCENE_LINES][2];
    for (int which = 0; which < SCENE_LINES; which++) {
        scene_line line = line_of_scene(which, w->view.flat);
        for (int end = 0; end < 2; end++)
            ends[which][end] = (flat_vertex_data){project(eye, line.ends[end]), line.colour};
    }
    glDepthMask(GL_FALSE);
    draw_flat(w, GL_LINES, *ends, 2 * SCENE_LINES);
    glDepthMask(GL_TRUE);
}

void draw_flock(window *w, const boid_buffer *boids, float box)
{
    int width, height;
    glfwGetFramebufferSize(w->handle, &width, &height);
    if (width > 0 && height > 0) { /* a minimised window may have no size */
        w->view.width = width;
        w->view.height = height;
    }
    glViewport(0, 0, w->view.width, w->view.height);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);

    lens eye = lens_of(w->view);
    const vector3 axes[] = {eye.right, eye.down, eye.forward};
    GLuint program = w->boid_program;
    use_program(w, program, boids->name);
    glUniformMatrix3fv(glGetUniformLocation(program, "axes"), 1, GL_FALSE, (const float *)axes);
    set_number(program, "focal_length", eye.focal_length);
    set_number(program, "box", box);
    set_number(program, "size", boid_size(boids->count, w->view.flat));
    glDrawArrays(GL_POINTS, 0, (GLsizei)boids->count);
    draw_box(w, &eye);
}

void draw_text(const window *w, short_text text, text_place where)
{
    enum { MOST_STROKES = 4096, MARGIN = 8, PIXELS_A_SCALE = 400 };
    static struct {
        float x, y, z;
        uint8_t colour[4];
    } strokes[MOST_STROKES][4];
    static flat_vertex_data triangles[MOST_STROKES][6];
    const vector3 colour = {0.8f, 0.85f, 0.95f};
    const int corners[] = {0, 1, 2, 0, 2, 3};

    float scale = fmaxf(floorf((float)w->view.height / PIXELS_A_SCALE), 1);
    float top = where == AT_TOP ? MARGIN
                                : floorf((float)w->view.height / scale) - MARGIN -
                                      (float)stb_easy_font_height(text.text);
    int count = stb_easy_font_print(MARGIN, top, text.text, NULL, strokes, sizeof strokes);
    for (int stroke = 0; stroke < count; stroke++)
        for (int i = 0; i < 6; i++) {
            vector3 place = {strokes[stroke][corners[i]].x, strokes[stroke][corners[i]].y, 0.1f};
            triangles[stroke][i] = (flat_vertex_data){scaled(place, scale), colour};
        }
    draw_flat(w, GL_TRIANGLES, *triangles, 6 * count);
}

picture take_picture(const window *w)
{
    int width = w->view.width, height = w->view.height;
    picture image = {host_array((size_t)3 * width * height, UPSW_U8).data, width, height};
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    for (int row = 0; row < height; row++) /* OpenGL's rows run upwards */
        glReadPixels(0, height - 1 - row, width, 1, GL_RGB, GL_UNSIGNED_BYTE,
                     image.pixels + (size_t)3 * width * row);
    return image;
}
