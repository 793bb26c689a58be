/* Reducing, counting and grouping by id: argument checks, and the way that both backends share. */
#include "common/lib/checks.h"
#include "ids_job.h"
#include "segmented-scan-demo/lib/segmented_job.h"

#include <upsweep/sort.h>

static const char bad_id[] = "an id is not less than the count of groups";

static upsw_status check_ids(upsw_context *ctx, upsw_array ids)
{
    UPSW_TRY(upsw_check_context(ctx));
    UPSW_TRY(upsw_check_array(ctx, "ids", ids));
    return upsw_check_index_type(ctx, "ids", ids, 0);
}

static id_list list_of(const upsw_context *ctx, upsw_array ids, size_t groups)
{
    const uint64_t highest = upsw_highest(ids.type).u64;
    return (id_list){ids.data,      ids.count, upsw_type_size(ids.type),
                     groups,        highest,   highest < groups ? highest + 1 : groups,
                     ctx->bad_data, bad_id};
}

/* With no groups, all that is left to do is to report an id that is not negative. */
static upsw_status inspect_ids(upsw_context *ctx, const id_list *ids)
{
    return UPSW_DISPATCH(upsw_ids_to_keys, ctx, ids, upsw_view(NULL, 0, UPSW_U8));
}

upsw_status upsw_reduce_by_id(upsw_context *ctx, upsw_array ids, size_t width, upsw_array in,
                              upsw_array out, upsw_op op)
{
    size_t groups;
    UPSW_TRY(check_ids(ctx, ids));
    UPSW_TRY(upsw_check_array(ctx, "in", in));
    UPSW_TRY(upsw_check_array(ctx, "out", out));
    UPSW_TRY(upsw_check_op(ctx, op, in, out));
    UPSW_TRY(upsw_check_records(ctx, "out", out, width, &groups));
    UPSW_TRY(upsw_check_record_count(ctx, "in", in, ids.count, width));
    UPSW_TRY(upsw_check_apart(ctx, "in and out", in, out));
    UPSW_TRY(upsw_check_apart(ctx, "ids and out", ids, out));
    const by_id_job job = {list_of(ctx, ids, groups), width, in, out, op};
    if (groups == 0)
        return inspect_ids(ctx, &job.ids);
    UPSW_RETURN_CALL(upsw_reduce_by_id, ctx, &job);
}

upsw_status upsw_count_ids(upsw_context *ctx, upsw_array ids, upsw_array counts)
{
    UPSW_TRY(check_ids(ctx, ids));
    UPSW_TRY(upsw_check_counter(ctx, "counts", counts, ids.count));
    UPSW_TRY(upsw_check_apart(ctx, "ids and counts", ids, counts));
    const by_id_job job = {list_of(ctx, ids, counts.count), 1,
                           upsw_view(NULL, ids.count, counts.type), counts, UPSW_SUM};
    if (counts.count == 0)
        return inspect_ids(ctx, &job.ids);
    UPSW_RETURN_CALL(upsw_count_ids, ctx, &job);
}

upsw_status upsw_group_by_keys(upsw_context *ctx, upsw_arena arena, const group_job *job,
                               const void *keys, upsw_array sorted)
{
    sort_job sort = whole_array_job(sorted.count, upsw_type_size(sorted.type),
                                    key_order_of(sorted.type, 0, true), 0);
    sort.keys_in = keys;
    sort.keys_out = sorted.data;
    sort.value_size = upsw_type_size(job->grouped.type);
    sort.values_in = job->values;
    sort.values_out = job->grouped.data;
    if (sort.count > 0)
        UPSW_TRY(UPSW_DISPATCH(upsw_sort, ctx, arena, &sort));
    return UPSW_DISPATCH(upsw_offsets_from_keys, ctx, sorted, job->offsets);
}

upsw_status upsw_group_by_sorting(upsw_context *ctx, upsw_arena arena, const group_job *job)
{
    const size_t groups = job->ids.groups, count = job->ids.count;
    const upsw_type type = groups <= UINT16_MAX ? (groups <= UINT8_MAX ? UPSW_U8 : UPSW_U16)
                                                : (groups <= UINT32_MAX ? UPSW_U32 : UPSW_U64);
    const upsw_array keys = upsw_view(upsw_take(&arena, count, upsw_type_size(type)), count, type);
    UPSW_TRY(UPSW_DISPATCH(upsw_ids_to_keys, ctx, &job->ids, keys));
    return upsw_group_by_keys(ctx, arena, job, keys.data, keys);
}

upsw_status upsw_group(upsw_context *ctx, upsw_array ids, size_t groups, upsw_array order,
                       upsw_array offsets)
{
    UPSW_TRY(check_ids(ctx, ids));
    UPSW_TRY(upsw_check_array(ctx, "order", order));
    UPSW_TRY(upsw_check_index_type(ctx, "order", order, ids.count));
    UPSW_TRY(upsw_check_count(ctx, "order", order, ids.count));
    UPSW_TRY(upsw_check_counter(ctx, "offsets", offsets, ids.count));
    if (offsets.count <= groups || offsets.count - groups > 2)
        return UPSW_REFUSE(
            ctx, "offsets has %zu items, but must have one or two more than the %zu groups",
            offsets.count, groups);
    UPSW_TRY(upsw_check_apart(ctx, "ids and order", ids, order));
    UPSW_TRY(upsw_check_apart(ctx, "ids and offsets", ids, offsets));
    UPSW_TRY(upsw_check_apart(ctx, "order and offsets", order, offsets));
    const group_job job = {list_of(ctx, ids, groups), NULL, order, offsets};
    UPSW_RETURN_CALL(upsw_group, ctx, &job);
}
