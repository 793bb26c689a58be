// A short top of a long array, for the price of reading it once. The array is cut into groups, and
// each is stood for by its least rank. The first k keys all lie in the first k groups: a key of any
// other group has a key from each of those k before it. So only they go on to the sort.
#include "carver.cuh"
#include "key_rank.cuh"
#include "sort_job.h"

#include <algorithm>

using namespace upsw;

constexpr int block_size = 256, group_rows = 16, group_size = group_rows * warp_size;

// A warp for each whole group.
template <class Key>
__global__ static void rank_groups(const Key *keys, size_t groups, key_order any_order, Key *least)
{
    wait_for_earlier_kernels();
    const size_t group = thread_index() / warp_size;
    if (group >= groups)
        return;
    Key own[group_rows];
    for (int row = 0; row < group_rows; row++)
        own[row] = keys[group * group_size + row * warp_size + lane_index()];
    rank_for<Key> rank = ~rank_for<Key>(0);
    with_known_order<Key>(any_order, [&](key_order order) {
        for (Key key : own)
            rank = min(rank, rank_of<Key>(order, key));
    });
    rank = ~warp_max(~rank);
    if (lane_index() == 0)
        least[group] = Key(rank);
}

// The candidates are the keys of the chosen groups, and then those after the last whole group.
template <class Key>
__global__ static void gather_candidates(sort_job job, const uint32_t *chosen, size_t count,
                                         Key *keys, void *indices)
{
    wait_for_earlier_kernels();
    const size_t place = thread_index(), ordinal = place / group_size;
    if (place >= count)
        return;
    const size_t group = ordinal < job.top ? chosen[ordinal] : job.count / group_size;
    const size_t index = group * group_size + place % group_size;
    keys[place] = ((const Key *)job.keys_in)[index];
    if (job.value_size)
        with_width(job.value_size,
                   [&](auto width) { ((decltype(width) *)indices)[place] = index; });
}

static sort_job whole_array_job(size_t count, size_t key_size, key_order order)
{
    sort_job job = {count, key_size, order};
    job.segments = upsw_offsets_of(upsw_by_rows(count), count);
    return job;
}

template <class Key>
static upsw_status top_by_groups(upsw_context *ctx, const sort_job &job)
{
    const size_t groups = job.count / group_size;
    const size_t candidates = job.top * group_size + job.count % group_size;

    // The chosen groups are put back in the array's order, which keeps the top stable.
    sort_job choose = whole_array_job(groups, sizeof(Key), {0, 0, true});
    sort_job reorder = whole_array_job(job.top, sizeof(uint32_t), {});
    sort_job finish = whole_array_job(candidates, sizeof(Key), job.order);
    choose.top = finish.top = job.top;
    choose.value_size = sizeof(uint32_t);
    finish.value_size = job.value_size;
    finish.keys_out = job.keys_out;
    finish.values_out = job.values_out;

    // The three sorts use the start of the scratch, and their arrays lie after that.
    size_t sort_bytes = 0;
    for (const sort_job &each : {choose, reorder, finish})
        sort_bytes = std::max(sort_bytes, upsw_sort_cuda_scratch(ctx, &each));
    Key *least, *keys;
    uint32_t *chosen;
    char *indices, *memory;
    auto lay_out = [&](carver parts) {
        parts.take<char>(sort_bytes);
        choose.keys_in = least = parts.take<Key>(groups);
        choose.values_out = chosen = parts.take<uint32_t>(job.top);
        reorder.keys_in = reorder.keys_out = chosen;
        finish.keys_in = keys = parts.take<Key>(candidates);
        finish.values_in = indices = parts.take<char>(candidates * job.value_size);
        return parts.used;
    };
    UPSW_TRY(scratch(ctx, lay_out({nullptr}), &memory));
    lay_out({memory});

    UPSW_TRY(launch(ctx, {pieces_of(groups * warp_size, block_size), block_size, 0, true},
                    rank_groups<Key>, (const Key *)job.keys_in, groups, job.order, least));
    UPSW_TRY(upsw_sort_cuda(ctx, &choose));
    UPSW_TRY(upsw_sort_cuda(ctx, &reorder));
    UPSW_TRY(launch(ctx, {pieces_of(candidates, block_size), block_size, 0, true},
                    gather_candidates<Key>, job, chosen, candidates, keys, indices));
    return upsw_sort_cuda(ctx, &finish);
}

upsw_status upsw_top_cuda(upsw_context *ctx, const sort_job *job)
{
    // Two more sorts are earned back only on a long array, of which most is then left out.
    const size_t long_array = (size_t)upsw_card_of(ctx).multiprocessors << 17;
    const bool whole = !job->segments.offsets && job->segments.segment_count == 1;
    if (!whole || job->count < long_array || job->top > job->count / (8 * group_size))
        return upsw_sort_cuda(ctx, job);
    return with_width(job->key_size,
                      [&](auto key) { return top_by_groups<decltype(key)>(ctx, *job); });
}
