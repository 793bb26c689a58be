/* Each command reads INPUT and its segments, makes one library call, and writes the result. */
#include "file_commands.h"

#include "common/cli/files.h"
#include "common/test/arrays.h"

#include <stdlib.h>
#include <upsweep/segmented.h>

// clang-format off
#define SEGMENT_OPTIONS                                                                            \
    {"keys", "FILE", "a segment for each run of equal integers in FILE"},                          \
    {"key-column", "NAME|NUMBER", "a segment for each run of equal cells in this column of INPUT"},\
    {"heads", "FILE", "a segment begins wherever the number in FILE is not zero"},                 \
    {"offsets", "FILE", "segments run between the offsets in FILE, from 0 to the count"},          \
    {"rows", "LENGTH", "segments of LENGTH items each"},                                           \
    OP_OPTION
// clang-format on

static void check_options(const arguments *args)
{
    static const char *const ways[] = {"keys", "key-column", "heads", "offsets", "rows", NULL};
    int given = 0;
    for (const char *const *way = ways; *way; way++)
        given += option_text(args, *way) != NULL;
    if (given != 1)
        quit_with_usage("give one of --keys, --key-column, --heads, --offsets and --rows");
    if (option_choice(args, "missing") == 1 && !option_text(args, "key-column"))
        quit_with_usage("--missing skip needs --key-column: otherwise the items after a gap would "
                        "slide into the wrong segments");
}

/* Reads an option's file as integers. NumPy saves whole numbers as floats unless told not to. */
static upsw_array read_integers(const file_job *job, const char *option_name)
{
    upsw_array numbers = read_option_file(job, option_name, UPSW_I64);
    if (!upsw_is_float(numbers.type))
        return numbers;
    upsw_array integers = host_array(numbers.count, UPSW_I64);
    for (size_t i = 0; i < numbers.count; i++) {
        upsw_scalar number = upsw_load(numbers, i);
        if (!upsw_convert(&number, UPSW_I64))
            quit(EXIT_BAD_INPUT, "%s: number %zu is %s, but %s must be integers",
                 option_text(job->args, option_name), i + 1, item_text(numbers, i).text,
                 option_name);
        upsw_store(integers, i, number);
    }
    free(numbers.data);
    return integers;
}

static upsw_array upload_keys(file_job *job)
{
    upsw_array keys = read_integers(job, "keys");
    if (keys.count != job->input.count)
        quit(EXIT_BAD_INPUT, "%s: has %zu keys, and the input has %zu items",
             option_text(job->args, "keys"), keys.count, job->input.count);
    upsw_array uploaded = job_upload(job, keys);
    free(keys.data);
    return uploaded;
}

/* The library would refuse bad offsets too, but could not say which. */
static upsw_array upload_offsets(file_job *job)
{
    const char *path = option_text(job->args, "offsets");
    const size_t count = job->input.count;
    upsw_array given = read_integers(job, "offsets"), wide = host_array(given.count, UPSW_U64);
    if (given.count == 0)
        quit(EXIT_BAD_INPUT, "%s: holds no offsets", path);
    for (size_t i = 0, before = 0; i < given.count; before = upsw_load(given, i++).u64) {
        uint64_t offset = upsw_load(given, i).u64;
        size_t least = i + 1 == given.count ? count : before, most = i == 0 ? 0 : count;
        if (offset < least || offset > most)
            quit(EXIT_BAD_INPUT,
                 "%s: number %zu is %s, but offsets must start at 0, never fall, and end at the "
                 "input's count, %zu",
                 path, i + 1, item_text(given, i).text, count);
        upsw_store(wide, i, upsw_uint(offset));
    }
    upsw_array uploaded = job_upload(job, wide);
    free(given.data);
    free(wide.data);
    return uploaded;
}

/* A file job with its segments. */
typedef struct {
    file_job file;
    upsw_segments segments;
    upsw_op op;
} segments_job;

