// The GPU sort. Each level splits every bucket into as many as 256 bins by a leading digit; a bin
// that fits on chip is finished there, and a longer one is a bucket of the next level. So a key
// crosses memory about three times, whatever its width. This file sizes the scratch and queues the
// launches.
#include "lib/gpu/finish/finish.cuh"
#include "lib/gpu/finish/short_segments.cuh"
#include "lib/gpu/split/count_ahead.cuh"
#include "lib/gpu/split/scatter.cuh"
#include "start.cuh"

#include <algorithm>
#include <upsweep/device/tuning.h>

using namespace upsw;

namespace
{

// Top-k sorts the start of each segment in scratch; this copies it out. A thread for each place.
__global__ void copy_tops(sort_job job, sort_arrays arrays, const list_lengths *lengths)
{
    wait_for_earlier_kernels();
    const upsw_offsets table = job.segments;
    const size_t place = thread_index(), segment = place / job.top;
    if (segment >= table.segment_count || (table.offsets && lengths->bad_offsets))
        return;
    const size_t item = upsw_offset_at(table, segment) + place % job.top;
    auto copy = [&](const void *sorted, void *tops, size_t size) {
        if (tops && item < upsw_offset_at(table, segment + 1))
            with_width(size, [&](auto width) {
                ((decltype(width) *)tops)[place] = ((const decltype(width) *)sorted)[item];
            });
    };
    copy(arrays.keys.output, job.keys_out, job.key_size);
    copy(arrays.values.output, job.values_out, job.value_size);
}

template <class Key, bool stable>
struct sorter {
    using Rank = rank_for<Key>;
    upsw_context *ctx;
    const sort_job &job;
    int threads = upsw_tuning_of(ctx).sort_threads, finish_threads = threads, levels = 0;
    sort_arrays arrays = {};
    work_lists<Rank> lists = {};
    segment_windows windows = {job.segments};
    counts_ahead<Rank> *ahead = nullptr;
    static constexpr bool may_count_ahead = !stable && sizeof(Key) >= 4;

    bool is_whole() const { return !job.segments.offsets && job.segments.segment_count == 1; }
    bool has_few_segments() const
    {
        // A few rounds of blocks take less time than finding the windows, or a thread's long
        // network.
        const size_t segments = job.segments.segment_count;
        const size_t rounds = job.count > segments * longest_short<Key> / 2 ? 2 : 1;
        return segments <= std::min<size_t>(rounds * lists.stripes, 2 * most_threads - 1);
    }
    bool has_lists() const { return levels || !is_whole(); } // or the array is the only piece
    bool copies_top() const { return job.top && has_lists(); }
    size_t longest() const { return upsw_longest_segment(job.segments); }
    size_t needed() const { return job.top ? job.top : job.count; }

    bool mostly_short() const
    {
        return !stable && !job.segments.open_ended &&
               job.count <= job.segments.segment_count * longest_short<Key>;
    }
    size_t zeroed_bytes() const { return sizeof(list_lengths) + windows.count; }

    // The longest tile that fits, unless that leaves over half of the card idle.
    void choose_tile(size_t multiprocessors)
    {
        const size_t step = 4 * threads,
                     share = std::max(2 * job.count / multiprocessors, 2 * step);
        size_t size = longest_tile<Key, stable>(ctx, threads, job.value_size);
        while (size - step >= share)
            size -= step;
        lists.tile_size = size;
    }

    // Whether even bins would be a little too long to finish, but not for a larger block.
    bool saves_level(int larger, size_t shared_bytes) const
    {
        size_t bin = job.count / most_bins;
        const size_t most = larger * finish_rows * 19 / 20;
        while (bin > most)
            bin /= most_bins;
        return bin > most / 2 && piece_room<Key, stable>::bytes(larger) <= shared_bytes;
    }

    void choose_sizes()
    {
        const upsw_card card = upsw_card_of(ctx);
        if (is_whole() && !job.top &&
            saves_level(2 * threads, card.shared_bytes - static_shared_bytes))
            finish_threads *= 2;
        lists.finish_size = finish_threads * finish_rows;
        lists.stripes = 2 * card.multiprocessors;
        choose_tile(card.multiprocessors);

        // Enough levels for even bins to come out at a quarter of what a block can finish. Narrow
        // keys run out of values sooner than that, and top-k splits less finely.
        if (longest() <= lists.finish_size)
            return;
        for (size_t bin = longest(); bin > lists.finish_size / 4; bin /= most_bins)
            levels++;
        levels = std::min({levels, (int)sizeof(Key) + 1, most_levels - 1}) + (job.top != 0);
        if (may_count_ahead && is_whole() && job.count <= UINT32_MAX &&
            job.count / card.multiprocessors >= upsw_tuning_of(ctx).count_ahead_keys)
            lists.count_ahead = (uint32_t)job.count;
    }

