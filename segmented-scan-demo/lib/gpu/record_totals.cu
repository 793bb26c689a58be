// Totals of records. A thread adds up one column of one segment. So that a long segment is still a
// short job, earlier launches build a pyramid: each tier holds the totals of bundles of the tier
// below, and the lowest tier is the input. A segment then needs less than two bundles of each tier.
#include "common/lib/gpu/with_operator.cuh"
#include "lib/segmented_job.h"

#include <upsweep/device/launch.cuh>

using namespace upsw;

constexpr int block_size = 128, most_tiers = 10, upper_bundle_bits = 5, at_once = 8;

template <class In, class Out, class Op, class Value = value_for<Op>>
struct record_pyramid {
    const In *in;
    Out *out;
    const void *order;
    bool wide_order;
    upsw_offsets table;
    size_t width;
    Value initial;
    Op op;
    int top, first_bundle_bits;
    Value *tiers[most_tiers]; // from 1 up to `top`

    __host__ __device__ int bundle_bits(int tier) const
    {
        return tier == 0 ? first_bundle_bits : upper_bundle_bits;
    }

    template <class T, class RecordAt>
    __device__ Value add_up(const T *column, size_t first, size_t end, RecordAt record_at) const
    {
        Value total = op.identity();
#pragma unroll 1
        for (; first < end; first += at_once) {
            const int left = (int)min(end - first, (size_t)at_once);
            size_t records[at_once];
            T items[at_once];
            for (int i = 0; i < at_once; i++)
                records[i] = i < left ? record_at(first + i) : 0;
            for (int i = 0; i < at_once; i++)
                items[i] = i < left ? column[records[i] * width] : T(op.identity());
            for (T item : items)
                total = op(total, Value(item));
        }
        return total;
    }

    __device__ Value total_of(int tier, size_t first, size_t end, size_t column) const
    {
        auto in_place = [](size_t place) { return place; };
        if (tier > 0)
            return add_up(tiers[tier] + column, first, end, in_place);
        if (!order)
            return add_up(in + column, first, end, in_place);
        return add_up(in + column, first, end, [&](size_t place) {
            return wide_order ? ((const uint64_t *)order)[place] : ((const uint32_t *)order)[place];
        });
    }

    // From the entries `first` up to `end` of a tier, through the tiers up to `highest`.
    __device__ Value climb(int tier, int highest, size_t first, size_t end, size_t column) const
    {
        Value left = op.identity(), right = op.identity();
#pragma unroll 1
        for (; first < end; tier++) {
            const int bits = bundle_bits(tier);
            const size_t low = pieces_of(first, size_t(1) << bits), high = end >> bits;
            const bool has_bundles = tier < highest && low < high;
#pragma unroll 1
            for (int side = 0; side <= has_bundles; side++) {
                const Value loose = total_of(tier, side ? high << bits : first,
                                             has_bundles && !side ? low << bits : end, column);
                (side ? right : left) = side ? op(loose, right) : op(left, loose);
            }
            first = low;
            end = has_bundles ? high : 0;
        }
        return op(left, right);
    }

    // Only a bundle that lies within one segment is ever used.
    __device__ bool is_one_segment(size_t first, size_t end) const
    {
        const size_t next = upsw_first_segment_from(table, first + 1);
        return upsw_offset_at(table, next) >= end;
    }
};

// Fills the tier above `tier`, or from the top writes the totals. A thread has one of `count`
// items.
template <class In, class Out, class Op, class Value = value_for<Op>>
__global__ static void __launch_bounds__(block_size)
    climb_pyramid(const __grid_constant__ record_pyramid<In, Out, Op> job, int tier, size_t count,
                  const char **bad_data, const char *complaint)
{
    const size_t item = thread_index(), entry = item / job.width, column = item % job.width;
    const bool builds = tier < job.top;
    wait_for_earlier_kernels();
    if (item >= count)
        return;
    size_t first = entry << job.bundle_bits(tier), end = (entry + 1) << job.bundle_bits(tier);
    if (!builds) {
        first = upsw_offset_at(job.table, entry);
        end = upsw_offset_at(job.table, entry + 1);
        if (!upsw_segment_is_sound(job.table, entry, first, end)) {
            *bad_data = complaint;
            return;
        }
    } else if (tier == 0 && !job.is_one_segment(first, end)) {
        end = first;
    }
    const Value total = job.climb(builds ? tier : 0, tier, first, end, column);
    if (builds)
        job.tiers[tier + 1][item] = total;
    else
        job.out[item] = Out(job.op(job.initial, total));
}

template <class In, class Out, class Op>
static upsw_status run(upsw_context *ctx, upsw_arena arena, const segmented_job *job, Op op)
{
    // Finding a bundle's segment is a search, which a long array can spread over longer bundles.
    const size_t long_array = 1 << 24;
    record_pyramid<In, Out, Op> pyramid = {(const In *)job->in.data,
                                           (Out *)job->out.data,
                                           job->order.data,
                                           upsw_type_size(job->order.type) == 8,
                                           job->table,
                                           job->width,
                                           value_of<Out, Op>(job->initial, job->out.type),
                                           op,
                                           0,
                                           job->in.count < long_array ? upper_bundle_bits : 8};
    size_t items[most_tiers], entries = job->table.item_count;
    size_t longest = upsw_longest_segment(job->table);
    for (int &top = pyramid.top; longest >> pyramid.bundle_bits(top) > 1; top++) {
        longest >>= pyramid.bundle_bits(top);
        entries >>= pyramid.bundle_bits(top);
        items[top] = entries * job->width;
        pyramid.tiers[top + 1] = take<value_for<Op>>(arena, items[top]);
    }
    items[pyramid.top] = job->out.count;
    for (int tier = 0; tier <= pyramid.top; tier++)
        UPSW_TRY(launch(ctx, thread_for_each(items[tier], block_size, true),
                        climb_pyramid<In, Out, Op>, pyramid, tier, items[tier], ctx->bad_data,
                        +upsw_bad_offsets));
    return UPSW_OK;
}

upsw_status upsw_record_totals_cuda(upsw_context *ctx, upsw_arena arena, const segmented_job *job)
{
    return with_operator(job->in.type, job->out.type, job->op, [&](auto in, auto out, auto op) {
        return run<decltype(in), decltype(out)>(ctx, arena, job, op);
    });
}
