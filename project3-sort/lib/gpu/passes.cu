// A radix sort from the lowest byte, whose time hardly depends on how the keys are spread. It suits
// narrow keys, and arrays too short to repay the samples that levels take. Each pass counts every
// tile's digits, scans the counts, and scatters the tiles. The first count also finds the keys'
// range, and the passes over bytes beyond it return at once.
#include "range.cuh"
#include "split/scatter.cuh"

#include <upsweep/device/tuning.h>

using namespace upsw;

namespace
{

// Digits are the bytes of a rank's distance from `origin`, whose lowest byte is 0.
struct needed_passes {
    uint32_t origin;
    int count;

    __device__ unsigned digit_of(uint32_t rank, int pass) const
    {
        return ((rank - origin) >> 8 * pass) % most_bins;
    }
};

// A tile's items of one digit: where they lie once it is in order, and then where they go.
union tile_bin {
    tile_share share;
    uint32_t place;
};

struct pass_plan {
    uint32_t count, tile_size, tiles;
    bool in_place;
    tile_bin *bins;               // a row for each digit
    rank_range<uint32_t> *ranges; // of each tile
    needed_passes *needed;

    __device__ piece own_tile() const
    {
        const uint32_t start = blockIdx.x * tile_size;
        return {start, min(tile_size, count - start)};
    }

