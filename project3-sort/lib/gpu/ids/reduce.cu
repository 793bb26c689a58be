// Totals by id, with no atomics, so that floats repeat. Where the groups are few, each warp has a
// table of them in shared memory, and the tables are joined in order. Otherwise the items are put
// in the order of their groups, which makes the groups segments.
#include "common/lib/gpu/reduce_range.cuh"
#include "common/lib/gpu/with_operator.cuh"
#include "ids.cuh"
#include "segmented-scan-demo/lib/segmented_job.h"

#include <algorithm>

using namespace upsw;

constexpr int block_warps = 8, block_size = block_warps * warp_size, rows = 8, group_bits = 12;

// Adds one item from each lane to a warp's table. Lanes of one group form a list; each takes in the
// next one's value and then skips it, which halves the list, until the first has the total.
template <class Value, class Op>
__device__ static void add_row(Value *table, unsigned group, unsigned highest, Value value, Op op)
{
    const unsigned alike = lanes_in_group<group_bits>(group, highest);
    int next = __ffs(alike & ~1u << lane_index()) - 1;
#pragma unroll 1
    while (__any_sync(all_lanes, next >= 0)) {
        const Value later = from_lane(value, max(next, 0));
        const int after = from_lane(next, max(next, 0));
        if (next >= 0) {
            value = op(value, later);
            next = after;
        }
    }
    if (lanes_before(alike) == 0)
        table[group] = op(table[group], value);
    __syncwarp();
}

// Each warp has a share of neighbouring items. `totals` gets a row for each group, with an entry
// for each block.
template <class In, class Op, class Value = value_for<Op>>
__global__ static void __launch_bounds__(block_size)
    fill_tables(id_list ids, const In *in, size_t share, Op op, Value *totals)
{
    const int size = (int)ids.groups + 1; // the last entry takes the items that are left out
    Value *tables = dynamic_shared<Value>(), *own = tables + warp_index() * size;
    for (int group = lane_index(); group < size; group += warp_size)
        own[group] = op.identity();
    __syncwarp();
    wait_for_earlier_kernels();
    const size_t start = thread_index() / warp_size * share, end = min(start + share, ids.count);
#pragma unroll 1
    for (size_t first = start; first < end; first += rows * warp_size) {
        const int left = (int)min(end - first, (size_t)rows * warp_size) - lane_index();
        In items[rows] = {};
        unsigned groups[rows];
        for (int row = 0; row < rows; row++)
            if (row * warp_size < left)
                items[row] = in[first + lane_index() + row * warp_size];
        load_groups(groups, ids, first + lane_index(), warp_size, end);
#pragma unroll
        for (int row = 0; row < rows; row++)
            add_row(own, groups[row], size - 1, Value(items[row]), op);
    }
    __syncthreads();
    for (int group = threadIdx.x; group < size - 1; group += block_size) {
        Value total = tables[group];
#pragma unroll 1
        for (int warp = 1; warp < block_warps; warp++)
            total = op(total, tables[warp * size + group]);
        totals[(size_t)group * gridDim.x + blockIdx.x] = total;
    }
}

// A warp for each group.
template <class Out, class Op, class Value = value_for<Op>>
__global__ static void join_tables(const Value *totals, size_t blocks, size_t groups, Value initial,
                                   Op op, Out *out)
{
    wait_for_earlier_kernels();
    const size_t group = thread_index() / warp_size;
    if (group >= groups)
        return;
    const Value total = warp_reduce_range<Value>(totals + group * blocks, blocks, op);
    if (lane_index() == 0)
        out[group] = Out(op(initial, total));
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
    const size_t shared_bytes = block_warps * (ids.groups + 1) * sizeof(Value);
    if (job->width > 1 || ids.groups >= 1 << group_bits || shared_bytes > card.shared_bytes)
        return by_segments(ctx, arena, job);

    const size_t step = rows * warp_size, most_resident = 5, reserved_bytes = 1024;
    const size_t resident =
        std::clamp<size_t>(card.shared_bytes / (shared_bytes + reserved_bytes), 1, most_resident);
    const size_t warps = resident * card.multiprocessors * block_warps;
    const size_t share = step * std::max<size_t>(pieces_of(ids.count, warps * step), 1);
    const size_t blocks = pieces_of(ids.count, block_warps * share);
    Value *totals = take<Value>(arena, blocks * ids.groups);
    UPSW_TRY(launch(ctx, {blocks, block_size, shared_bytes, true}, fill_tables<In, Op>, ids,
                    (const In *)job->in.data, share, op, totals));
    return launch(ctx, thread_for_each(ids.groups * warp_size, block_size, true),
                  join_tables<Out, Op>, (const Value *)totals, blocks, ids.groups,
                  value_of<Out, Op>(upsw_identity(job->op, job->out.type), job->out.type), op,
                  (Out *)job->out.data);
}

upsw_status upsw_reduce_by_id_cuda(upsw_context *ctx, upsw_arena arena, const by_id_job *job)
{
    return with_operator(job->in.type, job->out.type, job->op, [&](auto in, auto out, auto op) {
        return run<decltype(in), decltype(out)>(ctx, arena, job, op);
    });
}
