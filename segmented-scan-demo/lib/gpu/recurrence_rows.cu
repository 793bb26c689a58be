// Recurrences along many rows, and their gradients. A warp walks down one row, so nothing waits for
// another warp. In each round of the walk a lane has one vector.
#include "affine.cuh"
#include "lib/segmented_job.h"

#include <upsweep/device/scan.cuh>

using namespace upsw;

constexpr int block_size = 128, rounds = 4; // that are read together

// The map from x to factor * x + term. Where no factor exceeds 1, a double needs no exponent of its
// own: a product that underflows would have left nothing of any float.
struct decay {
    double factor, term;

    __device__ double of(double x) const { return fma(factor, x, term); }
};

struct decays_in_turn {
    __device__ decay operator()(decay earlier, decay later) const
    {
        return {earlier.factor * later.factor, later.of(earlier.term)};
    }
};

template <class T>
struct row_job {
    const uint4 *factors, *in, *results; // as in recurrence_parts
    const T *starts;
    uint4 *out, *of_factors;
    size_t rows;
    int vectors; // in a row
};

// One lane's share of a round. Going back, the value is what a term passes to the one before it.
template <class T, bool reversed, bool goes_back>
struct lane_run {
    using vector = pack<T, T>;
    uint4 factors, in, results; // halves would be unpacked at once, and so wait for their loads
    uint32_t next_results;      // the word that follows those

    __device__ static int at(int turn) { return directed(reversed, turn, vector::size); }
    __device__ static float item_of(uint4 items, int turn)
    {
        return bit_cast<vector>(items).items[at(turn)];
    }
    __device__ float factor(int turn) const { return item_of(factors, turn); }

    // Calls visit(turn, its output), and gives the value after the run.
    template <class Visit>
    __device__ float walk(float value, Visit visit) const
    {
#pragma unroll
        for (int turn = 0; turn < vector::size; turn++) {
            const float item = item_of(in, turn);
            const float output = goes_back ? value + item : fmaf(factor(turn), value, item);
            visit(turn, output);
            value = goes_back ? factor(turn) * output : output;
        }
        return value;
    }
    __device__ float walk(float value) const
    {
        return walk(value, [](int, float) {});
    }

    // Gives the value before this lane's run, and takes `carried` past the whole warp's.
    __device__ float scan_lanes(float &carried) const
    {
        const float from_zero = walk(0);
        decay own = {1, from_zero};
        float greatest = 0;
#pragma unroll
        for (int turn = 0; turn < vector::size; turn++) {
            own.factor *= factor(turn);
            greatest = fmaxf(greatest, fabsf(factor(turn)));
        }
        float before = carried;
        if (__all_sync(all_lanes, greatest <= 1 && fabsf(from_zero + carried) < INFINITY)) {
            const float after = (float)warp_inclusive_scan(own, decays_in_turn()).of(carried);
            const float earlier = from_earlier_lane(after, 1);
            carried = from_lane(after, warp_size - 1);
            return lane_index() > 0 ? earlier : before;
        }
        // Otherwise the lanes take turns, which needs no product of factors.
#pragma unroll 1
        for (int lane = 0; lane < warp_size; lane++) {
            before = lane == lane_index() ? carried : before;
            carried = from_lane(walk(carried), lane);
        }
        return before;
    }

    __device__ void store(const row_job<T> &job, size_t place, float before) const
    {
        vector out, of_factors;
        walk(before, [&](int turn, float output) {
            const uint4 next = {next_results, 0, 0, next_results};
            const float earlier =
                item_of(turn + 1 < vector::size ? results : next, (turn + 1) % vector::size);
            out.items[at(turn)] = T(output);
            of_factors.items[at(turn)] = T(output * earlier);
        });
        job.out[place] = bit_cast<uint4>(out);
        if (goes_back)
            job.of_factors[place] = bit_cast<uint4>(of_factors);
    }
};

template <class T, bool reversed, bool goes_back>
__global__ static void __launch_bounds__(block_size) walk_rows(row_job<T> job)
{
    using run = lane_run<T, reversed, goes_back>;
    constexpr int step = rounds * warp_size;
    // Going back, the last rows come first, as L2 may still hold their results.
    const size_t row = directed(goes_back, thread_index() / warp_size, job.rows);
    auto place_of = [&](int turn) {
        return row * job.vectors + directed(reversed, turn, job.vectors);
    };
    wait_for_earlier_kernels();
    if (row >= job.rows)
        return;
    float carried = job.starts ? float(job.starts[row]) : 0;
#pragma unroll 1
    for (int first = 0; first < job.vectors; first += step) {
        run runs[rounds] = {};
#pragma unroll
        for (int round = 0; round < rounds; round++) {
            const int turn = first + round * warp_size + lane_index();
            if (turn >= job.vectors)
                continue;
            runs[round].factors = job.factors[place_of(turn)];
            runs[round].in = job.in[place_of(turn)];
            if (goes_back)
                runs[round].results = job.results[place_of(turn)];
            if (goes_back && turn + 1 < job.vectors)
                runs[round].next_results = reversed ? job.results[place_of(turn + 1)].w
                                                    : job.results[place_of(turn + 1)].x;
        }
#pragma unroll
        for (int round = 0; round < rounds; round++) {
            const int turn = first + round * warp_size + lane_index();
            if (turn - lane_index() >= job.vectors)
                break;
            const float before = runs[round].scan_lanes(carried);
            if (turn < job.vectors)
                runs[round].store(job, place_of(turn), before);
        }
    }
}

template <class T, bool goes_back>
static upsw_status run(upsw_context *ctx, const segmented_job *job)
{
    const recurrence_parts parts = job->recurrence;
    const row_job<T> rows = {
        (const uint4 *)parts.factors, (const uint4 *)job->in.data,
        (const uint4 *)parts.results, (const T *)parts.starts,
        (uint4 *)job->out.data,       (uint4 *)parts.of_factors,
        job->table.segment_count,     int(job->table.row_length / pack<T, T>::size)};
    const auto kernel =
        job->reversed ? walk_rows<T, true, goes_back> : walk_rows<T, false, goes_back>;
    return launch(ctx, thread_for_each(rows.rows * warp_size, block_size, true), kernel, rows);
}

bool upsw_has_many_rows(const upsw_context *ctx, const segmented_job *job)
{
    const size_t least_warps = 12, longest = 1 << 30; // for each multiprocessor; in bytes
    const recurrence_parts parts = job->recurrence;
    const size_t row_bytes = job->table.row_length * upsw_type_size(job->in.type);
    const uintptr_t addresses = (uintptr_t)parts.factors | (uintptr_t)job->in.data |
                                (uintptr_t)parts.results | (uintptr_t)job->out.data |
                                (uintptr_t)parts.of_factors;
    return job->segments.kind == UPSW_BY_ROWS && parts.per_record == 1 &&
           job->in.type != UPSW_F64 && (addresses | row_bytes) % vector_bytes == 0 &&
           row_bytes >= warp_size * vector_bytes && row_bytes <= longest &&
           job->table.segment_count >= least_warps * upsw_card_of(ctx).multiprocessors;
}

upsw_status upsw_recur_rows_cuda(upsw_context *ctx, const segmented_job *job)
{
    return with_float(job->in.type, [&](auto item) {
        using T = std::conditional_t<sizeof item == 8, float, decltype(item)>; // never f64
        return job->recurrence.results ? run<T, true>(ctx, job) : run<T, false>(ctx, job);
    });
}
