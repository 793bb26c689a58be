// The GPU sort's last resort: keys that are built to mislead its samples reach it, and no others.
#include "cases.h"
#include "lib/gpu/split/count.cuh"

using namespace upsw;

// On either card: one level of splits, whose sample has at most `largest_sample` keys.
constexpr size_t row_length = 2 * FINISH_SIZE + 77;
constexpr int largest_sample = 512;

// A sample of keys that are their own indices shows where the sort looks.
__global__ static void sample_indices(const uint32_t *indices, uint32_t *places, int size,
                                      uint32_t seed)
{
    take_sample<uint32_t>(places, size, {indices, row_length, row_length, key_order{}, seed});
}

// Each row's sample finds only the first key of the order, so nearly all the rest share one bin.
static void mislead(test *t, attempt a)
{
    upsw_array indices = test_host(t, row_length, UPSW_U32);
    for (size_t i = 0; i < row_length; i++)
        upsw_store(indices, i, upsw_uint(i));
    indices = test_input(t, indices, 0);

    const upsw_scalar first = a.flags ? upsw_highest(a.keys.type) : upsw_lowest(a.keys.type);
    for (int size = most_bins; size <= largest_sample; size *= 2) {
        upsw_array places = test_output(t, size, UPSW_U32, 0);
        CHECK_OK(t, launch(t->ctx, {1, most_bins}, sample_indices, (const uint32_t *)indices.data,
                           (uint32_t *)places.data, size, t->ctx->sample_seed));
        places = test_download(t, places);
        for (size_t start = 0; start < a.keys.count; start += row_length)
            for (int i = 0; i < size; i++)
                upsw_store(a.keys, start + upsw_load(places, i).u64, first);
    }
}

void misled_samples(test *t)
{
    const upsw_type types[] = {UPSW_F32, UPSW_U8, UPSW_I64, UPSW_F16};
    const upsw_segments rows = upsw_by_rows(row_length);
    for (size_t turn = 0; turn < 4; turn++) {
        if (turn == 2)
            use_small_card(t);
        const bool in_rows = turn % 2;
        attempt a = attempt_on(t, turn == 2 ? "uniform" : "awkward", (1 + in_rows) * row_length,
                               types[turn]);
        a.segments = in_rows ? &rows : nullptr;
        a.flags = turn % 3 ? UPSW_DESCENDING : 0;
        a.in_place = turn >= 2;
        mislead(t, a);
        check_both(t, a);
    }
}

__global__ static void find_last_ranks(uint32_t *ranks)
{
    __shared__ digit_table<uint32_t> no_table;
    ranks[threadIdx.x] =
        last_rank_of<uint8_t>(bin_for_each_byte<uint32_t>(), no_table, threadIdx.x);
}

// Many bytes get a bin for each value. A bin that seemed to hold more would never be cut smaller.
void bins_of_bytes(test *t)
{
    const upsw_array ranks = test_output(t, most_bins, UPSW_U32, 0);
    const upsw_array wanted = test_host(t, most_bins, UPSW_U32);
    for (size_t bin = 0; bin < most_bins; bin++)
        upsw_store(wanted, bin, upsw_uint(bin));
    CHECK_OK(t, launch(t->ctx, {1, most_bins}, find_last_ranks, (uint32_t *)ranks.data));
    CHECK_SAME(t, ranks, wanted);
}
