// Giving keys their digits, by any of the three kinds of rule.
#pragma once

#include "lib/gpu/lists.cuh"

namespace upsw
{

// A curve is straight within each of its cells. Its heights are in 256ths of a bin.
constexpr int cells_per_vector = 4, most_cells = cells_per_vector * most_bins, height_bits = 8;

struct alignas(4) curve_cell {
    uint16_t rise, start;
};

// What a rule looks up, in shared memory.
template <class Rank>
union digit_table {
    curve_cell cells[most_cells];
    Rank tree[most_bins];
    uint4 vectors[most_bins];
};

// Splitter d is the greatest rank of bin d. A search reads them as a binary heap, in which each of
// the first levels lies in neighbouring words, and so has no bank conflicts.
template <class Rank>
__device__ void plant_tree(Rank *tree, const Rank *splitters, digit_rule<Rank> rule)
{
    const int node = threadIdx.x, depth = rule.depth();
    if (node == 0 || node >= 1 << depth)
        return;
    int level = 31 - __clz(node);
    int splitter = ((2 * (node - (1 << level)) + 1) << (depth - 1 - level)) - 1;
    tree[node] = splitter < rule.bins - 1 ? splitters[splitter] : ~Rank(0);
}

// Turns a few ranks into their digits. The searches overlap.
template <class Rank, int count>
__device__ void search_tree(const Rank *tree, int depth, const Rank (&ranks)[count],
                            unsigned (&digits)[count])
{
    unsigned nodes[count]; // as byte offsets, which saves a shift for each step
    for (int k = 0; k < count; k++)
        nodes[k] = (tree[1] < ranks[k] ? 3 : 2) * sizeof(Rank);
#pragma unroll
    for (int level = 1; level < most_depth && level < depth; level++) {
        for (int k = 0; k < count; k++) {
            bool right = *(const Rank *)((const char *)tree + nodes[k]) < ranks[k];
            nodes[k] = 2 * nodes[k] + (right ? sizeof(Rank) : 0);
        }
    }
    for (int k = 0; k < count; k++)
        digits[k] = nodes[k] / sizeof(Rank) - (1 << depth);
}

// `map` gives the cell, and how far into it the rank lies.
template <class Rank>
__device__ unsigned bin_on_curve(linear_map<Rank> map, const curve_cell *cells, Rank rank)
{
    const uint64_t place = map.place(map.nearest(rank));
    const curve_cell cell = cells[place >> 32];
    return (cell.start + __umulhi((uint32_t)place, cell.rise)) >> height_bits;
}

template <class Rank>
__device__ unsigned bin_on_line(digit_rule<Rank> line, Rank rank)
{
    return line.map.bin(line.map.nearest(rank)) - line.first_bin;
}

// Whether a line or a curve covers too many ranks to give any of them a bin to itself.
template <class Rank>
__device__ bool is_wide(digit_rule<Rank> rule)
{
    return rule.kind != by_splitters && rule.map.high - rule.map.low > most_cells * most_bins;
}

// One rank's digit, by a line or a curve.
template <class Rank>
__device__ unsigned mapped_digit(digit_rule<Rank> rule, const digit_table<Rank> &table, Rank rank)
{
    return rule.kind == by_line ? bin_on_line(rule, rank)
                                : bin_on_curve(rule.map, table.cells, rank);
}

// The greatest rank of a Key that a line or a curve sends to `bin` or below, found a bit at a time.
template <class Key, class Rank>
__device__ Rank last_rank_of(digit_rule<Rank> rule, const digit_table<Rank> &table, unsigned bin)
{
    Rank last = 0;
#pragma unroll 4
    for (Rank bit = Rank(1) << (8 * sizeof(Key) - 1); bit != 0; bit >>= 1)
        if (mapped_digit(rule, table, Rank(last | bit)) <= bin)
            last |= bit;
    return last;
}

// Calls `take(row, digit)` for at least the first `rows` of a thread's keys.
template <class Key, class Rank, int most_rows, class Take>
__device__ void find_digits(const Rank (&keys)[most_rows], int rows, key_order any_order,
                            digit_rule<Rank> rule, const digit_table<Rank> &table, Take take)
{
    with_known_order<Key>(any_order, [&](key_order order) {
        if (rule.kind == by_line) {
            for_first_rows<most_rows, 1>(rows, [&](int row) {
                take(row, bin_on_line(rule, rank_of<Key>(order, keys[row])));
            });
            return;
        }
        constexpr int at_once = sizeof(Rank) == 8 ? 2 : 4; // within the registers to spare
        for_first_rows<most_rows, at_once>(rows, [&](int row) {
            Rank ranks[at_once];
            unsigned digits[at_once];
            for (int k = 0; k < at_once; k++)
                ranks[k] = rank_of<Key>(order, keys[row + k]);
            if (rule.kind == by_curve)
                for (int k = 0; k < at_once; k++)
                    digits[k] = bin_on_curve(rule.map, table.cells, ranks[k]);
            else
                search_tree(table.tree, rule.depth(), ranks, digits);
            for (int k = 0; k < at_once; k++)
                take(row + k, digits[k]);
        });
    });
}

} // namespace upsw
