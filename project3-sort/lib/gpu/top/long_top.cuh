// A top of a whole array that is too long for one block to descend to. Each tier of the descent
// becomes a smaller top of its own, which has the whole card.
#pragma once

#include "pyramid.cuh"

namespace upsw
{

// The candidates are the keys before the first whole group, those of the chosen groups, and those
// after the last.
struct chosen_keys {
    int tier_bits;
    size_t head, middle, tail;
    const uint32_t *groups; // counted from the first whole one

    __device__ size_t index_of(size_t place, size_t key_count) const
    {
        const size_t within = place - head;
        if (place < head)
            return place;
        if (within >= middle)
            return key_count - tail + (within - middle);
        return head + (size_t(groups[within >> tier_bits]) << tier_bits) +
               within % (size_t(1) << tier_bits);
    }
};

template <class Key>
__global__ void gather_chosen(sort_job job, chosen_keys chosen, Key *keys, void *values)
{
    wait_for_earlier_kernels();
    const size_t place = thread_index();
    if (place >= chosen.head + chosen.middle + chosen.tail)
        return;
    const size_t index = chosen.index_of(place, job.count);
    keys[place] = ((const Key *)job.keys_in)[index];
    if (job.value_size)
        with_width(job.value_size, [&](auto width) {
            using Value = decltype(width);
            ((Value *)values)[place] = job.values_in ? ((Value *)job.values_in)[index] : index;
        });
}

// Whether reading the keys quickly earns back the launches.
inline bool is_long_top(const upsw_context *ctx, const sort_job &job)
{
    return !job.segments.offsets && job.segments.segment_count == 1 &&
           job.count >= upsw_tuning_of(ctx).long_top_keys * upsw_card_of(ctx).multiprocessors &&
           job.top <= job.count / (8 * group_size);
}

template <class Key>
upsw_status long_top(upsw_context *ctx, upsw_arena arena, const sort_job &job)
{
    pyramid<Key> tower;
    UPSW_TRY(build_pyramid(ctx, arena, job, 1, &tower));
    // The tier that makes the two smaller searches most alike.
    const int tier = job.count / job.top >> 3 * group_bits ? 2 : 1, bits = tier * group_bits;
    const size_t size = size_t(1) << bits, first = pieces_of(tower.lead, size);
    const size_t head = first * size - tower.lead, most = (job.top + 2) * size;
    uint32_t *groups = take<uint32_t>(arena, job.top);
    Key *keys = take<Key>(arena, most);
    char *values = take<char>(arena, most * job.value_size);
    const chosen_keys chosen = {bits, head, job.top * size, (job.count - head) % size, groups};

    sort_job choose = whole_array_job((job.count - head) / size, sizeof(Key), as_ranks, job.top);
    choose.keys_in = tower.tiers[tier] + first;
    choose.value_size = sizeof *groups;
    choose.values_out = groups;
    UPSW_TRY(upsw_top_cuda(ctx, arena, &choose));

    // The chosen groups go back into the array's order, which keeps the top stable.
    sort_job reorder = whole_array_job(job.top, sizeof *groups, {}, 0);
    reorder.keys_in = reorder.keys_out = groups;
    UPSW_TRY(upsw_sort_cuda(ctx, arena, &reorder));

    const size_t count = chosen.head + chosen.middle + chosen.tail;
    sort_job finish = whole_array_job(count, sizeof(Key), job.order, job.top);
    finish.keys_in = keys;
    finish.keys_out = job.keys_out;
    finish.value_size = job.value_size;
    finish.values_in = values;
    finish.values_out = job.values_out;
    UPSW_TRY(launch(ctx, thread_for_each(count, 256, true), gather_chosen<Key>, job, chosen, keys,
                    (void *)values));
    return upsw_top_cuda(ctx, arena, &finish);
}

} // namespace upsw
