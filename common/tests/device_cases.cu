// The device headers, through kernels of the tests' own.
#include "cases.h"
#include "common/lib/checks.h"

#include <algorithm>
#include <initializer_list>
#include <upsweep/device/block_scan.cuh>
#include <upsweep/device/scan.cuh>

using namespace upsw;

// Associative, but it does not commute: a swap of operands anywhere changes the answer.
struct last_nonzero {
    __host__ __device__ int identity() const { return 0; }
    __host__ __device__ int operator()(int earlier, int later) const
    {
        return later ? later : earlier;
    }
};

static void check_last_nonzero(test *t, upsw_array items)
{
    upsw_array in = test_input(t, items, 1), out = test_output(t, items.count, UPSW_I32, 2);
    scan_arguments<int, int, int> job = {(int *)in.data, in.count, (int *)out.data, out.count};
    CHECK_OK(t, scan(t->ctx, job, last_nonzero()));
    int *wanted = (int *)items.data;
    for (size_t i = 1; i < items.count; i++)
        wanted[i] = last_nonzero()(wanted[i - 1], wanted[i]);
    CHECK_SAME(t, out, items);
}

static upsw_array sparse_items(test *t, size_t count, uint64_t seed, unsigned mean_gap)
{
    upsw_array items = test_host(t, count, UPSW_I32);
    for (size_t i = 0; i < count; i++)
        store_whole(items, i, random_word(seed, i) % mean_gap ? 0 : (int64_t)i + 1);
    return items;
}

static void operands_keep_their_order(test *t)
{
    int few[] = {5, 0, 7, 0};
    check_last_nonzero(t, UPSW_ARRAY(few, 4));
    CHECK(t, few[1] == 5 && few[3] == 7);
    for (unsigned mean_gap : {3, 300, 30000, 3000000})
        check_last_nonzero(t, sparse_items(t, t->slow ? 500009 : 20000003, mean_gap, mean_gap));
}

// Sets the chain's clock, as if so many launches had gone by.
static void set_clock(test *t, uint64_t tag)
{
    tile_chain chain = {};
    CHECK_OK(t, make_chain<int>(t->ctx, 1, &chain));
    CHECK_OK(t, upsw_copy(t->ctx, UPSW_ARRAY(&tag, 1), UPSW_ARRAY(&chain.clock->first, 1)));
}

// A long scan leaves words that the short ones never reach. Two sweeps later, and past the wrap,
// its tag comes round again: by then no word may still carry it.
static void tags_wrap(test *t)
{
    check_last_nonzero(t, sparse_items(t, 100000, 1, 50000));
    for (uint64_t sweep : {uint64_t(sweep_period), uint64_t(0)}) {
        set_clock(t, uint32_t(sweep - 2 * epoch_step));
        check_last_nonzero(t, sparse_items(t, 9000, 2, 5000));
        check_last_nonzero(t, sparse_items(t, 9000, 3, 5000));
    }
    tile_chain chain = {};
    CHECK_OK(t, make_chain<int>(t->ctx, 1, &chain));
    upsw_array words = test_download(t, UPSW_ARRAY((uint64_t *)chain.slots, 2 * chain.pair_count));
    size_t stale = 0;
    for (size_t i = 0; i < words.count; i++)
        stale += upsw_load(words, i).u64 >> 32 > is_prefix;
    CHECK(t, stale == 0);
    check_last_nonzero(t, sparse_items(t, 100000, 4, 50000));
}

__global__ static void scan_one_block(const int *in, int *out)
{
    scanned<int> result = block_scan(in[threadIdx.x], last_nonzero());
    out[threadIdx.x] = result.before;
    if (threadIdx.x == 0)
        out[blockDim.x] = result.total;
}

static void block_scans(test *t)
{
    for (int threads = warp_size; threads <= 1024; threads += warp_size) {
        upsw_array items = sparse_items(t, threads, threads, 40);
        upsw_array wanted = test_host(t, threads + 1, UPSW_I32);
        int *running = (int *)wanted.data;
        running[0] = 0;
        for (int i = 0; i < threads; i++)
            running[i + 1] = last_nonzero()(running[i], ((int *)items.data)[i]);
        upsw_array in = test_input(t, items, 0), out = test_output(t, wanted.count, UPSW_I32, 0);
        CHECK_OK(t, launch(t->ctx, {1, threads}, scan_one_block, (int *)in.data, (int *)out.data));
        CHECK_SAME(t, out, wanted);
    }
}

struct alignas(16) extremes {
    uint64_t least, greatest;
};

// Side by side in a vector, where some toolkits misplace the half that one instruction reduces.
__global__ static void find_extremes(const uint64_t *in, extremes *out)
{
    const uint64_t own = in[thread_index()];
    const extremes both = {warp_min(own), warp_max(own)};
    if (lane_index() == 0)
        out[blockIdx.x] = both;
}

