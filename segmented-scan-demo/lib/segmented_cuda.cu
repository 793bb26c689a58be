// Segmented scans and reductions in one launch. They have the plain scan's shape, tiles and chain;
// only the operator is new, and starts again at each head.
#include "common/lib/with_operator.cuh"
#include "heads.cuh"
#include "segmented_job.h"

#include <upsweep/device/scan.cuh>

using namespace upsw;

// What a stretch of items passes on: its count of heads, and the total since the last of them. It
// is packed, since padding would be shuffled too.
#pragma pack(push, 4)
template <class Value, class Count = uint32_t>
struct carry {
    Count heads;
    Value value;
};
#pragma pack(pop)

template <class Carry, class Op>
struct restarting {
    Op op;

    __device__ Carry identity() const { return {0, op.identity()}; }
    __device__ Carry operator()(Carry earlier, Carry later) const
    {
        return {earlier.heads + later.heads,
                later.heads ? later.value : op(earlier.value, later.value)};
    }
};

// The chain finds this in place of the general warp_reduce. Only the lanes from the last head on
// add to the value, so both parts are plain reductions. A group of tiles has few enough heads.
template <class Carry, class Op>
__device__ static Carry warp_reduce(Carry own, restarting<Carry, Op> join, int lanes)
{
    const bool cut_off = __ballot_sync(all_lanes, own.heads) >> lane_index() > 1;
    return {warp_reduce((uint32_t)own.heads, sum<uint32_t>()),
            warp_reduce(cut_off ? join.op.identity() : own.value, join.op)};
}

// One thread's neighbouring items, from pack `first` of the tile on.
template <class In, class Out, class Op, class Value = value_for<Out>>
struct flagged_run {
    static constexpr int size = pack<In, Out>::size;
    const pack<In, Out> *items;
    pack<Out, Out> *results;
    const uint32_t *heads;
    unsigned first, end;
    Value initial;
    Op op;

    __device__ unsigned heads_of(unsigned pack) const
    {
        return heads[pack * size / warp_size] >> pack * size % warp_size & ((1u << size) - 1);
    }

    __device__ carry<Value> reduce() const
    {
        Value total = op.identity();
        unsigned count = 0;
#pragma unroll 1
        for (unsigned i = first; i < end; i++) {
            const pack<In, Out> in = items[i];
            const unsigned is_head = heads_of(i);
            count += __popc(is_head);
            for (int k = 0; k < size; k++)
                total = op(is_head >> k & 1 ? initial : total, Value(in.items[k]));
        }
        return {count, total};
    }

    __device__ void scan(Value running, bool exclusive) const
    {
#pragma unroll 1
        for (unsigned i = first; i < end; i++) {
            const pack<In, Out> in = items[i];
            const unsigned is_head = heads_of(i);
            pack<Out, Out> out;
            for (int k = 0; k < size; k++) {
                Value before = is_head >> k & 1 ? initial : running;
                running = op(before, Value(in.items[k]));
                out.items[k] = Out(exclusive ? before : running);
            }
            results[i] = out;
        }
    }

    // Gives each head the total of the segment that ends there, and may list the heads.
    __device__ void end_segments(Value running, uint16_t *places) const
    {
#pragma unroll 1
        for (unsigned i = first; i < end; i++) {
            const pack<In, Out> in = items[i];
            const unsigned is_head = heads_of(i);
            pack<Out, Out> out;
            for (int k = 0; k < size; k++) {
                out.items[k] = Out(running);
                running = op(is_head >> k & 1 ? initial : running, Value(in.items[k]));
                if (places && is_head >> k & 1)
                    *places++ = i * size + k;
            }
            results[i] = out;
        }
    }
};

template <class In, class Out>
struct segmented_arguments {
    const In *in;
    Out *out;
    segmented_kind kind;
    value_for<Out> initial;
    segment_source source;
    void *keys_out;
    uint64_t *count;
};

// On each multiprocessor: the most that leave a thread the registers it needs.
template <class Value>
#if __CUDA_ARCH__ == 750 // which holds only 1,024 threads
constexpr int resident_tiles = 4;
#else
constexpr int resident_tiles = sizeof(Value) == 8 ? 4 : 5;
#endif

constexpr int list_size = tiling::threads / warp_size * tile_heads::most_listed;

