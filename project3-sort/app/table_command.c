/* A table of the hybrid sort, Thrust, std::sort and the library, from host memory to host memory.
 */
#include "table_command.h"
#include "common/bench/bench.h"
#include "distributions.h"
#include "host_sorts.h"

#include <stdlib.h>
#include <string.h>

enum { SWEEP_FIRST = 12, SWEEP_LAST = 24, SWEEP_STEP = 4, MOST_POWER = 40, MOST_COLUMNS = 4 };

typedef struct {
    upsw_context *ctx;
    hybrid_plan plan;
    const step *columns[MOST_COLUMNS];
    int column_count, wrong;
} table;

static int number_or(int usual, const char *name, const char *text, int low, int high)
{
    return strcmp(text, "d") == 0 ? usual : (int)parse_number(name, text, low, high);
}

static int thread_count(int usual, const char *name, const char *text)
{
    int threads = number_or(usual, name, text, 0, HYBRID_MOST_THREADS);
    return threads ? threads : usual;
}

static void print_heading(table *t)
{
    const struct {
        const char *name;
        const step *sort;
    } all[MOST_COLUMNS] = {{"hybrid", &host_hybrid},
                           {"thrust::sort", &host_thrust},
                           {"std::sort", &host_std},
                           {"library", &host_library}};
    const bool has_gpu = upsw_backend_of(t->ctx) == UPSW_CUDA;
    printf("Milliseconds to sort uniform keys, from host memory to host memory.\n");
    if (has_gpu)
        printf("The hybrid sort has up to %d CPU threads, and GPU blocks of %d.\n",
               t->plan.cpu_threads, t->plan.block_size);
    else
        printf("Without a GPU there is no hybrid or Thrust, and the library runs on the CPU.\n");

    printf("\n%10s  %4s", "keys", "type");
    for (int i = 0; i < MOST_COLUMNS; i++) {
        const step *sort = all[i].sort;
        if (sort->run && (has_gpu || sort->kind == ON_CPU || sort == &host_library)) {
            t->columns[t->column_count++] = sort;
            printf("  %12s", all[i].name);
        }
    }
    printf("\n");
}

static void print_line(table *t, size_t count, upsw_type type)
{
    upsw_array keys = draw_keys("uniform", count, type);
    printf("%10zu  %4s", count, upsw_type_name(type));
    for (int i = 0; i < t->column_count; i++) {
        fflush(stdout);
        outcome result = time_host_sort(t->ctx, t->columns[i], keys, t->plan);
        bool wrong = result.fault.text[0];
        printf("  %12s", wrong ? "WRONG" : text_of("%.3f", result.microseconds / 1e3).text);
        if (wrong)
            fprintf(stderr, "%s: %s\n", t->columns[i]->name, result.fault.text);
        t->wrong += wrong;
    }
    printf("\n");
    free(keys.data);
}

static int run_table(const arguments *args)
{
    const upsw_type types[] = {UPSW_I32, UPSW_I64, UPSW_F32, UPSW_F64};
    table t = {NULL};
    t.plan.cpu_threads = thread_count(HYBRID_CPU_THREADS, "CPU_THREADS", args->operands[0]);
    t.plan.block_size = thread_count(HYBRID_BLOCK_SIZE, "BLOCK_SIZE", args->operands[1]);
    const int first = number_or(SWEEP_FIRST, "LOG2_SIZE", args->operands[2], 0, MOST_POWER);
    const int last = number_or(SWEEP_LAST, "LOG2_SIZE", args->operands[2], 0, MOST_POWER);

    t.ctx = open_context(args);
    const bench machine = {.gpu = upsw_backend_of(t.ctx) == UPSW_CUDA ? t.ctx : NULL};
    if (!bench_fits(&machine, sizeof(double) << last))
        quit(EXIT_FAILED, "there is not enough memory for 2^%d keys; give a smaller LOG2_SIZE",
             last);
    print_heading(&t);
    for (int power = first; power <= last; power += SWEEP_STEP)
        for (size_t i = 0; i < sizeof types / sizeof *types; i++)
            print_line(&t, (size_t)1 << power, types[i]);
    printf("\n%s\n",
           t.wrong ? "FAILED" : "Every result is in order, and a permutation of its keys.");
    upsw_destroy(t.ctx);
    return t.wrong ? EXIT_FAILED : EXIT_DONE;
}

const command table_command = {
    .operands = "CPU_THREADS BLOCK_SIZE LOG2_SIZE",
    .summary = "Times the hybrid sort, Thrust, std::sort and the library, host to host.\n"
               "  d stands for a default: 8 CPU threads, blocks of 8, and several sizes.",
    .run = run_table,
};
