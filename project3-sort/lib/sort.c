/* Sort, top-k, nth, merge and search: argument checks, and dispatch to a backend. */
#include "common/lib/checks.h"
#include "sort_job.h"

#include <upsweep/sort.h>

/* An argument, under its name in sort.h. One that the call lacks is all zeros: an empty array. */
typedef struct {
    const char *name;
    upsw_array array;
} operand;

/* Any sorting call. With values_out but no values_in, the values are the keys' indices. */
typedef struct {
    operand keys_in, keys_out, values_in, values_out;
    const upsw_segments *segments; /* NULL for a whole array */
    const size_t *top;             /* NULL for all the keys */
    const uint64_t *places;        /* if the call wants *top places other than the first */
    unsigned flags;
} sort_call;

/* An array that may be empty, and then is as if the call lacked it. */
static operand optional(const char *name, upsw_array array)
{
    return array.count ? (operand){name, array} : (operand){0};
}

static upsw_status check_segments(upsw_context *ctx, const sort_call *call, upsw_offsets *table)
{
    size_t count = call->keys_in.array.count;
    upsw_segments segments = call->segments ? *call->segments : upsw_by_rows(count);
    if (upsw_has_labels(segments))
        return upsw_fail(ctx, UPSW_UNSUPPORTED, "a sort takes its segments by offsets or by rows");
    UPSW_TRY(upsw_check_segments(ctx, segments, count));
    *table = upsw_offsets_of(segments, count);
    if (segments.kind == UPSW_BY_ROWS)
        return UPSW_OK;
    UPSW_TRY(upsw_check_apart(ctx, "offsets and the output", segments.array, call->keys_out.array));
    return upsw_check_apart(ctx, "offsets and indices", segments.array, call->values_out.array);
}

static upsw_status check_output(upsw_context *ctx, const sort_call *call, upsw_offsets table,
                                operand out, operand in)
{
    if (!out.name)
        return UPSW_OK;
    if (in.name)
        UPSW_TRY(upsw_check_type(ctx, out.name, out.array, in.array.type));
    else
        UPSW_TRY(upsw_check_index_type(ctx, out.name, out.array,
                                       table.offsets ? table.item_count : table.row_length));

    size_t places = table.item_count;
    if (call->top &&
        __builtin_mul_overflow(*call->top, call->segments ? table.segment_count : 1, &places))
        return UPSW_REFUSE(ctx, "%zu places for each segment are more than any memory holds",
                           *call->top);
    return upsw_check_count(ctx, out.name, out.array, places);
}

static upsw_status check_overlaps(upsw_context *ctx, const sort_call *call)
{
    upsw_array keys_in = call->keys_in.array, keys_out = call->keys_out.array;
    upsw_array values_in = call->values_in.array, values_out = call->values_out.array;
    const char *across = call->values_in.name ? "the keys and the values" : "the keys and indices";
    if (call->top)
        UPSW_TRY(upsw_check_apart(ctx, call->places ? "keys and out" : "keys and top", keys_in,
                                  keys_out));
    UPSW_TRY(upsw_check_same_or_apart(ctx, "the keys' input and output", keys_in, keys_out));
    UPSW_TRY(upsw_check_same_or_apart(ctx, "values_in and values_out", values_in, values_out));
    UPSW_TRY(upsw_check_apart(ctx, across, keys_in, values_out));
    UPSW_TRY(upsw_check_apart(ctx, across, keys_out, values_in));
    return upsw_check_apart(ctx, across, keys_out, values_out);
}

static upsw_status check_call(upsw_context *ctx, const sort_call *call, upsw_offsets *table)
{
    UPSW_TRY(upsw_check_context(ctx));
    UPSW_TRY(upsw_check_flags(ctx, call->flags, UPSW_DESCENDING));
    const operand all[] = {call->keys_in, call->keys_out, call->values_in, call->values_out};
    for (size_t i = 0; i < sizeof all / sizeof *all; i++)
        UPSW_TRY(upsw_check_array(ctx, all[i].name, all[i].array));

    size_t count = call->keys_in.array.count;
    if (call->values_in.name)
        UPSW_TRY(upsw_check_count(ctx, call->values_in.name, call->values_in.array, count));
    if (call->top && !call->segments && *call->top > count)
        return UPSW_REFUSE(ctx, "top has %zu items, but there are only %zu keys", *call->top,
                           count);
    UPSW_TRY(check_segments(ctx, call, table));
    UPSW_TRY(check_output(ctx, call, *table, call->keys_out, call->keys_in));
    UPSW_TRY(check_output(ctx, call, *table, call->values_out, call->values_in));
    return check_overlaps(ctx, call);
}

