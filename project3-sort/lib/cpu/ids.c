/* Totals by id on the CPU. The items are cut into parts, and each part adds its own into a table
 * with a record for every group; the tables are then joined in order. The parts depend only on the
 * job's shape, so floats round the same way on any number of threads. Threads that are left over
 * share out the columns. */
#include "common/lib/cpu_wide.h"
#include "lib/ids_job.h"
#include "plan.h"

enum { BATCH = 512, MOST_PARTS = 16, ITEMS_PER_ENTRY = 8, LEAST_COLUMNS = 16 };

typedef struct {
    const by_id_job *job;
    wide_op op;
    size_t parts, strips;
    size_t table_size; /* with a last record for the items that are left out */
    upsw_wide_item *values;
    int64_t *exponents; /* for a product of floats */
} table_plan;

UPSW_INLINE bool read_groups(size_t size, const id_list *ids, size_t first, size_t count,
                             size_t *groups)
{
    bool too_large = false;
    for (size_t i = 0; i < count; i++) {
        const uint64_t bits = load_bits(size, ids->data, first + i);
        too_large |= (bits >= ids->limit) & (bits <= ids->highest);
        groups[i] = bits < ids->limit ? bits : ids->groups;
    }
    return too_large;
}

static void find_groups(const id_list *ids, size_t first, size_t count, size_t *groups)
{
    if (WITH_SIZE(ids->size, read_groups, ids, first, count, groups))
        __atomic_store_n(ids->bad_data, ids->complaint, __ATOMIC_RELAXED);
}

/* Adds `records` of `columns` items each to a table's entries from `first` on. */
UPSW_INLINE void add_records(wide_kind kind, const table_plan *plan, size_t first,
                             const size_t *groups, const upsw_wide_item *restrict items,
                             size_t records, size_t columns)
{
    const size_t width = plan->job->width;
    const uint64_t flip = plan->op.flip;
    upsw_wide_item *restrict values = plan->values + first;
    int64_t *exponents = kind == WIDE_PRODUCT ? plan->exponents + first : NULL;
    for (size_t i = 0; width == 1 && i < records; i++)
        wide_absorb(kind, flip, values + groups[i], exponents ? exponents + groups[i] : NULL,
                    items[i], 0);
    for (size_t record = 0; width > 1 && record < records; record++, items += columns)
        for (size_t i = 0, entry = groups[record] * width; i < columns; i++, entry++)
            wide_absorb(kind, flip, values + entry, exponents ? exponents + entry : NULL, items[i],
                        0);
}

static void fill_table(const table_plan *plan, size_t part, size_t column, size_t columns)
{
    const by_id_job *job = plan->job;
    const size_t count = job->ids.count, table = part * plan->table_size + column;
    const size_t end = count * (part + 1) / plan->parts;
    const size_t most = columns == job->width ? BATCH / columns : 1;
    upsw_wide_item items[BATCH];
    size_t groups[BATCH];
    for (size_t i = 0; !job->in.data && i < BATCH; i++)
        items[i].u64 = 1;
    for (size_t first = count * part / plan->parts; first < end; first += most) {
        const size_t records = upsw_smaller(most, end - first);
        find_groups(&job->ids, first, records, groups);
        if (job->in.data)
            upsw_read_wide(job->in, first * job->width + column, records * columns, items);
        WITH_WIDE_KIND(plan->op.kind, add_records, plan, table, groups, items, records, columns);
    }
}

/* A batch of `out`. */
static void join_tables(const table_plan *plan, size_t first)
{
    const by_id_job *job = plan->job;
    const size_t count = upsw_smaller(BATCH, job->out.count - first);
    const wide_op op = plan->op;
    const upsw_wide_item identity = {.u64 = upsw_identity(job->op, job->out.type).u64};
    upsw_wide_item totals[BATCH];
    for (size_t i = 0; i < count; i++) {
        int64_t exponent = 0;
        totals[i] = identity;
        for (size_t at = first + i; at < plan->parts * plan->table_size; at += plan->table_size)
            wide_absorb(op.kind, op.flip, totals + i, &exponent, plan->values[at],
                        plan->exponents ? plan->exponents[at] : 0);
        totals[i] = wide_result(op.kind, totals[i], &exponent);
    }
    upsw_write_wide(totals, job->out, first, count);
}

upsw_status upsw_reduce_by_id_cpu(upsw_context *ctx, upsw_arena arena, const by_id_job *job)
{
    const size_t width = job->width;
    table_plan plan = {job, wide_op_of(job->op, job->out.type),
                       .table_size = job->out.count + width};
    plan.parts = upsw_smaller(
        1 + job->in.count / (ITEMS_PER_ENTRY * plan.table_size + KEYS_PER_THREAD), MOST_PARTS);
    const size_t entries = plan.parts * plan.table_size;
    plan.values = upsw_take(&arena, entries, sizeof *plan.values);
    plan.exponents = upsw_take(&arena, plan.op.kind == WIDE_PRODUCT ? entries : 0, sizeof(int64_t));
    if (upsw_is_planning(ctx))
        return UPSW_OK;

    const int threads = upsw_threads_for(ctx, (job->in.count + entries) / KEYS_PER_THREAD);
    const size_t share = width / (threads / plan.parts ? threads / plan.parts : 1);
    const size_t columns = upsw_smaller(share + LEAST_COLUMNS - share % LEAST_COLUMNS, BATCH);
    plan.strips = (width + columns - 1) / columns;
#pragma omp parallel num_threads(threads)
    {
#pragma omp for
        for (size_t i = 0; i < entries; i++) {
            plan.values[i] = plan.op.identity;
            if (plan.exponents)
                plan.exponents[i] = 0;
        }
#pragma omp for
        for (size_t task = 0; task < plan.parts * plan.strips; task++) {
            const size_t column = task % plan.strips * columns;
            fill_table(&plan, task / plan.strips, column, upsw_smaller(columns, width - column));
        }
#pragma omp for
        for (size_t first = 0; first < job->out.count; first += BATCH)
            join_tables(&plan, first);
    }
    return UPSW_OK;
}

UPSW_INLINE void write_keys(size_t size, void *keys, size_t first, size_t count,
                            const size_t *groups)
{
    for (size_t i = 0; i < count; i++)
        store_bits(size, keys, first + i, groups[i]);
}

upsw_status upsw_ids_to_keys_cpu(upsw_context *ctx, const id_list *ids, upsw_array keys)
{
    if (upsw_is_planning(ctx))
        return UPSW_OK;
#pragma omp parallel for num_threads(upsw_threads_for(ctx, ids->count / KEYS_PER_THREAD))
    for (size_t first = 0; first < ids->count; first += BATCH) {
        size_t groups[BATCH], count = upsw_smaller(BATCH, ids->count - first);
        find_groups(ids, first, count, groups);
        if (keys.data)
            WITH_SIZE(upsw_type_size(keys.type), write_keys, keys.data, first, count, groups);
    }
    return UPSW_OK;
}
