/* Runs studies, and rates each step against its peer and against a copy. */
#include "bench.h"
#include "common/test/gpu.h"
#include "timer.h"

#include <malloc.h>
#include <string.h>
#include <unistd.h>

enum { MOST_ROWS = sizeof((bench *)0)->rows / sizeof(result_row) };

bool bench_fits(const bench *b, size_t bytes)
{
    const size_t copies = 6; /* input, output, answer, scratch, and the two ends of the copy */
    size_t room = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    if (b->gpu && gpu.facts().free_bytes < room)
        room = gpu.facts().free_bytes;
    if (copies * bytes > room)
        fprintf(stderr, "skipping an input of %zu MiB, which does not fit\n", bytes >> 20);
    return copies * bytes <= room;
}

bool bench_wants(const bench *b, const step *which)
{
    const char *only = option_text(b->args, "step");
    bool has_backend = which->kind == ON_CPU ? b->args->backend != UPSW_CUDA : b->gpu != NULL;
    return which->run && has_backend && (!only || strcmp(only, which->name) == 0);
}

void bench_begin(bench *b, workload work)
{
    b->current = (contest){work, b->cpu, b->gpu};
    b->row_count = 0;
}

static void add_row(bench *b, const char *name, int block_size, double microseconds)
{
    const workload *work = &b->current.work;
    if (b->row_count == MOST_ROWS)
        quit(EXIT_FAILED, "a contest has room for %d rows", MOST_ROWS);
    b->rows[b->row_count++] =
        (result_row){work->name, work->parameter, name, work->in.count, block_size, microseconds};
}

static double add_outcome(bench *b, const step *which, int block_size, outcome result)
{
    if (result.fault.text[0]) {
        printf("FAILED: %s on %s %s, %zu items: %s\n", which->name, b->current.work.name.text,
               b->current.work.parameter.text, b->current.work.in.count, result.fault.text);
        b->failures++;
        return 0;
    }
    if (result.microseconds > 0)
        add_row(b, which->name, which->kind == IN_BLOCKS ? block_size : 0, result.microseconds);
    return result.microseconds;
}

double bench_step(bench *b, const step *which, int block_size)
{
    if (!bench_wants(b, which))
        return 0;
    block_size = option_block_size(b->args, block_size);
    return add_outcome(b, which, block_size, run_step(&b->current, which, block_size, true));
}

void bench_cpu_backend(bench *b, upsw_status (*library)(const problem *p))
{
    b->current.cpu = b->one_thread;
    bench_step(b, &(step){"library_one_thread", ON_CPU, library}, DEFAULT_BLOCK_SIZE);
    b->current.cpu = b->cpu;
    bench_step(b, &(step){"library_cpu", ON_CPU, library}, DEFAULT_BLOCK_SIZE);
}

const char *bench_peers(bench *b, const step *peers)
{
    const char *fastest = peers->name ? NULL : "copy";
    for (double least = 0; peers->name; peers++) {
        if (!bench_wants(b, peers))
            continue;
        double microseconds = add_outcome(b, peers, 0, run_peer(&b->current, peers));
        if (microseconds > 0 && (!fastest || microseconds < least)) {
            fastest = peers->name;
            least = microseconds;
        }
    }
    return fastest;
}

static upsw_status copy(const void *argument)
{
    const problem *p = argument;
    return upsw_copy(p->ctx, p->in, p->out);
}

/* A copy of half the bytes moves all of them, as it both reads and writes. */
static double time_copy(upsw_context *ctx, size_t bytes)
{
    problem p = {ctx};
    must(ctx, upsw_alloc(ctx, &p.in, bytes / 2, UPSW_U8));
    must(ctx, upsw_alloc(ctx, &p.out, bytes / 2, UPSW_U8));
    poison(ctx, p.in);
    double microseconds = median_time((timed_call){ctx, copy, &p});
    upsw_free(ctx, p.in);
    upsw_free(ctx, p.out);
    return microseconds;
}

void bench_end(bench *b, const char *peer)
{
    double copy_time = 0, peer_time = 0;
    if (b->row_count > 0) {
        bool used_gpu = b->current.on_gpu.given.ctx != NULL;
        copy_time = time_copy(used_gpu ? b->gpu : b->cpu, bytes_moved(&b->current.work));
        add_row(b, used_gpu ? "copy" : "copy_cpu", 0, copy_time);
    }
    for (int i = 0; peer && i < b->row_count; i++)
        if (strcmp(b->rows[i].step, peer) == 0)
            peer_time = b->rows[i].microseconds;
    for (int i = 0; i < b->row_count; i++) {
        result_row row = b->rows[i];
        row.peer = peer_time > 0 ? peer : NULL;
        row.peer_ratio = peer_time / row.microseconds;
        row.copy_share = copy_time / row.microseconds;
        bench_record(b, row);
    }
    close_contest(&b->current);
}

