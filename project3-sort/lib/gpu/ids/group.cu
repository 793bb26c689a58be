// Counting and grouping ids.
#include "ids.cuh"

#include <algorithm>
#include <upsweep/device/block_scan.cuh>

using namespace upsw;

constexpr int block_size = 512, block_warps = block_size / warp_size, rows = 8;

static __global__ void write_keys(id_list ids, upsw_array keys, size_t key_size)
{
    const size_t first = (size_t)blockIdx.x * rows * block_size + threadIdx.x;
    size_t groups[rows];
    wait_for_earlier_kernels();
    load_groups(groups, ids, first, block_size, ids.count);
    with_width(key_size, [&](auto key) {
        for (int row = 0; row < rows; row++)
            if (first + row * block_size < keys.count)
                ((decltype(key) *)keys.data)[first + row * block_size] = groups[row];
    });
}

upsw_status upsw_ids_to_keys_cuda(upsw_context *ctx, const id_list *ids, upsw_array keys)
{
    return launch(ctx, {pieces_of(ids->count, rows * block_size), block_size, 0, true}, write_keys,
                  *ids, keys, upsw_type_size(keys.type));
}

// A block counts its share in a table in shared memory. Where the groups are too many for that, the
// table is a cache: a slot belongs to the first group that asks for it, which a common group does,
// and the others go straight to global memory.
constexpr unsigned cache_slots = 2048, most_in_table = 4 * cache_slots;

template <class Count>
static __global__ void count_groups(id_list ids, size_t share, Count *counts)
{
    __shared__ unsigned long long memory[most_in_table / 2];
    unsigned long long *owners = memory + cache_slots; // a group, plus one
    uint32_t *table = (uint32_t *)memory;
    const bool caches = ids.groups > most_in_table;
    for (unsigned i = threadIdx.x; i < most_in_table / 2; i += block_size)
        memory[i] = 0;
    __syncthreads();
    const size_t end = min((blockIdx.x + 1) * share, ids.count);
#pragma unroll 1
    for (size_t first = blockIdx.x * share + threadIdx.x; first < end; first += rows * block_size) {
        size_t groups[rows];
        load_groups(groups, ids, first, block_size, end);
        for (size_t group : groups) {
            if (group == ids.groups)
                continue;
            const unsigned slot = caches ? uint32_t(group) * 0x9e3779b1u >> 21 : (unsigned)group;
            static_assert(cache_slots == 1 << (32 - 21), "the hash must fill the cache");
            if (caches && *(volatile unsigned long long *)(owners + slot) == 0)
                atomicCAS(owners + slot, 0ull, (unsigned long long)group + 1);
            if (!caches || *(volatile unsigned long long *)(owners + slot) == group + 1)
                atomicAdd(table + slot, 1u);
            else
                atomicAdd(counts + group, Count(1));
        }
    }
    __syncthreads();
    for (unsigned slot = threadIdx.x; slot < (caches ? cache_slots : ids.groups);
         slot += block_size)
        if (table[slot] > 0)
            atomicAdd(counts + (caches ? owners[slot] - 1 : slot), Count(table[slot]));
}

upsw_status upsw_count_ids_cuda(upsw_context *ctx, upsw_arena arena, const by_id_job *job)
{
    const size_t step = rows * block_size, count = job->ids.count, most_steps = 1 << 19;
    const size_t blocks = 4 * upsw_card_of(ctx).multiprocessors;
    const size_t share = step * std::clamp<size_t>(pieces_of(count, blocks * step), 1, most_steps);
    const grid shape = {pieces_of(count, share), block_size};
    UPSW_TRY(upsw_zero(ctx, job->out.data, upsw_bytes(job->out)));
    if (upsw_type_size(job->out.type) == sizeof(uint32_t))
        return launch(ctx, shape, count_groups<uint32_t>, job->ids, share,
                      (uint32_t *)job->out.data);
    return launch(ctx, shape, count_groups<unsigned long long>, job->ids, share,
                  (unsigned long long *)job->out.data);
}

// A few ids in a few groups are a counting sort in two launches. In each, a warp counts its share
// of a tile. The first launch saves each tile's counts; the second adds those up, and places the
// items.
constexpr int group_bits = 10, most_tiles = 128;

struct few_groups {
    group_job job;
    size_t order_size, offset_size;
    int warp_rows;
    uint32_t *tile_counts;