    size_t most_tiles() const
    {
        return levels ? job.count / lists.tile_size + job.count / lists.finish_size : 0;
    }

    // Each list has room for the most that any keys can put in it.
    void lay_out(upsw_arena arena)
    {
        const size_t count = job.count, long_ranges = levels ? count / lists.finish_size : 0;
        const size_t entries = levels ? count / lists.items_per_bin() : 0;
        const size_t tiles = most_tiles();
        // A segment's buckets share no value, and narrow keys have few.
        size_t buckets = long_ranges;
        if constexpr (sizeof(Key) <= 2)
            buckets = std::min(buckets, job.segments.segment_count << 8 * sizeof(Key));
        size_t bins = 0, parents = job.segments.segment_count;
        for (int level = 0; level < levels; level++) {
            parents = std::min(std::min(parents, buckets) * most_bins, entries);
            bins += parents;
        }
        windows.size = window_size(lists.finish_size);
        windows.count = has_few_segments() ? 0 : pieces_of(count, windows.size);
        const size_t first_pieces = has_few_segments() ? job.segments.segment_count : windows.count;

        const sort_job inner = copies_top() ? into_scratch(&arena, job) : job;
        arrays = arrays_for(ctx, arena, inner, levels ? count : 0);
        // One level leaves bytes in order, so it goes straight to an output that is not the input.
        lists.output_first = sizeof(Key) == 1 && !sorts_in_place(&inner);
        arrays.most_written = has_lists() ? lists.finish_size : (uint32_t)std::min(needed(), count);

        // The windows' marks follow the lengths, to be zeroed with them.
        lists.lengths = (list_lengths *)take<char>(arena, has_lists() ? zeroed_bytes() : 0);
        lists.even_buckets = take<bucket<Rank>>(arena, buckets);
        lists.odd_buckets = take<bucket<Rank>>(arena, buckets);
        lists.tiles = take<piece>(arena, tiles);
        lists.to_finish = take<piece>(arena, has_lists() ? bins + long_ranges + first_pieces : 0);
        lists.bin_starts = take<uint64_t>(arena, entries);
        lists.digit_tables = take<uint4>(arena, levels ? entries + most_bins : 0);
        lists.stripe_counts =
            take<uint64_t>(arena, 2 * most_bins * std::min<size_t>(lists.stripes, tiles));
        lists.tile_counts = take<uint32_t>(arena, stable ? tiles * most_bins : 0);
        ahead = take<counts_ahead<Rank>>(arena, lists.count_ahead != 0);
        windows.pieces = take<piece>(arena, windows.count);
        windows.segments = take<segment_range>(arena, windows.count);
        windows.unsorted = mostly_short() ? (bool *)(lists.lengths + 1) : nullptr;
        windows.lengths = lists.lengths;
        windows.bad_data = ctx->bad_data;
        windows.complaint = upsw_bad_offsets;
    }

    // Kernels loop over their lists, so no more blocks are launched than the card holds at once.
    grid resident(size_t shared_bytes) const
    {
        size_t most_useful = std::max({most_tiles(), pieces_of(job.count, lists.items_per_bin()),
                                       has_few_segments() ? job.segments.segment_count : 0});
        return {std::min<size_t>(lists.stripes, most_useful), threads, shared_bytes, true};
    }

    // A block for each tile, where the level is likely to move all the keys.
    grid tiles_of(int level) const
    {
        const bool even_bins_are_long = longest() >> most_depth * level > lists.finish_size;
        const bool likely_full =
            !job.segments.open_ended &&
            (level == 0 || ((level + 1 < levels || even_bins_are_long) && !job.top));
        size_t blocks = pieces_of(job.count, lists.tile_size) + (level > 0 ? most_bins : 0);
        return {likely_full ? blocks : std::min<size_t>(blocks, lists.stripes), threads,
                tile_room<stable>::bytes(threads, lists.tile_size, sizeof(Key), job.value_size),
                true};
    }

    static grid threads_for(size_t count) { return thread_for_each(count, 256, true); }

