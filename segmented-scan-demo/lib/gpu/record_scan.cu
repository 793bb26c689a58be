// Scans and recurrences of records. A block walks down a strip of columns through one chunk of the
// records, a step at a time. Its threads form groups; in each step a group takes a run of records,
// with a thread for each column.
//
// Where a chunk may begin inside a segment, an earlier launch finds each chunk's tail: what it
// passes on to the next. That launch reads a chunk only back to its last head.
#include "record_heads.cuh"
#include "recurrence_runs.cuh"
#include "restarting.cuh"

#include <algorithm>
#include <upsweep/device/block_scan.cuh>

using namespace upsw;

struct record_walk {
    upsw_offsets table;
    record_heads heads;
    size_t width, strips, chunks;
    size_t chunk_size; // in records; for a count, 0
    int columns, groups;
    bool reversed;
};

// Scans one value from each thread, down each column. Two buffers in shared memory take turns, so a
// round needs one barrier.
template <bool single, class Carry, class Join>
__device__ static scanned<Carry> scan_groups(Carry own, Join join, int columns, int column,
                                             int &buffer)
{
    if constexpr (single) {
        __syncthreads();
        return block_scan(own, join);
    } else {
        const int thread = threadIdx.x, threads = blockDim.x;
#pragma unroll 1
        for (int gap = columns;; gap *= 2) {
            buffer ^= threads;
            Carry *all = dynamic_shared<Carry>() + buffer;
            all[thread] = own;
            __syncthreads();
            if (gap >= threads)
                return {thread >= columns ? all[thread - columns] : join.identity(),
                        all[threads - columns + column]};
            if (thread >= gap)
                own = join(all[thread - gap], own);
        }
    }
}

template <class Work, class Carry = carry<typename Work::Value>>
__global__ static void __launch_bounds__(Work::most_threads)
    walk_strips(Work work, record_walk walk, Carry *tails, bool finds_tails)
{
    const restarting<Carry, decltype(work.op)> join = {work.op};
    const int group = threadIdx.x / walk.columns, in_strip = threadIdx.x % walk.columns;
    const size_t chunk = blockIdx.x / (unsigned)walk.strips;
    const size_t column = (blockIdx.x - chunk * walk.strips) * walk.columns + in_strip;
    const bool has_column = column < walk.width;
    const size_t step = walk.groups * Work::rows;
    int buffer = 0;

    wait_for_earlier_kernels();
    const size_t count = upsw_items_covered(walk.table);
    const size_t size =
        walk.chunk_size ? walk.chunk_size : pieces_of(count, walk.chunks * step) * step;
    const size_t first = chunk * size, end = min(first + size, count);
    if (first >= end)
        return;

    Carry carried = join.identity();
    if (tails && !finds_tails) {
        const size_t share = pieces_of(chunk, walk.groups), stop = min((group + 1) * share, chunk);
#pragma unroll 4
        for (size_t earlier = group * share; earlier < stop && has_column; earlier++)
            carried = join(carried, tails[earlier * walk.width + column]);
        carried = scan_groups<Work::single>(carried, join, walk.columns, in_strip, buffer).total;
    }

#pragma unroll 1
    for (size_t done = 0; done < end - first; done += step) {
        const size_t start = first + (finds_tails ? size - step - done : done);
        const size_t position = start + group * Work::rows;
        const int records = (int)min(end - min(position, end), (size_t)Work::rows);
        const run_place at = {directed(walk.reversed, position, count),
                              has_column ? column : 0,
                              walk.width,
                              walk.reversed ? -1 : 1,
                              has_column ? records : 0,
                              walk.heads.from(position, records),
                              walk.heads.lasts_from(position, records, count),
                              {group, walk.groups, (int)min(end - min(start, end), step)}};
        const auto run = work.load(at);
        if (!finds_tails && position + step + Work::rows <= end)
            work.template prefetch<Work::rows>({directed(walk.reversed, position + step, count),
                                                at.column, at.width, at.direction});
        const scanned<Carry> groups = scan_groups<Work::single>(
            Carry{at.heads != 0, work.reduce(run, at)}, join, walk.columns, in_strip, buffer);
        if (finds_tails) {
            carried = join(groups.total, carried);
            if (carried.heads)
                break;
        } else {
            work.scan(run, at, join(carried, groups.before).value);
            carried = join(carried, groups.total);
            carried.heads = 0;
        }
    }
    if (finds_tails && group == 0 && has_column)
        tails[chunk * walk.width + column] = carried;
}

