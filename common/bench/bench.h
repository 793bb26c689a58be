/* The bench command: studies made of contests, whose rows are printed and can be saved. */
#pragma once

#include "ladder.h"
#include "results.h"

typedef struct bench {
    const arguments *args;
    upsw_context *cpu, *gpu; /* `gpu` is NULL if there is none */
    upsw_context *one_thread;
    const char *study;
    int failures;
    contest current;
    result_row rows[256]; /* the current contest's */
    int row_count, rows_printed;
    output_file csv; /* its stream is NULL without --csv */
} bench;

typedef struct {
    const char *name, *summary;
    void (*run)(bench *b);
} study;

// clang-format off
#define BENCH_OPTIONS                                                                              \
    {"csv", "FILE", "save the rows; in a folder, the file is named for the card"}, STEP_OPTIONS
// clang-format on

/* Runs the study that the operand names, or all. `studies` ends with one without a name. */
int run_studies(const arguments *args, const study *studies);

/* Whether the host and the card have room for a workload whose input is `bytes`. Says so if not. */
bool bench_fits(const bench *b, size_t bytes);

/* Whether --step and --backend allow the step, and this machine can run it. */
bool bench_wants(const bench *b, const step *which);

/* A contest is one begin, a bench_step for each row, and one end. bench_step gives microseconds, or
 * 0 if the step was left out; --block-size overrides its block size. Ending times a copy of the
 * workload's bytes, and rates every row against that and against the step named `peer`, if any. */
void bench_begin(bench *b, workload work);
double bench_step(bench *b, const step *which, int block_size);
void bench_end(bench *b, const char *peer);

/* Two rows of the library on the CPU: library_one_thread, and library_cpu with all threads. */
void bench_cpu_backend(bench *b, upsw_status (*library)(const problem *p));

/* A row for each of `peers` that takes the job; the list ends with one without a name. Gives the
 * name of the fastest, NULL if none ran, or "copy" for an empty list. */
const char *bench_peers(bench *b, const step *peers);

/* A whole contest: the library on the GPU, against the fastest of `peers`. */
void bench_duel(bench *b, workload work, upsw_status (*library)(const problem *p),
                const step *peers);

// clang-format off
#define CUB_STEP(function) {"cub", ON_GPU, IF_TOOLKIT(function)}
// clang-format on

/* Prints and saves a row that the study has measured and checked by itself. */
void bench_record(bench *b, result_row row);

const step *find_step(const step *steps, const char *name);

/* Two studies that every ladder has. The first tries each block size at `count` items. The second
 * runs the sizes 2^first, 2^(first + 2) ... 2^last, each step at its best block size for that size;
 * a step drops out once a run takes over a quarter of a second. */
void study_block_sizes(bench *b, const ladder *which, size_t count, const char *peer);
void study_sizes(bench *b, const ladder *which, int first, int last, const char *peer);
