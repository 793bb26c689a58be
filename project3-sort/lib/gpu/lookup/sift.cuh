// Sifting a segment for nth: the sort's counting pass, and then a copy of only the bins that hold a
// wanted place. The copy keeps the keys' order, so a stable sort of it settles their ties.
//
// A block has one chunk of one segment. If that is the whole segment, it takes all three steps in
// one launch, and reads the keys from L2 the second time.
#pragma once

#include "lib/gpu/split/count.cuh"

namespace upsw
{

constexpr int most_sifted_places = 64, keys_per_bin = 256, kept_bits = 40;

enum sift_steps { count_bins = 1, choose_bins = 2, copy_bins = 4 };

struct chosen_bins {
    uint64_t start; // of the segment's copy
    uint32_t words[most_bins / warp_size];

    __device__ bool has(unsigned bin) const
    {
        return words[bin / warp_size] >> bin % warp_size & 1;
    }
};

struct sift_plan {
    sort_job job; // its outputs get the copies
    uint32_t seed, chunks;
    uint32_t *chunk_counts; // most_bins for each chunk
    chosen_bins *chosen;    // for each segment

    // The copies lie in the order in which they were asked for. The ticket holds how many there
    // are, above the count of their keys.
    unsigned long long *ticket;
    uint64_t *offsets;
    uint64_t *sources; // for each place of each segment: where it is, once the copies are sorted

    int place_count;
    uint64_t places[most_sifted_places];
};

// Thread d brings the count of bin d.
__device__ inline void choose(const sift_plan &plan, size_t segment, uint64_t count,
                              chosen_bins &chosen)
{
    const scanned<uint64_t> all = block_scan(count, sum<uint64_t>());
    bool wanted = false;
    for (int i = 0; i < plan.place_count; i++)
        wanted |= plan.places[i] - all.before < count;
    const unsigned word = __ballot_sync(all_lanes, wanted);
    if (lane_index() == 0 && threadIdx.x < most_bins)
        chosen.words[warp_index()] = word;
    __syncthreads();
    const scanned<uint64_t> kept = block_scan(wanted ? count : 0, sum<uint64_t>());
    if (threadIdx.x == 0) {
        const uint64_t ticket = atomicAdd(plan.ticket, 1ull << kept_bits | kept.total);
        chosen.start = ticket % (1ull << kept_bits);
        plan.offsets[(ticket >> kept_bits) + 1] = chosen.start + kept.total;
    }
    __syncthreads();
    uint64_t *sources = plan.sources + segment * plan.place_count;
    for (int i = 0; i < plan.place_count && wanted; i++)
        if (const uint64_t within = plan.places[i] - all.before; within < count)
            sources[i] = chosen.start + kept.before + within;
}

// Where the copy of a chunk begins.
__device__ inline uint64_t start_of_chunk(const uint32_t *counts, unsigned chunk,
                                          const chosen_bins &chosen)
{
    uint64_t own = 0;
    for (unsigned earlier = threadIdx.x; earlier < chunk; earlier += blockDim.x)
        for (int word = 0; word < most_bins / warp_size; word++)
            for (uint32_t bins = chosen.words[word]; bins; bins &= bins - 1)
                own += counts[earlier * most_bins + word * warp_size + __ffs(bins) - 1];
    return chosen.start + block_scan(own, sum<uint64_t>()).total;
}

// A few bins are told sooner by their ranks than by their digits.
template <class Key, class Rank = rank_for<Key>>
struct chosen_ranks {
    static constexpr int most = 6;
    int count; // of the chosen bins; above `most`, the rest is not set
    Rank low[most], span[most];

