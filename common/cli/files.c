/* Joins the command line, the readers and writers of io/, and a context. */
#include "files.h"

#include "common/io/array_file.h"
#include "common/io/memory_limit.h"
#include "common/io/number.h"
#include "common/io/output.h"
#include "common/test/arrays.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *input_name(const char *path)
{
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

/* The CPU backend works on the items where they were read, and its results are written from where
 * they lie. */
static bool on_cpu(const file_job *job)
{
    return upsw_backend_of(job->ctx) == UPSW_CPU;
}

static file_array read_or_quit(const char *path, read_options options, bool options_apply)
{
    const char *name = input_name(path);
    file_array array;
    io_error error;
    if (!read_array(path, &options, &array, &error)) {
        int status = error.out_of_memory ? EXIT_FAILED : EXIT_BAD_INPUT;
        if (error.fix && options_apply)
            quit(status, "%s: %s; %s", name, error.cause, error.fix);
        quit(status, "%s: %s", name, error.cause);
    }
    /* Nothing is left out in silence. */
    if (array.heading_line > 0)
        fprintf(stderr, "%s: reading below the heading on line %zu\n", name, array.heading_line);
    if (array.skipped > 0)
        fprintf(stderr, "%s: skipped %zu of %zu cells\n", name, array.skipped,
                array.skipped + array.items.count);
    return array;
}

static read_options input_options(const arguments *args)
{
    read_options options = {.has_type = option_text(args, "type") != NULL,
                            .type = (upsw_type)option_choice(args, "type"),
                            .column = option_text(args, "column"),
                            .skip_missing = option_choice(args, "missing") == 1,
                            .header = option_choice(args, "header"),
                            .key_column = option_text(args, "key-column")};
    if (option_text(args, "decimal"))
        options.decimal_mark = option_choice(args, "decimal") == 1 ? ',' : '.';
    return options;
}

/* The context opens only here, so that a bad header is refused without waiting for a GPU. */
static void open_with_room(void *user, size_t count, upsw_type type)
{
    file_job *job = user;
    lift_memory_limit(); /* a GPU's driver may reserve addresses that it never fills */
    job->ctx = open_context(job->args);
    if (on_cpu(job))
        limit_memory();

    size_t bytes = count * (upsw_type_size(type) + (job->extra ? job->extra(job, type) : 0));
    upsw_array trial;
    upsw_status status = upsw_alloc(job->ctx, &trial, bytes, UPSW_U8);
    if (status == UPSW_OUT_OF_MEMORY)
        quit(EXIT_FAILED, "%s: needs %zu bytes for this command, which do not fit in %smemory",
             input_name(job->args->operands[0]), bytes, on_cpu(job) ? "" : "GPU ");
    must(job->ctx, status);
    upsw_free(job->ctx, trial);
    limit_memory();
}

file_job start_file_job(const arguments *args, extra_bytes *extra)
{
    file_job job = {.args = args, .extra = extra};
    read_options options = input_options(args);
    options.announce = open_with_room;
    options.user = &job;
    limit_memory();
    file_array file = read_or_quit(args->operands[0], options, true);
    job.runs = file.runs;
    job.input = file.items;
    if (!on_cpu(&job)) {
        lift_memory_limit();
        job.input = job_upload(&job, file.items);
        free(file.items.data);
    }
    return job;
}

upsw_type result_type(const arguments *args, upsw_type type)
{
    bool widens = option_choice(args, "op") == UPSW_SUM && !upsw_is_float(type);
    return widens ? upsw_widened(type) : type;
}

unsigned scan_flags(const arguments *args)
{
    return (option_text(args, "exclusive") ? UPSW_EXCLUSIVE : 0) |
           (option_text(args, "reverse") ? UPSW_REVERSE : 0);
}

upsw_array scan_output(file_job *job)
{
    upsw_type type = result_type(job->args, job->input.type);
    return type == job->input.type ? job->input : job_allocate(job, job->input.count, type);
}

size_t scan_extra(const file_job *job, upsw_type type)
{
    upsw_type result = result_type(job->args, type);
    return result == type ? 0 : upsw_type_size(result);
}

upsw_array job_allocate(file_job *job, size_t count, upsw_type type)
{
    if (job->owned_count == MOST_JOB_ARRAYS)
        quit(EXIT_FAILED, "a file command may hold at most %d arrays", MOST_JOB_ARRAYS);
    upsw_array *array = &job->owned[job->owned_count++];
    must(job->ctx, upsw_alloc(job->ctx, array, count, type));
    return *array;
}

upsw_array job_upload(file_job *job, upsw_array host_items)
{
    upsw_array array = job_allocate(job, host_items.count, host_items.type);
    must(job->ctx, upsw_copy(job->ctx, host_items, array));
    return array;
}

upsw_array counted_part(file_job *job, upsw_array array, upsw_array counter)
{
    uint64_t count = 0;
    must(job->ctx, upsw_copy(job->ctx, counter, UPSW_ARRAY(&count, 1)));
    return upsw_slice(array, 0, count);
}

upsw_array read_option_file(const file_job *job, const char *option_name, upsw_type raw_type)
{
    const char *path = option_text(job->args, option_name);
    if (strcmp(path, "-") == 0 && strcmp(job->args->operands[0], "-") == 0)
        quit_with_usage("INPUT and --%s cannot both be standard input", option_name);
    read_options options = {
        .has_type = is_raw_file(path), .type = raw_type, .may_have_index = true};
    return read_or_quit(path, options, false).items;
}

/* Byte i lies at or before item i, so the bytes can replace the items as those are read. */
upsw_array upload_flags(file_job *job, const char *option_name)
{
    upsw_array numbers = read_option_file(job, option_name, UPSW_U8);
    if (numbers.count != job->input.count)
        quit(EXIT_BAD_INPUT, "%s: has %zu items, and the input has %zu",
             input_name(option_text(job->args, option_name)), numbers.count, job->input.count);
    uint8_t *bytes = numbers.data;
    for (size_t i = 0; i < numbers.count; i++) {
        upsw_scalar item = upsw_load(numbers, i);
        bytes[i] = item.type == UPSW_F64 ? item.f64 != 0 : item.u64 != 0;
    }
    upsw_array flags = job_upload(job, UPSW_ARRAY(bytes, numbers.count));
    free(numbers.data);
    return flags;
}

static void release_file_job(file_job *job)
{
    while (job->owned_count > 0)
        upsw_free(job->ctx, job->owned[--job->owned_count]);
    if (on_cpu(job))
        free(job->input.data);
    upsw_destroy(job->ctx);
    free(job->runs.heads);
    free(job->runs.keys);
}

int finish_file_job(file_job *job, upsw_array result)
{
    const char *path = option_text(job->args, "output");
    must(job->ctx, upsw_wait(job->ctx));
    upsw_array host = on_cpu(job) ? result : download(job->ctx, result);
    io_error error;
    bool good = write_array(path ? path : "-", host, flat_shape(host.count), &error);

    if (!on_cpu(job))
        free(host.data);
    release_file_job(job);
    if (!good)
        quit(EXIT_FAILED, "%s: %s", path ? path : "standard output", error.cause);
    return EXIT_DONE;
}

void need_text_output(const arguments *args, const char *what)
{
    const char *path = option_text(args, "output");
    if (path && !is_text_file(path))
        quit_with_usage("%s writes text, and not a .npy or .bin file", what);
}

static void write_item(FILE *stream, upsw_array items, size_t index, char end)
{
    char text[LONGEST_NUMBER];
    format_item(items, index, text);
    fprintf(stream, "%s%c", text, end);
}

static void write_keyed_lines(FILE *stream, const char *words, upsw_array keys, upsw_array totals)
{
    for (size_t i = 0; i < totals.count && !ferror(stream); i++) {
        if (words) {
            for (; *words; words++) /* a quoted cell may hold tabs and line ends */
                fputc(iscntrl((unsigned char)*words) ? ' ' : *words, stream);
            words++;
            fputc('\t', stream);
        } else {
            write_item(stream, keys, i, '\t');
        }
        write_item(stream, totals, i, '\n');
    }
}

int finish_keyed_job(file_job *job, const char *words, upsw_array keys, upsw_array totals)
{
    const char *path = option_text(job->args, "output");
    totals = download(job->ctx, totals);
    keys = download(job->ctx, upsw_slice(keys, 0, words ? 0 : totals.count));
    output_file output;
    io_error error;
    bool good = open_output(&output, path ? path : "-", &error);
    if (good) {
        write_keyed_lines(output.stream, words, keys, totals);
        good = finish_output(&output, &error);
    }
    free(keys.data);
    free(totals.data);
    release_file_job(job);
    if (!good)
        quit(EXIT_FAILED, "%s: %s", path ? path : "standard output", error.cause);
    return EXIT_DONE;
}
