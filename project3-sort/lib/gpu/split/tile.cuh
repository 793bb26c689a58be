// Moving one tile's items to their bins. The tile is first put in digit order in shared memory, so
// that each bin's items leave together. What that costs is the partly written sector at either end
// of each bin's run, so a tile is as long as registers and shared memory allow.
#pragma once

#include "lib/gpu/placing.cuh"

#include <algorithm>

namespace upsw
{

constexpr int sector_bytes = 32;

// One tile's journey from one copy of the arrays to another. What is needed late stays in memory:
// in a register it would be spilled, and the spill would wait behind all of the keys' loads.
struct tile_move {
    side from, to;
    const uint64_t &segment_start; // for items that leave the input, and are given their indices
    const int &bins;               // the items of later bins are dropped
    bool drops_most;
    bool stays_whole; // the bins leave together, as if they were all bin 0
};

// The staged items of a bin that is not empty.
struct alignas(16) staged_run {
    int64_t shift; // from a place on the stage to its target
    int end;
};

// A block's shared memory: these, the placer's counters, and then the stage.
template <bool stable>
struct tile_room {
    staged_run runs[most_bins];
    alignas(16) int run_count;
    int leaving; // how many of the staged items are written

    __host__ __device__ static size_t bytes_before_stage(int threads)
    {
        return sizeof(tile_room) +
               placer<stable>::copies(threads) * placer<stable>::stride * sizeof(uint32_t);
    }
    static size_t bytes(int threads, size_t tile_size, size_t key_size, size_t value_size)
    {
        return bytes_before_stage(threads) + tile_size * std::max(key_size, value_size);
    }
    __device__ uint32_t *counters() { return (uint32_t *)(this + 1); }
    __device__ void *stage() { return (char *)this + bytes_before_stage(blockDim.x); }
};

// Small numbers, several to a register. They are put in order, from index 0 on.
template <int count, int bits>
struct packed {
    static constexpr int per_word = 32 / bits;
    uint32_t words[count / per_word];

    __device__ uint32_t operator[](int i) const
    {
        return words[i / per_word] >> i % per_word * bits & ((1u << bits) - 1);
    }
    __device__ void put(int i, uint32_t number)
    {
        uint32_t &word = words[i / per_word];
        word = i % per_word ? word + (number << i % per_word * bits) : number;
        if (i % per_word == per_word - 1)
            word = opaque(word);
    }
};

// The rows of 8-byte values that a thread can hold beside their places.
constexpr int most_wide_rows = 16;

// The warps share a tile evenly, in rows of 32 neighbouring items.
template <class Key, bool stable, int most_rows>
struct tile_mover {
    static constexpr uint32_t nowhere = 0xffff; // the place of an item that is dropped
    const sort_arrays &arrays;
    const piece tile;
    const int rows = (tile.count + blockDim.x - 1) / blockDim.x;
    const int first = warp_index() * rows * warp_size + lane_index();
    const int left = min((int)tile.count - first, rows *warp_size);
    tile_room<stable> &room = *dynamic_shared<tile_room<stable>>();
    const placer<stable> placing = {room.counters()};

    rank_for<Key> keys[most_rows];
    packed<most_rows, 8> digits;
    packed<most_rows, 16> places;

    template <class T>
    __device__ T *stage() const
    {
        return (T *)room.stage();
    }

    // Calls `visit(row, whether this lane has an item in it)`.
    template <int limit = most_rows, class Visit>
    __device__ void for_rows(Visit visit) const
    {
        for_first_rows<limit, 1>(rows, [&](int row) { visit(row, row * warp_size < left); });
    }

    __device__ void load_keys(side from)
    {
        const Key *own = arrays.keys.at<Key>(from) + tile.start + first;
#pragma unroll
        for (int row = 0; row < most_rows; row++)
            keys[row] = row * warp_size < left ? own[row * warp_size] : 0;
    }