    __host__ __device__ int bins() const { return (int)job.ids.groups + 1; }
    size_t shared_bytes() const { return block_warps * bins() * sizeof(uint32_t); }
    __device__ uint32_t *counters(int warp) const
    {
        return dynamic_shared<uint32_t>() + warp * bins();
    }
};

// Turns each warp's counts into its first places.
__device__ static void find_starts(const few_groups &plan)
{
    uint32_t earlier_bins = 0;
    for (int first = 0; first < plan.bins(); first += block_size) {
        const int bin = first + threadIdx.x;
        uint32_t total = 0, earlier_tiles = 0;
        if (bin < plan.bins())
#pragma unroll 16
            for (unsigned tile = 0; tile < gridDim.x; tile++) {
                const uint32_t count = plan.tile_counts[tile * plan.bins() + bin];
                total += count;
                earlier_tiles += tile < blockIdx.x ? count : 0;
            }
        const scanned<uint32_t> bins = block_scan(total, sum<uint32_t>());
        uint32_t start = earlier_bins + bins.before;
        earlier_bins += bins.total;
        if (blockIdx.x == 0 && bin < plan.bins())
            store_index(plan.job.offsets, plan.offset_size, bin, start);
        start += earlier_tiles;
        for (int warp = 0; warp < block_warps && bin < plan.bins(); warp++) {
            const uint32_t count = plan.counters(warp)[bin];
            plan.counters(warp)[bin] = start;
            start += count;
        }
        __syncthreads();
    }
    if (thread_index() == 0 && plan.job.offsets.count > (size_t)plan.bins())
        store_index(plan.job.offsets, plan.offset_size, plan.bins(), earlier_bins);
}

static __global__ void __launch_bounds__(block_size) group_few(few_groups plan, bool places)
{
    const id_list &ids = plan.job.ids;
    const size_t first = (thread_index() - lane_index()) * plan.warp_rows + lane_index();
    const size_t end = min(first - lane_index() + plan.warp_rows * warp_size, ids.count);
    uint32_t *own = plan.counters(warp_index());
    for (int bin = lane_index(); bin < plan.bins(); bin += warp_size)
        own[bin] = 0;
    __syncwarp();
    wait_for_earlier_kernels();
    unsigned groups[rows];
    load_groups(groups, ids, first, warp_size, end);
    for (int row = 0; row < rows; row++)
        if (first + row * warp_size < end)
            atomicAdd(own + groups[row], 1u);
    __syncthreads();

    if (!places) {
        for (int bin = threadIdx.x; bin < plan.bins(); bin += block_size) {
            uint32_t count = 0;
            for (int warp = 0; warp < block_warps; warp++)
                count += plan.counters(warp)[bin];
            plan.tile_counts[blockIdx.x * plan.bins() + bin] = count;
        }
        return;
    }
    find_starts(plan);
#pragma unroll
    for (int row = 0; row < rows && row < plan.warp_rows; row++) {
        const uint32_t place =
            own[groups[row]] + lanes_before(lanes_in_group<group_bits>(groups[row], ids.groups));
        __syncwarp();
        atomicAdd(own + groups[row], 1u);
        __syncwarp();
        if (first + row * warp_size < end)
            store_index(plan.job.grouped, plan.order_size, place, first + row * warp_size);
    }
}

upsw_status upsw_group_cuda(upsw_context *ctx, upsw_arena arena, const group_job *job)
{
    const size_t count = job->ids.count, static_bytes = 1024, wanted_tiles = 32;
    few_groups plan = {*job, upsw_type_size(job->grouped.type), upsw_type_size(job->offsets.type)};
    if (job->values || count == 0 || count > (size_t)most_tiles * rows * block_size ||
        job->ids.groups >= 1 << group_bits ||
        plan.shared_bytes() + static_bytes > upsw_card_of(ctx).shared_bytes)
        return upsw_group_by_sorting(ctx, arena, job);
    plan.warp_rows = (int)std::min<size_t>(pieces_of(count, wanted_tiles * block_size), rows);
    const grid shape = {pieces_of(count, (size_t)plan.warp_rows * block_size), block_size,
                        plan.shared_bytes(), true};
    plan.tile_counts = take<uint32_t>(arena, shape.blocks * plan.bins());
    UPSW_TRY(launch(ctx, shape, group_few, plan, false));
    return launch(ctx, shape, group_few, plan, true);
}
