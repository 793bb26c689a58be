/* The keys and the mouse. */
#include "app/model_options.h"
#include "session.h"

const char controls_help[] =
    "drag: orbit\nright button: predator\n1 2: cohesion\n3 4: separation\n5 6: alignment\nwheel: "
    "zoom\nspace: pause\nN: one step\nM: next method\n"
    "S: save a PNG\nEsc: quit";

static float limited(float value, float least, float most)
{
    return fminf(fmaxf(value, least), most);
}

static void orbit(camera *view, double right, double down)
{
    view->yaw -= (float)right;
    view->pitch = limited(view->pitch + (float)down, -M_PI / 2, M_PI / 2);
}

static void zoom(camera *view, double notches)
{
    view->zoom = limited(view->zoom * powf(1.15f, (float)notches), LEAST_ZOOM, MOST_ZOOM);
}

/* Passes over a method that would freeze the window. */
static void next_method(simulation *sim)
{
    const step *current = sim->method, *method = current;
    if (!suits_ladder(sim))
        return;
    do
        method = method[1].name ? method + 1 : flock_steps;
    while (method != current &&
           (!runs_on(method, sim->ctx) || is_too_slow(method, sim->work.count)));
    use_method(sim, method);
}

/* Each pair of keys lowers and raises one weight. One that the library refuses stays as it was. */
static void change_weight(simulation *sim, int key)
{
    const float notch = 1.25f, least = 1e-3f;
    upsw_flock_model model = sim->work.model;
    upsw_flock_rule *const rules[] = {&model.cohesion, &model.separation, &model.alignment};
    float *weight = &rules[key / 2]->weight;
    *weight = key % 2 == 0 ? *weight / notch : *weight != 0 ? *weight * notch : least;
    change_model(sim, model);
}

/* While the right button is down, the predator is under the cursor. */
static void move_predator(session *s, bool hunts)
{
    int width, height;
    glfwGetWindowSize(s->window->handle, &width, &height);
    const camera view = s->window->view;
    const lens eye = lens_of(view);
    upsw_flock_model model = s->sim->work.model;
    const vector3 place = under_pixel(&eye, (float)(s->cursor_x * view.width / width),
                                      (float)(s->cursor_y * view.height / height));
    model.predator_position[0] = place.x * model.box;
    model.predator_position[1] = place.y * model.box;
    model.predator_position[2] = place.z * model.box;
    model.predator.radius = hunts ? s->predator_radius : 0;
    change_model(s->sim, model);
}

static void on_button(GLFWwindow *handle, int button, int action, int modifiers)
{
    if (button == GLFW_MOUSE_BUTTON_RIGHT)
        move_predator(glfwGetWindowUserPointer(handle), action == GLFW_PRESS);
}

static void on_key(GLFWwindow *handle, int key, int scan_code, int action, int modifiers)
{
    const double arrow_turn = 0.1;
    session *s = glfwGetWindowUserPointer(handle);
    camera *view = &s->window->view;
    if (action == GLFW_RELEASE)
        return;
    if (key == GLFW_KEY_ESCAPE)
        glfwSetWindowShouldClose(handle, GLFW_TRUE);
    orbit(view, arrow_turn * ((key == GLFW_KEY_RIGHT) - (key == GLFW_KEY_LEFT)),
          arrow_turn * ((key == GLFW_KEY_DOWN) - (key == GLFW_KEY_UP)));
}

/* Letters come as text, which follows the keyboard's layout. */
static void on_letter(GLFWwindow *handle, unsigned letter)
{
    session *s = glfwGetWindowUserPointer(handle);
    if (letter >= '1' && letter <= '6')
        change_weight(s->sim, (int)letter - '1');
    switch (letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter) {
    case ' ':
        s->paused = !s->paused;
        break;
    case 'n':
        s->paused = true;
        s->steps_asked++;
        break;
    case 'm':
        next_method(s->sim);
        break;
    case 's':
        s->wants_picture = true;
        break;
    case '+':
    case '=':
    case '-':
        zoom(&s->window->view, letter == '-' ? -1 : 1);
        break;
    case 'q':
        glfwSetWindowShouldClose(handle, GLFW_TRUE);
        break;
    }
}

static void on_move(GLFWwindow *handle, double x, double y)
{
    const double radians_a_pixel = 0.005;
    session *s = glfwGetWindowUserPointer(handle);
    if (glfwGetMouseButton(handle, GLFW_MOUSE_BUTTON_LEFT) == GLFW_PRESS)
        orbit(&s->window->view, radians_a_pixel * (x - s->cursor_x),
              radians_a_pixel * (y - s->cursor_y));
    s->cursor_x = x;
    s->cursor_y = y;
    if (glfwGetMouseButton(handle, GLFW_MOUSE_BUTTON_RIGHT) == GLFW_PRESS)
        move_predator(s, true);
}

static void on_wheel(GLFWwindow *handle, double sideways, double notches)
{
    session *s = glfwGetWindowUserPointer(handle);
    zoom(&s->window->view, notches);
}

void listen_to_controls(session *s)
{
    GLFWwindow *handle = s->window->handle;
    glfwGetCursorPos(handle, &s->cursor_x, &s->cursor_y);
    const upsw_flock_model *model = &s->sim->work.model;
    s->predator_radius =
        model->predator.radius > 0 ? model->predator.radius : usual_predator_radius(model);
    glfwSetWindowUserPointer(handle, s);
    glfwSetKeyCallback(handle, on_key);
    glfwSetCharCallback(handle, on_letter);
    glfwSetCursorPosCallback(handle, on_move);
    glfwSetMouseButtonCallback(handle, on_button);
    glfwSetScrollCallback(handle, on_wheel);
}
