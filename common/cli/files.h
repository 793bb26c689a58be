/* What every file command shares: its options, and the way from INPUT to the backend and from there
 * to the output. Each function here ends the program with a message if it fails. */
#pragma once

#include "common/io/array.h"
#include "program.h"

/* For a command's table. The choices are in the order of upsw_type and of upsw_op. */
// clang-format off
#define FILE_OPTIONS                                                                               \
    {"output", "OUTPUT", "write a .npy, raw .bin or text file, not standard output", 'o'},         \
    {"type", "i8|u8|i16|u16|i32|u32|i64|u64|f32|f64", "the type of a .bin or text INPUT"},         \
    {"column", "NAME|NUMBER", "the column of a table; the first is 1"},                            \
    {"header", "auto|yes|no", "whether the table has one, where the text leaves it in doubt"},     \
    {"missing", "error|skip", "what to do about a cell that is no number"},                        \
    {"decimal", "point|comma", "the decimal mark, where the text leaves it in doubt"}
#define OP_OPTION {"op", "sum|product|min|max", "how to combine items (sum)"}
#define SCAN_OPTIONS                                                                               \
    {"exclusive", NULL, "stop each total before its own item"},                                    \
    {"reverse", NULL, "run from the last item to the first"}
// clang-format on

enum { MOST_JOB_ARRAYS = 8 };

typedef struct file_job file_job;

/* The least backend memory that a command takes for each item of its input, besides the item. */
typedef size_t extra_bytes(const file_job *job, upsw_type type);

struct file_job {
    const arguments *args;
    extra_bytes *extra;
    upsw_context *ctx;
    upsw_array input; /* on the backend; a command may work in place */
    key_runs runs;    /* on the host, if the command was given --key-column */
    upsw_array owned[MOST_JOB_ARRAYS];
    int owned_count;
};

/* Reads the first operand onto the backend that --backend asks for. If the backend has no room
 * for it and its `extra`, which may be NULL, it is refused before its items are read. */
file_job start_file_job(const arguments *args, extra_bytes *extra);

/* The type of --op's results. Integer sums are 64 bits wide, so that small integers do not wrap. */
upsw_type result_type(const arguments *args, upsw_type type);

/* The flags that SCAN_OPTIONS ask for. */
unsigned scan_flags(const arguments *args);

/* Where a scan writes: over the input, unless its results are wider. And the extra for that. */
upsw_array scan_output(file_job *job);
size_t scan_extra(const file_job *job, upsw_type type);

/* Backend arrays that last until finish_file_job. */
upsw_array job_allocate(file_job *job, size_t count, upsw_type type);
upsw_array job_upload(file_job *job, upsw_array host_items);

/* The start of `array`, up to the count that a call has left in the backend's `counter`. */
upsw_array counted_part(file_job *job, upsw_array array, upsw_array counter);

/* Reads the file that an option such as "mask" names, into host memory that the caller frees.
 * FILE_OPTIONS do not apply to it: it has one column without gaps, perhaps beside an index, and a
 * .bin holds `raw_type`. */
upsw_array read_option_file(const file_job *job, const char *option_name, upsw_type raw_type);

/* The same file as a backend byte for each item of the input: whether its number is not zero. */
upsw_array upload_flags(file_job *job, const char *option_name);

/* Writes a backend array to -o or standard output, releases the job, and gives the exit status. */
int finish_file_job(file_job *job, upsw_array result);

/* The same, as a line of text for each total, after its key and a tab. The keys are the strings
 * that follow one another in `words`, or if that is NULL the backend's `keys`. Before it reads
 * anything, such a command calls need_text_output, with its own name for the message. */
int finish_keyed_job(file_job *job, const char *words, upsw_array keys, upsw_array totals);
void need_text_output(const arguments *args, const char *what);
