/* Reversed scans, scans along an axis, recurrences and totals of records, each beside a copy. */
#include "studies.h"

#include <stdlib.h>
#include <upsweep/scan.h>
#include <upsweep/segmented.h>

typedef enum { SCAN, RECURRENCE, TOTALS, INTEGRAL_IMAGE } axis_task;

/* f32 in the shape rows x length x width. */
typedef struct {
    const char *name, *parameter;
    axis_task task;
    size_t rows, length, width;
    unsigned flags;
    bool by_offsets; /* the length is then a mean, of lengths from 1 to nearly twice that */
} axis_case;

static upsw_status run_case(const problem *p)
{
    const axis_case *c = p->details;
    const upsw_segments segments =
        c->by_offsets ? upsw_by_offsets(p->second_in) : upsw_by_rows(c->length);
    if (c->task == RECURRENCE)
        return upsw_recurrence(p->ctx, segments, c->width, p->second_in, p->in, (upsw_array){0},
                               p->out, c->flags);
    if (c->task == TOTALS)
        return upsw_reduce_records(p->ctx, segments, c->width, p->in, p->out, UPSW_SUM);
    if (c->rows == 1 && c->width == 1)
        return upsw_scan(p->ctx, p->in, p->out, UPSW_SUM, c->flags);
    UPSW_TRY(upsw_scan_records(p->ctx, segments, c->width, p->in, p->out, UPSW_SUM, c->flags));
    if (c->task == INTEGRAL_IMAGE)
        return upsw_segmented_scan(p->ctx, upsw_by_rows(c->width), p->out, p->out, UPSW_SUM, 0);
    return UPSW_OK;
}

/* Neighbouring lengths pair up to twice the mean. */
static size_t start_of(const axis_case *c, size_t row)
{
    if (!c->by_offsets || row % 2 == 0 || row == c->rows)
        return row * c->length;
    return (row - 1) * c->length + 1 + random_word(3, row) % (2 * c->length - 1);
}

/* With the generic reference, the study would spend most of its time here. */
static void answer(const axis_case *c, const float *in, const float *factors, float *out)
{
#pragma omp parallel
    {
        double *running = malloc(c->width * sizeof *running);
#pragma omp for
        for (size_t row = 0; row < c->rows; row++) {
            const size_t first = start_of(c, row), end = start_of(c, row + 1);
            for (size_t turn = first; turn < end; turn++) {
                const size_t record = c->flags & UPSW_REVERSE ? first + end - 1 - turn : turn;
                for (size_t column = 0, i = record * c->width; column < c->width; column++, i++) {
                    const double before = turn == first ? 0 : running[column];
                    running[column] = before * (factors ? factors[i] : 1) + in[i];
                    out[c->task == TOTALS ? row * c->width + column : i] = (float)running[column];
                }
            }
        }
        free(running);
    }
    for (size_t i = 0; c->task == INTEGRAL_IMAGE && i < c->length * c->width; i++)
        out[i] += i % c->width ? out[i - 1] : 0;
}

/* Small whole numbers, and factors of 1 and -1, have one answer in any bracketing. */
static workload make_case(const axis_case *c)
{
    const size_t count = c->rows * c->length * c->width;
    workload work = {text_of("%s", c->name), text_of("%s", c->parameter),
                     .in = fill_between(host_array(count, UPSW_F32), 1, -3, 3),
                     .wanted = host_array(c->task == TOTALS ? c->rows * c->width : count, UPSW_F32),
                     .details = c};
    float *factors = NULL;
    if (c->task == RECURRENCE) {
        work.second_in = host_array(count, UPSW_F32);
        factors = work.second_in.data;
#pragma omp parallel for
        for (size_t i = 0; i < count; i++)
            factors[i] = random_word(2, i) % 2 ? 1 : -1;
    } else if (c->by_offsets) {
        work.second_in = host_array(c->rows + 1, UPSW_I32);
        for (size_t row = 0; row <= c->rows; row++)
            store_whole(work.second_in, row, (int64_t)start_of(c, row));
    }
    answer(c, work.in.data, factors, work.wanted.data);
    return work;
}

void study_axes(bench *b)
{
    enum { LARGE = 1 << 28 };
    static const axis_case cases[] = {
        {"scan", "forward", SCAN, 1, LARGE, 1},
        {"scan", "reverse", SCAN, 1, LARGE, 1, UPSW_REVERSE},
        {"scan by offsets", "forward", SCAN, LARGE / 1024, 1024, 1, 0, true},
        {"scan by offsets", "reverse", SCAN, LARGE / 1024, 1024, 1, UPSW_REVERSE, true},
        {"scan of axis 0", "2^22 x 3", SCAN, 1, 1 << 22, 3},
        {"scan of axis 0", "2^20 x 8", SCAN, 1, 1 << 20, 8},
        {"scan of axis 0", "128 x 262144", SCAN, 1, 128, 262144},
        {"scan of axis 1", "32 x 2048 x 1024", SCAN, 32, 2048, 1024},
        {"integral image", "4096 x 4096", INTEGRAL_IMAGE, 1, 4096, 4096},
        {"recurrence", "one row", RECURRENCE, 1, LARGE, 1},
        {"recurrence", "65536 x 4096", RECURRENCE, 65536, 4096, 1},
        {"recurrence of axis 1", "64 x 4096 x 1024", RECURRENCE, 64, 4096, 1024},
        {"recurrence of axis 1", "8 x 4096 x 1024", RECURRENCE, 8, 4096, 1024},
        {"reverse recurrence", "2048 x 4096", RECURRENCE, 2048, 4096, 1, UPSW_REVERSE},
        {"sum by offsets", "records of 3", TOTALS, LARGE / 96, 32, 3, 0, true},
        {"sum by offsets", "records of 64", TOTALS, LARGE / 2048, 32, 64, 0, true},
    };
    for (const axis_case *c = cases; c < cases + sizeof cases / sizeof *cases; c++)
        if (b->gpu && bench_fits(b, 2 * c->rows * c->length * c->width * sizeof(float)))
            bench_duel(b, make_case(c), run_case, (const step[]){{NULL}});
}