static segments_job start_job(const arguments *args, extra_bytes *extra)
{
    check_options(args);
    segments_job job = {.segments = upsw_by_rows(option_number(args, "rows", 1, 1, PTRDIFF_MAX)),
                        .op = (upsw_op)option_choice(args, "op")};
    job.file = start_file_job(args, extra);
    file_job *file = &job.file;
    if (option_text(args, "keys"))
        job.segments = upsw_by_keys(upload_keys(file));
    else if (option_text(args, "key-column"))
        job.segments =
            upsw_by_heads(job_upload(file, UPSW_ARRAY(file->runs.heads, file->input.count)));
    else if (option_text(args, "heads"))
        job.segments = upsw_by_heads(upload_flags(file, "heads"));
    else if (option_text(args, "offsets"))
        job.segments = upsw_by_offsets(upload_offsets(file));
    return job;
}

static int run_scan(const arguments *args)
{
    unsigned flags = scan_flags(args);
    segments_job job = start_job(args, scan_extra);
    upsw_array in = job.file.input, out = scan_output(&job.file);
    must(job.file.ctx, upsw_segmented_scan(job.file.ctx, job.segments, in, out, job.op, flags));
    return finish_file_job(&job.file, out);
}

/* Unless the segments can be counted beforehand, there must be room for a total for each item. */
static size_t reduce_extra(const file_job *job, upsw_type type)
{
    const arguments *args = job->args;
    bool counted = option_text(args, "offsets") || option_text(args, "rows");
    return counted ? 0 : upsw_type_size(result_type(args, type));
}

/* Gives the totals. `keys_out` may be empty. */
static upsw_array reduce(segments_job *job, upsw_array keys_out)
{
    upsw_context *ctx = job->file.ctx;
    upsw_segments segments = job->segments;
    upsw_array in = job->file.input, marks = segments.array;
    upsw_type type = result_type(job->file.args, in.type);
    if (segments.kind == UPSW_BY_OFFSETS || segments.kind == UPSW_BY_ROWS) {
        size_t count =
            segments.kind == UPSW_BY_ROWS ? in.count / segments.row_length : marks.count - 1;
        upsw_array out = job_allocate(&job->file, count, type);
        must(ctx, upsw_segmented_reduce(ctx, segments, in, out, job->op));
        return out;
    }
    upsw_array out = job_allocate(&job->file, in.count, type);
    upsw_array counter = job_allocate(&job->file, 1, UPSW_U64);
    if (segments.kind == UPSW_BY_KEYS)
        must(ctx, upsw_reduce_by_key(ctx, marks, in, keys_out, out, job->op, counter.data));
    else
        must(ctx, upsw_reduce_by_heads(ctx, marks, in, out, job->op, counter.data));
    return counted_part(&job->file, out, counter);
}

static int reduce_with_keys(const arguments *args)
{
    if (!option_text(args, "keys") && !option_text(args, "key-column"))
        quit_with_usage("--with-keys needs --keys or --key-column");
    need_text_output(args, "--with-keys");
    segments_job job = start_job(args, reduce_extra);
    const char *words = job.file.runs.keys;
    upsw_array marks = job.segments.array;
    upsw_array keys = job_allocate(&job.file, words ? 0 : marks.count, marks.type);
    return finish_keyed_job(&job.file, words, keys, reduce(&job, keys));
}

static int run_reduce(const arguments *args)
{
    if (option_text(args, "with-keys"))
        return reduce_with_keys(args);
    segments_job job = start_job(args, reduce_extra);
    return finish_file_job(&job.file, reduce(&job, upsw_view(NULL, 0, UPSW_I64)));
}

const command scan_command = {
    .name = "scan",
    .operands = "INPUT",
    .summary =
        "Writes each segment's running totals, of a .npy, .bin or text file; - is standard input.",
    .run = run_scan,
    .options = {SEGMENT_OPTIONS, SCAN_OPTIONS, FILE_OPTIONS},
};

const command reduce_command = {
    .name = "reduce",
    .operands = "INPUT",
    .summary = "Combines each segment's items into one number.",
    .run = run_reduce,
    .options = {SEGMENT_OPTIONS,
                {"with-keys", NULL, "start each line with its key and a tab"},
                FILE_OPTIONS},
};