void bench_duel(bench *b, workload work, upsw_status (*library)(const problem *p),
                const step *peers)
{
    bench_begin(b, work);
    bench_step(b, &(step){"library", ON_GPU, library}, DEFAULT_BLOCK_SIZE);
    bench_end(b, bench_peers(b, peers));
}

void bench_record(bench *b, result_row row)
{
    print_row(&row, b->rows_printed++ == 0);
    if (b->csv.stream)
        write_row(&b->csv, b->study, &row);
}

const step *find_step(const step *steps, const char *name)
{
    for (; steps->name; steps++)
        if (strcmp(steps->name, name) == 0)
            return steps;
    quit(EXIT_FAILED, "there is no step '%s'", name);
}

void study_block_sizes(bench *b, const ladder *which, size_t count, const char *peer)
{
    bench_begin(b, which->make(count));
    for (const step *each = which->steps; each->name; each++) {
        bool sweeps = each->kind == IN_BLOCKS && !option_text(b->args, "block-size");
        for (int block_size = 32; block_size <= (sweeps ? 1024 : 32); block_size *= 2)
            bench_step(b, each, block_size);
    }
    bench_end(b, peer);
}

/* Leaves the row of the step's best block size, and gives its time. */
static double bench_best_block_size(bench *b, const step *which)
{
    int first = b->row_count;
    double best = bench_step(b, which, 1024);
    bool sweeps = which->kind == IN_BLOCKS && !option_text(b->args, "block-size");
    for (int block_size = 512; sweeps && best > 0 && block_size >= 32; block_size /= 2) {
        double microseconds = bench_step(b, which, block_size);
        if (microseconds > 0 && microseconds < best) {
            best = microseconds;
            b->rows[first] = b->rows[first + 1];
        }
        b->row_count = first + 1;
        if (microseconds > 1.5 * best) /* smaller blocks will only be slower still */
            break;
    }
    return best;
}

void study_sizes(bench *b, const ladder *which, int first, int last, const char *peer)
{
    const double too_slow = 250e3;
    bool dropped[MOST_ROWS] = {false};
    for (int power = first; power <= last && bench_fits(b, sizeof(int) << power); power += 2) {
        bench_begin(b, which->make((size_t)1 << power));
        for (int i = 0; which->steps[i].name; i++)
            dropped[i] = dropped[i] || bench_best_block_size(b, &which->steps[i]) > too_slow;
        bench_end(b, peer);
    }
}

static void check_study(const char *wanted, const study *studies)
{
    for (const study *each = studies; each->name; each++)
        if (!wanted || strcmp(wanted, each->name) == 0)
            return;
    for (const study *each = studies; each->name; each++)
        fprintf(stderr, "  %-14s %s\n", each->name, each->summary);
    quit_with_usage("'%s' is not one of these studies", wanted);
}

int run_studies(const arguments *args, const study *studies)
{
    static bench b;
    const char *wanted = args->operands[0], *csv_path = option_text(args, "csv");
    check_study(wanted, studies);
    if (UPSW_EMULATED)
        fprintf(stderr, "The emulator's times mean nothing.\n");
    /* Freed arrays are kept for the next workload, which spares it a page fault every 4 KiB. */
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, -1);

    b = (bench){.args = args, .gpu = open_gpu(args)};
    if (!b.gpu && args->backend != UPSW_CPU) {
        must(NULL, args->backend == UPSW_CUDA ? UPSW_NO_DEVICE : UPSW_OK);
        fprintf(stderr, "Timing the CPU alone (%s).\n", upsw_last_error(NULL));
    }
    must(NULL, upsw_create(&b.cpu, UPSW_CPU));
    upsw_options alone = upsw_default_options();
    alone.backend = UPSW_CPU;
    alone.threads = 1;
    must(NULL, upsw_create_with(&b.one_thread, &alone));
    printf("%s%s%s\n", b.gpu ? upsw_describe(b.gpu) : "", b.gpu ? "; " : "", upsw_describe(b.cpu));

    if (csv_path)
        open_results(&b.csv, csv_path, b.cpu, b.gpu);
    for (const study *each = studies; each->name; each++) {
        if (wanted && strcmp(wanted, each->name) != 0)
            continue;
        printf("\n%s: %s\n", each->name, each->summary);
        b.study = each->name;
        b.rows_printed = 0;
        const double start = wall_microseconds();
        each->run(&b);
        printf("%s took %.1f s\n", each->name, (wall_microseconds() - start) / 1e6);
    }
    if (csv_path && b.failures == 0)
        finish_results(&b.csv);
    upsw_destroy(b.gpu);
    upsw_destroy(b.cpu);
    upsw_destroy(b.one_thread);
    return b.failures ? EXIT_FAILED : EXIT_DONE;
}
