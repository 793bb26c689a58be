/* Making and checking descriptions of segments. */
#include "segments.h"
#include "checks.h"
#include "cpu_chunks.h"

const char upsw_bad_offsets[] =
    "offsets must start at 0, never fall, and end at the count of items";
const char upsw_bad_count[] = "the count of upsw_by_count is more than the array holds";

upsw_segments upsw_by_keys(upsw_array keys)
{
    return (upsw_segments){.kind = UPSW_BY_KEYS, .array = keys};
}

upsw_segments upsw_by_heads(upsw_array heads)
{
    return (upsw_segments){.kind = UPSW_BY_HEADS, .array = heads};
}

upsw_segments upsw_by_offsets(upsw_array offsets)
{
    return (upsw_segments){.kind = UPSW_BY_OFFSETS, .array = offsets};
}

upsw_segments upsw_by_rows(size_t length)
{
    return (upsw_segments){.kind = UPSW_BY_ROWS, .row_length = length};
}

upsw_segments upsw_by_count(const uint64_t *count)
{
    return (upsw_segments){.kind = UPSW_BY_COUNT, .array = UPSW_ARRAY(count, 1)};
}

static upsw_status check_offsets(upsw_context *ctx, upsw_array offsets, size_t item_count)
{
    UPSW_TRY(upsw_check_counter(ctx, "offsets", offsets, item_count));
    if (offsets.count == 0)
        return UPSW_REFUSE(ctx,
                           "offsets is empty, but needs one more item than there are segments");
    return UPSW_OK;
}

upsw_status upsw_check_segments(upsw_context *ctx, upsw_segments segments, size_t item_count)
{
    switch (segments.kind) {
    case UPSW_BY_KEYS:
        UPSW_TRY(upsw_check_array(ctx, "keys", segments.array));
        UPSW_TRY(upsw_check_index_type(ctx, "keys", segments.array, 0));
        return upsw_check_count(ctx, "keys", segments.array, item_count);
    case UPSW_BY_HEADS:
        UPSW_TRY(upsw_check_array(ctx, "heads", segments.array));
        if (segments.array.type != UPSW_I8)
            UPSW_TRY(upsw_check_type(ctx, "heads", segments.array, UPSW_U8));
        return upsw_check_count(ctx, "heads", segments.array, item_count);
    case UPSW_BY_OFFSETS:
        return check_offsets(ctx, segments.array, item_count);
    case UPSW_BY_ROWS:
        if (item_count > 0 && (segments.row_length == 0 || item_count % segments.row_length != 0))
            return UPSW_REFUSE(ctx, "%zu items are not whole rows of %zu", item_count,
                               segments.row_length);
        return UPSW_OK;
    case UPSW_BY_COUNT:
        UPSW_TRY(upsw_check_array(ctx, "count", segments.array));
        UPSW_TRY(upsw_check_type(ctx, "count", segments.array, UPSW_U64));
        return upsw_check_count(ctx, "count", segments.array, 1);
    }
    return UPSW_REFUSE(ctx, "%d is not a upsw_segment_kind", (int)segments.kind);
}

upsw_offsets upsw_offsets_of(upsw_segments segments, size_t item_count)
{
    const bool counted = segments.kind == UPSW_BY_COUNT;
    if (upsw_has_labels(segments))
        return (upsw_offsets){.item_count = item_count};
    if (segments.kind == UPSW_BY_ROWS)
        return (upsw_offsets){.row_length = segments.row_length,
                              .segment_count = item_count ? item_count / segments.row_length : 0,
                              .item_count = item_count};
    return (upsw_offsets){.offsets = segments.array.data,
                          .wide = upsw_type_size(segments.array.type) == sizeof(uint64_t),
                          .open_ended = counted,
                          .segment_count = counted ? 1 : segments.array.count - 1,
                          .item_count = item_count};
}

/* `offsets` may be NULL. */
static upsw_status upsw_read_count_cpu(upsw_context *ctx, upsw_offsets table, uint64_t *offsets)
{
    if (upsw_is_planning(ctx))
        return UPSW_OK;
    const uint64_t count = *(const uint64_t *)table.offsets;
    if (count > table.item_count)
        *ctx->bad_data = upsw_bad_count;
    if (offsets) {
        offsets[0] = 0;
        offsets[1] = count > table.item_count ? 0 : count;
    }
    return UPSW_OK;
}

upsw_status upsw_read_count(upsw_context *ctx, upsw_arena *arena, upsw_offsets *table)
{
    if (!table->open_ended)
        return UPSW_OK;
    uint64_t *offsets = upsw_take(arena, 2, sizeof *offsets);
    UPSW_TRY(UPSW_DISPATCH(upsw_read_count, ctx, *table, offsets));
    table->offsets = offsets;
    return UPSW_OK;
}

bool upsw_offsets_are_sound(upsw_context *ctx, upsw_offsets table)
{
    enum { OFFSETS_PER_THREAD = 1 << 13 };
    bool sound = true;
    if (!table.offsets)
        return sound;
#pragma omp parallel for reduction(&& : sound) num_threads(upsw_threads_for(ctx, table.segment_count / OFFSETS_PER_THREAD))
    for (size_t segment = 0; segment <= table.segment_count; segment++)
        sound = sound && upsw_offset_is_sound(table, segment);
    if (!sound)
        *ctx->bad_data = upsw_bad_offsets;
    return sound;
}

static upsw_status upsw_inspect_offsets_cpu(upsw_context *ctx, upsw_offsets table)
{
    upsw_offsets_are_sound(ctx, table);
    return UPSW_OK;
}

upsw_status upsw_inspect_offsets(upsw_context *ctx, upsw_offsets table)
{
    if (table.open_ended)
        return UPSW_DISPATCH(upsw_read_count, ctx, table, NULL);
    return table.offsets ? UPSW_DISPATCH(upsw_inspect_offsets, ctx, table) : UPSW_OK;
}