    // The whole block calls, and a barrier must follow.
    __device__ void find(const chosen_bins &chosen, digit_rule<Rank> rule,
                         const digit_table<Rank> &table, const Rank *splitters)
    {
        const int bin = threadIdx.x;
        const bool wanted = bin < most_bins && chosen.has(bin);
        const scanned<uint32_t> bins = block_scan((uint32_t)wanted, sum<uint32_t>());
        if (bin == 0)
            count = bins.total;
        auto last_of = [&](int each) {
            if (rule.kind != by_splitters)
                return last_rank_of<Key>(rule, table, each);
            return each < rule.bins - 1 ? splitters[each] : ~Rank(0);
        };
        if (wanted && bins.total <= most) {
            low[bins.before] = bin > 0 ? last_of(bin - 1) + 1 : 0;
            span[bins.before] = last_of(bin) - low[bins.before];
        }
    }
};

// Copies those of `count` keys, from index `first` of their segment on, that lie in chosen bins. It
// gives how many.
template <class Key, class Rank>
__device__ uint32_t copy_chosen(const sort_job &job, const Key *keys, size_t first, int count,
                                digit_rule<Rank> rule, const digit_table<Rank> &table,
                                const chosen_bins &chosen, const chosen_ranks<Key> &ranks,
                                uint64_t target)
{
    constexpr int rows = count_rows<Key, false>;
    Rank own[rows];
    load_rows(own, keys + first, count);
    unsigned kept = 0;
    const key_order order = {job.order.flip, job.order.infinity, true};
    if (ranks.count > ranks.most) {
        find_digits<Key>(own, rows, order, rule, table,
                         [&](int row, unsigned digit) { kept |= chosen.has(digit) << row; });
    } else {
        with_known_order<Key>(order, [&](key_order known) {
            for (Rank &each : own)
                each = rank_of<Key>(known, each);
        });
#pragma unroll 1
        for (int i = 0; i < ranks.count; i++)
            for (int row = 0; row < rows; row++)
                kept |= own[row] - ranks.low[i] <= ranks.span[i] ? 1u << row : 0;
    }
    kept &= bits_below((count - item_in_row<rows>(0) + warp_size - 1) / warp_size);
    __syncthreads();
    const scanned<uint32_t> threads = block_scan((uint32_t)__popc(kept), sum<uint32_t>());
    target += from_lane(threads.before, 0);

    // A lane's copy waits until the lane has another, so that the warp's reads overlap.
    int waiting = -1;
    uint32_t place = 0, done = 0;
    auto copy_waiting = [&] {
        if (waiting < 0)
            return;
        const size_t index = first + item_in_row<rows>(waiting);
        ((Key *)job.keys_out)[target + place] = keys[index];
        if (job.value_size)
            with_width(job.value_size, [&](auto value) {
                ((decltype(value) *)job.values_out)[target + place] = index;
            });
        waiting = -1;
    };
#pragma unroll 1
    for (unsigned row; (row = warp_min(uint32_t(__ffs(kept) - 1))) < rows;) {
        const bool has = kept >> row & 1;
        if (__any_sync(all_lanes, has && waiting >= 0))
            copy_waiting();
        const unsigned lanes = __ballot_sync(all_lanes, has);
        if (has) {
            waiting = row;
            place = done + lanes_before(lanes);
        }
        kept &= ~(1u << row);
        done += __popc(lanes);
    }
    copy_waiting();
    return threads.total;
}

template <class Key, class Rank = rank_for<Key>>
__global__ __launch_bounds__(most_threads, 2) void sift(const __grid_constant__ sift_plan plan,
                                                        int steps)
{
    __shared__ Rank sample[most_samples], splitters[most_bins];
    __shared__ digit_table<Rank> table;
    __shared__ uint32_t counts[most_bins];
    __shared__ chosen_bins chosen;
    __shared__ chosen_ranks<Key> ranks;
    const unsigned bin = threadIdx.x, blocks = steps == choose_bins ? 1 : plan.chunks;
    const unsigned segment = blockIdx.x / blocks, chunk = blockIdx.x % blocks;
    uint32_t *saved = plan.chunk_counts + (size_t)segment * plan.chunks * most_bins;
    if (bin < most_bins)
        counts[bin] = 0;
    wait_for_earlier_kernels();
    if (steps == choose_bins) {
        uint64_t total = 0;
#pragma unroll 16
        for (unsigned i = 0; i < plan.chunks; i++)
            total += bin < most_bins ? saved[i * most_bins + bin] : 0;
        return choose(plan, segment, total, plan.chosen[segment]);
    }

    const sort_job &job = plan.job;
    const key_order order = {job.order.flip, job.order.infinity, true};
    const size_t start = upsw_offset_at(job.segments, segment);
    const size_t count = upsw_offset_at(job.segments, segment + 1) - start;
    const size_t step = count_rows<Key, false> * blockDim.x;
    const size_t size = pieces_of(count, plan.chunks * step) * step;
    const size_t first = chunk * size, end = min(first + size, count);
    const Key *keys = (const Key *)job.keys_in + start;
    const int bins = (int)min(max(count / keys_per_bin, (size_t)16), (size_t)most_bins);
    const size_t sampled = max(count, (size_t)1); // by a count of 0, the array still has a key
    const digit_rule<Rank> rule =
        choose_digit<Key, Rank>({keys, sampled, sampled, order, plan.seed}, bins, sample, splitters,
                                table, most_bins, counts);
    __syncthreads();

    if (steps & count_bins) {
        for (size_t next = first; next < end; next += step)
            count_tile<Key, false>(keys + next, (int)min(step, end - next), order, rule, table,
                                   counts, nullptr);
        __syncthreads();
    }
    uint64_t target;
    if (steps == count_bins) {
        if (bin < most_bins)
            saved[chunk * most_bins + bin] = counts[bin];
        return;
    }
    if (steps == copy_bins) {
        if (threadIdx.x == 0)
            chosen = plan.chosen[segment];
        __syncthreads();
        target = start_of_chunk(saved, chunk, chosen);
    } else {
        choose(plan, segment, bin < most_bins ? counts[bin] : 0, chosen);
        target = chosen.start;
    }
    __syncthreads();
    ranks.find(chosen, rule, table, splitters);
    __syncthreads();
    for (size_t next = first; next < end; next += step)
        target += copy_chosen(job, keys, next, (int)min(step, end - next), rule, table, chosen,
                              ranks, target);
}

} // namespace upsw
