/* The commands that sum a file up: its quantiles, and its totals by key. */
#include "common/cli/files.h"
#include "common/test/arrays.h"
#include "file_commands.h"

#include <search.h>
#include <stdlib.h>
#include <upsweep/sort.h>

/* A host array of f64. */
static upsw_array read_shares(const char *text)
{
    upsw_array shares = host_array(strlen(text) / 2 + 1, UPSW_F64);
    shares.count = 0;
    if (strncmp(text, "0,", 2) == 0 && text[2] != ' ' && !strchr(text, '.'))
        quit_with_usage(
            "-q is '%s', which may be one number or two: write each with a decimal point", text);
    for (const char *next = text;; next++) {
        char *end;
        const double share = strtod(next, &end);
        const char *after = end + strspn(end, " ");
        if (end == next || !(share >= 0 && share <= 1) || (*after && *after != ','))
            quit_with_usage("-q is '%s', but must be numbers from 0 to 1, such as 0.5,0.99", text);
        upsw_store(shares, shares.count++, upsw_real(share));
        if (!*(next = after))
            return shares;
    }
}

static double real_at(upsw_array items, size_t index)
{
    upsw_scalar item = upsw_load(items, index);
    upsw_convert(&item, UPSW_F64);
    return item.f64;
}

/* The sort into scratch has two copies of the keys. */
static size_t quantile_extra(const file_job *job, upsw_type type)
{
    return 2 * upsw_type_size(type);
}

/* Each share lies between two places. The last place shows whether there is a NaN. */
static int run_quantile(const arguments *args)
{
    const upsw_array shares = read_shares(option_text(args, "q") ? option_text(args, "q") : "0.5");
    file_job job = start_file_job(args, quantile_extra);
    if (job.input.count == 0)
        quit(EXIT_BAD_INPUT, "the input has no items, and so no quantiles");
    const size_t last = job.input.count - 1, place_count = 2 * shares.count + 1;
    uint64_t *places = host_array(place_count, UPSW_U64).data;
    for (size_t i = 0; i < shares.count; i++) {
        places[2 * i] = (uint64_t)floor(real_at(shares, i) * (double)last);
        places[2 * i + 1] = (uint64_t)ceil(real_at(shares, i) * (double)last);
    }
    places[place_count - 1] = last;
    upsw_array keys = job_allocate(&job, place_count, job.input.type);
    must(job.ctx, upsw_nth(job.ctx, upsw_by_rows(job.input.count), job.input, places, place_count,
                           keys, (upsw_array){0}, 0));
    keys = download(job.ctx, keys);

    const upsw_array found =
        host_array(shares.count, upsw_is_float(keys.type) ? keys.type : UPSW_F64);
    const double greatest = real_at(keys, place_count - 1);
    for (size_t i = 0; i < shares.count; i++) {
        const double low = real_at(keys, 2 * i), high = real_at(keys, 2 * i + 1);
        const double past = real_at(shares, i) * (double)last - (double)places[2 * i];
        const double between =
            isfinite(high - low) ? low + (high - low) * past : low * (1 - past) + high * past;
        upsw_store(found, i, upsw_real(isnan(greatest) ? greatest : low == high ? low : between));
    }
    const upsw_array result = job_upload(&job, found);
    free(found.data);
    free(keys.data);
    free(places);
    free(shares.data);
    return finish_file_job(&job, result);
}

/* Numbers the keys in the order in which they first appear, and leaves only the first of each among
 * the runs' keys. Gives how many there are. */
static size_t number_keys(key_runs runs, upsw_array ids)
{
    size_t run_count = 0, groups = 0, id = 0;
    for (size_t i = 0; i < ids.count; i++)
        run_count += runs.heads[i];
    if (!hcreate(2 * run_count))
        quit(EXIT_FAILED, "not enough memory for %zu keys", run_count);
    char *next = runs.keys, *kept = runs.keys;
    for (size_t i = 0; i < ids.count; i++) {
        if (runs.heads[i]) {
            const size_t bytes = strlen(next) + 1;
            memmove(kept, next, bytes);
            id = (size_t)hsearch((ENTRY){kept, (void *)groups}, ENTER)->data;
            next += bytes;
            kept += id == groups ? bytes : 0;
            groups += id == groups;
        }
        upsw_store(ids, i, upsw_uint(id));
    }
    hdestroy();
    return groups;
}

static int run_group(const arguments *args)
{
    if (!option_text(args, "key-column"))
        quit_with_usage("say with --key-column which column holds the keys");
    need_text_output(args, "group");
    const upsw_op op = (upsw_op)option_choice(args, "op");
    file_job job = start_file_job(args, NULL);
    const upsw_array ids = host_array(job.input.count, UPSW_U64);
    const upsw_array totals =
        job_allocate(&job, number_keys(job.runs, ids), result_type(args, job.input.type));
    must(job.ctx, upsw_reduce_by_id(job.ctx, job_upload(&job, ids), 1, job.input, totals, op));
    free(ids.data);
    return finish_keyed_job(&job, job.runs.keys, (upsw_array){0}, totals);
}

const command quantile_command = {
    .name = "quantile",
    .operands = "INPUT",
    .summary = "Writes quantiles, on a straight line between the two nearest items.",
    .run = run_quantile,
    .options = {{"q", "SHARES", "numbers from 0 to 1, such as 0.5,0.99 (0.5)", 'q'}, FILE_OPTIONS},
};

const command group_command = {
    .name = "group",
    .operands = "INPUT",
    .summary = "Writes each key and its total, for a table whose rows are in any order.",
    .run = run_group,
    .options = {{"key-column", "NAME|NUMBER", "the column of keys, which are compared as text"},
                OP_OPTION,
                FILE_OPTIONS},
};
