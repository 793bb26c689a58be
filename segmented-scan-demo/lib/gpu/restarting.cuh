// The operator that starts again at each head, and a thread's serial work with it.
#pragma once

#include "common/lib/gpu/with_operator.cuh"

#include <upsweep/device/scan.cuh>

namespace upsw
{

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
__device__ Carry warp_reduce(Carry own, restarting<Carry, Op> join, int lanes)
{
    const bool cut_off = __ballot_sync(all_lanes, own.heads) >> lane_index() > 1;
    return {warp_reduce((uint32_t)own.heads, sum<uint32_t>()),
            warp_reduce(cut_off ? join.op.identity() : own.value, join.op)};
}

// One thread's neighbouring items, from pack `first` of the tile on.
template <class In, class Out, class Op, class Value = value_for<Op>>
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

} // namespace upsw