static upsw_status run_pass(upsw_context *ctx, upsw_arena arena, const nth_job *checked)
{
    nth_job job = *checked;
    UPSW_TRY(upsw_read_count(ctx, &arena, &job.sort.segments));
    if (job.places)
        return UPSW_DISPATCH(upsw_nth, ctx, arena, &job);
    if (job.sort.top)
        return UPSW_DISPATCH(upsw_top, ctx, arena, &job.sort);
    return UPSW_DISPATCH(upsw_sort, ctx, arena, &job.sort);
}

static upsw_status sort(upsw_context *ctx, sort_call call)
{
    upsw_offsets table;
    UPSW_TRY(check_call(ctx, &call, &table));
    upsw_array keys = call.keys_in.array, values = call.values_out.array;
    if (keys.count == 0 || (call.top && *call.top == 0))
        return upsw_inspect_offsets(ctx, table);

    const size_t wanted = call.top ? *call.top : 0;
    sort_job job = {
        .count = keys.count,
        .key_size = upsw_type_size(keys.type),
        .order = key_order_of(keys.type, call.flags, call.values_out.name || call.top),
        .keys_in = keys.data,
        .keys_out = call.keys_out.array.data,
        .value_size = call.values_out.name ? upsw_type_size(values.type) : 0,
        .values_in = call.values_in.array.data,
        .values_out = values.data,
        .segments = table,
        .top = call.places ? 0 : wanted,
    };
    const nth_job whole = {job, call.places, call.places ? wanted : 0};
    UPSW_RETURN_BODY(run_pass, ctx, &whole);
}

upsw_status upsw_sort(upsw_context *ctx, upsw_array in, upsw_array out, unsigned flags)
{
    return sort(ctx, (sort_call){.keys_in = {"in", in}, .keys_out = {"out", out}, .flags = flags});
}

upsw_status upsw_sort_pairs(upsw_context *ctx, upsw_array keys_in, upsw_array values_in,
                            upsw_array keys_out, upsw_array values_out, unsigned flags)
{
    return sort(ctx, (sort_call){.keys_in = {"keys_in", keys_in},
                                 .keys_out = {"keys_out", keys_out},
                                 .values_in = {"values_in", values_in},
                                 .values_out = {"values_out", values_out},
                                 .flags = flags});
}

upsw_status upsw_argsort(upsw_context *ctx, upsw_array keys, upsw_array indices, unsigned flags)
{
    return sort(
        ctx,
        (sort_call){.keys_in = {"keys", keys}, .values_out = {"indices", indices}, .flags = flags});
}

upsw_status upsw_sort_with_indices(upsw_context *ctx, upsw_array keys, upsw_array sorted,
                                   upsw_array indices, unsigned flags)
{
    return sort(ctx, (sort_call){.keys_in = {"keys", keys},
                                 .keys_out = {"sorted", sorted},
                                 .values_out = {"indices", indices},
                                 .flags = flags});
}

upsw_status upsw_top(upsw_context *ctx, upsw_array keys, upsw_array top, upsw_array indices,
                     unsigned flags)
{
    return sort(ctx, (sort_call){.keys_in = {"keys", keys},
                                 .keys_out = {"top", top},
                                 .values_out = optional("indices", indices),
                                 .top = &top.count,
                                 .flags = flags});
}

upsw_status upsw_segmented_sort(upsw_context *ctx, upsw_segments segments, upsw_array in,
                                upsw_array out, unsigned flags)
{
    return sort(ctx, (sort_call){.keys_in = {"in", in},
                                 .keys_out = {"out", out},
                                 .segments = &segments,
                                 .flags = flags});
}

upsw_status upsw_segmented_argsort(upsw_context *ctx, upsw_segments segments, upsw_array keys,
                                   upsw_array indices, unsigned flags)
{
    return sort(ctx, (sort_call){.keys_in = {"keys", keys},
                                 .values_out = {"indices", indices},
                                 .segments = &segments,
                                 .flags = flags});
}

