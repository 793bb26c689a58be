/* Running down columns. A few records at a time are widened into a buffer, replaced there by their
 * results, and narrowed again. */
#include "columns.h"

enum { NARROW_COLUMNS = 4 }; /* with fewer, a column's value is better kept in a register */

typedef struct {
    size_t records, columns;
    bool reversed, exclusive;
    uint64_t flip;
    upsw_wide_item items[STRIP_COLUMNS], factors[STRIP_COLUMNS];
} batch;

/* When the running value meets an item's factor. */
typedef enum { NO_FACTOR, BEFORE_ITEM, AFTER_ITEM } factor_use;

typedef struct {
    wide_kind kind;
    factor_use use;
    bool exclusive;
    uint64_t flip;
} item_rule;

UPSW_INLINE void take_item(item_rule rule, upsw_wide_item *value, int64_t *exponent,
                           upsw_wide_item *item, const upsw_wide_item *factor)
{
    const upsw_wide_item before = wide_result(rule.kind, *value, exponent);
    if (rule.use == BEFORE_ITEM)
        value->f64 *= factor->f64;
    wide_absorb(rule.kind, rule.flip, value, exponent, *item, 0);
    item->u64 = rule.exclusive ? before.u64 : wide_result(rule.kind, *value, exponent).u64;
    if (rule.use == AFTER_ITEM)
        value->f64 *= factor->f64;
}

UPSW_INLINE void take_batch(wide_kind kind, factor_use use, batch *restrict own,
                            column_strip *restrict strip)
{
    const item_rule rule = {kind, use, own->exclusive, own->flip};
    const size_t records = own->records, columns = own->columns;
    const size_t start = own->reversed ? (records - 1) * columns : 0;
    const size_t step = own->reversed ? -columns : columns;
    if (columns >= NARROW_COLUMNS) {
        for (size_t record = 0, at = start; record < records; record++, at += step)
            for (size_t column = 0; column < columns; column++)
                take_item(rule, strip->values + column, strip->exponents + column,
                          own->items + at + column, own->factors + at + column);
        return;
    }
    for (size_t column = 0; column < columns; column++) {
        upsw_wide_item value = strip->values[column];
        int64_t exponent = strip->exponents[column];
        for (size_t record = 0, at = start + column; record < records; record++, at += step)
            take_item(rule, &value, &exponent, own->items + at, own->factors + at);
        strip->values[column] = value;
        strip->exponents[column] = exponent;
    }
}

UPSW_INLINE void take_any_batch(wide_kind kind, factor_use use, batch *own, column_strip *strip)
{
    if (use == BEFORE_ITEM)
        take_batch(WIDE_SUM, BEFORE_ITEM, own, strip);
    else if (use == AFTER_ITEM)
        take_batch(WIDE_SUM, AFTER_ITEM, own, strip);
    else
        WITH_WIDE_KIND(kind, take_batch, NO_FACTOR, own, strip);
}

UPSW_AVX2 static void take_batch_avx2(wide_kind kind, factor_use use, batch *own,
                                      column_strip *strip)
{
    take_any_batch(kind, use, own, strip);
}

/* Gives each of the batch's items its factor. The factors that are read are spread out in place. */
static void read_factors(const segmented_job *job, size_t record, size_t column, const batch *own,
                         upsw_wide_item *factors)
{
    const recurrence_parts parts = job->recurrence;
    const size_t records = parts.per_record ? own->records : 1;
    const size_t columns = parts.per_column ? own->columns : 1;
    upsw_read_wide(upsw_view(parts.factors, 0, job->in.type),
                   record * parts.per_record + column * parts.per_column, records * columns,
                   factors);
    if (records == own->records && columns == own->columns)
        return;
    for (size_t row = own->records; row-- > 0;)
        for (size_t i = own->columns; i-- > 0;)
            factors[row * own->columns + i] = factors[(records > 1) * row + (columns > 1) * i];
}

void upsw_run_columns(const segmented_job *job, wide_op op, column_task task, size_t first,
                      size_t end, column_strip *strip)
{
    const bool recurs = job->recurrence.factors && task != RUN_FACTORS;
    const factor_use use = !recurs ? NO_FACTOR : job->recurrence.results ? AFTER_ITEM : BEFORE_ITEM;
    const wide_kind kind = task == RUN_FACTORS ? WIDE_PRODUCT : op.kind;
    const size_t most = strip->count == job->width ? STRIP_COLUMNS / job->width : 1;
    batch own;
    own.columns = strip->count;
    own.reversed = job->reversed;
    own.exclusive = job->kind == SEGMENTED_EXCLUSIVE;
    own.flip = op.flip;
    for (size_t done = 0; done < end - first; done += own.records) {
        own.records = upsw_smaller(most, end - first - done);
        const size_t record = job->reversed ? end - done - own.records : first + done;
        const size_t item = record * job->width + strip->first, count = own.records * own.columns;
        if (job->recurrence.factors)
            read_factors(job, record, strip->first, &own, recurs ? own.factors : own.items);
        if (task != RUN_FACTORS)
            upsw_read_wide(job->in, item, count, own.items);
        if (UPSW_HAS_AVX2)
            take_batch_avx2(kind, use, &own, strip);
        else
            take_any_batch(kind, use, &own, strip);
        if (task == RUN_AND_WRITE)
            upsw_write_wide(own.items, job->out, item, count);
    }
}

void upsw_factor_gradients(const segmented_job *job, size_t first, size_t end, bool are_first,
                           const column_strip *strip)
{
    const size_t most = strip->count == job->width ? STRIP_COLUMNS / job->width : 1;
    const upsw_array results = upsw_view(job->recurrence.results, 0, job->in.type);
    upsw_wide_item gradients[STRIP_COLUMNS], earlier[STRIP_COLUMNS];
    for (size_t record = first; record < end; record += most) {
        const size_t item = record * job->width + strip->first;
        const size_t count = upsw_smaller(most, end - record) * strip->count;
        upsw_read_wide(job->out, item, count, gradients);
        if (!are_first)
            upsw_read_wide(results, job->reversed ? item - job->width : item + job->width, count,
                           earlier);
        for (size_t i = 0; i < count; i++)
            gradients[i].f64 *= are_first ? 0 : earlier[i].f64;
        upsw_write_wide(gradients, upsw_view(job->recurrence.of_factors, 0, job->in.type), item,
                        count);
    }
}