static void wide_extremes(test *t)
{
    const size_t warps = 64;
    upsw_array items = test_host(t, warps * warp_size, UPSW_U64);
    upsw_array wanted = test_host(t, 2 * warps, UPSW_U64);
    uint64_t *item = (uint64_t *)items.data, *both = (uint64_t *)wanted.data;
    for (size_t warp = 0; warp < warps; warp++, item += warp_size) {
        for (int lane = 0; lane < warp_size; lane++)
            item[lane] = random_word(warp, lane) >> warp;
        both[2 * warp] = *std::min_element(item, item + warp_size);
        both[2 * warp + 1] = *std::max_element(item, item + warp_size);
    }
    upsw_array in = test_input(t, items, 0), out = test_output(t, wanted.count, UPSW_U64, 0);
    CHECK_OK(t, launch(t->ctx, {warps, warp_size}, find_extremes, (uint64_t *)in.data,
                       (extremes *)out.data));
    CHECK_SAME(t, out, wanted);
}

__global__ static void note_spans(tiling cut, size_t count, int64_t *firsts, int64_t *ends)
{
    const tile_span span = span_of(cut, count);
    firsts[blockIdx.x] = span.first;
    ends[blockIdx.x] = span.end;
}

// No item is touched, so a few vast tiles can stand for many small ones.
static void far_tiles(test *t)
{
    constexpr int64_t tiles = 6, size = (1 << 30) + 1, lead = 3, last_size = 77;
    int64_t firsts[tiles], ends[tiles];
    for (int tile = 0; tile < tiles; tile++) {
        firsts[tile] = tile * size - lead;
        ends[tile] = tile + 1 < tiles ? size : last_size;
    }
    const tiling cut = {1, size, lead, tiles, tiles, 0};
    upsw_array got_firsts = test_output(t, tiles, UPSW_I64, 0);
    upsw_array got_ends = test_output(t, tiles, UPSW_I64, 0);
    CHECK_OK(t, launch(t->ctx, {tiles, 1}, note_spans, cut, size_t(firsts[tiles - 1] + last_size),
                       (int64_t *)got_firsts.data, (int64_t *)got_ends.data));
    CHECK_SAME(t, got_firsts, UPSW_ARRAY(firsts, tiles));
    CHECK_SAME(t, got_ends, UPSW_ARRAY(ends, tiles));
}

__global__ static void use_last_byte(size_t bytes, uint8_t *out)
{
    volatile uint8_t *last = dynamic_shared<uint8_t>() + bytes - 1;
    *last = 7;
    *out = *last;
}

// The refused launch breaks its context, so the case ends on a new one.
static void shared_memory_is_limited(test *t)
{
    const size_t most = upsw_card_of(t->ctx).shared_bytes;
#ifdef UPSW_SHARED_CAP
    CHECK(t, most == UPSW_SHARED_CAP);
#endif
    uint8_t wanted = 7;
    upsw_array out = test_output(t, 1, UPSW_U8, 0);
    CHECK_OK(t, launch(t->ctx, {1, 1, most}, use_last_byte, most, (uint8_t *)out.data));
    CHECK_SAME(t, out, UPSW_ARRAY(&wanted, 1));
    test_release(t);
    CHECK_STATUS(t, launch(t->ctx, {1, 1, most + 1}, use_last_byte, most, (uint8_t *)nullptr),
                 UPSW_DEVICE_ERROR);
    test_reopen(t, upsw_default_options());
}

static void other_devices(test *t)
{
    int devices = 0, current = -1;
    CHECK(t, cudaGetDeviceCount(&devices) == cudaSuccess);
    upsw_options options = upsw_default_options();
    options.backend = UPSW_CUDA;
    options.device = devices - 1;
    upsw_context *last;
    upsw_array there;
    if (!CHECK_OK(t, upsw_create_with(&last, &options)))
        return;
    CHECK_OK(t, upsw_alloc(last, &there, 10, UPSW_I32));
    CHECK(t, cudaGetDevice(&current) == cudaSuccess && current == 0);
    CHECK_STATUS(t, upsw_check_array(t->ctx, "there", there),
                 devices > 1 ? UPSW_INVALID_ARGUMENT : UPSW_OK);
    upsw_free(last, there);
    upsw_destroy(last);
}

const test_case device_cases[] = {
    {"a custom operator's operands are never swapped", operands_keep_their_order, ONLY_CUDA},
    {"the chain's tags wrap safely", tags_wrap, ONLY_CUDA},
    {"block scans of any number of warps", block_scans, ONLY_CUDA},
    {"a warp's least and greatest of 64 bits", wide_extremes, ONLY_CUDA},
    {"a tile may start beyond item 2^32", far_tiles, ONLY_CUDA},
    {"a block may have the card's shared memory, and no more", shared_memory_is_limited, ONLY_CUDA},
    {"a context keeps to its device, and restores the caller's", other_devices, ONLY_CUDA},
    {nullptr},
};