upsw_status upsw_segmented_sort_with_indices(upsw_context *ctx, upsw_segments segments,
                                             upsw_array keys, upsw_array sorted, upsw_array indices,
                                             unsigned flags)
{
    return sort(ctx, (sort_call){.keys_in = {"keys", keys},
                                 .keys_out = {"sorted", sorted},
                                 .values_out = {"indices", indices},
                                 .segments = &segments,
                                 .flags = flags});
}

upsw_status upsw_segmented_top(upsw_context *ctx, upsw_segments segments, size_t k, upsw_array keys,
                               upsw_array top, upsw_array indices, unsigned flags)
{
    return sort(ctx, (sort_call){.keys_in = {"keys", keys},
                                 .keys_out = {"top", top},
                                 .values_out = optional("indices", indices),
                                 .segments = &segments,
                                 .top = &k,
                                 .flags = flags});
}

upsw_status upsw_nth(upsw_context *ctx, upsw_segments segments, upsw_array keys,
                     const uint64_t *places, size_t place_count, upsw_array out, upsw_array indices,
                     unsigned flags)
{
    UPSW_TRY(upsw_check_context(ctx));
    UPSW_TRY(upsw_check_host_array(ctx, "places", UPSW_ARRAY(places, place_count)));
    return sort(ctx, (sort_call){.keys_in = {"keys", keys},
                                 .keys_out = {"out", out},
                                 .values_out = optional("indices", indices),
                                 .segments = &segments,
                                 .top = &place_count,
                                 .places = places,
                                 .flags = flags});
}

upsw_status upsw_search(upsw_context *ctx, upsw_array sorted, upsw_array queries, upsw_array places,
                        unsigned flags)
{
    UPSW_TRY(upsw_check_context(ctx));
    UPSW_TRY(upsw_check_flags(ctx, flags, UPSW_DESCENDING | UPSW_AFTER_EQUAL));
    UPSW_TRY(upsw_check_array(ctx, "sorted", sorted));
    UPSW_TRY(upsw_check_array(ctx, "queries", queries));
    UPSW_TRY(upsw_check_array(ctx, "places", places));
    UPSW_TRY(upsw_check_type(ctx, "queries", queries, sorted.type));
    UPSW_TRY(upsw_check_index_type(ctx, "places", places, sorted.count + 1));
    UPSW_TRY(upsw_check_count(ctx, "places", places, queries.count));
    UPSW_TRY(upsw_check_apart(ctx, "sorted and places", sorted, places));
    UPSW_TRY(upsw_check_apart(ctx, "queries and places", queries, places));

    search_job job = {
        .key_size = upsw_type_size(sorted.type),
        .place_size = upsw_type_size(places.type),
        .order = key_order_of(sorted.type, flags, true),
        .sorted = sorted.data,
        .queries = queries.data,
        .count = sorted.count,
        .query_count = queries.count,
        .places = places.data,
        .after_equal = flags & UPSW_AFTER_EQUAL,
    };
    if (queries.count == 0)
        return UPSW_OK;
    UPSW_RETURN_CALL(upsw_search, ctx, &job);
}

upsw_status upsw_merge(upsw_context *ctx, upsw_array first, upsw_array second, upsw_array out,
                       unsigned flags)
{
    UPSW_TRY(upsw_check_context(ctx));
    UPSW_TRY(upsw_check_flags(ctx, flags, UPSW_DESCENDING));
    UPSW_TRY(upsw_check_array(ctx, "first", first));
    UPSW_TRY(upsw_check_array(ctx, "second", second));
    UPSW_TRY(upsw_check_array(ctx, "out", out));
    UPSW_TRY(upsw_check_type(ctx, "second", second, first.type));
    UPSW_TRY(upsw_check_type(ctx, "out", out, first.type));
    UPSW_TRY(upsw_check_count(ctx, "out", out, first.count + second.count));
    UPSW_TRY(upsw_check_apart(ctx, "first and out", first, out));
    UPSW_TRY(upsw_check_apart(ctx, "second and out", second, out));

    merge_job job = {
        .key_size = upsw_type_size(out.type),
        .order = key_order_of(out.type, flags, false),
        .first = first.data,
        .second = second.data,
        .first_count = first.count,
        .second_count = second.count,
        .out = out.data,
    };
    if (out.count == 0)
        return UPSW_OK;
    UPSW_RETURN_CALL(upsw_merge, ctx, &job);
}
