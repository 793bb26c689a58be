// Scans of a small array by offsets. A warp takes each segment, so no block waits for another. Only
// if some segment is too long for that do the warps share out the array, and use the chain.
#include "common/lib/gpu/search.cuh"
#include "lib/segmented_job.h"
#include "restarting.cuh"

#include <algorithm>

using namespace upsw;

constexpr int most_warps = 16;

// A warp's round has so many rows of 32 items: an odd count, so that runs fall in different banks.
template <class Value>
constexpr int round_rows = 64 / sizeof(Value) + 1;

// A warp scans so many items in about the time that the chain takes.
template <class Value>
constexpr size_t most_for_warp = 8 * round_rows<Value> *warp_size;

struct item_range {
    int start, stop;
};

template <class In, class Out, class Op, class Value = value_for<Op>>
struct small_scan {
    const In *in;
    Out *out;
    upsw_offsets table;
    Value initial;
    Op op;
    bool exclusive, reversed;

    // A warp scans a range on from `running`, and gives its last value. The items pass through
    // shared memory, so that lanes read and write side by side but each adds up a run.
    __device__ Value scan(item_range range, Value running, bool writes) const
    {
        constexpr int rows = round_rows<Value>;
        __shared__ Value stages[most_warps][rows * warp_size];
        Value *column = stages[warp_index()] + lane_index();
        Value *run = stages[warp_index()] + lane_index() * rows;
        const int step = reversed ? -warp_size : warp_size;
        int place = reversed ? range.stop - 1 - lane_index() : range.start + lane_index();
        In loaded[rows];
        auto load = [&](int from, int left) {
            const int apart = opaque(step); // or each of its multiples would keep a register
            for (int i = 0; i < rows; i++)
                loaded[i] =
                    i * warp_size < left - lane_index() ? in[from + i * apart] : In(op.identity());
        };
        load(place, range.stop - range.start);
#pragma unroll 1
        for (int left = range.stop - range.start; left > 0; left -= rows * warp_size) {
            for (int i = 0; i < rows; i++)
                column[i * warp_size] = Value(loaded[i]);
            if (left > rows * warp_size)
                load(place + rows * step, left - rows * warp_size);
            __syncwarp();
            Value items[rows], total = op.identity();
            for (int i = 0; i < rows; i++)
                total = op(total, items[i] = run[i]);
            const scanned<Value> in_warp = warp_scan(total, op);
            Value before = op(running, in_warp.before);
            running = op(running, in_warp.total);
            for (int i = 0; i < rows; i++) {
                const Value after = op(before, items[i]);
                run[i] = exclusive ? before : after;
                before = after;
            }
            __syncwarp();
            for (int i = 0; i < rows; i++)
                items[i] = column[i * warp_size];
            const int apart = opaque(step);
            for (int i = 0; i < rows; i++)
                if (writes && i * warp_size < left - lane_index())
                    out[place + i * apart] = Out(items[i]);
            place += rows * step;
        }
        return running;
    }

    __device__ size_t span_of(size_t segment, size_t end) const
    {
        return upsw_offset_at(table, end) - upsw_offset_at(table, segment);
    }

    // The segment of an item if it is long, or else an empty range.
    __device__ item_range long_segment_at(int item) const
    {
        const size_t segment = max(warp_first_segment_from(table, item + 1), size_t(1)) - 1;
        const size_t start = upsw_offset_at(table, segment);
        const size_t stop = upsw_offset_at(table, segment + 1);
        if (!upsw_segment_is_sound(table, segment, start, stop) || (size_t)item >= stop ||
            stop - start <= most_for_warp<Value>)
            return {item, item};
        return {(int)start, (int)stop};
    }

