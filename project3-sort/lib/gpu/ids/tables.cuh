// Totals in tables: each warp fills one in shared memory, and the tables are joined in order.
#pragma once

#include "common/lib/gpu/with_operator.cuh"
#include "ids.cuh"

#include <upsweep/device/ptx.cuh>

namespace upsw
{

constexpr int block_warps = 4, block_size = block_warps * warp_size, rows = 8, most_bands = 256;
constexpr int join_warps = 8;

// Items in bands of neighbouring groups. A band has one block, and one more for each multiple of
// `share` that its items reach.
struct banded_items {
    id_list ids; // of groups within a band
    const void *items;
    int id_spacing, item_spacing;
    const uint64_t *starts; // NULL for one band
    size_t bands, share;

    // Each warp has slots for lanes_sharing: fewer where its table leaves little room.
    __host__ __device__ int slot_bits() const { return ids.groups < 2048 ? 10 : 9; }
    __device__ size_t start(size_t band) const { return starts ? starts[band] : band * ids.count; }
    __device__ size_t first_block(size_t band) const { return start(band) / share + band; }
    __host__ __device__ size_t blocks() const { return ids.count / share + bands; }

    // The last entry of a table takes the items that are left out.
    template <class Value>
    size_t shared_bytes() const
    {
        return block_warps * ((ids.groups + 1) * sizeof(Value) + (sizeof(unsigned) << slot_bits()));
    }
};

// The lanes whose group is this lane's. Each sets its bit in the slot that its group's low bits
// name, which costs less than a vote on each of those. The slots are left empty.
__device__ static unsigned lanes_sharing(unsigned *slots, int slot_bits, unsigned group,
                                         unsigned highest)
{
    unsigned *slot = slots + (group & ((1u << slot_bits) - 1));
    atomicOr(slot, 1u << lane_index());
    __syncwarp();
    unsigned alike = *slot;
    __syncwarp();
    if (lanes_before(alike) == 0)
        *slot = 0;
#pragma unroll 1
    for (unsigned bit = 1u << slot_bits; bit <= highest; bit *= 2)
        alike &= __ballot_sync(all_lanes, group & bit) ^ (group & bit ? 0 : all_lanes);
    return alike;
}

// Adds one item from each lane to a warp's table. Lanes of one group form a list; each takes in the
// next one's value and then skips it, which halves the list, until the first has the total.
template <class Value, class Op>
__device__ static void add_row(Value *table, unsigned group, unsigned alike, Value value, Op op)
{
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

// Each warp has a share of neighbouring items. `totals` gets each block's table.
template <class In, class Op, class Value = value_for<Op>>
__global__ static void __launch_bounds__(block_size)
    fill_tables(banded_items job, Op op, Value *totals)
{
    constexpr int step = rows * warp_size;
    const int size = (int)job.ids.groups + 1;
    Value *tables = dynamic_shared<Value>(), *own = tables + warp_index() * size;
    unsigned *slots = (unsigned *)(tables + block_warps * size) + (warp_index() << job.slot_bits());
    for (int group = lane_index(); group < size; group += warp_size)
        own[group] = op.identity();
    for (int slot = lane_index(); slot < 1 << job.slot_bits(); slot += warp_size)
        slots[slot] = 0;
    wait_for_earlier_kernels();
    size_t band = 0;
    for (size_t next = threadIdx.x + 1; next <= most_bands; next += block_size)
        band += __syncthreads_count(next < job.bands && job.first_block(next) <= blockIdx.x);
    const size_t first_block = job.first_block(band), stop = job.start(band + 1);
    const size_t warps = (job.first_block(band + 1) - first_block) * block_warps;
    const size_t share = step * pieces_of(stop - job.start(band), warps * step);
    const size_t start =
        job.start(band) + ((blockIdx.x - first_block) * block_warps + warp_index()) * share;
    const size_t end = min(start + share, stop);
#pragma unroll 1
    for (size_t first = start; first < end; first += step) {
        const int left = (int)min(end - first, (size_t)step) - lane_index();
        const In *in = (const In *)job.items + (first + lane_index()) * job.item_spacing;
        In items[rows] = {};
        unsigned groups[rows];
        for (int row = 0; row < rows; row++)
            if (row * warp_size < left)
                items[row] = in[row * warp_size * job.item_spacing];
        if (const size_t next = first + step + rows * lane_index(); next < end) {
            prefetch_sector((const In *)job.items + next * job.item_spacing);
            prefetch_sector((const char *)job.ids.data + next * job.id_spacing * job.ids.size);
        }
        load_groups(groups, job.ids, (first + lane_index()) * job.id_spacing,
                    warp_size * job.id_spacing, end * job.id_spacing);
#pragma unroll
        for (int row = 0; row < rows; row++)
            add_row(own, groups[row], lanes_sharing(slots, job.slot_bits(), groups[row], size - 1),
                    Value(items[row]), op);
    }
    __syncthreads();
    for (int group = threadIdx.x; group < size - 1; group += block_size) {
        Value total = tables[group];
#pragma unroll 1
        for (int warp = 1; warp < block_warps; warp++)
            total = op(total, tables[warp * size + group]);
        totals[blockIdx.x * job.ids.groups + group] = total;
    }
}

// A lane for each group. The warps share out the tables of its band.
template <class Out, class Op, class Value = value_for<Op>>
__global__ static void join_tables(banded_items job, const Value *totals, unsigned groups,
                                   Value initial, Op op, Out *out)
{
    __shared__ Value by_warp[join_warps][warp_size];
    wait_for_earlier_kernels();
    const unsigned size = job.ids.groups,
                   group = min(blockIdx.x * warp_size + lane_index(), groups - 1);
    const unsigned first = job.first_block(group / size), end = job.first_block(group / size + 1);
    const unsigned share = pieces_of(end - first, join_warps), start = first + warp_index() * share;
    Value total = op.identity();
#pragma unroll 16
    for (unsigned block = start; block < min(start + share, end); block++)
        total = op(total, totals[(size_t)block * size + group % size]);
    by_warp[warp_index()][lane_index()] = total;
    __syncthreads();
    if (blockIdx.x * warp_size + threadIdx.x != group || warp_index() > 0)
        return;
    for (const auto &each : by_warp)
        initial = op(initial, each[lane_index()]);
    out[group] = Out(initial);
}

} // namespace upsw
