/* Each command is one library call between reading INPUT and writing the result. */
#include "file_commands.h"

#include "common/cli/files.h"

#include <upsweep/sort.h>

static unsigned direction(const arguments *args)
{
    return option_text(args, "descending") ? UPSW_DESCENDING : 0;
}

/* A sort's scratch is a second copy of the keys. */
static size_t sort_extra(const file_job *job, upsw_type type)
{
    return upsw_type_size(type);
}

/* The keys stay as they are, so the scratch has two copies of them; and one of the indices. */
static size_t argsort_extra(const file_job *job, upsw_type type)
{
    return 2 * upsw_type_size(type) + 2 * sizeof(int64_t);
}

/* Likewise two copies, except that the GPU needs little for a short top. */
static size_t top_extra(const file_job *job, upsw_type type)
{
    return upsw_backend_of(job->ctx) == UPSW_CPU ? 2 * upsw_type_size(type) : 0;
}

static int run_sort(const arguments *args)
{
    file_job job = start_file_job(args, sort_extra);
    must(job.ctx, upsw_sort(job.ctx, job.input, job.input, direction(args)));
    return finish_file_job(&job, job.input);
}

static int run_argsort(const arguments *args)
{
    file_job job = start_file_job(args, argsort_extra);
    upsw_array indices = job_allocate(&job, job.input.count, UPSW_I64); /* as NumPy's are */
    must(job.ctx, upsw_argsort(job.ctx, job.input, indices, direction(args)));
    return finish_file_job(&job, indices);
}

static int run_top(const arguments *args)
{
    if (!option_text(args, "k"))
        quit_with_usage("say with -k how many items to keep");
    size_t k = parse_number("-k", option_text(args, "k"), 0, PTRDIFF_MAX);
    file_job job = start_file_job(args, top_extra);
    if (k > job.input.count)
        quit(EXIT_BAD_INPUT, "-k is %zu, but the input has only %zu items", k, job.input.count);
    upsw_array top = job_allocate(&job, k, job.input.type);
    unsigned flags = option_text(args, "smallest") ? 0 : UPSW_DESCENDING;
    must(job.ctx, upsw_top(job.ctx, job.input, top, (upsw_array){0}, flags));
    return finish_file_job(&job, top);
}

const command sort_command = {
    .name = "sort",
    .operands = "INPUT",
    .summary = "Sorts a .npy, .bin or text file; - is standard input. NaN is greatest.",
    .run = run_sort,
    .options = {{"descending", NULL, "put the greatest first"}, FILE_OPTIONS},
};

const command argsort_command = {
    .name = "argsort",
    .operands = "INPUT",
    .summary = "Writes the items' indices, from 0, in sorted order. Equal items keep their order.",
    .run = run_argsort,
    .options = {{"descending", NULL, "put the greatest first"}, FILE_OPTIONS},
};

const command top_command = {
    .name = "top",
    .operands = "INPUT",
    .summary = "Writes the K greatest items, the greatest first.",
    .run = run_top,
    .options = {{"k", "K", "how many items to keep", 'k'},
                {"smallest", NULL, "keep the smallest instead, the smallest first"},
                FILE_OPTIONS},
};
