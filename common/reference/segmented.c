/* The serial segmented scan and reductions. */
#include "segmented.h"

#include <stdlib.h>

/* A walk over the segments of `count` items. It has passed `done` of them, the last of which runs
 * from `first` up to `end`. */
typedef struct {
    upsw_segments segments;
    size_t count, done, first, end;
} walk;

static bool is_head(upsw_segments segments, size_t i)
{
    if (segments.kind == UPSW_BY_ROWS)
        return i % segments.row_length == 0;
    uint64_t mark = upsw_load(segments.array, i).u64;
    return mark != (segments.kind == UPSW_BY_KEYS ? upsw_load(segments.array, i - 1).u64 : 0);
}

static bool next_segment(walk *at)
{
    bool by_offsets = at->segments.kind == UPSW_BY_OFFSETS;
    if (at->segments.kind == UPSW_BY_COUNT) {
        at->end = upsw_load(at->segments.array, 0).u64;
        return at->done++ == 0;
    }
    if (by_offsets ? at->done + 1 == at->segments.array.count : at->end == at->count)
        return false;
    at->first = at->end;
    at->done++;
    if (by_offsets) {
        at->end = upsw_load(at->segments.array, at->done).u64;
        return true;
    }
    do
        at->end++;
    while (at->end < at->count && !is_head(at->segments, at->end));
    return true;
}

static upsw_array part_of(upsw_array array, const walk *at)
{
    return upsw_slice(array, at->first, at->end - at->first);
}

void reference_segmented_scan(const upsw_scalar *initial, upsw_segments segments, upsw_array in,
                              upsw_array out, upsw_op op, unsigned flags)
{
    for (walk at = {segments, in.count}; next_segment(&at);)
        reference_scan(initial, part_of(in, &at), part_of(out, &at), op, flags);
}

size_t reference_segmented_reduce(upsw_segments segments, upsw_array in, upsw_array out, upsw_op op)
{
    walk at = {segments, in.count};
    size_t count = 0;
    while (next_segment(&at))
        reference_reduce(part_of(in, &at), upsw_slice(out, count++, 1), op);
    return count;
}

/* One column of records, in an array of its own. */
static upsw_array take_column(upsw_array records, size_t width, size_t column)
{
    const size_t size = upsw_type_size(records.type);
    upsw_array items =
        upsw_view(malloc(upsw_bytes(records) / width + 1), records.count / width, records.type);
    for (size_t i = 0; i < items.count; i++)
        memcpy((char *)items.data + i * size, (char *)records.data + (i * width + column) * size,
               size);
    return items;
}

static void return_column(upsw_array items, upsw_array records, size_t width, size_t column)
{
    const size_t size = upsw_type_size(records.type);
    for (size_t i = 0; i < items.count; i++)
        memcpy((char *)records.data + (i * width + column) * size, (char *)items.data + i * size,
               size);
    free(items.data);
}

void reference_scan_records(upsw_segments segments, size_t width, upsw_array in, upsw_array out,
                            upsw_op op, unsigned flags)
{
    for (size_t column = 0; column < width; column++) {
        upsw_array items = take_column(in, width, column),
                   results = take_column(out, width, column);
        reference_segmented_scan(NULL, segments, items, results, op, flags);
        return_column(results, out, width, column);
        free(items.data);
    }
}

void reference_reduce_records(upsw_segments segments, size_t width, upsw_array in, upsw_array out,
                              upsw_op op)
{
    for (size_t column = 0; column < width; column++) {
        upsw_array items = take_column(in, width, column), totals = take_column(out, width, column);
        reference_segmented_reduce(segments, items, totals, op);
        return_column(totals, out, width, column);
        free(items.data);
    }
}

static double factor_for(upsw_array factors, size_t width, size_t item, unsigned flags)
{
    if (flags & (UPSW_FACTOR_PER_RECORD | UPSW_FACTOR_PER_COLUMN))
        return upsw_load(factors, flags & UPSW_FACTOR_PER_RECORD ? item / width : item % width).f64;
    return upsw_load(factors, factors.count == 1 ? 0 : item).f64;
}

void reference_recurrence(upsw_segments segments, size_t width, upsw_array factors,
                          upsw_array terms, upsw_array initial, upsw_array out, unsigned flags)
{
    for (walk at = {segments, terms.count / width}; next_segment(&at);)
        for (size_t column = 0; column < width; column++) {
            double value =
                initial.count ? upsw_load(initial, (at.done - 1) * width + column).f64 : 0;
            for (size_t turn = at.first; turn < at.end; turn++) {
                const size_t record = flags & UPSW_REVERSE ? at.first + at.end - 1 - turn : turn;
                const size_t item = record * width + column;
                value =
                    factor_for(factors, width, item, flags) * value + upsw_load(terms, item).f64;
                upsw_store(out, item, upsw_real(value));
            }
        }
}

void reference_recurrence_gradients(upsw_segments segments, size_t width, upsw_array factors,
                                    upsw_array results, upsw_array gradient, upsw_array of_factors,
                                    upsw_array of_terms, unsigned flags)
{
    for (walk at = {segments, gradient.count / width}; next_segment(&at);)
        for (size_t column = 0; column < width; column++) {
            double passed = 0;
            for (size_t turn = at.end; turn-- > at.first;) {
                const size_t record = flags & UPSW_REVERSE ? at.first + at.end - 1 - turn : turn;
                const size_t item = record * width + column;
                const size_t earlier = flags & UPSW_REVERSE ? item + width : item - width;
                const double own = passed + upsw_load(gradient, item).f64;
                upsw_store(of_terms, item, upsw_real(own));
                upsw_store(
                    of_factors, item,
                    upsw_real(own * (turn > at.first ? upsw_load(results, earlier).f64 : 0)));
                passed = upsw_load(factors, item).f64 * own;
            }
        }
}

size_t reference_run_lengths(upsw_array keys, upsw_array keys_out, upsw_array lengths)
{
    walk at = {upsw_by_keys(keys), keys.count};
    while (next_segment(&at)) {
        if (keys_out.count > 0)
            upsw_store(keys_out, at.done - 1, upsw_load(keys, at.first));
        if (lengths.count > 0)
            upsw_store(lengths, at.done - 1, upsw_uint(at.end - at.first));
    }
    return at.done;
}

static bool is_less(upsw_scalar key, size_t value)
{
    return (key.type == UPSW_I64 && key.i64 < 0) || key.u64 < value;
}

void reference_offsets_from_keys(upsw_array keys, upsw_array offsets)
{
    size_t less = 0;
    for (size_t i = 0; i < offsets.count; i++) {
        while (less < keys.count && is_less(upsw_load(keys, less), i))
            less++;
        upsw_store(offsets, i, upsw_uint(less));
    }
}
