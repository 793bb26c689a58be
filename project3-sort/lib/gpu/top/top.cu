// Top-k: choosing a way for the shape of the job. All but the last read the keys about once.
#include "descend.cuh"
#include "long_top.cuh"
#include "short_rows.cuh"

#include <algorithm>
#include <upsweep/device/tuning.h>

using namespace upsw;

template <class Key>
static upsw_status by_warps(upsw_context *ctx, const sort_job &job)
{
    grid shape = thread_for_each(job.segments.segment_count * warp_size, short_row_threads, true);
    shape.shared_bytes = short_row_threads / warp_size * sizeof(rank_for<Key>) *
                         ranked_row<rank_for<Key>>::size((int)job.segments.row_length);
    return launch(ctx, shape, top_of_short_rows<Key>, job);
}

template <class Key>
static upsw_status by_descent(upsw_context *ctx, upsw_arena arena, const sort_job &job)
{
    const size_t few_entries = upsw_tuning_of(ctx).few_entries,
                 segments = job.segments.segment_count;
    const size_t longest = upsw_longest_segment(job.segments);
    int tiers = 0;
    while (longest >> group_bits * (tiers + 1) >= fewest_entries(job.top) &&
           (tiers ? longest >> group_bits * tiers : job.count) > few_entries)
        tiers += 2;
    pyramid<Key> tower;
    UPSW_TRY(build_pyramid(ctx, arena, job, tiers, &tower));

    // Many segments keep the card busy with small blocks; a few want each to be quick.
    const bool few = segments <= (size_t)2 * upsw_card_of(ctx).multiprocessors;
    // A list holds what a tightened bound passes, and the 62 entries that it may not have counted.
    descent_room<rank_for<Key>> room = {128, int(job.top * 5 / 2 + 80)};
    while (room.threads < (int)job.top * (few ? 8 : 1) && room.threads < most_descent_threads)
        room.threads *= 2;
    return launch(ctx, {segments, room.threads, room.bytes(), true}, descend<Key>, job, tower, room,
                  ctx->bad_data, (const char *)upsw_bad_offsets);
}

template <class Key>
static upsw_status find_top(upsw_context *ctx, upsw_arena arena, const sort_job &job)
{
    const upsw_offsets table = job.segments;
    const size_t mean = job.count / std::max<size_t>(table.segment_count, 1), shortest_row = 16;
    if (table.open_ended) // only the sort's lists follow the count
        return upsw_sort_cuda(ctx, arena, &job);
    if (!table.offsets && mean >= shortest_row && mean <= longest_short_row && job.top <= warp_size)
        return by_warps<Key>(ctx, job);
    if (table.segment_count > 0 && mean >= std::max<size_t>(8 * job.top, 512) &&
        job.top <= upsw_tuning_of(ctx).most_top && upsw_longest_segment(table) < size_t(1) << 31)
        return by_descent<Key>(ctx, arena, job);
    if (is_long_top(ctx, job))
        return long_top<Key>(ctx, arena, job);
    return upsw_sort_cuda(ctx, arena, &job);
}

upsw_status upsw_top_cuda(upsw_context *ctx, upsw_arena arena, const sort_job *job)
{
    return with_width(job->key_size,
                      [&](auto key) { return find_top<decltype(key)>(ctx, arena, *job); });
}
