// The finish: a block sorts one piece on chip, and writes it to the output.
//
// Keys alone are sorted as their ranks, which turn back into keys. Anything else is sorted by a
// 64-bit word for each item, whose low bits are its index, and is then gathered in that order.
#pragma once

#include "lib/gpu/range.cuh"
#include "lib/gpu/split/leftovers.cuh"
#include "on_chip.cuh"
#include "positions.cuh"
#include "segments.cuh"

namespace upsw
{

constexpr int most_to_finish = most_threads * finish_rows;

// An item's word, from the top: its bin, the leading bits of its rank within the piece, its index.
constexpr int index_bits = 15, bin_bits = 15, rank_bits = 64 - index_bits - bin_bits;
static_assert(2 * most_to_finish <= 1 << index_bits, "an index must fit its bits");

// A block's shared memory: the stage, with a Word for each item, and then a 32-bit count for each.
// The counts' room later serves the exchanges, then the order of the items.
template <class Key, bool by_index>
struct piece_room {
    using Word = std::conditional_t<by_index, uint64_t, rank_for<Key>>;
    Word *words = dynamic_shared<Word>();

    static size_t bytes(int threads)
    {
        return threads * finish_rows * (sizeof(Word) + sizeof(uint32_t));
    }
    __device__ int capacity() const { return blockDim.x * finish_rows; }
    __device__ uint32_t *counts() const { return (uint32_t *)(words + capacity()); }
};

// What a block knows of its piece.
template <class Key, bool by_index>
struct piece_sorter {
    using Rank = rank_for<Key>;
    const sort_arrays &arrays;
    piece own, next;
    const segment_map<most_to_finish> *segments; // NULL if the piece is one range
    piece_room<Key, by_index> room;

    __device__ int capacity() const { return room.capacity(); }
    __device__ auto *stage() const { return room.words; }
    __device__ uint32_t *counts() const { return room.counts(); }
    __device__ uint16_t *order() const { return (uint16_t *)counts(); }
    __device__ const Key *keys() const { return arrays.keys.at<Key>((side)own.from) + own.start; }

    __device__ void prefetch_next() const
    {
        prefetch_piece(arrays.keys.at<Key>((side)next.from), sizeof(Key), next);
    }

    // Loads the threads' ranks, finds their range, and clears the counts.
    __device__ linear_map<Rank> load_ranks(Rank (&ranks)[finish_rows]) const
    {
        load_rows(ranks, keys(), own.count, (Rank)keys()[0]);
        clear_counts(counts());
        rank_range<Rank> range = {~Rank(0), 0};
        with_known_order<Key>(arrays.order, [&](key_order order) {
#pragma unroll
            for (Rank &rank : ranks)
                rank = rank_of<Key>(order, rank);
        });
        for (Rank rank : ranks)
            range = {min(range.low, rank), max(range.high, rank)};
        range = block_range(range);
        return {range.low, range.high, own.count};
    }

    // Keys alone need no stability in their first pass, so that one takes a wide digit.
    __device__ void sort_ranks_by_radix(const Rank (&ranks)[finish_rows],
                                        linear_map<Rank> map) const
    {
        const int first_bits = 31 - __clz(capacity()), bits = 8 * sizeof(Rank) - map.shift;
        auto low_bits = [&](Rank rank) { return uint32_t(rank - map.low) % (1u << first_bits); };
        find_bin_starts(ranks, own.count, low_bits, counts());
        drop_into_bins(ranks, own.count, low_bits, counts(), stage());
#pragma unroll 1
        for (int shift = first_bits; shift < bits; shift += 8)
            radix_pass(stage(), own.count, {counts()},
                       [&](Rank rank) { return uint32_t((rank - map.low) >> shift) % most_bins; });
    }

    // Sorts keys alone, in the threads' rows.
    __device__ void sort_ranks(Rank (&ranks)[finish_rows], linear_map<Rank> map) const
    {
        auto drop_unless_crowded = [&](auto position_of) {
            auto bin_of = [&](Rank rank) { return __umulhi(position_of(rank), map.scale); };
            if (find_bin_starts(ranks, own.count, bin_of, counts()))
                return false;
            drop_into_bins(ranks, own.count, bin_of, counts(), stage());
            return true;
        };
        const bool narrow = (map.high - map.low) >> (31 - __clz(capacity())) == 0;
        if (!narrow && with_positions<Key>(map, arrays.order, drop_unless_crowded)) {
            prefetch_next();
            settle(ranks, stage(), own.count, (Rank *)counts());
            store_run(stage(), ranks);
            __syncwarp();
        } else {
            if (!narrow) {
                clear_counts(counts());
                __syncthreads();
            }
            sort_ranks_by_radix(ranks, map);
            prefetch_next();
        }
#pragma unroll
        for (int row = 0; row < finish_rows; row++)
            ranks[row] = stage()[item_in_row<finish_rows>(row)];
    }

