// A small array in two launches, with no lists of work. Each block of the first puts one tile in
// the order of a digit, within the tile. Each block of the second gathers one bin from all the
// tiles, and finishes it.
#include "lib/gpu/finish/finish.cuh"
#include "lib/gpu/split/sample.cuh"
#include "plan.cuh"

#include <algorithm>
#include <upsweep/device/tuning.h>

using namespace upsw;

namespace
{

template <class Key, bool stable, class Rank = rank_for<Key>>
__global__ __launch_bounds__(most_threads) void order_tiles(sort_arrays arrays, small_plan plan)
{
    __shared__ Rank splitters[most_bins];
    __shared__ digit_table<Rank> table;
    __shared__ uint32_t counts[most_bins];
    const int bin = threadIdx.x;
    if (bin < most_bins)
        counts[bin] = 0;
    wait_for_earlier_kernels();
    const key_order order = {arrays.order.flip, arrays.order.infinity, stable};
    const uint32_t start = blockIdx.x * plan.tile_size;
    tile_mover<Key, stable, tile_rows> mover = {arrays,
                                                {start, min(plan.tile_size, plan.count - start)}};
    mover.load_keys(in_input);
    const digit_rule<Rank> rule = choose_digit<Key, Rank>(
        {(const Key *)arrays.keys.input, plan.count, plan.count, order, arrays.seed, true},
        plan.bins, dynamic_shared<Rank>(), splitters, table, most_bins, counts);
    __syncthreads();
    if (blockIdx.x + 1 == gridDim.x && bin < plan.bins)
        plan.duties[bin] = duty_of(bin, rule, splitters);

    const bin_span span = mover.run(
        {in_input, in_spare, 0, 1, false, true},
        [&](auto take) { find_digits<Key>(mover.keys, mover.rows, order, rule, table, take); },
        [&](int, bin_span) { return start; });
    if (bin < plan.bins)
        plan.shares[bin * most_tiles + blockIdx.x] = {uint16_t(span.start), uint16_t(span.count)};
}

// For each tile, how many of a bin's items lie before it, and what takes them to their place in it.
struct bin_sources {
    uint32_t before[most_tiles], shift[most_tiles];

    __device__ uint32_t source_of(uint32_t item) const
    {
        int tile = 0;
        for (int step = most_tiles / 2; step > 0; step /= 2)
            tile += before[tile + step] <= item ? step : 0;
        return item + shift[tile];
    }

    template <class T>
    __device__ void gather(const array_copies &copies, uint32_t start, uint32_t first,
                           uint32_t end) const
    {
        constexpr int at_once = 4;
#pragma unroll 1
        for (uint32_t item = first + threadIdx.x; item < end; item += at_once * blockDim.x) {
            T items[at_once];
            for (int i = 0; i < at_once; i++)
                items[i] = copies.at<T>(in_input)[source_of(min(item + i * blockDim.x, end - 1))];
            for (int i = 0; i < at_once && item + i * blockDim.x < end; i++)
                copies.at<T>(in_output)[start + item + i * blockDim.x] = items[i];
        }
    }
};

// The input is now the ordered tiles.
template <class Key, bool stable, class Rank = rank_for<Key>>
__global__ __launch_bounds__(most_threads, 2) void finish_bins(sort_arrays arrays, small_plan plan)
{
    __shared__ bin_sources sources;
    wait_for_earlier_kernels();
    arrays.order.ties = stable;
    const uint32_t tile = threadIdx.x;
    auto share_of = [&](uint32_t bin) {
        return tile < plan.tiles ? plan.shares[bin * most_tiles + tile] : tile_share{};
    };
    const duty own = plan.duties[blockIdx.x];
    tile_share share = share_of(blockIdx.x);
    if (own.bin != blockIdx.x)
        share = share_of(own.bin);
    const scanned<uint64_t> sums =
        block_scan(uint64_t(share.start) << 32 | share.count, sum<uint64_t>());
    const uint32_t start = sums.total >> 32, count = (uint32_t)sums.total;
    if (tile < most_tiles) {
        sources.before[tile] = (uint32_t)sums.before;
        sources.shift[tile] = tile * plan.tile_size + share.start - (uint32_t)sums.before;
    }
    __syncthreads();

    const uint32_t size = (count + own.last_part) / (own.last_part + 1);
    const uint32_t first = min(own.part * size, count), end = min(first + size, count);
    sources.gather<Key>(arrays.keys, start, first, end);
    if (stable && arrays.value_size)
        with_width(arrays.value_size, [&](auto value) {
            sources.gather<decltype(value)>(arrays.values, start, first, end);
        });
    if (own.is_sorted || count <= 1)
        return;
    __syncthreads();
    if (count > blockDim.x * finish_rows)
        return sort_by_bytes<Key>(arrays, start, start + count, in_output);
    piece_sorter<Key, stable>{arrays, {start, count, in_output}}.finish();
}

template <class Key, bool stable>
upsw_status sort_small(upsw_context *ctx, upsw_arena arena, const sort_job &job)
{
    // A bin is a third of what a block can finish, while there are bins to spare.
    const int threads = upsw_tuning_of(ctx).sort_threads;
    const uint32_t count = job.count, finish_size = threads * finish_rows;
    small_plan plan = {count, uint32_t(pieces_of(count, most_tiles * threads) * threads)};
    plan.tiles = pieces_of(count, plan.tile_size);
    for (plan.bins = 16; plan.bins < most_bins && count / plan.bins > finish_size / 3;)
        plan.bins *= 2;
    plan.shares = take<tile_share>(arena, plan.bins * most_tiles);
    plan.duties = take<duty>(arena, plan.bins);

    sort_arrays arrays = arrays_for(ctx, arena, job, count);
    arrays.most_written = finish_size;
    const size_t shared_bytes =
        std::max(most_samples * sizeof(rank_for<Key>),
                 tile_room<stable>::bytes(threads, plan.tile_size, sizeof(Key), job.value_size));
    UPSW_TRY(launch(ctx, {plan.tiles, threads, shared_bytes, true}, order_tiles<Key, stable>,
                    arrays, plan));

    arrays.keys = {arrays.keys.spare, arrays.keys.output, take<Key>(arena, count)};
    arrays.values = {arrays.values.spare, arrays.values.output,
                     take<char>(arena, count * job.value_size)};
    return launch(ctx, {(size_t)plan.bins, threads, piece_room<Key, stable>::bytes(threads), true},
                  finish_bins<Key, stable>, arrays, plan);
}

} // namespace

upsw_status upsw_sort_small_cuda(upsw_context *ctx, upsw_arena arena, const sort_job *job)
{
    auto sort = [&](auto key) {
        using Key = decltype(key);
        return job->order.ties ? sort_small<Key, true>(ctx, arena, *job)
                               : sort_small<Key, false>(ctx, arena, *job);
    };
    return job->key_size == 4 ? sort(uint32_t()) : sort(uint64_t());
}
