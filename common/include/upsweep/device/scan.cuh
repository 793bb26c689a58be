// A whole-array scan in one launch, for any operator.
#pragma once

#include <upsweep/device/chain.cuh>
#include <upsweep/device/thread_scan.cuh>
#include <upsweep/device/tile.cuh>

namespace upsw
{

// Items are read as In, combined as Value and written as Out; each is any plain struct. In must
// convert to Value, Value to both others, and the operator's identity must survive being an In.
template <class In, class Value, class Out>
struct scan_arguments {
    const In *in;
    size_t count;
    Out *out;         // NULL to write only the total
    size_t out_count; // `count`, or one more: the result for an item that is the identity
    Out *total;       // may be NULL
    Value initial;
    bool exclusive;
    bool reversed; // from the last item to the first, so that the later is the left operand
};

// The items that make one vector of output.
template <class T, class Out>
struct alignas(vector_bytes / sizeof(Out) * sizeof(T)) pack {
    static constexpr int size = vector_bytes / sizeof(Out);
    T items[size];
};

// After begin_copies, loads a tile and fills the places outside the array with `padding`.
template <class T>
__device__ T *load_padded_tile(void *room, const T *array, size_t count, tiling cut, T padding)
{
    T *tile = load_tile(room, array, count, cut);
    tile_span span = span_of(cut, count);
    if ((int)threadIdx.x < span.begin)
        tile[threadIdx.x] = padding;
#pragma unroll 1
    for (int i = span.end + threadIdx.x; i < cut.tile_size; i += blockDim.x)
        tile[i] = padding;
    finish_copies();
    return tile;
}

template <class Value, class Pack, class Op, bool Reversed = false>
__device__ Value reduce_run(const Pack *run, int length, Op op, std::bool_constant<Reversed> = {})
{
    Value total = op.identity();
#pragma unroll 1
    for (int i = 0; i < length; i++) {
        Pack in = run[directed(Reversed, i, length)];
        for (int k = 0; k < in.size; k++)
            total = op(total, Value(in.items[directed(Reversed, k, in.size)]));
    }
    return total;
}

template <class Value, class In, class Out, class Op, bool Reversed = false>
__device__ void scan_run(const pack<In, Out> *run, pack<Out, Out> *results, int length,
                         Value before, bool exclusive, Op op, std::bool_constant<Reversed> = {})
{
#pragma unroll 1
    for (int i = 0; i < length; i++) {
        pack<In, Out> in = run[directed(Reversed, i, length)];
        pack<Out, Out> out;
        for (int turn = 0; turn < in.size; turn++) {
            const int k = directed(Reversed, turn, in.size);
            Value after = op(before, Value(in.items[k]));
            out.items[k] = Out(exclusive ? before : after);
            before = after;
        }
        results[directed(Reversed, i, length)] = out;
    }
}

// A block's shared memory. Results replace their items, unless they are wider: then the items lie
// after them.
template <class In, class Out>
struct scan_room {
    int tile_size;

