// A short top of an array, for the price of reading it once. The array is cut into groups, and each
// is stood for by its least rank. The first k keys all lie in the first k groups: a key of any
// other group has a key from each of those k before it. So two smaller searches remain, one among
// the groups and one among the keys of the chosen groups.
#include "common/lib/key_rank.cuh"
#include "lib/sort_job.h"

#include <algorithm>
#include <upsweep/device/launch.cuh>
#include <upsweep/device/warp.cuh>

using namespace upsw;

namespace
{

constexpr int block_size = 256, most_group_size = 16 * warp_size;

// A block of an H100 sorts this many keys in one launch. Groups are sized for the candidates to
// fit, until each multiprocessor has so many keys that reading them quickly matters more.
constexpr size_t quick_sort = 9216, long_share = 1 << 17;

constexpr key_order stably_ascending = {0, 0, true};

// A warp for each whole group.
template <class Key>
__global__ void rank_groups(sort_job job, int group_size, size_t groups, Key *least)
{
    wait_for_earlier_kernels();
    const size_t group = thread_index() / warp_size;
    if (group >= groups)
        return;
    const Key *keys = (const Key *)job.keys_in + group * group_size + lane_index();
    Key own[most_group_size / warp_size];
    for (int i = 0; i < most_group_size; i += warp_size)
        own[i / warp_size] = keys[i < group_size ? i : 0];
    rank_for<Key> rank = ~rank_for<Key>(0);
    with_known_order<Key>(job.order, [&](key_order order) {
        for (Key key : own)
            rank = min(rank, rank_of<Key>(order, key));
    });
    rank = ~warp_max(~rank);
    if (lane_index() == 0)
        least[group] = Key(rank);
}

// The candidates are the keys of the chosen groups, and then those after the last whole group.
template <class Key>
__global__ void gather_candidates(sort_job job, int group_size, const uint32_t *chosen,
                                  size_t count, Key *keys, void *values)
{
    wait_for_earlier_kernels();
    const size_t place = thread_index(), ordinal = place / group_size;
    if (place >= count)
        return;
    const size_t group = ordinal < job.top ? chosen[ordinal] : job.count / group_size;
    const size_t index = group * group_size + place % group_size;
    keys[place] = ((const Key *)job.keys_in)[index];
    if (job.value_size)
        with_width(job.value_size, [&](auto width) {
            using Value = decltype(width);
            ((Value *)values)[place] = job.values_in ? ((Value *)job.values_in)[index] : index;
        });
}

sort_job whole_array_job(size_t count, size_t key_size, key_order order, size_t top)
{
    sort_job job = {count, key_size, order};
    job.segments = upsw_offsets_of(upsw_by_rows(count), count);
    job.top = top;
    return job;
}

template <class Key>
struct top_search {
    upsw_context *ctx;

    // Or 0, where groups would not earn back their launches.
    int group_size_for(const sort_job &job) const
    {
        const size_t long_array = long_share * upsw_card_of(ctx).multiprocessors;
        if (job.segments.offsets || job.segments.segment_count > 1 || job.count <= quick_sort)
            return 0;
        if (job.count >= long_array && job.top <= job.count / (8 * most_group_size))
            return most_group_size;
        return std::min<int>(quick_sort / (job.top + 1) / warp_size * warp_size, most_group_size);
    }

    template <class Kernel, class... Arguments>
    upsw_status queue(size_t threads, Kernel kernel, Arguments... arguments) const
    {
        return launch(ctx, thread_for_each(threads, block_size, true), kernel, arguments...);
    }

    // NOLINTNEXTLINE(misc-no-recursion): each search is of an eighth as many keys, or is the last
    upsw_status find(upsw_arena arena, const sort_job &job)
    {
        const int group_size = group_size_for(job);
        if (group_size == 0)
            return upsw_sort_cuda(ctx, arena, &job);
        const size_t groups = job.count / group_size;
        const size_t candidates = job.top * group_size + job.count % group_size;
        Key *least = take<Key>(arena, groups), *keys = take<Key>(arena, candidates);
        uint32_t *chosen = take<uint32_t>(arena, job.top);
        char *values = take<char>(arena, candidates * job.value_size);

        sort_job choose = whole_array_job(groups, sizeof(Key), stably_ascending, job.top);
        choose.keys_in = least;
        choose.value_size = sizeof *chosen;
        choose.values_out = chosen;
        UPSW_TRY(queue(groups * warp_size, rank_groups<Key>, job, group_size, groups, least));
        UPSW_TRY(find(arena, choose));

        // The chosen groups go back into the array's order, which keeps the top stable.
        sort_job reorder = whole_array_job(job.top, sizeof *chosen, {}, 0);
        reorder.keys_in = reorder.keys_out = chosen;
        UPSW_TRY(upsw_sort_cuda(ctx, arena, &reorder));

        sort_job finish = whole_array_job(candidates, sizeof(Key), job.order, job.top);
        finish.keys_in = keys;
        finish.keys_out = job.keys_out;
        finish.value_size = job.value_size;
        finish.values_in = values;
        finish.values_out = job.values_out;
        UPSW_TRY(queue(candidates, gather_candidates<Key>, job, group_size, chosen, candidates,
                       keys, values));
        return find(arena, finish);
    }
};

} // namespace

upsw_status upsw_top_cuda(upsw_context *ctx, upsw_arena arena, const sort_job *job)
{
    return with_width(job->key_size,
                      [&](auto key) { return top_search<decltype(key)>{ctx}.find(arena, *job); });
}
