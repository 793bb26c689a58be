/* From options to a model, and back. */
#include "model_options.h"

#include "common/io/number.h"
#include "common/test/arrays.h"

#include <float.h>
#include <stdlib.h>

static const struct {
    const char *option;
    size_t offset;
} model_numbers[] = {
    {"box", offsetof(upsw_flock_model, box)},
    {"cohesion-radius", offsetof(upsw_flock_model, cohesion.radius)},
    {"cohesion-weight", offsetof(upsw_flock_model, cohesion.weight)},
    {"separation-radius", offsetof(upsw_flock_model, separation.radius)},
    {"separation-weight", offsetof(upsw_flock_model, separation.weight)},
    {"alignment-radius", offsetof(upsw_flock_model, alignment.radius)},
    {"alignment-weight", offsetof(upsw_flock_model, alignment.weight)},
    {"max-speed", offsetof(upsw_flock_model, max_speed)},
    {"time-step", offsetof(upsw_flock_model, time_step)},
    {"field-of-view", offsetof(upsw_flock_model, field_of_view)},
    {"min-speed", offsetof(upsw_flock_model, min_speed)},
    {"predator-radius", offsetof(upsw_flock_model, predator.radius)},
    {"predator-weight", offsetof(upsw_flock_model, predator.weight)},
};

enum { MODEL_NUMBERS = sizeof model_numbers / sizeof *model_numbers, PLAIN_NUMBERS = 9 };

static float *number_in(upsw_flock_model *model, int which)
{
    return (float *)((char *)model + model_numbers[which].offset);
}

double option_real(const arguments *args, const char *name, double absent, double low, double high)
{
    const char *text = option_text(args, name);
    if (!text)
        return absent;
    char *end;
    double value = strtod(text, &end);
    if (end == text || *end || isnan(value))
        quit_with_usage("--%s must be a number, not '%s'", name, text);
    if (value < low || value > high)
        quit_with_usage("--%s must be from %g to %g, not %s", name, low, high, text);
    return value;
}

upsw_array option_list(const arguments *args, const char *name)
{
    const char *text = option_text(args, name);
    upsw_array numbers = host_array(text ? strlen(text) / 2 + 1 : 0, UPSW_F32);
    numbers.count = 0;
    for (const char *next = text; next;) {
        char *end;
        upsw_store(numbers, numbers.count++, upsw_real(strtod(next, &end)));
        if (end == next || (*end && (*end != ',' || !end[1])))
            quit_with_usage("--%s must be a number, or several between commas, not '%s'", name,
                            text);
        next = *end ? end + 1 : NULL;
    }
    return numbers;
}

upsw_flock_model named_model(const arguments *args)
{
    const upsw_flock_model models[] = {upsw_default_flock_model(), upsw_bird_model(),
                                       upsw_vicsek_model()};
    return models[option_choice(args, "model")];
}

/* The library judges the numbers' ranges. */
upsw_flock_model option_model(const arguments *args, upsw_flock_model model)
{
    if (option_text(args, "boundary"))
        model.boundary = (upsw_boundary)option_choice(args, "boundary");
    if (option_text(args, "steering"))
        model.steering = (upsw_steering)option_choice(args, "steering");
    if (option_text(args, "dimensions"))
        model.dimensions = 3 - option_choice(args, "dimensions");
    for (int which = 0; which < MODEL_NUMBERS; which++) {
        float *number = number_in(&model, which);
        *number = (float)option_real(args, model_numbers[which].option, *number, -FLT_MAX, FLT_MAX);
    }
    const upsw_array noises = option_list(args, "noise"), predator = option_list(args, "predator");
    if (noises.count > 0)
        model.noise = *(const float *)noises.data;
    if (predator.count > 0 && predator.count != (size_t)model.dimensions)
        quit_with_usage("--predator must have %d coordinates", model.dimensions);
    memcpy(model.predator_position, predator.data, upsw_bytes(predator));
    if (predator.count > 0 && model.predator.radius == 0 && !option_text(args, "predator-radius"))
        model.predator.radius = usual_predator_radius(&model);
    free(noises.data);
    free(predator.data);
    return model;
}

void write_list(FILE *file, const char *name, upsw_array numbers)
{
    fprintf(file, "# %s: ", name);
    for (size_t i = 0; i < numbers.count; i++) {
        char digits[LONGEST_NUMBER];
        format_item(numbers, i, digits);
        fprintf(file, "%s%c", digits, i + 1 < numbers.count ? ',' : '\n');
    }
}

void write_model(FILE *file, upsw_flock_model model, bool in_full)
{
    fprintf(file, "# boundary: %s\n", model.boundary == UPSW_PERIODIC ? "periodic" : "teleport");
    for (int which = 0; which < (in_full ? MODEL_NUMBERS : PLAIN_NUMBERS); which++)
        write_list(file, model_numbers[which].option, UPSW_ARRAY(number_in(&model, which), 1));
    if (!in_full)
        return;
    write_list(file, "predator", UPSW_ARRAY(model.predator_position, model.dimensions));
    fprintf(file, "# model: %s\n# dimensions: %d\n# steering: %s\n",
            model.kind == UPSW_VICSEK ? "vicsek" : "boids", model.dimensions,
            model.steering == UPSW_MATCH_VELOCITY ? "match" : "add");
}
