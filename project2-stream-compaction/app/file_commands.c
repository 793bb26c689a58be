/* Each command is one library call between reading INPUT and writing the result. */
#include "file_commands.h"

#include "common/cli/files.h"

#include <upsweep/scan.h>
#include <upsweep/select.h>

static int run_scan(const arguments *args)
{
    upsw_op op = (upsw_op)option_choice(args, "op");
    unsigned flags = scan_flags(args);
    file_job job = start_file_job(args, scan_extra);
    upsw_array out = scan_output(&job);
    must(job.ctx, upsw_scan(job.ctx, job.input, out, op, flags));
    return finish_file_job(&job, out);
}

static int run_reduce(const arguments *args)
{
    upsw_op op = (upsw_op)option_choice(args, "op");
    file_job job = start_file_job(args, NULL);
    upsw_array total = job_allocate(&job, 1, result_type(args, job.input.type));
    must(job.ctx, upsw_reduce(job.ctx, job.input, total, op));
    return finish_file_job(&job, total);
}

/* Selects in place, and gives the kept part of the input. */
static upsw_array select_items(file_job *job, upsw_rule rule)
{
    upsw_array counter = job_allocate(job, 1, UPSW_U64);
    must(job->ctx, upsw_select(job->ctx, rule, job->input, job->input, counter.data));
    return counted_part(job, job->input, counter);
}

static int run_compact(const arguments *args)
{
    file_job job = start_file_job(args, NULL);
    upsw_rule rule = option_text(args, "mask") ? upsw_keep_masked(upload_flags(&job, "mask"))
                                               : upsw_keep_nonzero();
    return finish_file_job(&job, select_items(&job, rule));
}

static int run_unique(const arguments *args)
{
    file_job job = start_file_job(args, NULL);
    return finish_file_job(&job, select_items(&job, upsw_keep_unique()));
}

const command scan_command = {
    .name = "scan",
    .operands = "INPUT",
    .summary = "Writes the running totals of a .npy, .bin or text file; - is standard input.",
    .run = run_scan,
    .options = {SCAN_OPTIONS, OP_OPTION, FILE_OPTIONS},
};

const command compact_command = {
    .name = "compact",
    .operands = "INPUT",
    .summary = "Writes the items that are not zero, in their order.",
    .run = run_compact,
    .options = {{"mask", "FILE", "keep the items whose number in FILE is not zero instead"},
                FILE_OPTIONS},
};

const command unique_command = {
    .name = "unique",
    .operands = "INPUT",
    .summary = "Writes the first of each run of equal neighbours.",
    .run = run_unique,
    .options = {FILE_OPTIONS},
};

const command reduce_command = {
    .name = "reduce",
    .operands = "INPUT",
    .summary = "Combines all the items into one number.",
    .run = run_reduce,
    .options = {OP_OPTION, FILE_OPTIONS},
};
