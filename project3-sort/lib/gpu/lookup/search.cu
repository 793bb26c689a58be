// A search for many queries. Each finds its place from the highest bit down. The first bits come
// from a binary tree in shared memory. The rest come three at a time, from one sector of memory:
// the tiers of a digest hold every 8th key, every 64th and so on, and the last tier is the keys.
// A sector holds only four 64-bit keys, and so gives two bits.
#include "common/lib/order/key_rank.cuh"
#include "lib/sort_job.h"

#include <algorithm>
#include <upsweep/device/launch.cuh>
#include <upsweep/device/tile.cuh>

using namespace upsw;

constexpr int block_size = 512, tree_bytes = 32 << 10;

template <class Key>
struct searched_keys {
    static constexpr int node_bits = sizeof(Key) == 8 ? 2 : 3, node_size = 1 << node_bits;
    struct alignas(sizeof(Key) == 1 ? node_size : vector_bytes) node {
        Key keys[node_size];
    };
    search_job job;
    node *digest;          // its tiers from the highest down, and then the keys' last node
    int depth, lower_bits; // of a place: those that the tree gives, and the rest
    int single_bits;       // the lowest, which are found one by one

    // The last of the first `count` keys. Past the end it is the last of all.
    __device__ Key last_of(size_t count) const
    {
        return ((const Key *)job.sorted)[min(count, job.count) - 1];
    }

    // A tier is named by the lowest bit that it gives.
    __host__ __device__ size_t last_node(int bit) const { return job.count >> (bit + node_bits); }
    __host__ __device__ size_t first_in_digest(int bit) const { return bit ? 0 : last_node(0); }
    __host__ __device__ size_t nodes_in_digest(int bit) const
    {
        return last_node(bit) + 1 - first_in_digest(bit);
    }
};

template <class Key>
__global__ static void make_digest(searched_keys<Key> keys)
{
    wait_for_earlier_kernels();
    size_t entry = thread_index();
    for (int bit = keys.lower_bits - keys.node_bits; bit >= keys.single_bits;
         bit -= keys.node_bits) {
        const size_t entries = keys.nodes_in_digest(bit) * keys.node_size;
        if (entry < entries) {
            entry += keys.first_in_digest(bit) * keys.node_size;
            ((Key *)keys.digest)[thread_index()] = keys.last_of((entry + 1) << bit);
            return;
        }
        entry -= entries;
    }
}

template <class Key, class Rank = rank_for<Key>>
__global__ static void __launch_bounds__(block_size) find_places(searched_keys<Key> keys)
{
    using node = typename searched_keys<Key>::node;
    const search_job &job = keys.job;
    Rank *tree = dynamic_shared<Rank>(); // a binary heap, from entry 1 on
    wait_for_earlier_kernels();
#pragma unroll 4
    for (int entry = threadIdx.x + 1; entry < 1 << keys.depth; entry += block_size) {
        // NOLINTBEGIN(clang-analyzer-core.UndefinedBinaryOperatorResult): no entry is 0
        const int level = 31 - __clz(entry), bit = keys.lower_bits + keys.depth - 1 - level;
        const Key key = keys.last_of(size_t(2 * (entry - (1 << level)) + 1) << bit);
        // NOLINTEND(clang-analyzer-core.UndefinedBinaryOperatorResult)
        tree[entry] = rank_of<Key>(job.order, key);
    }
    __syncthreads();

    const size_t round = (size_t)gridDim.x * block_size;
    with_known_order<Key>({job.order.flip, job.order.infinity, true}, [&](key_order order) {
#pragma unroll 1
        for (size_t query = thread_index(); query < job.query_count; query += round) {
            const Rank own = rank_of<Key>(order, ((const Key *)job.queries)[query]);
            auto passes = [&](Rank rank) { return job.after_equal ? rank <= own : rank < own; };
            unsigned entry = 1;
            for (int level = 0; level < keys.depth; level++)
                entry = 2 * entry + passes(tree[entry]);
            size_t place = size_t(entry - (1 << keys.depth)) << keys.lower_bits;
            const node *tier = keys.digest;
#pragma unroll 1
            for (int bit = keys.lower_bits - keys.node_bits; bit >= keys.single_bits;
                 bit -= keys.node_bits) {
                const size_t at = min(place, job.count) >> (bit + keys.node_bits);
                const size_t digested = keys.first_in_digest(bit);
                const node found =
                    *(at < digested ? (const node *)job.sorted + at : tier + (at - digested));
                unsigned passed = 0;
                for (Key key : found.keys)
                    passed += passes(rank_of<Key>(order, key));
                place += size_t(passed) << bit;
                tier += keys.nodes_in_digest(bit);
            }
#pragma unroll 1
            for (size_t step = size_t(1) << keys.single_bits >> 1; step > 0; step /= 2)
                place += passes(rank_of<Key>(order, keys.last_of(place + step))) ? step : 0;
            with_width(job.place_size, [&](auto width) {
                ((decltype(width) *)job.places)[query] = min(place, job.count);
            });
        }
    });
}

static int bit_length(size_t number)
{
    return number ? 64 - __builtin_clzll(number) : 0;
}

// The tree and the digest are made only as large as the queries repay.
template <class Key, class Rank = rank_for<Key>>
static upsw_status run(upsw_context *ctx, upsw_arena arena, const search_job *job)
{
    using node = typename searched_keys<Key>::node;
    constexpr int node_bits = searched_keys<Key>::node_bits;
    const size_t most_blocks = 3 * upsw_card_of(ctx).multiprocessors, least_digested = 1 << 17;
    const size_t blocks = std::min(pieces_of(job->query_count, block_size), most_blocks);
    const size_t entries = std::min(tree_bytes / sizeof(Rank),
                                    std::max<size_t>(job->query_count / blocks, block_size));
    const int bits = bit_length(job->count);
    searched_keys<Key> keys = {*job};
    keys.single_bits = keys.lower_bits = std::max(bits - (bit_length(entries) - 1), 0);
    if (job->count >= least_digested && job->query_count >= job->count / 16) {
        keys.lower_bits = (int)pieces_of(keys.lower_bits, node_bits) * node_bits;
        keys.single_bits = (uintptr_t)job->sorted % alignof(node) ? node_bits : 0;
    }
    keys.depth = bits - keys.lower_bits;
    size_t nodes = 0;
    for (int bit = keys.single_bits; bit < keys.lower_bits; bit += node_bits)
        nodes += keys.nodes_in_digest(bit);
    keys.digest = take<node>(arena, nodes);
    UPSW_TRY(
        launch(ctx, thread_for_each(nodes << node_bits, block_size, true), make_digest<Key>, keys));
    return launch(ctx, {blocks, block_size, sizeof(Rank) << keys.depth, true}, find_places<Key>,
                  keys);
}

upsw_status upsw_search_cuda(upsw_context *ctx, upsw_arena arena, const search_job *job)
{
    return with_width(job->key_size, [&](auto key) { return run<decltype(key)>(ctx, arena, job); });
}
