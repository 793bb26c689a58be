// Totals by id, with no atomic sums, so that floats repeat. Where the groups are few, each warp has
// a table of them in shared memory, and the tables are joined in order. Where they are many, one
// level of the sort first parts them into bands that fit such tables. Otherwise the items are put
// in the order of their groups, which makes the groups segments.
#include "segmented-scan-demo/lib/segmented_job.h"
#include "tables.cuh"

#include <algorithm>

using namespace upsw;

// An item of up to four bytes, beside its group within its band.
struct alignas(8) banded_item {
    uint32_t group, bits;
};

static __global__ void mark_bands(id_list ids, const void *in, size_t item_size, uint32_t band_size,
                                  uint8_t *bands, banded_item *items)
{
    const size_t first = (size_t)blockIdx.x * rows * block_size + threadIdx.x;
    uint32_t groups[rows], bits[rows];
    wait_for_earlier_kernels();
    with_width(item_size, [&](auto item) {
        for (int row = 0; row < rows; row++)
            bits[row] = ((const decltype(item) *)in)[min(first + row * block_size, ids.count - 1)];
    });
    load_groups(groups, ids, first, block_size, ids.count);
    for (int row = 0; row < rows; row++)
        if (const size_t i = first + row * block_size; i < ids.count) {
            const bool left_out = groups[row] == ids.groups;
            bands[i] = left_out ? 0 : groups[row] / band_size;
            items[i] = {left_out ? band_size : groups[row] % band_size, bits[row]};
        }
}

// Moves the items, in their order, into the bands that `banded` describes.
static upsw_status part_into_bands(upsw_context *ctx, upsw_arena &arena, const by_id_job *job,
                                   banded_items &banded)
{
    const size_t count = job->ids.count, item_size = upsw_type_size(job->in.type);
    uint8_t *bands = take<uint8_t>(arena, 2 * count);
    banded_item *items = take<banded_item>(arena, 2 * count), *parted = items + count;
    uint64_t *starts = take<uint64_t>(arena, banded.bands + 1);
    UPSW_TRY(launch(ctx, {pieces_of(count, rows * block_size), block_size, 0, true}, mark_bands,
                    job->ids, job->in.data, item_size, (uint32_t)banded.ids.groups, bands, items));
    const group_job parting = {job->ids, items, upsw_view(parted, count, UPSW_U64),
                               upsw_view(starts, banded.bands + 1, UPSW_U64)};
    banded.ids.data = parted;
    banded.items = (const char *)parted + offsetof(banded_item, bits);
    banded.id_spacing = sizeof(banded_item) / sizeof(uint32_t);
    banded.item_spacing = sizeof(banded_item) / item_size;
    banded.starts = starts;
    return upsw_group_by_keys(ctx, arena, &parting, bands,
                              upsw_view(bands + count, count, UPSW_U8));
}

// The sort leaves the first id that is too large, if there is one, just after the last group.
static __global__ void inspect_next_id(id_list ids, const uint32_t *sorted, upsw_offsets table)
{
    wait_for_earlier_kernels();
    if (const size_t next = upsw_offset_at(table, ids.groups); next < ids.count)
        group_of(&ids, sorted[next]);
}

// Single items travel with their ids. Records stay where they are, and are read by their indices.
static upsw_status by_segments(upsw_context *ctx, upsw_arena arena, const by_id_job *job)
{
    const id_list ids = job->ids;
    const upsw_type index = ids.count <= UINT32_MAX ? UPSW_U32 : UPSW_U64;
    auto take_array = [&](size_t count, upsw_type type) {
        return upsw_view(upsw_take(&arena, count, upsw_type_size(type)), count, type);
    };
    const bool moves = job->width == 1;
    const group_job grouping = {ids, moves ? job->in.data : nullptr,
                                take_array(ids.count, moves ? job->in.type : index),
                                take_array(ids.groups + 1, index)};
    segmented_job totals = totals_job(upsw_by_offsets(grouping.offsets), job->width,
                                      moves ? grouping.grouped : job->in, job->out, job->op);
    totals.table.open_ended = true;
    if (!moves)
        totals.order = grouping.grouped;

    // Read as unsigned, such ids already have the order of their groups.
    if (ids.size == sizeof(uint32_t) && ids.limit == ids.groups && ids.groups > UINT16_MAX) {
        const upsw_array sorted = take_array(ids.count, UPSW_U32);
        UPSW_TRY(upsw_group_by_keys(ctx, arena, &grouping, ids.data, sorted));
        UPSW_TRY(launch(ctx, {1, 1, 0, true}, inspect_next_id, ids, (const uint32_t *)sorted.data,
                        totals.table));
    } else {
        UPSW_TRY(upsw_group_cuda(ctx, arena, &grouping));
    }
    return upsw_segmented_cuda(ctx, arena, &totals);
}

template <class In, class Out, class Op, class Value = value_for<Op>>
static upsw_status run(upsw_context *ctx, upsw_arena arena, const by_id_job *job, Op op)
{
    const upsw_card card = upsw_card_of(ctx);
    const id_list ids = job->ids;
    banded_items banded = {ids, job->in.data, 1, 1, nullptr, 1};
    // Up to 65,535 groups are sorted as quickly as they are parted.
    if (ids.groups > UINT16_MAX && ids.count >= 16 * ids.groups && sizeof(In) <= 4) {
        const size_t size = pieces_of(ids.groups, most_bands);
        banded.ids = {nullptr, ids.count, sizeof(uint32_t), size, 0, size};
        banded.bands = pieces_of(ids.groups, size);
    }
    const size_t shared_bytes = banded.shared_bytes<Value>();
    const size_t most_bytes = 112 << 10; // larger tables leave too few warps to keep up with a sort
    if (job->width > 1 || shared_bytes > std::min(card.shared_bytes, most_bytes))
        return by_segments(ctx, arena, job);
    if (banded.bands > 1)
        UPSW_TRY(part_into_bands(ctx, arena, job, banded));

    // Bands leave blocks of uneven lengths, so they take several rounds.
    const size_t most_resident = 8, reserved_bytes = 1024, rounds = banded.bands > 1 ? 4 : 1;
    const size_t resident =
        std::clamp<size_t>(card.shared_bytes / (shared_bytes + reserved_bytes), 1, most_resident);
    banded.share = std::max<size_t>(ids.count / (rounds * resident * card.multiprocessors) + 1,
                                    rows * block_size);
    Value *totals = take<Value>(arena, banded.blocks() * banded.ids.groups);
    UPSW_TRY(launch(ctx, {banded.blocks(), block_size, shared_bytes, true}, fill_tables<In, Op>,
                    banded, op, totals));
    return launch(ctx, {pieces_of(ids.groups, warp_size), join_warps * warp_size, 0, true},
                  join_tables<Out, Op>, banded, (const Value *)totals, (unsigned)ids.groups,
                  value_of<Out, Op>(upsw_identity(job->op, job->out.type), job->out.type), op,
                  (Out *)job->out.data);
}

upsw_status upsw_reduce_by_id_cuda(upsw_context *ctx, upsw_arena arena, const by_id_job *job)
{
    return with_operator(job->in.type, job->out.type, job->op, [&](auto in, auto out, auto op) {
        return run<decltype(in), decltype(out)>(ctx, arena, job, op);
    });
}
