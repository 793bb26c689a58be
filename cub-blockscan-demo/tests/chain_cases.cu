// The tile chain and the whole-array scan, at awkward block sizes and on awkward items.
#include "operators.cuh"

#include <initializer_list>
#include <upsweep/device/scan.cuh>

using namespace upsw;

// Each block also notes the epoch that it finds, before it joins the chain.
template <int Threads, class T, class Op>
__global__ static void __launch_bounds__(Threads)
    scan_grid(const T *in, T initial, T *out, uint64_t *epochs, Op op, tile_chain chain)
{
    chain_link<T, Threads> link(chain);
    if (threadIdx.x == 0)
        epochs[blockIdx.x] = load_relaxed(chain.clock).first;
    out[thread_index()] = link.before_thread(in[thread_index()], initial, op);
}

template <int Threads, class Op, class T = item_of<Op>>
static void check_chain(test *t)
{
    // On a GPU, the most are far more blocks than can run at once.
    const size_t most = t->slow ? (Threads < warp_size ? 200 : 70) : (Threads < 500 ? 10007 : 1103);
    for (size_t tiles : {size_t(1), size_t(2), size_t(33), most}) {
        test_context(t, "%zu blocks of %d, with items of %zu bytes", tiles, Threads, sizeof(T));
        const size_t count = tiles * Threads;
        const T initial = random_items<T>(t, 1, 0)[0];
        host_items<T> items = random_items<T>(t, count, tiles);
        upsw_array out = test_output(t, count * sizeof(T), UPSW_U8, 0),
                   epochs = test_output(t, tiles, UPSW_U64, 0);
        tile_chain chain = {};
        if (!CHECK_OK(t, make_chain<T>(t->ctx, tiles, &chain)))
            return;
        const upsw_array clock = UPSW_ARRAY(&chain.clock->first, 1);
        const int64_t epoch = upsw_load(test_download(t, clock), 0).i64;

        CHECK_OK(t, launch(t->ctx, {tiles, Threads}, scan_grid<Threads, T, Op>,
                           (const T *)test_input(t, items.bytes, 0).data, initial, (T *)out.data,
                           (uint64_t *)epochs.data, Op(), chain));
        CHECK_SAME(t, out,
                   slice_of<T>(serial_scan(t, items, count, initial, Op()).bytes, 0, count));
        CHECK_SAME(t, epochs, fill_between(test_host(t, tiles, UPSW_U64), 0, epoch, epoch));
        CHECK(t, upsw_load(test_download(t, clock), 0).i64 == epoch + (tiles > 1) * epoch_step);
        test_release(t);
    }
}

static void chains(test *t)
{
    check_chain<1, twelve_bytes>(t);
    check_chain<5, twenty_four_bytes>(t);
    check_chain<31, sum<uint32_t>>(t);
    check_chain<33, three_bytes>(t);
    check_chain<100, twelve_bytes>(t);
    check_chain<1000, sum<uint32_t>>(t);
}

constexpr int groups_per_prefix = 5;

// Most groups take their prefix back, and show only their own total, as if they were still looking
// back. Later tiles must then fold several groups, even where blocks run one after another.
template <int Threads, class T, class Op>
__global__ static void scan_with_late_groups(const T *in, T *out, Op op, tile_chain chain)
{
    chain_link<T, Threads> link(chain);
    out[thread_index()] = link.before_thread(in[thread_index()], op.identity(), op);

    const size_t group = blockIdx.x / Threads, group_items = size_t(Threads) * Threads;
    if (threadIdx.x > 0 || (blockIdx.x + 1) % Threads != 0 || group % groups_per_prefix == 0)
        return;
    T total = op.identity();
    for (size_t i = 0; i < group_items; i++)
        total = op(total, in[group * group_items + i]);
    uint32_t parts[2 * pieces_of(sizeof(T), 8)] = {};
    memcpy(parts, &total, sizeof total);
    word_pair *slot = chain.slots + (size_t)blockIdx.x * pairs_in_slot<T>;
    const uint64_t tag = (load_relaxed(slot).first >> 32 & ~uint64_t(is_prefix)) << 32;
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i += 2)
        store_relaxed(slot + i / 2, {tag | parts[i], tag | parts[i + 1]});
}

template <int Threads, class Op, class T = item_of<Op>>
static void check_late_groups(test *t)
{
    static_assert(Threads >= groups_per_prefix && Threads <= warp_size, "a lane for each group");
    const size_t tiles = (2 * groups_per_prefix + 1) * Threads + 3, count = tiles * Threads;
    test_context(t, "blocks of %d", Threads);
    host_items<T> items = random_items<T>(t, count, Threads);
    upsw_array out = test_output(t, count * sizeof(T), UPSW_U8, 0);
    tile_chain chain = {};
    if (!CHECK_OK(t, make_chain<T>(t->ctx, tiles, &chain)))
        return;
    CHECK_OK(t, launch(t->ctx, {tiles, Threads}, scan_with_late_groups<Threads, T, Op>,
                       (const T *)test_input(t, items.bytes, 0).data, (T *)out.data, Op(), chain));
    host_items<T> wanted = serial_scan(t, items, count, Op().identity(), Op());
    CHECK_SAME(t, out, slice_of<T>(wanted.bytes, 0, count));
}

static void late_groups(test *t)
{
    check_late_groups<7, three_bytes>(t);
    check_late_groups<warp_size, twelve_bytes>(t);
}

template <class Op, class T = item_of<Op>>
static void check_array(test *t, size_t count, bool exclusive)
{
    test_context(t, "%zu items of %zu bytes, %s", count, sizeof(T),
                 exclusive ? "exclusive" : "inclusive");
    const T initial = random_items<T>(t, 1, 0)[0];
    host_items<T> items = random_items<T>(t, count, count);
    upsw_array wanted = serial_scan(t, items, count, initial, Op()).bytes;
    upsw_array in = test_input(t, items.bytes, alignof(T));
    upsw_array out = exclusive ? test_output(t, wanted.count, UPSW_U8, alignof(T)) : in;
    upsw_array total = test_output(t, sizeof(T), UPSW_U8, 0);

    scan_arguments<T, T, T> job = {(T *)in.data,    count,   nullptr,  0,
                                   (T *)total.data, initial, exclusive};
    CHECK_OK(t, scan(t->ctx, job, Op()));
    CHECK_SAME(t, total, slice_of<T>(wanted, count, 1));

    job.out = (T *)out.data;
    job.out_count = count + exclusive;
    job.total = nullptr;
    CHECK_OK(t, scan(t->ctx, job, Op()));
    CHECK_SAME(t, out, slice_of<T>(wanted, !exclusive, job.out_count));
    test_release(t);
}

static void whole_arrays(test *t)
{
    for (bool exclusive : {false, true}) {
        for (size_t count : {0, 1, 1023, 1024, 1025, t->slow ? 35001 : 1500007}) {
            check_array<three_bytes>(t, count, exclusive);
            check_array<twelve_bytes>(t, count, exclusive);
            check_array<forty_bytes>(t, count / 4, exclusive);
        }
    }
}

const test_case chain_cases[] = {
    {"the chain takes any block size, and keeps its epoch until all have read it", chains,
     ONLY_CUDA},
    {"the chain folds groups that have no prefix yet, in their order", late_groups, ONLY_CUDA},
    {"whole-array scans of items of 3, 12 and 40 bytes, also in place", whole_arrays, ONLY_CUDA},
    {nullptr},
};
