// Which records begin a segment, for a scan of records. A position counts records in the order in
// which the scan takes them, so that here a reversed scan is like any other.
#pragma once

#include "lib/segmented_job.h"

#include <upsweep/device/launch.cuh>
#include <upsweep/device/warp.cuh>

namespace upsw
{

struct record_heads {
    const uint32_t *bits; // one for each position; NULL for rows and for a count
    size_t row_length;
    uint32_t row_pattern; // the heads among 32 positions from the start of a row

    // The heads among the `count` positions from `first` on, which are fewer than 32.
    __device__ uint32_t from(size_t first, int count) const
    {
        if (count <= 0)
            return 0;
        if (bits)
            return __funnelshift_r(bits[first / 32], bits[first / 32 + 1], first % 32) &
                   bits_below(count);
        const size_t past = first % row_length, gap = past ? row_length - past : 0;
        return gap < (size_t)count ? row_pattern << gap & bits_below(count) : 0;
    }

    // The same for those that end a segment, where there are `total` positions.
    __device__ uint32_t lasts_from(size_t first, int count, size_t total) const
    {
        const bool ends_all = count > 0 && first + count == total;
        return from(first + 1, count - ends_all) | (ends_all ? 1u << (count - 1) : 0);
    }
};

static __global__ void mark_by_labels(const void *labels, int label_size, bool by_keys,
                                      size_t count, bool reversed, uint32_t *bits)
{
    wait_for_earlier_kernels();
    const size_t position = thread_index(), later = reversed ? count - position : position;
    bool is_head = position == 0;
    if (position > 0 && position < count)
        is_head = with_width(label_size, [&](auto label) {
            const auto *own = (const decltype(label) *)labels + later;
            return own[0] != (by_keys ? own[-1] : 0);
        });
    const unsigned word = __ballot_sync(all_lanes, is_head);
    if (lane_index() == 0 && position / 32 <= count / 32 + 1)
        bits[position / 32] = word;
}

// The bits start as zeros.
static __global__ void mark_by_offsets(upsw_offsets table, bool reversed, uint32_t *bits,
                                       const char **bad_data, const char *complaint)
{
    const size_t segment = thread_index();
    if (segment > table.segment_count)
        return;
    if (!upsw_offset_is_sound(table, segment))
        *bad_data = complaint;
    const size_t offset = upsw_offset_at(table, segment);
    const size_t position = reversed ? table.item_count - offset : offset;
    if (position < table.item_count &&
        (segment == 0 || offset != upsw_offset_at(table, segment - 1)))
        atomicOr(bits + position / 32, 1u << position % 32);
}

inline upsw_status find_heads(upsw_context *ctx, upsw_arena &arena, const segmented_job *job,
                              record_heads *heads)
{
    const upsw_offsets table = job->table;
    const upsw_array labels = job->segments.array;
    if (job->segments.kind == UPSW_BY_ROWS || table.open_ended) {
        *heads = {nullptr, upsw_longest_segment(table)};
        for (size_t position = 0; position < 32; position += heads->row_length)
            heads->row_pattern |= 1u << position;
        return UPSW_OK;
    }
    const size_t words = table.item_count / 32 + 2;
    uint32_t *bits = take<uint32_t>(arena, words);
    *heads = {bits};
    if (upsw_has_labels(job->segments))
        return launch(ctx, thread_for_each(32 * words, 256, true), mark_by_labels,
                      (const void *)labels.data, (int)upsw_type_size(labels.type),
                      job->segments.kind == UPSW_BY_KEYS, table.item_count, job->reversed, bits);
    UPSW_TRY(upsw_zero(ctx, bits, words * sizeof *bits));
    return launch(ctx, thread_for_each(table.segment_count + 1, 256), mark_by_offsets, table,
                  job->reversed, bits, ctx->bad_data, +upsw_bad_offsets);
}

} // namespace upsw
