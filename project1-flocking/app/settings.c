/* From options to a model, a method and a first state. */
#include "settings.h"

#include "common/bench/ladder.h"
#include "common/io/array_file.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char *option_or(const arguments *args, const char *name, const char *absent)
{
    const char *text = option_text(args, name);
    return text ? text : absent;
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

/* A .npy array of f32, with so many dimensions, whose last has a boid's six numbers. */
static file_array read_boids(const char *path, int dimensions, const char *what, const char *shape)
{
    file_array file;
    io_error error;
    if (!read_array(path, &(read_options){0}, &file, &error))
        quit(error.out_of_memory ? EXIT_FAILED : EXIT_BAD_INPUT, "%s: %s", path, error.cause);
    if (file.shape.dimensions != dimensions ||
        file.shape.lengths[dimensions - 1] != UPSW_BOID_FLOATS)
        quit(EXIT_BAD_INPUT, "%s: %s is a .npy array of %s: x, y, z, vx, vy, vz", path, what,
             shape);
    if (file.items.type != UPSW_F32)
        quit(EXIT_BAD_INPUT, "%s: holds %s, but %s is f32; in NumPy, use astype('float32')", path,
             upsw_type_name(file.items.type), what);
    return file;
}

/* Only a later file of its own kind, the `successor`, may replace the one that a flock starts from.
 */
static void protect_start(const arguments *args, const char *option, const char *successor)
{
    static const char *const outputs[] = {"output",  "trajectory", "csv",
                                          "measure", "checkpoint", NULL};
    const char *from = option_text(args, option);
    struct stat saved, other;
    if (!from || stat(strcmp(from, "-") == 0 ? "/dev/stdin" : from, &saved) != 0 ||
        !S_ISREG(saved.st_mode))
        return;
    for (const char *const *output = outputs; *output; output++) {
        const char *path = option_text(args, *output);
        if (path && (strcmp(*output, successor) != 0 || strcmp(args->command->name, "run") != 0) &&
            stat(path, &other) == 0 && other.st_dev == saved.st_dev && other.st_ino == saved.st_ino)
            quit_with_usage("--%s would replace the state of --%s", *output, option);
    }
}

/* A seed with a saved state is of use only for the noise. */
static void check_start(const arguments *args, const upsw_flock_model *model)
{
    const bool from = option_text(args, "from"), resumes = option_text(args, "resume");
    const bool replays = option_text(args, "replay"), has_seed = option_text(args, "seed");
    if (from + resumes + replays > 1)
        quit_with_usage("give only one of --from, --resume and --replay");
    if (from + resumes + replays > 0 &&
        (option_text(args, "boids") || (has_seed && (!from || is_plain(model)))))
        quit_with_usage("--%s gives the boids: leave out --boids and --seed", from      ? "from"
                                                                              : resumes ? "resume"
                                                                                        : "replay");
    if (resumes && (option_text(args, "model") || option_text(args, "flocks")))
        quit_with_usage("--resume gives the model and the flocks: leave out --model and --flocks");
    protect_start(args, "from", "output");
    protect_start(args, "resume", "checkpoint");
    protect_start(args, "replay", "");
}

static simulation start_new(const arguments *args, upsw_flock_model model, size_t usual_count)
{
    const size_t members = option_number(args, "flocks", 1, 1, 1 << 20);
    const uint64_t seed = option_number(args, "seed", 0, 0, SIZE_MAX);
    size_t count =
        option_number(args, "boids", model.kind == UPSW_VICSEK ? DEFAULT_PARTICLES : usual_count, 0,
                      (size_t)1 << 31);
    const char *from = option_text(args, "from");
    const bool is_batch = option_text(args, "flocks");
    file_array saved = {0};
    if (from) {
        saved = read_boids(from, 2 + is_batch, "a state", is_batch ? "FLOCKS x N x 6" : "N x 6");
        count = saved.shape.lengths[is_batch];
        if (is_batch && saved.shape.lengths[0] != members)
            quit(EXIT_BAD_INPUT, "%s: has %zu flocks, not %zu", from, saved.shape.lengths[0],
                 members);
    }
    upsw_context *ctx = open_context(args);
    const upsw_array seeds = host_array(members, UPSW_U64);
    for (size_t member = 0; member < members; member++)
        upsw_store(seeds, member, upsw_uint(seed + member));
    upsw_flock *flock;
    must(ctx, upsw_flock_create_many(ctx, &flock, &model, count, seeds));
    if (from && upsw_flock_set_state(flock, saved.items) != UPSW_OK)
        quit(EXIT_BAD_INPUT, "%s: %s", from, upsw_last_error(ctx));
    free(seeds.data);
    free(saved.items.data);
    return adopt_flock(ctx, flock);
}

static simulation resume(const arguments *args, const char *path)
{
    file_array file;
    io_error error;
    if (!read_array(path, &(read_options){.has_type = true, .type = UPSW_U8, .is_raw = true}, &file,
                    &error))
        quit(error.out_of_memory ? EXIT_FAILED : EXIT_BAD_INPUT, "%s: %s", path, error.cause);
    upsw_context *ctx = open_context(args);
    upsw_flock *flock;
    const upsw_status status = upsw_flock_load(ctx, &flock, file.items);
    if (status != UPSW_OK)
        quit(status == UPSW_INVALID_ARGUMENT ? EXIT_BAD_INPUT : EXIT_FAILED, "%s: %s", path,
             upsw_last_error(ctx));
    free(file.items.data);
    simulation sim = adopt_flock(ctx, flock);
    must(ctx, change_model(&sim, option_model(args, sim.work.model)));
    return sim;
}

/* A trajectory does not say its model. Unless the options do, the box is the least that holds it.
 */
static simulation start_replay(const arguments *args, upsw_flock_model model, const char *path)
{
    const file_array file = read_boids(path, 3, "a trajectory", "STATES x N x 6");
    const size_t count = file.shape.lengths[1];
    if (file.items.count == 0)
        quit(EXIT_BAD_INPUT, "%s: holds no boids", path);
    float furthest = 1 / FLOCK_LARGEST;
    bool leaves_plane = false;
    for (const boid *each = file.items.data;
         each < (const boid *)file.items.data + file.items.count / UPSW_BOID_FLOATS; each++) {
        const vector3 at = each->position;
        furthest = fmaxf(furthest, fmaxf(fabsf(at.x), fmaxf(fabsf(at.y), fabsf(at.z))));
        leaves_plane |= at.z != 0 || each->velocity.z != 0;
    }
    model.box = option_text(args, "box") ? model.box : fminf(2 * furthest, FLOCK_LARGEST);
    model.dimensions = leaves_plane ? 3 : 2;
    simulation sim = open_simulation(open_context(args), model, count, 0);
    sim.recording = file.items;
    for (size_t frame = file.shape.lengths[0]; frame-- > 0;)
        if (set_state(&sim, upsw_slice(file.items, frame * count * UPSW_BOID_FLOATS,
                                       count * UPSW_BOID_FLOATS)) != UPSW_OK)
            quit(EXIT_BAD_INPUT, "%s: in state %zu, %s", path, frame, upsw_last_error(sim.ctx));
    return sim;
}

/* One noise is the model's, and takes the place of any that a checkpoint gave its flocks. */
static void set_noises(const arguments *args, simulation *sim)
{
    const upsw_array noises = option_list(args, "noise");
    const size_t members = upsw_flock_members(sim->work.flock);
    if (noises.count > 1 && noises.count != members)
        quit_with_usage("--noise has %zu numbers, but must have one, or one for each of --flocks",
                        noises.count);
    if (noises.count > 0)
        must(sim->ctx, upsw_flock_set_noises(
                           sim->work.flock, upsw_slice(noises, 0, noises.count > 1 ? members : 0)));
    free(noises.data);
}

simulation start_simulation(const arguments *args, size_t usual_count)
{
    const char *checkpoint = option_text(args, "resume"), *recording = option_text(args, "replay");
    const upsw_flock_model model =
        checkpoint ? named_model(args) : option_model(args, named_model(args));
    const short_text method_name = option_method(args);
    const int block_size = option_block_size(args, FLOCK_BLOCK_SIZE);
    check_start(args, &model);
    simulation sim = checkpoint  ? resume(args, checkpoint)
                     : recording ? start_replay(args, model, recording)
                                 : start_new(args, model, usual_count);
    set_noises(args, &sim);
    const step *method = method_named(sim.ctx, method_name.text);
    if (!method)
        quit(args->backend == UPSW_CPU ? EXIT_BAD_INPUT : EXIT_FAILED,
             "the method %s needs a GPU; the CPU has tuned and naive", method_name.text);
    if (method != sim.method && (!suits_ladder(&sim) || option_text(args, "checkpoint")))
        quit_with_usage("the method %s has only the three rules, for one flock in a cube, and no "
                        "checkpoint: use tuned",
                        method_name.text);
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
    const size_t members = upsw_flock_members(sim->work.flock);
    const upsw_array seeds = host_array(members, UPSW_U64), noises = host_array(members, UPSW_F32);
    must(sim->ctx, upsw_flock_get_members(sim->work.flock, seeds, noises));
    const bool in_full = !suits_ladder(sim), resumes = option_text(args, "resume");
    const char *from = option_text(args, resumes ? "resume" : "from");
    fprintf(file, "# version: %s\n# backend: %s\n", UPSW_VERSION, upsw_describe(sim->ctx));
    fprintf(file, "# boids: %zu\n", sim->work.count / members);
    if (from)
        fprintf(file, "# %s: %.*s\n", resumes ? "resume" : "from", (int)strcspn(from, "\r\n"),
                from);
    if (!from || in_full)
        write_list(file, "seed", upsw_slice(seeds, 0, 1));
    fprintf(file, "# method: %s\n", option_or(args, "method", "tuned"));
    if (option_text(args, "cells"))
        fprintf(file, "# cells: %s\n", option_text(args, "cells"));
    if (sim->method->kind == IN_BLOCKS)
        fprintf(file, "# block-size: %d\n", sim->block_size);
    write_model(file, sim->work.model, in_full);
    if (members > 1 || option_text(args, "flocks"))
        fprintf(file, "# flocks: %zu\n", members);
    const float *each = noises.data;
    const bool are_alike = memcmp(each, each + 1, (members - 1) * sizeof *each) == 0;
    if (in_full)
        write_list(file, "noise", are_alike ? upsw_slice(noises, 0, 1) : noises);
    free(seeds.data);
    free(noises.data);
}
