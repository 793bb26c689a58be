/* Rows of results: as a table on standard output, and as a file that also records the machine. */
#pragma once

#include "common/io/output.h"
#include "common/test/arrays.h"

/* Zeros and empty text are left blank. */
typedef struct {
    short_text name, parameter;
    const char *step;
    size_t count;
    int block_size;
    double microseconds;
    const char *peer;
    double peer_ratio, copy_share;
    double clocks; /* in place of microseconds, for what is timed inside a kernel */
} result_row;

void print_row(const result_row *row, bool with_heading);

/* The "# key: value" lines that open a results file. `card` may be NULL. */
void write_machine(FILE *file, upsw_context *cpu, upsw_context *card);

/* If `path` is a folder, the file in it is named for the card: h100.csv, or cpu.csv without one.
 * The commit comes from the environment variable UPSWEEP_COMMIT. */
void open_results(output_file *file, const char *path, upsw_context *cpu, upsw_context *card);
void write_row(output_file *file, const char *study, const result_row *row);

/* Until this call an earlier file of that name is untouched. */
void finish_results(output_file *file);
