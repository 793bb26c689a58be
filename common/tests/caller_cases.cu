// A context inside a program that has threads, streams, captures and cards of its own.
#include "cases.h"
#include "common/lib/checks.h"
#include "common/test/gpu.h"

#include <thread>
#include <upsweep/device/scan.cuh>

using namespace upsw;

// Two running sums of ones, of which the second reads the first and shares its chain.
struct two_sums {
    static constexpr size_t count = 30000;
    test *t;
    upsw_array first = ones(), second = test_output(t, count, UPSW_I32, 0);

    upsw_array ones() const
    {
        upsw_array items = test_host(t, count, UPSW_I32);
        for (size_t i = 0; i < count; i++)
            store_whole(items, i, 1);
        return test_input(t, items, 0);
    }
    void add_up(upsw_array in, upsw_array out) const
    {
        CHECK_OK(t, upsw_check_array(t->ctx, "out", out));
        scan_arguments<int, int, int> job = {(int *)in.data, count, (int *)out.data, count};
        CHECK_OK(t, scan(t->ctx, job, sum<int>()));
    }
    // Leaves the first sum queued behind other work.
    void start(void *stream) const
    {
        CHECK_OK(t, upsw_set_stream(t->ctx, stream));
        add_up(first, second); // allocates, and so may wait
        gpu.keep_busy(stream);
        add_up(first, first);
    }
    void finish() const { add_up(first, second); }
    void check() const
    {
        upsw_array wanted = test_host(t, count, UPSW_I32);
        for (size_t i = 0; i < count; i++)
            store_whole(wanted, i, int64_t((i + 1) * (i + 2) / 2));
        CHECK_SAME(t, second, wanted);
        CHECK_OK(t, upsw_set_stream(t->ctx, nullptr));
    }
};

struct own_stream {
    void *handle = gpu.new_stream();
    ~own_stream() { gpu.free_stream(handle); }
};

template <class Work>
static void on_new_thread(Work work)
{
    std::thread(work).join();
}

static void called_from_a_new_thread(test *t)
{
    const two_sums sums = {t};
    on_new_thread([&] { sums.add_up(sums.first, sums.first); });
    on_new_thread([&] { sums.finish(); });
    sums.check();
}

static void streams_change_in_order(test *t)
{
    const own_stream earlier = {}, later = {};
    const two_sums sums = {t};
    sums.start(earlier.handle);
    CHECK_OK(t, upsw_set_stream(t->ctx, later.handle));
    sums.finish();
    sums.check();
}

// A user's own scans share the context's chain, though the library's calls would borrow theirs.
static void streams_of_a_borrower_change_in_order(test *t)
{
    upsw_options options = upsw_default_options();
    options.lender = {[](void *, size_t bytes, void *stream) { return gpu.borrow(bytes, stream); },
                      [](void *, void *memory, void *stream) { gpu.give_back(memory, stream); }};
    test_reopen(t, options);
    streams_change_in_order(t);
}

static void threads_streams_change_in_order(test *t)
{
    const two_sums sums = {t};
    sums.start(cudaStreamPerThread);
    on_new_thread([&] {
        sums.finish();
        sums.check();
    });
}

static void replay_once(test *t)
{
    void *graph = gpu.end_capture(t->ctx);
    gpu.replay(t->ctx, graph);
    CHECK_OK(t, upsw_wait(t->ctx));
    gpu.free_graph(graph);
}

static void begin_capture(test *t, const own_stream &stream)
{
    CHECK(t, !cudaStreamBeginCapture((cudaStream_t)stream.handle, cudaStreamCaptureModeGlobal));
}

static void change_into_a_capture(test *t)
{
    const own_stream earlier = {}, later = {};
    const two_sums sums = {t};
    sums.start(earlier.handle);
    begin_capture(t, later);
    CHECK_OK(t, upsw_set_stream(t->ctx, later.handle));
    sums.finish();
    replay_once(t);
    sums.check();
}

static void change_out_of_a_capture(test *t)
{
    const own_stream earlier = {}, later = {};
    const two_sums sums = {t};
    sums.start(earlier.handle);
    begin_capture(t, earlier);
    CHECK_OK(t, upsw_set_stream(t->ctx, later.handle));
    sums.finish();
    sums.check();
    cudaGraph_t graph;
    if (CHECK(t, !cudaStreamEndCapture((cudaStream_t)earlier.handle, &graph)))
        cudaGraphDestroy(graph);
}

static void memory_from_inside_a_capture(test *t)
{
    const own_stream stream = {};
    const two_sums sums = {t};
    sums.start(stream.handle);
    begin_capture(t, stream);
    upsw_array between = sums.second;
    CHECK(t, !cudaMallocAsync(&between.data, upsw_bytes(between), (cudaStream_t)stream.handle));
    sums.add_up(sums.first, between);
    CHECK_OK(t, upsw_copy(t->ctx, between, sums.second));
    CHECK(t, !cudaFreeAsync(between.data, (cudaStream_t)stream.handle));
    replay_once(t);
    sums.check();
}

static void another_thread_captures(test *t)
{
    const own_stream captured = {};
    begin_capture(t, captured);
    on_new_thread([&] {
        upsw_context *ctx;
        void *scratch;
        if (!CHECK_OK(t, upsw_create(&ctx, UPSW_CUDA)))
            return;
        CHECK_OK(t, upsw_scratch(ctx, 1 << 20, &scratch));
        CHECK_OK(t, upsw_scratch(ctx, 2 << 20, &scratch));
        CHECK_OK(t, upsw_wait(ctx));
        upsw_destroy(ctx);
    });
    cudaGraph_t graph;
    if (CHECK(t, !cudaStreamEndCapture((cudaStream_t)captured.handle, &graph)))
        cudaGraphDestroy(graph);
}

// A thread that has no context afterwards has not had device 0 started for it.
static void only_its_own_card(test *t)
{
    upsw_options options = upsw_default_options();
    cudaGetDeviceCount(&options.device);
    options.device--;
    options.backend = UPSW_CUDA;
    const upsw_array on_first_card = test_output(t, 1, UPSW_I32, 0);
    on_new_thread([&] {
        upsw_context *ctx;
        void *current = &ctx;
        if (!CHECK_OK(t, upsw_create_with(&ctx, &options)))
            return;
        CHECK(t, (upsw_check_array(ctx, "in", on_first_card) == UPSW_OK) == (options.device == 0));
        CHECK_OK(t, upsw_wait(ctx));
        ctx->get_current(&current);
        CHECK(t, !current);
        upsw_destroy(ctx);
    });
}

const test_case caller_cases[] = {
    {"a thread's first CUDA call may be ours", called_from_a_new_thread, ONLY_CUDA},
    {"a new stream follows the old one", streams_change_in_order, ONLY_CUDA},
    {"so it does where a context with a lender keeps a chain",
     streams_of_a_borrower_change_in_order, ONLY_CUDA},
    {"one thread's own stream follows another's", threads_streams_change_in_order, ONLY_CUDA},
    {"a capturing stream follows the old one", change_into_a_capture, ONLY_CUDA},
    {"a new stream follows one that has begun to capture", change_out_of_a_capture, ONLY_CUDA},
    {"memory may come from inside a capture", memory_from_inside_a_capture, ONLY_CUDA},
    {"another thread's global capture survives", another_thread_captures, ONLY_CUDA},
    {"a context starts and reads only its own card", only_its_own_card, ONLY_CUDA},
    {NULL},
};
