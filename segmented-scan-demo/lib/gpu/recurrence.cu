// A recurrence of single items in one launch: the segmented scan, with a second tile for the
// factors and the composition of maps for its operator.
#include "affine.cuh"
#include "heads.cuh"
#include "restarting.cuh"

using namespace upsw;

template <class T>
struct recurrence_arguments {
    const T *factors, *terms, *starts;
    T *out;
    bool one_factor;
    segment_source source;
};

// A block's shared memory: the terms, which become the results; the factors, with a vector to
// spare; and the heads' own room.
template <class T>
struct recurrence_room {
    int tile_size;
    bool one_factor;

    __host__ __device__ size_t before_heads() const
    {
        return tile_size * sizeof(T) + (one_factor ? 0 : tile_size * sizeof(T) + vector_bytes);
    }
    size_t bytes(int label_size) const
    {
        return before_heads() + tile_heads::shared_bytes(label_size, tile_size);
    }
    __device__ T *terms() const { return dynamic_shared<T>(); }
    __device__ uint4 *factors() const { return (uint4 *)(terms() + tile_size); }
    __device__ void *heads() const { return (char *)terms() + before_heads(); }
};

// What comes before the segment of an item. It is out of line, since few items are heads.
template <class T>
__device__ static __attribute__((noinline)) register_for<T>
start_for(const T *starts, upsw_offsets table, size_t item)
{
    return item < table.item_count && table.segment_count > 0
               ? register_for<T>(starts[tile_offsets{table}.segment_of(item)])
               : 0;
}

// A thread's neighbouring items.
template <class T, class Real = register_for<T>>
struct recurrence_run {
    using items = pack<T, T>;
    const recurrence_arguments<T> &job;
    recurrence_room<T> room;
    const uint32_t *heads;
    tiling cut;
    ptrdiff_t first; // the tile's
    T only_factor;

    // The factors need not lie in their vectors as the terms do.
    __device__ items factors_of(unsigned i) const
    {
        items factors;
        for (T &factor : factors.items)
            factor = only_factor;
        if (room.one_factor)
            return factors;
        const int shift = bytes_past(job.factors + first, vector_bytes);
        const uint4 *vector = room.factors() + i;
        return bit_cast<items>(shift ? straddle(vector[0], vector[1], shift) : vector[0]);
    }

    // Calls take(factor, term) for each item, and restart(value) between two segments. If it
    // `writes`, what `take` gives replaces the term.
    template <bool Reversed, class Take, class Restart>
    __device__ void walk(std::bool_constant<Reversed>, bool writes, Take take,
                         Restart restart) const
    {
        for_own_packs<items::size, Reversed>(heads, cut, [&](unsigned i, unsigned is_head) {
            const items factors = factors_of(i);
            items terms = ((const items *)room.terms())[i];
            auto pass = [&](int k) {
                const size_t item = first + i * items::size + k - Reversed;
                if (is_head >> k & 1)
                    restart(job.starts ? start_for(job.starts, job.source.offsets.table, item) : 0);
            };
#pragma unroll
            for (int turn = 0; turn < items::size; turn++) {
                const int k = directed(Reversed, turn, items::size);
                if (!Reversed)
                    pass(k);
                terms.items[k] = T(take(Real(factors.items[k]), Real(terms.items[k])));
                if (Reversed)
                    pass(k);
            }
            if (writes)
                ((items *)room.terms())[i] = terms;
        });
    }
};

// Every item has a head before it, so the term of the map that reaches a thread is its value.
template <class T, class Real = register_for<T>>
__global__ static void __launch_bounds__(tiling::threads, resident_blocks(4, tiling::threads))
    recurrence_tiles(tiling cut, tile_chain chain, recurrence_arguments<T> job)
{
    using flagged_map = carry<affine<Real>>;
    const restarting<flagged_map, composition<Real>> join = {};
    const recurrence_room<T> room = {cut.tile_size, job.one_factor};

    wait_for_earlier_kernels();
    const size_t count = upsw_items_covered(job.source.offsets.table);
    begin_copies();
    chain_link<flagged_map> link(chain);
    load_tile(room.terms(), job.terms, count, cut);
    if (!job.one_factor)
        load_tile(room.factors(), job.factors, count, cut, 4);
    const tile_heads heads(room.heads(), job.source, cut);
    const recurrence_run<T> run = {
        job, room, heads.bits, cut, span_of(cut, count).first, job.one_factor ? *job.factors : T()};
    finish_copies();
    heads.mark<sizeof(T) == 8 ? 2 : 4>();

    flagged_map own = join.identity();
    with_direction(cut.reversed, [&](auto reversed) {
        run.walk(
            reversed, false,
            [&](Real factor, Real term) {
                own.value.term = fma(factor, own.value.term, term);
                return term;
            },
            [&](Real start) {
                own.heads = 1;
                own.value.term = start;
            });
    });
    // Past a head the factor is not needed, and an earlier segment's NaN would spread through it.
    if (!own.heads)
        own.value = affine<Real>::from(own.value.term, [&](auto take) {
#pragma unroll 1
            for (int vector = 0; vector < cut.vectors; vector++)
                for (T factor : run.factors_of(own_run(cut) * cut.vectors + vector).items)
                    take(Real(factor));
        });
    Real value = link.before_thread(own, join.identity(), join).value.term;
    with_direction(cut.reversed, [&](auto reversed) {
        run.walk(
            reversed, true,
            [&](Real factor, Real term) { return value = fma(factor, value, term); },
            [&](Real start) { value = start; });
    });
    store_tile(job.out, count, room.terms(), cut);
}

template <class T>
static upsw_status run(upsw_context *ctx, upsw_arena arena, const segmented_job *job)
{
    const recurrence_parts parts = job->recurrence;
    recurrence_arguments<T> arguments = {(const T *)parts.factors, (const T *)job->in.data,
                                         (const T *)parts.starts,  (T *)job->out.data,
                                         parts.per_record == 0,    source_of(ctx, job)};
    const int per_vector = pack<T, T>::size, arrays = arguments.one_factor ? 1 : 2;
    const int label_size = arguments.source.label_size;
    const tiling cut =
        in_direction(cut_into_tiles(ctx, arguments.terms, job->in.count + job->reversed, per_vector,
                                    upsw_tuning_of(ctx).prefetch_bytes,
                                    arrays * vector_bytes + per_vector * label_size),
                     job->reversed);

    tile_chain chain;
    UPSW_TRY(make_chain<carry<affine<register_for<T>>>>(ctx, cut.most_tiles, &chain));
    if (job->table.offsets)
        UPSW_TRY(share_out_offsets(ctx, arena, &arguments.source.offsets, cut, {}));
    const recurrence_room<T> room = {cut.tile_size, arguments.one_factor};
    return launch(ctx, {cut.tile_count, cut.threads, room.bytes(label_size), true},
                  recurrence_tiles<T>, cut, chain, arguments);
}

upsw_status upsw_recurrence_cuda(upsw_context *ctx, upsw_arena arena, const segmented_job *job)
{
    return with_float(job->in.type,
                      [&](auto item) { return run<decltype(item)>(ctx, arena, job); });
}
