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

// Calls visit(i, heads) for each of a thread's packs of `size` items, with its items' head bits.
template <int size, bool Reversed, class Visit>
__device__ void for_own_packs(const uint32_t *heads, tiling cut, Visit visit)
{
    const unsigned first = own_run(cut) * cut.vectors, last = first + cut.vectors - 1;
#pragma unroll 1
    for (unsigned i = Reversed ? last : first; i != (Reversed ? first - 1 : last + 1);
         Reversed ? i-- : i++)
        visit(i, heads[i * size / warp_size] >> i * size % warp_size & ((1u << size) - 1));
}

// One thread's neighbouring items. A forward scan starts again before a head, and a reversed one
// after it.
template <class In, class Out, class Op, class Value = value_for<Op>>
struct flagged_run {
    static constexpr int size = pack<In, Out>::size;
    const pack<In, Out> *items;
    pack<Out, Out> *results;
    const uint32_t *heads;
    tiling cut;
    Value initial;
    Op op;

    template <bool Reversed>
    __device__ carry<Value> reduce(std::bool_constant<Reversed>) const
    {
        Value total = op.identity();
        unsigned count = 0;
        for_own_packs<size, Reversed>(heads, cut, [&](unsigned i, unsigned is_head) {
            const pack<In, Out> in = items[i];
            count += __popc(is_head);
            for (int turn = 0; turn < size; turn++) {
                const int k = directed(Reversed, turn, size);
                total = op(!Reversed && is_head >> k & 1 ? initial : total, Value(in.items[k]));
                total = Reversed && is_head >> k & 1 ? initial : total;
            }
        });
        return {count, total};
    }

    template <bool Reversed>
    __device__ void scan(Value running, bool exclusive, std::bool_constant<Reversed>) const
    {
        for_own_packs<size, Reversed>(heads, cut, [&](unsigned i, unsigned is_head) {
            const pack<In, Out> in = items[i];
            pack<Out, Out> out;
            for (int turn = 0; turn < size; turn++) {
                const int k = directed(Reversed, turn, size);
                const Value before = !Reversed && is_head >> k & 1 ? initial : running;
                running = op(before, Value(in.items[k]));
                out.items[k] = Out(exclusive ? before : running);
                running = Reversed && is_head >> k & 1 ? initial : running;
            }
            results[i] = out;
        });
    }

    // Gives each head the total of the segment that ends there, and may list the heads.
    __device__ void end_segments(Value running, uint16_t *places) const
    {
        for_own_packs<size, false>(heads, cut, [&](unsigned i, unsigned is_head) {
            const pack<In, Out> in = items[i];
            pack<Out, Out> out;
            for (int k = 0; k < size; k++) {
                out.items[k] = Out(running);
                running = op(is_head >> k & 1 ? initial : running, Value(in.items[k]));
                if (places && is_head >> k & 1)
                    *places++ = i * size + k;
            }
            results[i] = out;
        });
    }
};

} // namespace upsw
