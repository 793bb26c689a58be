// Segmented scans and reductions in one launch. They have the plain scan's shape, tiles and chain;
// only the operator is new, and starts again at each head.
#include "heads.cuh"
#include "restarting.cuh"

using namespace upsw;

template <class In, class Out, class Op>
struct segmented_arguments {
    const In *in;
    Out *out;
    segmented_kind kind;
    value_for<Op> initial;
    segment_source source;
    void *keys_out;
    uint64_t *count;
};

// On each multiprocessor: the most that leave a thread the registers it needs.
template <class Value>
constexpr int resident_tiles = resident_blocks(sizeof(Value) > 8    ? 3
                                               : sizeof(Value) == 8 ? 4
                                                                    : 5,
                                               tiling::threads);

// A block's shared memory: a plain scan's, the list of heads if there are totals to write, and then
// the heads' own room.
template <class In, class Out>
struct segmented_room {
    scan_room<In, Out> tile;
    bool totals;

    __host__ __device__ int list_size() const
    {
        return totals ? tiling::threads / warp_size * tile_heads::most_listed : 0;
    }
    size_t bytes(int label_size) const
    {
        return tile.bytes() + list_size() * sizeof(uint16_t) +
               tile_heads::shared_bytes(label_size, tile.tile_size);
    }
    __device__ uint16_t *list() const { return (uint16_t *)(tile.items() + tile.tile_size); }
    __device__ void *heads() const { return list() + list_size(); }
};

// Places outside the array may hold anything: a head parts them from the items.
template <class In, class Out, class Op, class Value = value_for<Op>>
__global__ static void __launch_bounds__(tiling::threads, resident_tiles<Value>)
    segmented_tiles(tiling cut, tile_chain chain, Op op, segmented_arguments<In, Out, Op> job)
{
    using long_carry = carry<Value, uint64_t>;
    const bool totals = job.kind == SEGMENTED_TOTALS;
    const segmented_room<In, Out> room = {{cut.tile_size}, totals};
    Out *results = room.tile.results();
    In *tile = room.tile.items();

    wait_for_earlier_kernels();
    const size_t count = upsw_items_covered(job.source.offsets.table);
    begin_copies();
    chain_link<long_carry> link(chain);
    if (job.in)
        load_tile(tile, job.in, count, cut);
    else
#pragma unroll 1
        for (int place = threadIdx.x; place < cut.tile_size; place += blockDim.x)
            tile[place] = 1;
    const tile_heads heads(room.heads(), job.source, cut);
    finish_copies();
    heads.mark<sizeof(Out) == 8 ? 2 : 4>();

    const flagged_run<In, Out, Op> run = {
        (const pack<In, Out> *)tile, (pack<Out, Out> *)results, heads.bits, cut, job.initial, op};
    const carry<Value> own =
        with_direction(cut.reversed, [&](auto reversed) { return run.reduce(reversed); });
    const scanned<carry<Value>> in_warp = warp_scan(own, restarting<carry<Value>, Op>{op});
    const restarting<long_carry, Op> join = {op};
    const long_carry before_warp =
        link.before_warp({in_warp.total.heads, in_warp.total.value}, join.identity(), join);
    const Value before = join(before_warp, {in_warp.before.heads, in_warp.before.value}).value;
    if (!totals) {
        with_direction(cut.reversed, [&](auto reversed) {
            run.scan(before, job.kind == SEGMENTED_EXCLUSIVE, reversed);
        });
        return store_tile(job.out, count, results, cut);
    }

    uint16_t *places = room.list() + warp_index() * tile_heads::most_listed;
    const bool lists = in_warp.total.heads <= tile_heads::most_listed;
    if (own.heads)
        run.end_segments(before, lists ? places + in_warp.before.heads : nullptr);
    heads.write_totals(results, places, (int)in_warp.total.heads, before_warp.heads,
                       Out(job.initial), job.out, job.keys_out);
    if (job.count && is_last_thread())
        *job.count = before_warp.heads + in_warp.total.heads - 1;
}

template <class In, class Out, class Op>
static upsw_status run(upsw_context *ctx, upsw_arena arena, const segmented_job *job, Op op)
{
    segment_source source = source_of(ctx, job);
    const bool totals = job->kind == SEGMENTED_TOTALS;
    const int per_vector = pack<Out, Out>::size;
    const size_t place_bytes = scan_room<In, Out>::place_bytes;

    // With nearly an offset for each item, memory is busy enough, and prefetching only crowds L2.
    const bool dense =
        source.offsets.table.offsets && source.offsets.table.segment_count > job->in.count / 3 * 2;
    const size_t prefetch_bytes =
        dense ? 0 : upsw_tuning_of(ctx).prefetch_bytes * 5 / 4 * sizeof(In) / sizeof(Out);
    // A tile shrinks to make room for its labels. Totals and reversed scans need the head after the
    // last item.
    const tiling cut = in_direction(
        cut_into_tiles(ctx, (const In *)job->in.data, job->in.count + (totals || job->reversed),
                       per_vector, prefetch_bytes, per_vector * (place_bytes + source.label_size)),
        job->reversed);
    const size_t shared_bytes =
        segmented_room<In, Out>{{cut.tile_size}, totals}.bytes(source.label_size);

    tile_chain chain = {};
    if (cut.most_tiles > 1)
        UPSW_TRY((make_chain<carry<value_for<Op>, uint64_t>>(ctx, cut.most_tiles, &chain)));
    if (source.offsets.table.offsets)
        UPSW_TRY(share_out_offsets(ctx, arena, &source.offsets, cut,
                                   {totals ? job->out.data : nullptr, sizeof(Out),
                                    upsw_bits_of(job->initial, job->out.type)}));
    segmented_arguments<In, Out, Op> arguments = {(const In *)job->in.data,
                                                  (Out *)job->out.data,
                                                  job->kind,
                                                  value_of<Out, Op>(job->initial, job->out.type),
                                                  source,
                                                  job->keys_out,
                                                  job->count};
    return launch(ctx, {cut.tile_count, cut.threads, shared_bytes, true},
                  segmented_tiles<In, Out, Op>, cut, chain, op, arguments);
}

upsw_status upsw_segmented_cuda(upsw_context *ctx, upsw_arena arena, const segmented_job *job)
{
    if (job->width > 1)
        return job->kind == SEGMENTED_TOTALS ? upsw_record_totals_cuda(ctx, arena, job)
                                             : upsw_record_scan_cuda(ctx, arena, job);
    if (job->recurrence.factors && upsw_has_many_rows(ctx, job))
        return upsw_recur_rows_cuda(ctx, job);
    if (job->recurrence.factors)
        return job->recurrence.results ? upsw_record_scan_cuda(ctx, arena, job)
                                       : upsw_recurrence_cuda(ctx, arena, job);
    if (upsw_has_plain_totals(ctx, job))
        return upsw_plain_totals_cuda(ctx, arena, job);
    if (upsw_is_small_scan(ctx, job))
        return upsw_small_scan_cuda(ctx, job);
    const upsw_type in_type = job->in.data ? job->in.type : job->out.type;
    return with_operator(in_type, job->out.type, job->op, [&](auto in, auto out, auto op) {
        return run<decltype(in), decltype(out)>(ctx, arena, job, op);
    });
}
