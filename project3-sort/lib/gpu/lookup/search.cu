// Binary search for many queries. Each finds its place a bit at a time. The first steps read a tree
// in shared memory, and the next read a digest of every 16th key, which L2 can hold; only the last
// four touch the keys, within a cache line or two.
#include "common/lib/order/key_rank.cuh"
#include "lib/sort_job.h"

#include <algorithm>
#include <upsweep/device/launch.cuh>
#include <upsweep/device/operators.cuh>

using namespace upsw;

constexpr int block_size = 512, at_once = 4, digest_bits = 4, tree_bytes = 32 << 10;

template <class Key, class Rank = rank_for<Key>>
struct searched_keys {
    search_job job;
    Key *digest;           // may be NULL
    int depth, lower_bits; // of a place: those that the tree gives, and the rest

    // The rank of the last of the first `count` keys, which is a multiple of 2^bit.
    __device__ Rank last_of(key_order order, size_t count, int bit) const
    {
        const Key *last = digest && bit >= digest_bits ? digest + (count >> digest_bits)
                                                       : (const Key *)job.sorted + count;
        return count <= job.count ? rank_of<Key>(order, last[-1]) : ~Rank(0);
    }
};

template <class Key>
__global__ static void make_digest(searched_keys<Key> keys)
{
    wait_for_earlier_kernels();
    if (const size_t entry = thread_index(); entry < keys.job.count >> digest_bits)
        keys.digest[entry] = ((const Key *)keys.job.sorted)[((entry + 1) << digest_bits) - 1];
}

template <class Key, class Rank = rank_for<Key>>
__global__ static void __launch_bounds__(block_size) find_places(searched_keys<Key> keys)
{
    const search_job &job = keys.job;
    Rank *tree = dynamic_shared<Rank>(); // a binary heap, from node 1 on
    wait_for_earlier_kernels();
#pragma unroll 4
    for (int node = threadIdx.x + 1; node < 1 << keys.depth; node += block_size) {
        // NOLINTBEGIN(clang-analyzer-core.UndefinedBinaryOperatorResult): no node is 0
        const int level = 31 - __clz(node), bit = keys.lower_bits + keys.depth - 1 - level;
        tree[node] = keys.last_of(job.order, size_t(2 * (node - (1 << level)) + 1) << bit, bit);
        // NOLINTEND(clang-analyzer-core.UndefinedBinaryOperatorResult)
    }
    __syncthreads();

    const size_t round = (size_t)gridDim.x * block_size;
    with_known_order<Key>({job.order.flip, job.order.infinity, true}, [&](key_order order) {
#pragma unroll 1
        for (size_t first = thread_index(); first < job.query_count; first += at_once * round) {
            Rank ranks[at_once] = {};
            unsigned nodes[at_once];
            size_t places[at_once];
            auto passes = [&](int k, Rank rank) {
                return job.after_equal ? rank <= ranks[k] : rank < ranks[k];
            };
            for (int k = 0; k < at_once; k++) {
                const size_t query = min(first + k * round, job.query_count - 1);
                ranks[k] = rank_of<Key>(order, ((const Key *)job.queries)[query]);
                nodes[k] = 1;
            }
            for (int level = 0; level < keys.depth; level++)
                for (int k = 0; k < at_once; k++)
                    nodes[k] = 2 * nodes[k] + passes(k, tree[nodes[k]]);
            for (int k = 0; k < at_once; k++)
                places[k] = size_t(nodes[k] - (1 << keys.depth)) << keys.lower_bits;
#pragma unroll 1
            for (int bit = keys.lower_bits - 1; bit >= 0; bit--) {
                Rank probes[at_once];
                for (int k = 0; k < at_once; k++)
                    probes[k] = keys.last_of(order, places[k] + (size_t(1) << bit), bit);
                for (int k = 0; k < at_once; k++)
                    places[k] += passes(k, probes[k]) ? size_t(1) << bit : 0;
            }
            with_width(job.place_size, [&](auto place) {
                for (int k = 0; k < at_once; k++)
                    if (first + k * round < job.query_count)
                        ((decltype(place) *)job.places)[first + k * round] =
                            min(places[k], job.count);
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
    const size_t most_blocks = 3 * upsw_card_of(ctx).multiprocessors, least_digest = 1 << 13;
    const size_t blocks = std::min(pieces_of(job->query_count, block_size), most_blocks);
    const size_t nodes = std::min(tree_bytes / sizeof(Rank),
                                  std::max<size_t>(job->query_count / blocks, block_size));
    size_t entries = job->count >> digest_bits;
    if (entries < least_digest || job->query_count < entries)
        entries = 0;
    searched_keys<Key> keys = {*job, take<Key>(arena, entries),
                               std::min(bit_length(nodes) - 1, bit_length(job->count))};
    keys.lower_bits = bit_length(job->count) - keys.depth;
    UPSW_TRY(launch(ctx, thread_for_each(entries, block_size, true), make_digest<Key>, keys));
    return launch(ctx, {blocks, block_size, sizeof(Rank) << keys.depth, true}, find_places<Key>,
                  keys);
}

upsw_status upsw_search_cuda(upsw_context *ctx, upsw_arena arena, const search_job *job)
{
    return with_width(job->key_size, [&](auto key) { return run<decltype(key)>(ctx, arena, job); });
}
