/* From options to a model, a method and a first state. */
#include "settings.h"

#include "common/bench/ladder.h"
#include "common/io/array_file.h"
#include "common/io/number.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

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
};

enum { MODEL_NUMBERS = sizeof model_numbers / sizeof *model_numbers };

static float *number_in(upsw_flock_model *model, int which)
{
    return (float *)((char *)model + model_numbers[which].offset);
}

static const char *option_or(const arguments *args, const char *name, const char *absent)
{
    const char *text = option_text(args, name);
    return text ? text : absent;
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

/* The library judges the numbers' ranges. */
static upsw_flock_model option_model(const arguments *args)
{
    upsw_flock_model model = upsw_default_flock_model();
    model.boundary = (upsw_boundary)option_choice(args, "boundary");
    for (int which = 0; which < MODEL_NUMBERS; which++) {
        float *number = number_in(&model, which);
        *number = (float)option_real(args, model_numbers[which].option, *number, -FLT_MAX, FLT_MAX);
    }
    return model;
}

/* --method and --cells as one name: "coherent_8". */
static short_text option_method(const arguments *args)
{
    option_choice(args, "method");
    const char *method = option_or(args, "method", "tuned"), *cells = option_text(args, "cells");
    if (cells && strcmp(method, "scattered") != 0 && strcmp(method, "coherent") != 0)
        quit_with_usage("--cells needs --method scattered or --method coherent");
    return option_choice(args, "cells") ? text_of("%s_%s", method, cells) : text_of("%s", method);
}

const step *method_named(const upsw_context *ctx, const char *name)
{
    short_text wanted = text_of("%s%s", strcmp(name, "tuned") == 0 ? "library" : name,
                                upsw_backend_of(ctx) == UPSW_CPU ? "_cpu" : "");
    for (const step *each = flock_steps; each->name; each++)
        if (strcmp(each->name, wanted.text) == 0)
            return each;
    return NULL;
}

static upsw_array read_saved_state(const char *path)
{
    file_array file;
    io_error error;
    if (!read_array(path, &(read_options){0}, &file, &error))
        quit(error.out_of_memory ? EXIT_FAILED : EXIT_BAD_INPUT, "%s: %s", path, error.cause);
    if (file.shape.dimensions != 2 || file.shape.lengths[1] != UPSW_BOID_FLOATS)
        quit(EXIT_BAD_INPUT, "%s: a state is a .npy array of N x 6: x, y, z, vx, vy, vz", path);
    if (file.items.type != UPSW_F32)
        quit(EXIT_BAD_INPUT, "%s: holds %s, but a state is f32; in NumPy, use astype('float32')",
             path, upsw_type_name(file.items.type));
    return file.items;
}

/* Only a later state, which is run's --output, may replace the one that a flock starts from. */
static void protect_saved_state(const arguments *args, const char *from)
{
    static const char *const options[] = {"output", "trajectory", "csv", "measure"};
    struct stat saved, other;
    if (stat(strcmp(from, "-") == 0 ? "/dev/stdin" : from, &saved) != 0 || !S_ISREG(saved.st_mode))
        return;
    for (size_t i = strcmp(args->command->name, "run") == 0; i < sizeof options / sizeof *options;
         i++) {
        const char *path = option_text(args, options[i]);
        if (path && stat(path, &other) == 0 && other.st_dev == saved.st_dev &&
            other.st_ino == saved.st_ino)
            quit_with_usage("--%s would replace the state of --from", options[i]);
    }
}

simulation start_simulation(const arguments *args, size_t usual_count)
{
    upsw_flock_model model = option_model(args);
    short_text method_name = option_method(args);
    int block_size = option_block_size(args, FLOCK_BLOCK_SIZE);
    size_t count = option_number(args, "boids", usual_count, 0, (size_t)1 << 31);
    uint64_t seed = option_number(args, "seed", 0, 0, SIZE_MAX);
    const char *from = option_text(args, "from");
    if (from && (option_text(args, "boids") || option_text(args, "seed")))
        quit_with_usage("--from gives the boids: leave out --boids and --seed");
    if (from)
        protect_saved_state(args, from);
    upsw_array saved = from ? read_saved_state(from) : (upsw_array){0};

    upsw_context *ctx = open_context(args);
    const step *method = method_named(ctx, method_name.text);
    if (!method)
        quit(args->backend == UPSW_CPU ? EXIT_BAD_INPUT : EXIT_FAILED,
             "the method %s needs a GPU; the CPU has tuned and naive", method_name.text);
    simulation sim =
        open_simulation(ctx, model, from ? saved.count / UPSW_BOID_FLOATS : count, seed);
    if (from && set_state(&sim, saved) != UPSW_OK)
        quit(EXIT_BAD_INPUT, "%s: %s", from, upsw_last_error(ctx));
    free(saved.data);
    sim.block_size = block_size;
    use_method(&sim, method);
    return sim;
}

void end_simulation(simulation *sim)
{
    close_simulation(sim);
    upsw_destroy(sim->ctx);
}

void write_settings(FILE *file, const arguments *args, const simulation *sim)
{
    upsw_flock_model model = sim->work.model;
    const char *from = option_text(args, "from");
    fprintf(file, "# version: %s\n# backend: %s\n", UPSW_VERSION, upsw_describe(sim->ctx));
    fprintf(file, "# boids: %u\n", sim->work.count);
    if (from)
        fprintf(file, "# from: %.*s\n", (int)strcspn(from, "\r\n"), from);
    else
        fprintf(file, "# seed: %s\n", option_or(args, "seed", "0"));
    fprintf(file, "# method: %s\n", option_or(args, "method", "tuned"));
    if (option_text(args, "cells"))
        fprintf(file, "# cells: %s\n", option_text(args, "cells"));
    if (sim->method->kind == IN_BLOCKS)
        fprintf(file, "# block-size: %d\n", sim->block_size);
    fprintf(file, "# boundary: %s\n", option_or(args, "boundary", "teleport"));
    for (int which = 0; which < MODEL_NUMBERS; which++) {
        char digits[LONGEST_NUMBER];
        format_item(UPSW_ARRAY(number_in(&model, which), 1), 0, digits);
        fprintf(file, "# %s: %s\n", model_numbers[which].option, digits);
    }
}
