// The keys at given places: a sort into scratch, from which they are picked. Where the places are
// few and the segments long, only what is left after sifting gets sorted.
#include "sift.cuh"

#include <algorithm>

using namespace upsw;

// Places travel as a kernel's arguments, which a graph keeps.
struct place_batch {
    static constexpr size_t most = 256;
    size_t first, count;
    uint64_t places[most];
};

// A thread for each of the batch's places in each segment. `sources` may be NULL.
static __global__ void pick(nth_job job, sort_job sorted, const uint64_t *sources,
                            const __grid_constant__ place_batch batch)
{
    wait_for_earlier_kernels();
    const sort_job &wanted = job.sort;
    const size_t segment = thread_index() / batch.count, own = thread_index() % batch.count;
    if (segment >= wanted.segments.segment_count)
        return;
    const size_t out = segment * job.place_count + batch.first + own;
    const size_t start = upsw_offset_at(wanted.segments, segment);
    const size_t stop = upsw_offset_at(wanted.segments, segment + 1);
    if (start > stop || stop > wanted.count || batch.places[own] >= stop - start)
        return;
    const size_t item = sources ? sources[out] : start + batch.places[own];
    auto copy = [&](const void *from, void *to, size_t size) {
        with_width(size, [&](auto width) {
            ((decltype(width) *)to)[out] = ((const decltype(width) *)from)[item];
        });
    };
    copy(sorted.keys_out, wanted.keys_out, wanted.key_size);
    if (wanted.value_size)
        copy(sorted.values_out, wanted.values_out, wanted.value_size);
}

// Offsets may hide one huge segment, which would fall to one block.
static bool repays_sifting(const nth_job *job)
{
    const upsw_offsets table = job->sort.segments;
    const size_t bins = std::min<size_t>(upsw_longest_segment(table) / keys_per_bin, most_bins);
    const size_t least_keys = 1 << 15, most_keys = size_t(1) << 35; // the ticket's limit
    return (!table.offsets || table.open_ended) && bins >= 8 &&
           job->place_count * (most_bins / most_sifted_places) <= bins &&
           table.item_count >= least_keys && table.item_count < most_keys;
}

// Leaves the copies in the outputs of `sorted`, and makes it the job of sorting them there.
template <class Key>
static upsw_status sift_into(upsw_context *ctx, upsw_arena &arena, const nth_job *job,
                             sort_job *sorted, const uint64_t **sources)
{
    const upsw_offsets table = job->sort.segments;
    const size_t segments = table.segment_count, longest = upsw_longest_segment(table);
    const size_t blocks = 2 * upsw_card_of(ctx).multiprocessors, least_chunk = 1 << 14;
    sift_plan plan = {*sorted, ctx->sample_seed};
    plan.chunks = std::max<size_t>(std::min(blocks / segments, longest / least_chunk), 1);
    plan.chunk_counts =
        take<uint32_t>(arena, plan.chunks > 1 ? segments * plan.chunks * most_bins : 0);
    plan.chosen = take<chosen_bins>(arena, plan.chunks > 1 ? segments : 0);
    plan.ticket = take<unsigned long long>(arena, segments + 2);
    plan.offsets = (uint64_t *)plan.ticket + 1;
    *sources = plan.sources = take<uint64_t>(arena, segments * job->place_count);
    plan.place_count = (int)job->place_count;
    std::copy_n(job->places, job->place_count, plan.places);

    sorted->keys_in = sorted->keys_out;
    sorted->values_in = sorted->values_out;
    sorted->segments = {plan.offsets, true, true, 0, segments, table.item_count};
    UPSW_TRY(upsw_zero(ctx, plan.ticket, 2 * sizeof *plan.ticket));
    const int threads = segments >= 2 * blocks ? most_bins : most_threads;
    const grid shape = {segments * plan.chunks, threads, 0, true};
    if (plan.chunks == 1)
        return launch(ctx, shape, sift<Key>, plan, count_bins | choose_bins | copy_bins);
    UPSW_TRY(launch(ctx, shape, sift<Key>, plan, +count_bins));
    UPSW_TRY(launch(ctx, {segments, most_bins, 0, true}, sift<Key>, plan, +choose_bins));
    return launch(ctx, shape, sift<Key>, plan, +copy_bins);
}

upsw_status upsw_nth_cuda(upsw_context *ctx, upsw_arena arena, const nth_job *job)
{
    sort_job sorted = into_scratch(&arena, job->sort);
    sorted.order.ties = sorted.value_size || sorted.order.infinity; // equal integers are alike
    const uint64_t *sources = nullptr;
    if (repays_sifting(job))
        UPSW_TRY(with_width(sorted.key_size, [&](auto key) {
            return sift_into<decltype(key)>(ctx, arena, job, &sorted, &sources);
        }));
    UPSW_TRY(upsw_sort_cuda(ctx, arena, &sorted));
    for (place_batch batch = {}; batch.first < job->place_count; batch.first += batch.count) {
        batch.count = std::min(batch.most, job->place_count - batch.first);
        std::copy_n(job->places + batch.first, batch.count, batch.places);
        UPSW_TRY(launch(ctx,
                        thread_for_each(job->sort.segments.segment_count * batch.count, 256, true),
                        pick, *job, sorted, sources, batch));
    }
    return UPSW_OK;
}
