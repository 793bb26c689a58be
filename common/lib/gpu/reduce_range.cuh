// The total of a range of items, taken in their order, by one warp or by one block.
#pragma once

#include <upsweep/device/tile.cuh>

namespace upsw
{

// What a lane reads in a round: these bytes as vectors, or this many items one by one.
constexpr int round_bytes = 64, loose_items = 16;

template <class In>
constexpr size_t round_size = warp_size *round_bytes / sizeof(In);

// Every lane calls, and gets the total.
template <class Value, class In, class Op>
__device__ Value warp_reduce_range(const In *from, unsigned count, Op op)
{
    struct vector {
        In items[vector_bytes / sizeof(In)];
    };
    constexpr int vectors = round_bytes / vector_bytes;
    // Memory is quickest when lanes read side by side. To keep the order, that takes a total over
    // the warp for each vector, which is cheap only for 32-bit integers.
    constexpr bool side_by_side = std::is_same_v<Value, uint32_t>;
    Value total = op.identity();
#pragma unroll 1
    for (unsigned taken; count > 0; from += taken, count -= taken) {
        const unsigned past_vector = bytes_past(from, vector_bytes) / sizeof(In);
        Value own = op.identity();
        if (past_vector == 0 && count >= round_size<In>) {
            taken = round_size<In>;
            uint4 loaded[vectors]; // narrow items would each take a register
            for (int i = 0; i < vectors; i++)
                loaded[i] = ((const uint4 *)from)[side_by_side ? i * warp_size + lane_index()
                                                               : lane_index() * vectors + i];
#pragma unroll
            for (int i = 0; i < vectors; i++) {
                if (side_by_side && i > 0) {
                    total = op(total, warp_reduce(own, op));
                    own = op.identity();
                }
                const vector unpacked = bit_cast<vector>(loaded[i]);
                for (In item : unpacked.items)
                    own = op(own, Value(item));
            }
        } else {
            taken = min(count, warp_size * loose_items - past_vector); // which ends on a vector
            const int first = lane_index() * loose_items, left = (int)taken - first;
            In items[loose_items];
            for (int i = 0; i < loose_items; i++)
                items[i] = i < left ? from[first + i] : In(op.identity());
            for (In item : items)
                own = op(own, Value(item));
        }
        total = op(total, warp_reduce(own, op));
    }
    return total;
}

// The whole rounds that each of so many warps must take.
template <class In>
__host__ __device__ size_t share_of(size_t count, size_t warps)
{
    return round_size<In> * pieces_of(count, round_size<In> * warps);
}

// Every thread calls, with its warp's total. The first warp gets the block's, and the others get
// the identity. A barrier must separate two calls.
template <class Value, class Op>
__device__ Value total_of_warps(Value own, Op op)
{
    __shared__ Value by_warp[warp_size];
    if (lane_index() == 0)
        by_warp[warp_index()] = own;
    __syncthreads();
    if (warp_index() > 0)
        return op.identity();
    return warp_reduce(
        lane_index() < (int)blockDim.x / warp_size ? by_warp[lane_index()] : op.identity(), op);
}

// The warps' shares must cover `count`. It is called, and answers, as total_of_warps does.
template <class Value, class In, class Op>
__device__ Value block_reduce_range(const In *from, size_t count, size_t share, Op op)
{
    const size_t past_vector = bytes_past(from, vector_bytes) / sizeof(In);
    auto start_of = [&](unsigned warp) { // all but the first are aligned
        return warp == blockDim.x / warp_size
                   ? count
                   : min(max(warp * share, past_vector) - past_vector, count);
    };
    const size_t first = start_of(warp_index());
    return total_of_warps(
        warp_reduce_range<Value>(from + first, start_of(warp_index() + 1) - first, op), op);
}

} // namespace upsw
