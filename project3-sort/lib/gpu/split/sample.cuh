// Choosing a bucket's digit from a sample of its keys, so that its bins come out even whatever the
// distribution. The cheapest rule that spreads the sample well is taken: a straight line; a curve
// that follows the sample, which suits floats; or else splitters picked from the sorted sample,
// among which a common value gets a bin to itself.
#pragma once

#include "digit.cuh"
#include "lib/gpu/network.cuh"
#include "lib/gpu/range.cuh"

#include <upsweep/device/block_scan.cuh>

namespace upsw
{

constexpr int samples_per_bin = 16, most_samples = samples_per_bin * most_bins;

template <class Key>
struct sampled_keys {
    const Key *keys;
    uint64_t count, needed; // as a bucket's
    key_order order;
    uint32_t seed;
    bool needs_spare_bins; // beside a common value's, as splitters leave them
};

// One key from each of `size` (a power of two) stretches of the bucket, at a hashed place so that
// no pattern in the keys can line up with it.
template <class Key, class Rank>
__device__ rank_range<Rank> take_sample(Rank *sample, int size, sampled_keys<Key> from)
{
    const uint64_t count = from.count;
    rank_range<Rank> range = {~Rank(0), 0};
    const int size_bits = __ffs(size) - 1;
    const uint64_t stretch = count >> size_bits;
#pragma unroll 8
    for (int i = threadIdx.x; i < size; i += blockDim.x) {
        uint32_t hash = (i + (uint32_t)count + from.seed) * 0x9e3779b1u;
        hash = (hash ^ hash >> 15) * 0x85ebca77u;
        Rank rank =
            rank_of<Key>(from.order, from.keys[(i * count >> size_bits) + (hash * stretch >> 32)]);
        sample[i] = rank;
        range = {min(range.low, rank), max(range.high, rank)};
    }
    return block_range(range);
}

// Rounding a sample's range outwards takes in most of what it missed. It also makes the line for
// keys that fill some low bits into just their top bits.
template <class Rank>
__device__ digit_rule<Rank> line_over(rank_range<Rank> range, int bins)
{
    const Rank slack = ~Rank(0) >> linear_map<Rank>(range.low, range.high, 1).shift >> 8;
    return {{Rank(range.low & ~slack), Rank(range.high | slack), (uint32_t)bins}, bins, by_line};
}

template <class Rank>
__device__ digit_rule<Rank> bin_for_each_byte()
{
    return line_over<Rank>({0, most_bins - 1}, most_bins);
}

// Whether no bin gets much over twice its share. `counts` is zero before and after.
template <class Rank>
__device__ bool spreads_well(digit_rule<Rank> rule, const digit_table<Rank> &table,
                             const Rank *sample, int size, uint32_t *counts)
{
    const uint32_t noise = 8, most = 2 * size / rule.bins + noise;
    bool crowded = false;
    for (int i = threadIdx.x; i < size; i += blockDim.x)
        crowded |= atomicAdd(&counts[mapped_digit(rule, table, sample[i])], 1) >= most;
    crowded = __syncthreads_or(crowded);
    if (threadIdx.x < most_bins)
        counts[threadIdx.x] = 0;
    return !crowded;
}

// Bends a line, so that it rises through each cell by the share of the sample that lies there.
template <class Rank>
__device__ digit_rule<Rank> bend(digit_rule<Rank> line, digit_table<Rank> &table, int table_size,
                                 const Rank *sample, int size)
{
    const linear_map<Rank> map(line.map.low, line.map.high, cells_per_vector * table_size);
    const bool has_cells = (int)threadIdx.x < table_size;
    if (has_cells)
        table.vectors[threadIdx.x] = {};
    __syncthreads();
    for (int i = threadIdx.x; i < size; i += blockDim.x)
        atomicAdd((uint32_t *)table.vectors + map.bin(sample[i]), 1);
    __syncthreads();

    const uint4 own = has_cells ? table.vectors[threadIdx.x] : uint4{};
    const uint32_t in_cell[cells_per_vector] = {own.x, own.y, own.z, own.w};
    uint32_t below = block_scan(own.x + own.y + own.z + own.w, sum<uint32_t>()).before;
    const uint32_t top = (line.bins << height_bits) - 1, size_bits = __ffs(size) - 1;
    for (int k = 0; k < cells_per_vector && has_cells; k++) {
        const uint32_t start = below * top >> size_bits;
        below += in_cell[k];
        table.cells[cells_per_vector * threadIdx.x + k] = {
            uint16_t((below * top >> size_bits) - start), uint16_t(start)};
    }
    __syncthreads();
    return {map, line.bins, by_curve};
}

// Spreads at most `bins` splitters over the first `useful` of the sample.
template <class Rank>
__device__ digit_rule<Rank> pick_splitters(Rank *sample, int size, int useful, int bins,
                                           Rank *splitters, digit_table<Rank> &table)
{
    sort_by_network(sample, size);
    const digit_rule<Rank> rule = {{}, min(bins, useful / 4), by_splitters};
    const int bin = threadIdx.x, cuts = rule.bins - (useful < size);
    if (bin < rule.bins - 1) {
        // Where a value is picked twice, the splitter before it becomes the rank just below.
        Rank rank = sample[(bin + 1) * useful / cuts - 1];
        bool repeats = bin + 2 < rule.bins && rank == sample[(bin + 2) * useful / cuts - 1];
        splitters[bin] = rank - (repeats && rank > 0);
    }
    __syncthreads();
    plant_tree(table.tree, splitters, rule);
    return rule;
}

// Every block that asks gets the same rule, and fills `table` and `splitters` if the rule has them.
// In shared memory, `sample` is room for most_samples, and `counts` is most_bins zeros, before and
// after. A barrier must follow.
template <class Key, class Rank>
__device__ digit_rule<Rank> choose_digit(sampled_keys<Key> from, int bins, Rank *sample,
                                         Rank *splitters, digit_table<Rank> &table, int table_size,
                                         uint32_t *counts)
{
    if (sizeof(Key) == 1 && bins == most_bins)
        return bin_for_each_byte<Rank>();
    const int size = max(most_bins, samples_per_bin << (32 - __clz(bins - 1)));
    const rank_range<Rank> range = take_sample(sample, size, from);

    // A narrow range has a bin for each rank, and one at either end for what the sample missed.
    const int width = 1 << (31 - __clz(bins));
    if (!from.needs_spare_bins && width > 2 && range.high - range.low < Rank(width - 2)) {
        const Rank low = min(Rank(range.low - (range.low > 0)), Rank(Key(~Key(0)) - (width - 1)));
        return {{low, Rank(low + width - 1), (uint32_t)width}, width, by_line};
    }

    // Top-k spends its splitters on the start of the sample, with a wide margin.
    const int useful = min(size, int(2.0f * size * from.needed / from.count) + samples_per_bin);
    if (useful == size) {
        digit_rule<Rank> rule = line_over(range, bins);
        if (spreads_well(rule, table, sample, size, counts))
            return rule;
        rule = bend(rule, table, table_size, sample, size);
        if (spreads_well(rule, table, sample, size, counts))
            return rule;
    }
    return pick_splitters(sample, size, useful, bins, splitters, table);
}

} // namespace upsw
