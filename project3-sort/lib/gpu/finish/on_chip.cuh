// Two ways for a block to sort a piece in shared memory. The quick one drops the items into about
// as many bins as there are items, and settles each bin by exchanging neighbours. The other, for
// keys that crowd into a few bins, is a stable radix sort.
#pragma once

#include "lib/gpu/network.cuh"
#include "lib/gpu/placing.cuh"

namespace upsw
{

// Even, for the exchanges; and twice an odd number, so that threads' runs of 18 can be read in
// pairs without bank conflicts. 512 threads then hold two of the 4,096-key bins that 2^28 keys
// give.
constexpr int finish_rows = 18;

// Past this many items in one bin, the radix sort is quicker than the exchanges.
constexpr int most_in_bin = 48;

template <class T>
struct alignas(2 * sizeof(T)) two {
    T first, second;
};

// A thread's run of neighbouring items, to and from shared memory.
template <class T>
__device__ void load_run(T (&run)[finish_rows], const T *all)
{
    for (int i = 0; i < finish_rows; i += 2) {
        two<T> pair = *(const two<T> *)(all + threadIdx.x * finish_rows + i);
        run[i] = pair.first;
        run[i + 1] = pair.second;
    }
}

template <class T, class Wide>
__device__ void store_run(T *all, const Wide (&run)[finish_rows])
{
    for (int i = 0; i < finish_rows; i += 2)
        *(two<T> *)(all + threadIdx.x * finish_rows + i) = {T(run[i]), T(run[i + 1])};
}

__device__ inline void clear_counts(uint32_t *counts)
{
    const uint32_t zeros[finish_rows] = {};
    store_run(counts, zeros);
}

// The first half of a counting sort of the threads' rows: turns `counts`, from zeros, into the
// start of each bin. Gives whether some bin is crowded.
template <class Word, class Bin>
__device__ bool find_bin_starts(const Word (&words)[finish_rows], int count, Bin bin_of,
                                uint32_t *counts)
{
    for_own_rows<finish_rows>(count, [&](int row) { atomicAdd(&counts[bin_of(words[row])], 1); });
    __syncthreads();

    two<uint32_t> *own = (two<uint32_t> *)(counts + threadIdx.x * finish_rows);
    uint32_t total = 0, most = 0;
    for (int i = 0; i < finish_rows / 2; i++) {
        two<uint32_t> pair = own[i];
        total += pair.first + pair.second;
        most = max(most, max(pair.first, pair.second));
    }
    uint32_t next = block_scan(total, sum<uint32_t>()).before;
    for (int i = 0; i < finish_rows / 2; i++) {
        two<uint32_t> pair = own[i];
        own[i] = {next, next + pair.first};
        next += pair.first + pair.second;
    }
    return __syncthreads_or(most > most_in_bin);
}

// The second half. The stage's last run is filled up with words that sort last.
template <class Word, class Bin>
__device__ void drop_into_bins(const Word (&words)[finish_rows], int count, Bin bin_of,
                               uint32_t *starts, Word *staged)
{
    for_own_rows<finish_rows>(
        count, [&](int row) { staged[atomicAdd(&starts[bin_of(words[row])], 1)] = words[row]; });
    if (threadIdx.x < finish_rows && count + threadIdx.x < blockDim.x * finish_rows)
        staged[count + threadIdx.x] = ~Word(0);
    __syncthreads();
}

// Odd-even transposition over the staged items, which leaves each thread's run in registers. A
// round moves an item two places, so a few settle small bins. `ends` is room for four words a
// thread, used in alternate halves so that a round needs only one barrier.
template <class Word>
__device__ void settle(Word (&run)[finish_rows], const Word *staged, int count, Word *ends)
{
    const int last = finish_rows - 1, thread = threadIdx.x;
    const bool has_run = thread * finish_rows < count,
               has_next = (thread + 1) * finish_rows < count;
    load_run(run, staged);
    bool changed = has_run;
#pragma unroll 1
    for (int half = 0;; half ^= 2 * blockDim.x) {
        if (changed)
            for (int i = 0; i < last; i += 2)
                put_in_order(run[i], run[i + 1]);
        Word *firsts = ends + half, *lasts = firsts + blockDim.x;
        firsts[thread] = run[0];
        lasts[thread] = run[last];
        if (!__syncthreads_or(changed))
            return;
        if (!has_run)
            continue;
        Word before = thread > 0 ? lasts[thread - 1] : 0;
        Word after = has_next ? firsts[thread + 1] : ~Word(0);
        changed = put_in_order(before, run[0]) | put_in_order(run[last], after);
        for (int i = 1; i < last; i += 2)
            changed |= put_in_order(run[i], run[i + 1]);
    }
}

// One stable pass over a list in shared memory, by the digit of each item.
template <class T, class Digit>
__device__ void radix_pass(T *list, int count, placer<true> placing, Digit digit_of)
{
    rank_for<T> items[finish_rows];
    load_rows(items, list, count);
    placing.clear();
    __syncthreads();
    for_own_rows<finish_rows>(count, [&](int row) { placing.count(digit_of(items[row])); });
    __syncthreads();
    placing.close();
    __syncthreads();
    const int left = count - item_in_row<finish_rows>(0);
    if (left + lane_index() > 0) {
#pragma unroll
        for (int row = 0; row < finish_rows; row++) {
            uint32_t place = placing.take_place(digit_of(items[row]));
            if (row * warp_size < left)
                list[place] = items[row];
        }
    }
    __syncthreads();
}

} // namespace upsw