    __device__ void write_keys(const Rank (&ranks)[finish_rows]) const
    {
        Key *out = arrays.keys.at<Key>(in_output) + own.start + item_in_row<finish_rows>(0);
        with_known_order<Key>(arrays.order, [&](key_order order) {
            for_own_rows<finish_rows>(
                own.count, [&](int row) { out[row * warp_size] = key_of<Key>(order, ranks[row]); });
        });
    }

    // Each segment has as many bins as items, in its own stretch of the piece.
    template <class Position>
    __device__ void make_words(uint64_t (&words)[finish_rows], const Rank (&ranks)[finish_rows],
                               linear_map<Rank> map, Position position_of) const
    {
        auto make = [&](int row, uint32_t start, uint32_t scale) {
            uint64_t stretched = (uint64_t)map.stretch(ranks[row]) << (64 - 8 * sizeof(Rank));
            uint64_t bin = start + __umulhi(position_of(ranks[row]), scale);
            words[row] = bin << (64 - bin_bits) | stretched >> (64 - rank_bits) << index_bits |
                         (uint32_t)item_in_row<finish_rows>(row);
        };
        if (!segments) {
#pragma unroll
            for (int row = 0; row < finish_rows; row++)
                make(row, 0, map.scale);
            return;
        }
        constexpr int fraction_bits = 16;
        const uint32_t per_item = linear_map<Rank>(map.low, map.high, 1 << fraction_bits).scale;
#pragma unroll
        for (int row = 0; row < finish_rows; row++) {
            uint32_t item = item_in_row<finish_rows>(row), start = segments->start_of(item);
            make(row, start, (segments->end_of(item) - start) * per_item >> fraction_bits);
        }
    }

    // Whether two neighbours agree in all the bits that their words kept of their ranks.
    __device__ bool any_in_doubt(const uint64_t (&run)[finish_rows]) const
    {
        stage()[threadIdx.x] = run[finish_rows - 1];
        __syncthreads();
        uint64_t previous = threadIdx.x > 0 ? stage()[threadIdx.x - 1] : ~uint64_t(0);
        bool doubt = false;
        for (int i = 0; i < finish_rows; i++) {
            doubt |=
                (run[i] ^ previous) >> index_bits == 0 && threadIdx.x * finish_rows + i < own.count;
            previous = run[i];
        }
        return __syncthreads_or(doubt);
    }

    // Leaves the items' order in order(); or gives false.
    __device__ bool sort_words(const Rank (&ranks)[finish_rows], linear_map<Rank> map) const
    {
        uint64_t words[finish_rows];
        with_positions<Key>(map, arrays.order,
                            [&](auto position_of) { make_words(words, ranks, map, position_of); });
        auto bin_of = [](uint64_t word) { return uint32_t(word >> (64 - bin_bits)); };
        if (find_bin_starts(words, own.count, bin_of, counts()))
            return false;
        drop_into_bins(words, own.count, bin_of, counts(), stage());
        prefetch_piece(arrays.values.at<char>((side)own.from), arrays.value_size, own);
        settle(words, stage(), own.count, (uint64_t *)counts());
        if (8 * (int)sizeof(Rank) - map.shift > rank_bits && any_in_doubt(words))
            return false;
        for (uint64_t &word : words)
            word %= 1 << index_bits;
        store_run(order(), words);
        return true;
    }

    // Always leaves the items' order in order(): passes over the ranks' bytes, then the segments'.
    __device__ void sort_by_radix(linear_map<Rank> map) const
    {
        Rank *offsets = (Rank *)stage();
        const placer<true> placing = {(uint32_t *)(order() + capacity())};
        const int bytes = map.low == map.high ? 0 : sizeof(Rank) - map.shift / 8;
#pragma unroll 6
        for (uint32_t item = threadIdx.x; item < own.count; item += blockDim.x) {
            if (bytes > 0)
                offsets[item] = rank_of<Key>(arrays.order, keys()[item]) - map.low;
            order()[item] = item;
        }
        __syncthreads();
        const int passes = bytes + (segments ? pieces_of(index_bits, 8) : 0);
#pragma unroll 1
        for (int pass = 0; pass < passes; pass++) {
            if (pass == bytes) {
                for (uint32_t item = threadIdx.x; item < own.count; item += blockDim.x)
                    offsets[item] = segments->start_of(item);
                __syncthreads();
            }
            // The digit is not loaded as a byte: CUDA 12.0's ptxas then puts it in half of a
            // register, and indexes with the whole.
            const int shift = 8 * (pass < bytes ? pass : pass - bytes);
            radix_pass(order(), own.count, placing,
                       [&](uint32_t item) { return uint32_t(offsets[item] >> shift) % most_bins; });
        }
    }