    // A warp's share is too short to hold a long segment. So it has at most the end of one that
    // comes in, and the start of one that goes on.
    __device__ void scan_long_segments(tile_chain chain) const
    {
        chain_link<carry<Value, uint64_t>> link(chain);
        const int count = (int)table.item_count, warps = gridDim.x * blockDim.x / warp_size;
        const int size = (count + warps - 1) / warps;
        const int start =
            min(directed(reversed, int(thread_index() / warp_size), warps) * size, count);
        const int stop = min(start + size, count), first = reversed ? stop - 1 : start;
        const restarting<carry<Value, uint64_t>, Op> join = {op};
        Value from = op.identity();
        bool goes_through = false;
#pragma unroll 1
        for (int turn = 0; turn < 3; turn++) { // the total that goes on, and then the two scans
            const item_range whole = long_segment_at(turn == 1 ? first : start + stop - 1 - first);
            const bool comes_in = reversed ? whole.stop > stop : whole.start < start;
            const Value total = scan({max(whole.start, start), min(whole.stop, stop)},
                                     comes_in ? from : initial, turn > 0);
            if (turn == 0) {
                goes_through = whole.start <= first && first < whole.stop;
                from = link.before_warp({!comes_in && start < stop, total}, join.identity(), join)
                           .value;
            } else if (goes_through) {
                return;
            }
        }
    }
};

template <class In, class Out, class Op, class Value = value_for<Op>>
__global__ static void __launch_bounds__(most_warps *warp_size, 2)
    scan_segments(small_scan<In, Out, Op> job, tile_chain chain, int prefetched, int per_thread,
                  const char **bad_data, const char *complaint)
{
    const upsw_offsets table = job.table;
    wait_for_earlier_kernels();
    if (int from = blockIdx.x * prefetched, left = (int)table.item_count - from;
        threadIdx.x == blockDim.x - 1 && left > 0)
        prefetch_items(job.in + from, min(prefetched, left));

    // Every block looks over all the segments, a few for each thread, so all agree on the chain.
    const int segments = (int)table.segment_count, own = thread_index() / warp_size;
    int next = min((int)threadIdx.x * per_thread, segments);
    const int end = min(next + per_thread, segments);
    const size_t span = job.span_of(next, end);
    const size_t start = upsw_offset_at(table, min(own, segments));
    const size_t stop = upsw_offset_at(table, min(own + 1, segments));
    if (own < segments && !upsw_segment_is_sound(table, own, start, stop))
        *bad_data = complaint;
    else if (stop - start <= most_for_warp<Value>)
        job.scan({(int)start, (int)stop}, job.initial, true);

    if (!chain.slots)
        return;
    bool has_long = false;
#pragma unroll 1
    for (; span > most_for_warp<Value> && next < end; next++)
        has_long |= job.span_of(next, next + 1) > most_for_warp<Value>;
    if (__syncthreads_or(has_long))
        job.scan_long_segments(chain);
}

bool upsw_is_small_scan(const upsw_context *ctx, const segmented_job *job)
{
    const size_t segments = job->table.segment_count;
    if (job->kind == SEGMENTED_TOTALS || !job->table.offsets ||
        segments > 2 * (size_t)most_warps * upsw_card_of(ctx).multiprocessors)
        return false;
    // A long segment is slow for a warp if its values are wide, or if its operator is costly.
    const bool is_costly = job->op != UPSW_SUM && upsw_is_float(job->out.type);
    const size_t longest_mean = is_costly ? 64 : (upsw_type_size(job->out.type) > 4 ? 256 : 512);
    return segments > job->in.count / longest_mean;
}

upsw_status upsw_small_scan_cuda(upsw_context *ctx, const segmented_job *job)
{
    const upsw_offsets table = job->table;
    const size_t warps = std::clamp<size_t>(
        pieces_of(table.segment_count, upsw_card_of(ctx).multiprocessors), 2, most_warps);
    const grid shape = {pieces_of(table.segment_count, warps), int(warps * warp_size), 0, true};
    return with_operator(job->in.type, job->out.type, job->op, [&](auto in, auto out, auto op) {
        using In = decltype(in);
        using Out = decltype(out);
        using Op = decltype(op);
        const small_scan<In, Out, Op> all = {(const In *)job->in.data,
                                             (Out *)job->out.data,
                                             table,
                                             value_of<Out, Op>(job->initial, job->out.type),
                                             op,
                                             job->kind == SEGMENTED_EXCLUSIVE,
                                             job->reversed};
        tile_chain chain = {};
        if (table.item_count > most_for_warp<value_for<Op>>)
            UPSW_TRY((make_chain<carry<value_for<Op>, uint64_t>>(ctx, shape.blocks, &chain)));
        return launch(ctx, shape, scan_segments<In, Out, Op>, all, chain,
                      (int)pieces_of(table.item_count, shape.blocks),
                      (int)pieces_of(table.segment_count, shape.threads), ctx->bad_data,
                      (const char *)upsw_bad_offsets);
    });
}
