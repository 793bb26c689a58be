/* Segments: checking a description of them, and reading offsets and rows as one thing. */
#pragma once

#include "common/lib/context/arena.h"
#include "search.h"

/* Segments given by offsets or by a row length. */
typedef struct {
    const void *offsets; /* NULL for rows */
    bool wide;           /* the offsets have 64 bits, not 32 */
    bool open_ended;     /* the last offset may fall short of item_count */
    size_t row_length;
    size_t segment_count, item_count;
} upsw_offsets;

/* Where a segment starts; for segment_count, where the last ends. Bad offsets give any number. */
UPSW_HOST_DEVICE static inline size_t upsw_offset_at(upsw_offsets table, size_t segment)
{
    if (!table.offsets)
        return segment * table.row_length;
    return table.wide ? ((const uint64_t *)table.offsets)[segment]
                      : ((const uint32_t *)table.offsets)[segment];
}

UPSW_HOST_DEVICE static inline bool upsw_may_end_at(upsw_offsets table, size_t offset)
{
    return offset == table.item_count || (table.open_ended && offset < table.item_count);
}

/* Whether offset `segment`, from 0 to segment_count, keeps the rules of upsw_by_offsets. */
UPSW_HOST_DEVICE static inline bool upsw_offset_is_sound(upsw_offsets table, size_t segment)
{
    size_t offset = upsw_offset_at(table, segment);
    if (segment == 0 && offset != 0)
        return false;
    return segment == table.segment_count ? upsw_may_end_at(table, offset)
                                          : offset <= upsw_offset_at(table, segment + 1);
}

/* The same for a segment, whose own offset and the next have been read. */
UPSW_HOST_DEVICE static inline bool upsw_segment_is_sound(upsw_offsets table, size_t segment,
                                                          size_t start, size_t stop)
{
    return start <= stop && stop <= table.item_count && (segment > 0 || start == 0) &&
           (segment + 1 != table.segment_count || upsw_may_end_at(table, stop));
}

/* For a scan: how many items it covers, which for upsw_by_count only the backend can read. */
UPSW_HOST_DEVICE static inline size_t upsw_items_covered(upsw_offsets table)
{
    return table.open_ended ? upsw_offset_at(table, table.segment_count) : table.item_count;
}

/* The most items that a segment may have, as far as the host can know. */
static inline size_t upsw_longest_segment(upsw_offsets table)
{
    return table.offsets ? table.item_count : table.row_length;
}

/* The first segment that starts at or after `position`, or segment_count if none does. */
UPSW_HOST_DEVICE static inline size_t upsw_first_segment_from(upsw_offsets table, size_t position)
{
    size_t low = 0, high = table.segment_count;
    if (!table.offsets && high > 0) {
        // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): rows of no length make no segments
        low = (position + table.row_length - 1) / table.row_length;
        return low < high ? low : high;
    }
    UPSW_BISECT(low, high, middle, upsw_offset_at(table, middle) < position)
    return low;
}

/* Whether the segments are given by a key or a flag for each item. */
static inline bool upsw_has_labels(upsw_segments segments)
{
    return segments.kind == UPSW_BY_KEYS || segments.kind == UPSW_BY_HEADS;
}

/* The array that gives the segments; for rows, an empty one. */
static inline upsw_array upsw_marks_of(upsw_segments segments)
{
    return segments.kind == UPSW_BY_ROWS ? upsw_view(NULL, 0, UPSW_U8) : segments.array;
}

#ifdef __cplusplus
extern "C" {
#endif

/* For *ctx->bad_data, when an offset or a count is not sound. */
extern const char upsw_bad_offsets[], upsw_bad_count[];

/* Checks all that the host can see of segments over `item_count` items. */
upsw_status upsw_check_segments(upsw_context *ctx, upsw_segments segments, size_t item_count);

/* The table for checked segments. For keys and heads it has only the count of items. That of a
 * count is open-ended, and cannot be read until upsw_read_count has given it offsets. */
upsw_offsets upsw_offsets_of(upsw_segments segments, size_t item_count);

/* Gives the table of a count its two offsets, in the arena. Leaves any other table alone. */
upsw_status upsw_read_count(upsw_context *ctx, upsw_arena *arena, upsw_offsets *table);
upsw_status upsw_read_count_cuda(upsw_context *ctx, upsw_offsets table, uint64_t *offsets);

/* On the CPU backend: whether the offsets, if there are any, are sound. If not, tells upsw_wait. */
bool upsw_offsets_are_sound(upsw_context *ctx, upsw_offsets table);

/* For a call that has no output to write, but must still report offsets that are not sound. */
upsw_status upsw_inspect_offsets(upsw_context *ctx, upsw_offsets table);
upsw_status upsw_inspect_offsets_cuda(upsw_context *ctx, upsw_offsets table);

#ifdef __cplusplus
}
#endif
