/* Records, recurrences and reversed scans on the CPU. A task is a strip of columns in one chunk of
 * the records. Where a segment goes on into the next chunk, a first round of tasks finds the
 * chunk's tail, and the tails are joined in order. The chunks depend only on the job's shape, so
 * floats round the same way on any number of threads.
 *
 * A position counts records in the order in which the job takes them. */
#include "columns.h"

enum { WANTED_TASKS = 256, ENOUGH_ROW_TASKS = 16, ITEMS_PER_TASK = 1 << 15, LEAST_RECORDS = 64 };

/* What one column of a chunk passes on. */
typedef struct {
    upsw_wide_item value;
    int64_t exponent;
    upsw_scaled factor; /* a recurrence's */
    bool is_whole;      /* it owes nothing to earlier chunks */
} tail;

typedef struct {
    const segmented_job *job;
    wide_op op;
    size_t count, chunk_size, chunks, strips;
    tail *tails; /* NULL where chunks are whole rows */
} record_plan;

/* Positions of one segment, within a chunk. */
typedef struct {
    size_t first, end, segment;
    bool opens, closes; /* whether its segment does so there */
} stretch;

/* For keys and heads. */
static bool is_head(const record_plan *plan, size_t position)
{
    const upsw_segments segments = plan->job->segments;
    if (position == 0 || position == plan->count)
        return true;
    const size_t later = plan->job->reversed ? plan->count - position : position;
    const uint64_t label = upsw_load(segments.array, later).u64;
    return label != (segments.kind == UPSW_BY_KEYS ? upsw_load(segments.array, later - 1).u64 : 0);
}

/* The stretch that follows another, up to `limit` at most. */
static stretch next_stretch(const record_plan *plan, stretch last, size_t limit)
{
    const segmented_job *job = plan->job;
    const upsw_offsets table = job->table;
    stretch next = {last.end, last.end + 1, last.segment + (job->reversed ? -1 : 1)};
    if (upsw_has_labels(job->segments)) {
        while (!(next.closes = is_head(plan, next.end)) && next.end < limit)
            next.end++;
        next.opens = is_head(plan, next.first);
        return next;
    }
    const size_t record = job->reversed ? plan->count - 1 - next.first : next.first;
    if (next.segment >= table.segment_count || record < upsw_offset_at(table, next.segment) ||
        record >= upsw_offset_at(table, next.segment + 1))
        next.segment = upsw_first_segment_from(table, record + 1) - 1;
    const size_t low = upsw_offset_at(table, next.segment);
    const size_t high = upsw_offset_at(table, next.segment + 1);
    const size_t end = job->reversed ? plan->count - low : high;
    next.opens = next.first == (job->reversed ? plan->count - high : low);
    next.closes = end <= limit;
    next.end = upsw_smaller(end, limit);
    return next;
}

static void fill(column_strip *strip, upsw_wide_item value)
{
    for (size_t column = 0; column < strip->count; column++) {
        strip->values[column] = value;
        strip->exponents[column] = 0;
    }
}

/* Starts the segment again if the stretch opens it. */
static void run_stretch(const record_plan *plan, stretch own, column_task task, column_strip *strip)
{
    const segmented_job *job = plan->job;
    if (own.opens && job->recurrence.starts)
        upsw_read_wide(upsw_view(job->recurrence.starts, 0, job->in.type),
                       own.segment * job->width + strip->first, strip->count, strip->values);
    else if (own.opens)
        fill(strip, (upsw_wide_item){.u64 = job->initial.u64});
    const size_t first = job->reversed ? plan->count - own.end : own.first;
    const size_t end = first + (own.end - own.first);
    upsw_run_columns(job, plan->op, task, first, end, strip);
    if (task == RUN_AND_WRITE && job->recurrence.results) {
        const size_t cut = job->reversed ? first + own.closes : end - own.closes;
        upsw_factor_gradients(job, first, cut, job->reversed, strip);
        upsw_factor_gradients(job, cut, end, !job->reversed, strip);
    }
}

static void find_tail(const record_plan *plan, stretch own, size_t end, column_strip *strip,
                      tail *tails)
{
    while (own.end < end)
        own = next_stretch(plan, own, end);
    fill(strip, plan->op.identity);
    if (!own.closes)
        run_stretch(plan, own, RUN_SILENTLY, strip);
    const bool is_whole = own.opens || own.closes;
    for (size_t i = 0; i < strip->count; i++)
        tails[i] = (tail){strip->values[i], strip->exponents[i], .is_whole = is_whole};
    if (is_whole || !plan->job->recurrence.factors)
        return;
    fill(strip, (upsw_wide_item){.f64 = 1});
    run_stretch(plan, own, RUN_FACTORS, strip);
    for (size_t i = 0; i < strip->count; i++)
        tails[i].factor = (upsw_scaled){strip->values[i].f64, strip->exponents[i]};
}