    // A warp takes as many segments as will fit, with a margin for uneven lengths.
    upsw_status sort_short() const
    {
        const size_t segments = job.segments.segment_count;
        const size_t fitting = 3 * segments * longest_short<Key> / (4 * job.count);
        const size_t spread = segments / (4 * short_threads * upsw_card_of(ctx).multiprocessors);
        int per_lane = (int)std::clamp<size_t>(std::min(fitting, spread), 1, most_per_lane);
        return launch(ctx, thread_for_each(pieces_of(segments, per_lane), short_threads, true),
                      sort_short_segments<Key>, job, per_lane, windows);
    }

    upsw_status start() const
    {
        const size_t offsets = job.segments.segment_count + 1;
        if (!has_lists())
            return UPSW_OK;
        if (has_few_segments())
            return launch(ctx, {1, int(pieces_of(offsets, warp_size) * warp_size), 0, true},
                          start_few<Rank>, lists, windows, needed());
        UPSW_TRY(upsw_zero(ctx, lists.lengths, zeroed_bytes()));
        if (mostly_short())
            UPSW_TRY(sort_short());
        else if (job.segments.offsets)
            UPSW_TRY(launch(ctx, threads_for(offsets), check_offsets, windows));
        return launch(ctx, threads_for(windows.count * warp_size), start_segments<Rank>, lists,
                      windows, needed());
    }

    upsw_status use_counts_ahead(int level) const
    {
        const size_t blocks = level == 0 ? upsw_card_of(ctx).multiprocessors : 0;
        UPSW_TRY(launch(ctx, {blocks, ahead_threads, sizeof(ahead_room<Rank>), true},
                        count_ahead<Key>, arrays, lists.count_ahead, ahead, lists.lengths));
        return launch(ctx, {level == 0 ? size_t(1) : most_bins, threads, 0, true}, close_ahead<Key>,
                      arrays, lists, level, ahead);
    }

    upsw_status split() const
    {
        const grid counters = {std::min<size_t>(lists.stripes, most_tiles()), threads, 0, true};
        for (int level = 0; level < levels; level++) {
            if constexpr (may_count_ahead)
                if (ahead && level < 2)
                    UPSW_TRY(use_counts_ahead(level));
            UPSW_TRY(launch(ctx, counters, count_digits<Key, stable>, arrays, lists, level));
            UPSW_TRY(
                launch(ctx, tiles_of(level), scatter_tiles<Key, stable>, arrays, lists, level));
        }
        return UPSW_OK;
    }

    upsw_status finish() const
    {
        grid shape = resident(piece_room<Key, stable>::bytes(finish_threads));
        shape.blocks = has_lists() ? pieces_of(shape.blocks * threads, finish_threads) : 1;
        shape.threads = finish_threads;
        finish_work<Rank> work = {{0, (uint32_t)job.count, in_input}};
        if (has_lists())
            work = {{}, lists.to_finish, &lists.lengths->to_finish, {}, lists, levels};
        UPSW_TRY(launch(ctx, shape, finish_pieces<Key, stable>, arrays, work));
        if (has_few_segments())
            return UPSW_OK;
        work = {{}, windows.pieces, &lists.lengths->windows, windows};
        return launch(ctx, resident(piece_room<Key, true>::bytes(threads)),
                      finish_pieces<Key, true>, arrays, work);
    }

    upsw_status run(upsw_arena arena)
    {
        if (mostly_short() && !job.segments.offsets)
            return sort_short();
        choose_sizes();
        if (is_whole() && levels && !job.top) {
            const upsw_tuning tuning = upsw_tuning_of(ctx);
            if (sizeof(Key) >= 4 && job.count <= tuning.small_sort_keys)
                return upsw_sort_small_cuda(ctx, arena, &job);
            if (sizeof(Key) <= 4 && job.count <= tuning.pass_keys[sizeof(Key) / 2])
                return upsw_sort_in_passes_cuda(ctx, arena, &job);
        }
        lay_out(arena);
        UPSW_TRY(upsw_zero(ctx, ahead, ahead ? sizeof *ahead : 0));
        UPSW_TRY(start());
        UPSW_TRY(split());
        UPSW_TRY(finish());
        return launch(ctx, threads_for(copies_top() ? job.top * job.segments.segment_count : 0),
                      copy_tops, job, arrays, lists.lengths);
    }
};

} // namespace

upsw_status upsw_sort_cuda(upsw_context *ctx, upsw_arena arena, const sort_job *job)
{
    return with_width(job->key_size, [&](auto key) {
        using Key = decltype(key);
        return job->order.ties ? sorter<Key, true>{ctx, *job}.run(arena)
                               : sorter<Key, false>{ctx, *job}.run(arena);
    });
}