// Shared memory holds the results, the items if they are narrower, the list of heads if there are
// totals to write, and then the heads' own room. Places outside the array may hold anything: a head
// parts them from the items.
template <class In, class Out, class Op, class Value = value_for<Out>>
__global__ static void __launch_bounds__(tiling::threads, resident_tiles<Value>)
    segmented_tiles(tiling cut, tile_chain chain, Op op, segmented_arguments<In, Out> job)
{
    using long_carry = carry<Value, uint64_t>;
    const size_t count = job.source.offsets.table.item_count;
    const bool totals = job.kind == SEGMENTED_TOTALS;
    Out *results = dynamic_shared<Out>();
    In *tile = (In *)(sizeof(In) == sizeof(Out) ? results : results + cut.tile_size);
    uint16_t *places = (uint16_t *)(tile + cut.tile_size);

    wait_for_earlier_kernels();
    begin_copies();
    chain_link<long_carry> link(chain);
    if (job.in)
        load_tile(tile, job.in, count, cut);
    else
#pragma unroll 1
        for (int place = threadIdx.x; place < cut.tile_size; place += blockDim.x)
            tile[place] = 1;
    const tile_heads heads(places + (totals ? list_size : 0), job.source, cut);
    finish_copies();
    heads.mark<sizeof(Out) == 8 ? 2 : 4>();

    const flagged_run<In, Out, Op> run = {(const pack<In, Out> *)tile,
                                          (pack<Out, Out> *)results,
                                          heads.bits,
                                          threadIdx.x * cut.vectors,
                                          (threadIdx.x + 1) * cut.vectors,
                                          job.initial,
                                          op};
    const carry<Value> own = run.reduce();
    const scanned<carry<Value>> in_warp = warp_scan(own, restarting<carry<Value>, Op>{op});
    const restarting<long_carry, Op> join = {op};
    const long_carry before_warp =
        link.before_warp({in_warp.total.heads, in_warp.total.value}, join.identity(), join);
    const Value before = join(before_warp, {in_warp.before.heads, in_warp.before.value}).value;
    if (!totals) {
        run.scan(before, job.kind == SEGMENTED_EXCLUSIVE);
        return store_tile(job.out, count, results, cut);
    }

    places += warp_index() * tile_heads::most_listed;
    const bool lists = in_warp.total.heads <= tile_heads::most_listed;
    if (own.heads)
        run.end_segments(before, lists ? places + in_warp.before.heads : nullptr);
    heads.write_totals(results, places, (int)in_warp.total.heads, before_warp.heads,
                       Out(job.initial), job.out, job.keys_out);
    if (job.count && is_last_thread())
        *job.count = before_warp.heads + in_warp.total.heads - 1;
}

static segment_source source_of(upsw_context *ctx, upsw_segments segments, size_t count)
{
    segment_source source = {nullptr, 0, false, 0, {{}, nullptr, ctx->bad_data, upsw_bad_offsets}};
    if (segments.kind == UPSW_BY_OFFSETS || segments.kind == UPSW_BY_ROWS) {
        source.offsets.table = upsw_offsets_of(segments, count);
        source.label_size = segments.kind == UPSW_BY_OFFSETS;
        if (segments.kind == UPSW_BY_ROWS)
            for (size_t place = 0; place < warp_size; place += segments.row_length)
                source.row_pattern |= 1u << place;
        return source;
    }
    source.labels = (const uint8_t *)segments.array.data;
    source.label_size = (int)upsw_type_size(segments.array.type);
    source.by_keys = segments.kind == UPSW_BY_KEYS;
    source.offsets.table.item_count = count;
    return source;
}

template <class In, class Out, class Op>
static upsw_status run(upsw_context *ctx, const segmented_job *job, Op op)
{
    segment_source source = source_of(ctx, job->segments, job->in.count);
    const bool totals = job->kind == SEGMENTED_TOTALS;
    const int per_vector = pack<Out, Out>::size;
    const size_t place_bytes = sizeof(Out) + (sizeof(In) < sizeof(Out) ? sizeof(In) : 0);

    // With nearly an offset for each item, memory is busy enough, and prefetching only crowds L2.
    const bool dense =
        source.offsets.table.offsets && source.offsets.table.segment_count > job->in.count / 3 * 2;
    const size_t prefetch_bytes = dense ? 0 : (5 << 19) * sizeof(In) / sizeof(Out);
    // A tile shrinks to make room for its labels.
    const tiling cut =
        cut_into_tiles(ctx, (const In *)job->in.data, job->in.count + totals, per_vector,
                       prefetch_bytes, per_vector * (place_bytes + source.label_size));
    const size_t shared_bytes = cut.tile_size * place_bytes +
                                (totals ? list_size * sizeof(uint16_t) : 0) +
                                tile_heads::shared_bytes(source.label_size, cut.tile_size);

    tile_chain chain;
    UPSW_TRY((make_chain<carry<value_for<Out>, uint64_t>>(ctx, cut.most_tiles, &chain)));
    if (source.offsets.table.offsets)
        UPSW_TRY(share_out_offsets(ctx, &source.offsets, cut));
    segmented_arguments<In, Out> arguments = {(const In *)job->in.data,
                                              (Out *)job->out.data,
                                              job->kind,
                                              value_of<Out>(job->initial, job->out.type),
                                              source,
                                              job->keys_out,
                                              job->count};
    return launch(ctx, {cut.tile_count, cut.threads, shared_bytes, true},
                  segmented_tiles<In, Out, Op>, cut, chain, op, arguments);
}

upsw_status upsw_segmented_cuda(upsw_context *ctx, const segmented_job *job)
{
    if (upsw_has_few_totals(ctx, job))
        return upsw_few_totals_cuda(ctx, job);
    const upsw_type in_type = job->in.data ? job->in.type : job->out.type;
    return with_operator(in_type, job->out.type, job->op, [&](auto in, auto out, auto op) {
        return run<decltype(in), decltype(out)>(ctx, job, op);
    });
}