    // Each warp writes its share of the stage. Its lanes line up with the sectors of each run's
    // target, so that no sector inside a run is written in two parts.
    template <class T>
    __device__ void write_stage(T *to) const
    {
        int from = first - lane_index();
        const int end = min(from + rows * warp_size, room.leaving);
        unsigned runs_before = 0;
#pragma unroll 1
        for (int run = lane_index(); run < room.run_count; run += warp_size)
            runs_before += room.runs[run].end <= from;
        const staged_run *next = room.runs + warp_reduce(runs_before, sum<unsigned>());
        while (from < end) {
            const staged_run run = *next++;
            const int stop = min(run.end, end);
            T *target = to + run.shift;
            int item = from - int((uintptr_t)(target + from) % sector_bytes / sizeof(T));
#pragma unroll 1
            for (item += lane_index(); item < stop; item += 2 * warp_size) {
                const int second = item + warp_size;
                const T a = stage<T>()[max(item, 0)], b = stage<T>()[min(second, stop - 1)];
                if (item >= from)
                    target[item] = a;
                if (second < stop)
                    target[second] = b;
            }
            from = stop;
        }
    }

    __device__ void stage_keys(const tile_move &move)
    {
        const uint32_t leaving = room.leaving;
        auto drop = [&](int row, bool has, uint32_t place) {
            const bool leaves = has && (!stable || place < leaving);
            if (leaves)
                stage<Key>()[place] = (Key)keys[row];
            if (stable)
                places.put(row, leaves ? place : nowhere);
        };
        if (stable && move.drops_most) {
            for_rows([&](int row, bool has) {
                const bool wanted = __any_sync(all_lanes, (int)digits[row] < move.bins);
                drop(row, has, wanted ? placing.take_place(digits[row]) : leaving);
            });
        } else {
            for_rows([&](int row, bool has) {
                drop(row, has, placing.take_place(has || stable ? digits[row] : placing.no_bin));
            });
        }
    }

    template <class Value, class Write>
    __device__ void move_values(const tile_move &move, Write write) const
    {
        constexpr int limit =
            sizeof(Value) == 8 && most_rows > most_wide_rows ? most_wide_rows : most_rows;
        rank_for<Value> values[limit];
        const Value *from = arrays.values.at<Value>(move.from);
        const Value index = tile.start - move.segment_start + first;
        const Value *own = from + tile.start + first;
        const int loaded = from ? left : 0;
#pragma unroll
        for (int row = 0; row < limit; row++)
            values[row] = row * warp_size < loaded ? own[row * warp_size] : index + row * warp_size;
        __syncthreads(); // the keys have left the stage
        for_rows<limit>([&](int row, bool) {
            if (places[row] != nowhere)
                stage<Value>()[places[row]] = (Value)values[row];
        });
        __syncthreads();
        write(arrays.values.at<Value>(move.to), false);
    }

    // Once the keys are loaded. `find(take)` calls `take(row, digit)` for the rows in order, and
    // `reserve(bin, span)` gives the place for this tile's share of a bin. A barrier precedes
    // each. Gives thread d the span of bin d.
    template <class Find, class Reserve>
    __device__ bin_span run(const tile_move &move, Find find, Reserve reserve)
    {
        return run(move, find, reserve, [&](auto *to, bool) { write_stage(to); });
    }

    // The same, where `write(target array, whether it is the keys)` empties the stage.
    template <class Find, class Reserve, class Write>
    __device__ bin_span run(const tile_move &move, Find find, Reserve reserve, Write write)
    {
        const int bin = threadIdx.x;
        placing.clear();
        __syncthreads();
        find([&](int row, unsigned digit) {
            digits.put(row, digit);
            placing.count(row * warp_size < left ? digit : placing.no_bin);
        });
        __syncthreads();

        const bin_span span = placing.close();
        const bin_span sent = move.stays_whole ? bin_span{0, tile.count, 0} : span;
        const bool leaves = bin < move.bins && sent.count > 0;
        const uint64_t target = leaves ? reserve(bin, sent) : 0;
        if (leaves)
            room.runs[sent.ordinal].end = sent.start + sent.count;
        if (bin == move.bins - 1) {
            room.run_count = sent.ordinal + leaves;
            room.leaving = sent.start + sent.count;
        }
        if (stable)
            prefetch_piece(arrays.values.at<char>(move.from), arrays.value_size, tile);
        __syncthreads();

        stage_keys(move);
        if (leaves)
            room.runs[sent.ordinal].shift = target - sent.start;
        __syncthreads();
        write(arrays.keys.at<Key>(move.to), true);
        if constexpr (stable)
            if (arrays.value_size)
                with_width(arrays.value_size,
                           [&](auto value) { move_values<decltype(value)>(move, write); });
        return span;
    }
};

} // namespace upsw