    // The piece passes through the stage, since the output may be where it lies now.
    template <class T>
    __device__ void gather(const array_copies &copies) const
    {
        const T *from = copies.at<T>((side)own.from);
        T *staged = (T *)stage(), *out = copies.at<T>(in_output) + own.start;
        if (from) {
            rank_for<T> items[finish_rows];
            load_rows(items, from + own.start, own.count);
            __syncthreads();
#pragma unroll
            for (int row = 0; row < finish_rows; row++)
                staged[item_in_row<finish_rows>(row)] = items[row];
        }
        __syncthreads();
        out += item_in_row<finish_rows>(0);
        const uint16_t *items = order() + item_in_row<finish_rows>(0);
        const int count = (int)min(own.count, arrays.most_written);
        if (from)
            for_own_rows<finish_rows>(
                count, [&](int row) { out[row * warp_size] = staged[items[row * warp_size]]; });
        else
#pragma unroll 6
            for (int i = 0; i < finish_rows * warp_size && item_in_row<finish_rows>(0) + i < count;
                 i += warp_size)
                out[i] = items[i] - (segments ? segments->start_of(items[i]) : 0);
    }

    __device__ void finish_keys() const
    {
        Rank ranks[finish_rows];
        const linear_map<Rank> map = load_ranks(ranks);
        if (map.low != map.high)
            sort_ranks(ranks, map);
        else
            prefetch_next();
        write_keys(ranks);
    }

    __device__ void finish_by_index() const
    {
        Rank ranks[finish_rows];
        const linear_map<Rank> map = load_ranks(ranks);
        if (map.low == map.high && own.from == in_output && !segments)
            return prefetch_next();
        // One radix pass is quicker than the words; and a narrow range would crowd their bins.
        const Rank values = map.high - map.low;
        const bool narrow = !segments && (values < most_bins || values < own.count / most_in_bin);
        if (narrow || map.low == map.high || !sort_words(ranks, map))
            sort_by_radix(map);
        if (arrays.wants_keys)
            gather<Key>(arrays.keys);
        prefetch_next();
        if (arrays.value_size)
            with_width(arrays.value_size,
                       [&](auto value) { gather<decltype(value)>(arrays.values); });
    }

    __device__ void finish() const
    {
        if constexpr (by_index)
            finish_by_index();
        else
            finish_keys();
    }
};

// What one launch finishes. Without a list of pieces there is just the piece `only`.
template <class Rank>
struct finish_work {
    piece only;
    const piece *pieces;
    const uint32_t *piece_count;
    segment_windows windows; // if the pieces are those of windows, with many segments each
    work_lists<Rank> lists;
    int levels; // unless 0, the buckets that outlast these are sorted too
};

// Blocks take the pieces in turn.
template <class Key, bool by_index, class Rank = rank_for<Key>>
__global__ __launch_bounds__(2 * most_threads) void finish_pieces(sort_arrays arrays,
                                                                  finish_work<Rank> work)
{
    __shared__ segment_map<by_index ? most_to_finish : warp_size> starts;
    wait_for_earlier_kernels();
    const uint32_t count = work.pieces ? *work.piece_count : 1;
    piece next = work.pieces && blockIdx.x < count ? work.pieces[blockIdx.x] : work.only;
    arrays.order.ties &= by_index;
    for (size_t index = blockIdx.x; index < count; index += gridDim.x) {
        piece_sorter<Key, by_index> sorter = {arrays, next};
        next = sorter.next = index + gridDim.x < count ? work.pieces[index + gridDim.x] : piece{};
        if (sorter.own.count == 0)
            continue;
        if constexpr (by_index) {
            if (work.windows.count) {
                starts.fill(work.windows.table, work.windows.segments[index], sorter.own);
                sorter.segments = held_in_register(&starts);
            }
        }
        sorter.finish();
        __syncthreads();
    }
    const uint32_t leftovers = work.levels ? work.lists.bucket_count(work.levels) : 0;
#pragma unroll 1
    for (uint32_t index = blockIdx.x; index < leftovers; index += gridDim.x) {
        const bucket<Rank> &own = work.lists.buckets(work.levels)[index];
        sort_by_bytes<Key>(arrays, own.start, own.start + own.count,
                           work.lists.source_of(work.levels));
        __syncthreads();
    }
}

} // namespace upsw