    // The spare copy and the output take turns. They end with the output, unless that would have
    // the first pass write over its own input.
    __device__ side source_of(int pass, int passes) const
    {
        return pass == 0 ? in_input
                         : ((in_place ? pass : passes - pass) % 2 ? in_spare : in_output);
    }
};

template <class Key>
__global__ __launch_bounds__(most_threads, 2) void count_bytes(sort_arrays arrays, pass_plan plan,
                                                               int pass)
{
    constexpr int rows = count_rows<Key, true>;
    __shared__ uint32_t counts[most_bins];
    const int bin = threadIdx.x;
    if (bin < most_bins)
        counts[bin] = 0;
    __syncthreads();
    wait_for_earlier_kernels();
    const needed_passes needed = pass == 0 ? needed_passes{0, 1} : *plan.needed;
    if (pass >= needed.count)
        return;

    const piece tile = plan.own_tile();
    const Key *keys = arrays.keys.at<Key>(plan.source_of(pass, needed.count)) + tile.start;
    rank_range<uint32_t> range = {~0u, 0};
    for (uint32_t first = 0; first < tile.count; first += rows * blockDim.x) {
        uint32_t own[rows];
        load_rows(own, keys + first, tile.count - first);
        with_known_order<Key>(arrays.order, [&](key_order order) {
            for_own_rows<rows>(tile.count - first, [&](int row) {
                const uint32_t rank = rank_of<Key>(order, own[row]);
                range = {min(range.low, rank), max(range.high, rank)};
                atomicAdd(&counts[needed.digit_of(rank, pass)], 1);
            });
        });
    }
    range = block_range(range);
    if (bin == 0)
        plan.ranges[blockIdx.x] = range;
    const uint32_t count = bin < most_bins ? counts[bin] : 0;
    const uint32_t start = block_scan(count, sum<uint32_t>()).before;
    if (bin < most_bins)
        plan.bins[bin * plan.tiles + blockIdx.x].share = {uint16_t(start), uint16_t(count)};
}

__device__ void find_needed_passes(const pass_plan &plan)
{
    rank_range<uint32_t> range = {~0u, 0};
    for (uint32_t tile = threadIdx.x; tile < plan.tiles; tile += blockDim.x)
        range = {min(range.low, plan.ranges[tile].low), max(range.high, plan.ranges[tile].high)};
    range = block_range(range);
    const uint32_t origin = range.low / most_bins * most_bins;
    if (threadIdx.x == 0)
        *plan.needed = {origin, 4 - __clz((range.high - origin) | 1) / 8};
}

// A block for each digit, and one more for the range. A tile's items of a digit go after the lesser
// digits of all the tiles, and after the same digit of the earlier ones.
__global__ void place_tiles(pass_plan plan, int pass)
{
    wait_for_earlier_kernels();
    if (blockIdx.x == most_bins)
        return find_needed_passes(plan);
    if (pass > 0 && pass >= plan.needed->count)
        return;
    tile_bin *row = plan.bins + blockIdx.x * plan.tiles;
    const uint32_t run = pieces_of(plan.tiles, blockDim.x);
    const uint32_t first = threadIdx.x * run, end = min(first + run, plan.tiles);
    uint64_t both = 0;
    for (uint32_t tile = first; tile < end; tile++)
        both += uint64_t(row[tile].share.start) << 32 | row[tile].share.count;
    const scanned<uint64_t> sums = block_scan(both, sum<uint64_t>());
    uint32_t place = (sums.total >> 32) + (uint32_t)sums.before;
    for (uint32_t tile = first; tile < end; tile++) {
        const uint32_t count = row[tile].share.count;
        row[tile].place = place;
        place += count;
    }
}

// A byte's bins may be far from even, and a warp that wrote many short runs in turn would hold up
// its block. So each staged item finds its own place, by its digit.
template <class T, class Digit>
__device__ void write_by_digit(T *to, const void *stage, uint32_t count, const uint32_t *shifts,
                               Digit digit_of, uint8_t *saved_digits)
{
    constexpr int at_once = 4;
#pragma unroll 1
    for (uint32_t first = threadIdx.x; first < count; first += at_once * blockDim.x) {
        T items[at_once];
        uint32_t digits[at_once], places[at_once];
        for (int k = 0; k < at_once; k++) {
            const uint32_t i = min(first + k * blockDim.x, count - 1);
            items[k] = ((const T *)stage)[i];
            digits[k] = digit_of(i, items[k]);
            places[k] = i + shifts[digits[k]];
        }
        for (int k = 0; k < at_once; k++)
            if (const uint32_t i = first + k * blockDim.x; i < count) {
                if (saved_digits)
                    saved_digits[i] = digits[k];
                to[places[k]] = items[k];
            }
    }
}

template <class Key, bool stable>
__global__ __launch_bounds__(most_threads, 2) void scatter_by_byte(sort_arrays arrays,
                                                                   pass_plan plan, int pass)
{
    __shared__ uint32_t shifts[most_bins]; // from a place on the stage to its target
    wait_for_earlier_kernels();
    const needed_passes needed = *plan.needed;
    if (pass >= needed.count)
        return;
    const side from = plan.source_of(pass, needed.count);
    tile_mover<Key, stable, scatter_rows<Key, stable>> mover = {arrays, plan.own_tile()};
    mover.load_keys(from);
    if (threadIdx.x < most_bins)
        shifts[threadIdx.x] = plan.bins[threadIdx.x * plan.tiles + blockIdx.x].place;

    auto digit_of = [&](key_order order, uint32_t key) {
        return needed.digit_of(rank_of<Key>(order, key), pass);
    };
    auto find = [&](auto take) {
        with_known_order<Key>(arrays.order, [&](key_order order) {
            mover.for_rows([&](int row, bool) { take(row, digit_of(order, mover.keys[row])); });
        });
    };
    auto reserve = [&](int bin, bin_span span) { return shifts[bin] -= span.start; };
    // The digits wait for the values in the placer's counters, which have a byte for each item.
    static_assert(scatter_rows<Key, true> * warp_size <= placer<true>::stride * sizeof(uint32_t));
    uint8_t *const digits = (uint8_t *)mover.room.counters();
    auto write = [&](auto *to, bool are_keys) {
        auto by = [&](auto digit, uint8_t *saved) {
            write_by_digit(to, mover.room.stage(), mover.tile.count, shifts, digit, saved);
        };
        if (!are_keys)
            return by([&](uint32_t i, auto) { return digits[i]; }, nullptr);
        with_known_order<Key>(arrays.order, [&](key_order order) {
            by([&](uint32_t, auto key) { return digit_of(order, key); },
               stable && arrays.value_size ? digits : nullptr);
        });
    };
    mover.run({from, plan.source_of(pass + 1, needed.count), 0, int(most_bins)}, find, reserve,
              write);
}

// An odd number of passes in place leaves the items in the spare copy.
__global__ void copy_back(sort_arrays arrays, pass_plan plan, size_t key_size)
{
    constexpr int rows = 8;
    wait_for_earlier_kernels();
    const piece tile = plan.own_tile();
    auto copy = [&](const array_copies &copies, size_t size) {
        with_width(size, [&](auto item) {
            using Item = decltype(item);
            for (uint32_t first = 0; first < tile.count; first += rows * blockDim.x) {
                Item own[rows], *to = copies.at<Item>(in_output) + tile.start + first;
                load_rows(own, copies.at<Item>(in_spare) + tile.start + first, tile.count - first);
                for_own_rows<rows>(tile.count - first,
                                   [&](int row) { to[item_in_row<rows>(row)] = own[row]; });
            }
        });
    };
    if (plan.needed->count % 2 == 0)
        return;
    copy(arrays.keys, key_size);
    if (arrays.value_size)
        copy(arrays.values, arrays.value_size);
}

// Every multiprocessor gets as many tiles as the next, and at least the two that it holds at once.
uint32_t even_tile(size_t count, size_t longest, size_t multiprocessors, size_t threads)
{
    const size_t each = std::max<size_t>(pieces_of(count, multiprocessors * longest), 2);
    const size_t rows = pieces_of(count, each * multiprocessors * threads), fewest_rows = 4;
    return std::max(rows, fewest_rows) * threads;
}

template <class Key>
upsw_status sort_in_passes(upsw_context *ctx, upsw_arena arena, const sort_job &job)
{
    const int threads = upsw_tuning_of(ctx).sort_threads;
    pass_plan plan = {(uint32_t)job.count};
    plan.tile_size = even_tile(job.count, longest_tile<Key, true>(ctx, threads, job.value_size),
                               upsw_card_of(ctx).multiprocessors, threads);
    plan.tiles = pieces_of(plan.count, plan.tile_size);
    plan.in_place = sorts_in_place(&job);
    plan.bins = take<tile_bin>(arena, most_bins * plan.tiles);
    plan.ranges = take<rank_range<uint32_t>>(arena, plan.tiles);
    plan.needed = take<needed_passes>(arena, 1);
    const sort_arrays arrays = arrays_for(ctx, arena, job, job.count);

    const grid tiles = {plan.tiles, threads, 0, true};
    grid staged = tiles;
    staged.shared_bytes =
        tile_room<true>::bytes(threads, plan.tile_size, sizeof(Key), job.value_size);
    const int placing_threads = plan.tiles <= 64 ? 128 : 256;
    for (int pass = 0; pass < (int)sizeof(Key); pass++) {
        UPSW_TRY(launch(ctx, tiles, count_bytes<Key>, arrays, plan, pass));
        UPSW_TRY(launch(ctx, {size_t(most_bins + (pass == 0)), placing_threads, 0, true},
                        place_tiles, plan, pass));
        // Keys alone have no order to keep until a pass has given them one.
        const bool stable = job.order.ties || pass > 0;
        UPSW_TRY(launch(ctx, staged,
                        stable ? scatter_by_byte<Key, true> : scatter_by_byte<Key, false>, arrays,
                        plan, pass));
    }
    return plan.in_place ? launch(ctx, tiles, copy_back, arrays, plan, sizeof(Key)) : UPSW_OK;
}

} // namespace

upsw_status upsw_sort_in_passes_cuda(upsw_context *ctx, upsw_arena arena, const sort_job *job)
{
    return job->key_size == 1   ? sort_in_passes<uint8_t>(ctx, arena, *job)
           : job->key_size == 2 ? sort_in_passes<uint16_t>(ctx, arena, *job)
                                : sort_in_passes<uint32_t>(ctx, arena, *job);
}
