// Uses version 0.1.0's device headers as another project would, and compares with serial loops. It
// exits with 77 where there is no GPU.
#include <stdio.h>
#include <stdlib.h>
#include <upsweep.h>
#include <upsweep/device/block_scan.cuh>
#include <upsweep/device/scan.cuh>
#include <vector>

using items = std::vector<unsigned>;

#ifdef __CUDACC__
constexpr size_t large_count = 1 << 24, rounds = 10;
#else // on the emulator
constexpr size_t large_count = 1 << 16, rounds = 1;
#endif

static upsw_context *ctx;
static int failures;

static void must(upsw_status status)
{
    if (status != UPSW_OK) {
        fprintf(stderr, "%s\n", upsw_last_error(ctx));
        exit(EXIT_FAILURE);
    }
}

static void upload(const items &host, unsigned *to)
{
    must(upsw_copy(ctx, UPSW_ARRAY(host.data(), host.size()), UPSW_ARRAY(to, host.size())));
}

static void expect(const char *name, const unsigned *got, const items &wanted)
{
    items host(wanted.size());
    must(upsw_copy(ctx, UPSW_ARRAY(got, host.size()), UPSW_ARRAY(host.data(), host.size())));
    if (host != wanted && ++failures)
        fprintf(stderr, "%s is wrong\n", name);
}

struct last_nonzero {
    __host__ __device__ unsigned identity() const { return 0; }
    __host__ __device__ unsigned operator()(unsigned earlier, unsigned later) const
    {
        return later ? later : earlier;
    }
};

static items sample(size_t count, unsigned seed = 0)
{
    items made(count);
    for (size_t i = 0; i < count; i++)
        made[i] = i % 7 < 2 ? unsigned(i % 1000) + seed : 0;
    return made;
}

template <class Op>
static items serial_scan(items scanned, Op op)
{
    for (size_t i = 1; i < scanned.size(); i++)
        scanned[i] = op(scanned[i - 1], scanned[i]);
    return scanned;
}

// The second scan must wait for the first, though it is compiled for a card that has no early
// start. Its operator is this file's, so that the linker cannot take the library's kernel for it.
static void after_the_library(unsigned *in, unsigned *out)
{
    const size_t tail = 512;
    const upsw_array from = UPSW_ARRAY(in, large_count), to = UPSW_ARRAY(out, large_count);
    for (unsigned round = 0; round < rounds; round++) {
        items host = sample(large_count, round);
        upload(host, in);
        for (unsigned busy = 0; busy < rounds; busy++) // so that both are queued before either runs
            must(upsw_scan(ctx, from, to, UPSW_MAX, 0));
        must(upsw_scan(ctx, from, to, UPSW_SUM, 0));
        upsw::scan_arguments<unsigned, unsigned, unsigned> job = {out + large_count - tail, tail,
                                                                  in, tail};
        must(upsw::scan(ctx, job, last_nonzero()));
        host = serial_scan(host, upsw::sum<unsigned>());
        expect("a scan after upsw_scan", in,
               serial_scan({host.end() - tail, host.end()}, last_nonzero()));
    }
}

static void whole_array(unsigned *data)
{
    upload(sample(large_count), data);
    upsw::scan_arguments<unsigned, unsigned, unsigned> job = {data, large_count, data, large_count};
    must(upsw::scan(ctx, job, last_nonzero()));
    expect("upsw::scan", data, serial_scan(sample(large_count), last_nonzero()));
}

static __global__ void in_one_block(unsigned *data)
{
    unsigned own[2] = {data[2 * threadIdx.x], data[2 * threadIdx.x + 1]};
    upsw::block_inclusive_scan<100>(own, last_nonzero());
    data[2 * threadIdx.x] = own[0];
    data[2 * threadIdx.x + 1] = own[1];
}

// Each lane works out the warp's inclusive sum in three ways, and keeps it only if they agree.
static __global__ void in_one_warp(unsigned *data)
{
    const upsw::sum<unsigned> sum;
    const unsigned own = data[threadIdx.x], inclusive = upsw::warp_inclusive_scan(own, sum);
    const upsw::scanned<unsigned> in_warp = upsw::warp_scan(own, sum);
    const unsigned total = upsw::warp_reduce(own, sum);
    unsigned exclusive[1] = {own};
    upsw::block_exclusive_scan<32, upsw::for_throughput>(exclusive, sum);
    const bool agree = in_warp.before + own == inclusive && exclusive[0] == in_warp.before &&
                       in_warp.total == total;
    data[threadIdx.x] = agree ? inclusive : ~0u;
}

static __global__ void in_a_chain(unsigned *data, upsw::tile_chain chain)
{
    upsw::chain_link<unsigned> link(chain);
    unsigned own[1] = {data[upsw::thread_index()]};
    upsw::thread_inclusive_scan(own, last_nonzero(), [&](unsigned total) {
        return link.before_thread(total, 0u, last_nonzero());
    });
    data[upsw::thread_index()] = own[0];
}

static void own_kernels()
{
    const int tiles = 70, threads = 64;
    const items host = sample(tiles * threads);
    unsigned *data;
    must(upsw::scratch(ctx, host.size(), &data));

    upload(host, data);
    must(upsw::launch(ctx, {1, 100}, in_one_block, data));
    expect("a block's scan", data, serial_scan(sample(200), last_nonzero()));

    upload(host, data);
    must(upsw::launch(ctx, upsw::thread_for_each(32, 32), in_one_warp, data));
    expect("a warp's scan", data, serial_scan(sample(32), upsw::sum<unsigned>()));

    upload(host, data);
    upsw::tile_chain chain;
    must(upsw::make_chain<unsigned>(ctx, tiles, &chain));
    must(upsw::launch(ctx, {tiles, threads}, in_a_chain, data, chain));
    expect("a chain", data, serial_scan(host, last_nonzero()));
}

int main()
{
    if (upsw_create(&ctx, UPSW_CUDA) != UPSW_OK) {
        fprintf(stderr, "%s\n", upsw_last_error(nullptr));
        return 77;
    }
    upsw_array in, out;
    must(upsw_alloc(ctx, &in, large_count, UPSW_U32));
    must(upsw_alloc(ctx, &out, large_count, UPSW_U32));
    after_the_library((unsigned *)in.data, (unsigned *)out.data);
    whole_array((unsigned *)in.data);
    own_kernels();
    upsw_free(ctx, in);
    upsw_free(ctx, out);
    upsw_destroy(ctx);
    return failures > 0;
}