/* Makes every tail whole. */
static void join_tails(const record_plan *plan)
{
    const size_t width = plan->job->width;
    for (size_t i = width; i < (plan->chunks - 1) * width; i++) {
        tail *own = plan->tails + i, joined = own[-width];
        if (own->is_whole)
            continue;
        if (plan->job->recurrence.factors)
            joined.value.f64 =
                upsw_unscaled(upsw_scaled_times(own->factor, upsw_scaled_of(joined.value.f64)));
        wide_absorb(plan->op.kind, plan->op.flip, &joined.value, &joined.exponent, own->value,
                    own->exponent);
        *own = joined;
    }
}

static void write_total(const record_plan *plan, size_t segment, column_strip *strip)
{
    for (size_t i = 0; plan->op.kind == WIDE_PRODUCT && i < strip->count; i++)
        strip->values[i] = wide_result(WIDE_PRODUCT, strip->values[i], strip->exponents + i);
    upsw_write_wide(strip->values, plan->job->out, segment * plan->job->width + strip->first,
                    strip->count);
}

static void run_task(const record_plan *plan, size_t task, bool finds_tail)
{
    const size_t width = plan->job->width, chunk = task / plan->strips;
    const size_t end = upsw_smaller((chunk + 1) * plan->chunk_size, plan->count);
    stretch own = {.end = chunk * plan->chunk_size};
    column_strip strip;
    strip.first = task % plan->strips * STRIP_COLUMNS;
    strip.count = upsw_smaller(STRIP_COLUMNS, width - strip.first);
    if (finds_tail) {
        find_tail(plan, own, end, &strip, plan->tails + chunk * width + strip.first);
        return;
    }
    for (size_t i = 0; i < strip.count; i++) {
        const tail before =
            plan->tails && chunk ? plan->tails[(chunk - 1) * width + strip.first + i] : (tail){0};
        strip.values[i] = before.value;
        strip.exponents[i] = before.exponent;
    }
    while (own.end < end) {
        own = next_stretch(plan, own, end);
        if (plan->job->kind != SEGMENTED_TOTALS) {
            run_stretch(plan, own, RUN_AND_WRITE, &strip);
        } else if (own.closes) {
            run_stretch(plan, own, RUN_SILENTLY, &strip);
            write_total(plan, own.segment, &strip);
        }
    }
}

static void run_tasks(const upsw_context *ctx, const record_plan *plan, size_t chunks,
                      bool finds_tails)
{
    const size_t tasks = chunks * plan->strips;
#pragma omp parallel for schedule(dynamic) num_threads(                                            \
    upsw_threads_for(ctx, upsw_smaller(tasks, plan->count * plan->job->width / ITEMS_PER_TASK)))
    for (size_t task = 0; task < tasks; task++)
        run_task(plan, task, finds_tails);
}

static void write_empty_totals(const segmented_job *job)
{
    const upsw_offsets table = job->table;
    for (size_t segment = 0; segment < table.segment_count; segment++)
        if (upsw_offset_at(table, segment) == upsw_offset_at(table, segment + 1))
            for (size_t column = 0; column < job->width; column++)
                upsw_store(job->out, segment * job->width + column, job->initial);
}

static size_t pieces_of(size_t count, size_t size)
{
    return (count + size - 1) / size;
}

upsw_status upsw_records_cpu(upsw_context *ctx, upsw_arena arena, const segmented_job *job)
{
    const upsw_offsets table = job->table;
    record_plan plan = {job, wide_op_of(job->op, job->out.type),
                        .strips = pieces_of(job->width, STRIP_COLUMNS)};
    const size_t least = LEAST_RECORDS + ITEMS_PER_TASK / job->width;
    plan.chunk_size = least + table.item_count / pieces_of(WANTED_TASKS, plan.strips);
    const bool whole_rows =
        table.row_length && table.segment_count * plan.strips >= ENOUGH_ROW_TASKS;
    if (whole_rows)
        plan.chunk_size = pieces_of(plan.chunk_size, table.row_length) * table.row_length;
    else
        plan.tails =
            upsw_take(&arena, table.item_count / plan.chunk_size * job->width, sizeof(tail));
    if (upsw_is_planning(ctx))
        return UPSW_OK;

    plan.count = upsw_items_covered(table);
    plan.chunks = pieces_of(plan.count, plan.chunk_size);
    if (job->kind == SEGMENTED_TOTALS && table.offsets)
        write_empty_totals(job);
    if (plan.tails && plan.chunks > 1) {
        run_tasks(ctx, &plan, plan.chunks - 1, true);
        join_tails(&plan);
    }
    run_tasks(ctx, &plan, plan.chunks, false);
    return UPSW_OK;
}