    static constexpr size_t place_bytes = sizeof(Out) + (sizeof(In) < sizeof(Out) ? sizeof(In) : 0);
    __host__ __device__ size_t bytes() const { return tile_size * place_bytes; }
    __device__ Out *results() const { return dynamic_shared<Out>(); }
    __device__ In *items() const
    {
        return (In *)(results() + (sizeof(In) < sizeof(Out) ? tile_size : 0));
    }
};

// A tile waits in shared memory while the chain finds what comes before it. Each thread has a run
// of neighbouring items, so nearly all the work is serial, and there is one block scan for each
// tile.
template <class In, class Value, class Out, class Op>
__global__ void scan_tiles(scan_arguments<In, Value, Out> job, Op op, tiling cut, tile_chain chain)
{
    const scan_room<In, Out> room = {cut.tile_size};
    Out *results = room.results();

    wait_for_earlier_kernels();
    begin_copies();
    chain_link<Value> link(chain);
    In *tile = load_padded_tile(room.items(), job.in, job.count, cut, In(op.identity()));
    const auto *run = (const pack<In, Out> *)tile + own_run(cut) * cut.vectors;
    const Value own = with_direction(cut.reversed, [&](auto reversed) {
        return reduce_run<Value>(run, cut.vectors, op, reversed);
    });
    scanned<Value> in_warp = warp_scan(own, op);
    Value before = link.before_warp(in_warp.total, job.initial, op);

    if (job.total && is_last_thread())
        *job.total = Out(op(before, in_warp.total));
    if (!job.out)
        return;
    with_direction(cut.reversed, [&](auto reversed) {
        scan_run(run, (pack<Out, Out> *)results + own_run(cut) * cut.vectors, cut.vectors,
                 op(before, in_warp.before), job.exclusive, op, reversed);
    });
    store_tile(job.out, job.out_count, results, cut);
}

template <class In, class Value, class Out, class Op>
upsw_status scan_in_vectors(upsw_context *ctx, scan_arguments<In, Value, Out> job, Op op)
{
    const size_t ahead = upsw_tuning_of(ctx).prefetch_bytes; // further, with no output in L2
    const size_t prefetch_bytes = job.out ? ahead * sizeof(In) / sizeof(Out) : 3 * ahead;
    size_t places = job.out ? job.out_count : job.count + (job.count == 0);
    const tiling cut = in_direction(
        cut_into_tiles(ctx, job.in, places, pack<Out, Out>::size, prefetch_bytes), job.reversed);

    tile_chain chain = {}; // a lone tile needs none, and so borrows no memory
    if (cut.most_tiles > 1)
        UPSW_TRY(make_chain<Value>(ctx, cut.most_tiles, &chain));
    return launch(ctx,
                  {cut.tile_count, cut.threads, scan_room<In, Out>{cut.tile_size}.bytes(), true},
                  scan_tiles<In, Value, Out, Op>, job, op, cut, chain);
}

// Items that do not fill a vector evenly go straight to registers, a few neighbours to a thread.
template <int Items, class In, class Value, class Out, class Op>
__global__ void scan_items(scan_arguments<In, Value, Out> job, Op op, tile_chain chain)
{
    chain_link<Value> link(chain);
    const size_t first = thread_index() * Items;
    auto place = [&](int i) { return directed(job.reversed, first + i, job.count + 1); };
    Value items[Items], before;
    for (int i = 0; i < Items; i++)
        items[i] = place(i) < job.count ? Value(job.in[place(i)]) : op.identity();
    thread_inclusive_scan(items, op, [&](Value total) {
        return before = link.before_thread(total, job.initial, op);
    });

    for (int i = 0; job.out && i < Items; i++) {
        if (place(i) < job.out_count)
            job.out[place(i)] = Out(job.exclusive ? before : items[i]);
        before = items[i];
    }
    if (job.total && is_last_thread())
        *job.total = Out(items[Items - 1]);
}

template <class In, class Value, class Out, class Op>
upsw_status scan_in_registers(upsw_context *ctx, scan_arguments<In, Value, Out> job, Op op)
{
    constexpr int threads = 256, items = sizeof(Value) <= 32 ? 4 : 1;
    const size_t tiles = pieces_of(job.count + 1, threads * items); // room for an exclusive total
    tile_chain chain;
    UPSW_TRY(make_chain<Value>(ctx, tiles, &chain));
    return launch(ctx, {tiles, threads}, scan_items<items, In, Value, Out, Op>, job, op, chain);
}

template <class T>
constexpr bool fills_vectors = std::alignment_of_v<T> == sizeof(T) && vector_bytes >= sizeof(T);

// Queues a scan on a CUDA context. `in` and `out` may be the same array, if their items have one
// size. It is fastest where both have 1, 2, 4, 8 or 16 bytes and are aligned to their size.
template <class In, class Value, class Out, class Op>
upsw_status scan(upsw_context *ctx, scan_arguments<In, Value, Out> job, Op op)
{
    if constexpr (fills_vectors<In> && fills_vectors<Out> && sizeof(In) <= sizeof(Out))
        return scan_in_vectors(ctx, job, op);
    else
        return scan_in_registers(ctx, job, op);
}

} // namespace upsw