// A strip is at least a cache line wide, and wider where there are too few records for more groups.
static void shape_blocks(record_walk &walk, int threads, size_t item_size, int rows)
{
    const size_t line = std::max<size_t>(line_bytes / item_size, warp_size);
    const size_t useful_groups = pieces_of(walk.table.item_count, rows);
    const size_t wanted = line * pieces_of(threads / line, useful_groups);
    walk.columns = (int)(walk.width < std::min<size_t>(2 * wanted, threads) ? walk.width : wanted);
    walk.groups = (int)std::min<size_t>(threads / walk.columns, useful_groups);
    if (walk.width == 1)
        walk.groups = pieces_of(walk.groups, warp_size) * warp_size;
    walk.strips = pieces_of(walk.width, walk.columns);
}

// Gives whether the chunks are whole rows, which need no tails.
static bool cut_into_chunks(const upsw_context *ctx, record_walk &walk, size_t item_size, int rows,
                            int most_threads)
{
    const upsw_offsets table = walk.table;
    const size_t multiprocessors = upsw_card_of(ctx).multiprocessors;
    for (int threads = walk.width == 1 ? 128 : 256; table.row_length && threads <= most_threads;
         threads *= 2) {
        shape_blocks(walk, threads, item_size, rows);
        const size_t step = walk.groups * rows, length = table.row_length;
        walk.chunk_size = length * (length % step ? pieces_of(4 * step, length) : 1);
        walk.chunks = pieces_of(table.item_count, walk.chunk_size);
        if (walk.chunks * walk.strips * threads >= multiprocessors * most_threads * 3 / 4)
            return true;
    }
    const int threads = walk.width < 16 ? 256 : 512;
    shape_blocks(walk, threads, item_size, rows);
    const size_t step = walk.groups * rows;
    const size_t steps = pieces_of(table.item_count, step);
    const size_t wanted =
        std::max<size_t>(multiprocessors * most_threads / threads / walk.strips, 1);
    const size_t steps_each = std::max<size_t>(pieces_of(steps, wanted), steps <= 3 ? steps : 1);
    walk.chunks = pieces_of(steps, steps_each);
    walk.chunk_size = table.open_ended ? 0 : steps_each * step;
    return false;
}

template <class Work, class Carry = carry<typename Work::Value>>
static upsw_status run(upsw_context *ctx, upsw_arena arena, const segmented_job *job, Work work)
{
    record_walk walk = {job->table, {}, job->width};
    walk.reversed = job->reversed;
    const bool whole_rows =
        cut_into_chunks(ctx, walk, upsw_type_size(job->in.type), Work::rows, Work::most_threads);
    UPSW_TRY(find_heads(ctx, arena, job, &walk.heads));
    Carry *tails = take<Carry>(arena, whole_rows ? 0 : (walk.chunks - 1) * walk.width);

    const int threads = walk.columns * walk.groups;
    size_t shared_bytes = 2 * threads * sizeof(Carry);
    shared_bytes += work.reserve(walk.strips == 1 ? walk.width : 0, threads, shared_bytes);
    auto walk_chunks = [&](size_t chunks, bool finds_tails) {
        return launch(ctx, {chunks * walk.strips, threads, shared_bytes, true}, walk_strips<Work>,
                      work, walk, tails, finds_tails);
    };
    UPSW_TRY(walk_chunks(tails ? walk.chunks - 1 : 0, true));
    return walk_chunks(walk.chunks, false);
}

template <class T>
static upsw_status recur(upsw_context *ctx, upsw_arena arena, const segmented_job *job)
{
    const recurrence_columns<T> columns = {(const T *)job->in.data, (T *)job->out.data,
                                           job->recurrence, job->table};
    if (!job->recurrence.results)
        return run(ctx, arena, job, recurrence_of_column<T>{columns});
    return job->width == 1 ? run(ctx, arena, job, gradients_of_column<T, true>{columns})
                           : run(ctx, arena, job, gradients_of_column<T, false>{columns});
}

upsw_status upsw_record_scan_cuda(upsw_context *ctx, upsw_arena arena, const segmented_job *job)
{
    if (job->recurrence.factors)
        return with_float(job->in.type,
                          [&](auto item) { return recur<decltype(item)>(ctx, arena, job); });
    return with_operator(job->in.type, job->out.type, job->op, [&](auto in, auto out, auto op) {
        using In = decltype(in);
        using Out = decltype(out);
        using Op = decltype(op);
        return run(ctx, arena, job,
                   scan_of_column<In, Out, Op>{(const In *)job->in.data, (Out *)job->out.data,
                                               value_of<Out, Op>(job->initial, job->out.type),
                                               job->kind == SEGMENTED_EXCLUSIVE, op});
    });
}
