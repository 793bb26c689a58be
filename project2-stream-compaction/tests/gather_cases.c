/* Gathering items and records by index. */
#include "cases.h"

#include <string.h>

/* Both arrays are on the host. Releases the test's arrays. */
static void check_gather(test *t, size_t record_size, upsw_array items, upsw_array indices,
                         size_t in_skew, size_t out_skew)
{
    test_context(t, "records of %zu bytes as %s, %s indices, skews %zu and %zu", record_size,
                 upsw_type_name(items.type), upsw_type_name(indices.type), in_skew, out_skew);
    const size_t size = upsw_type_size(items.type), records = upsw_bytes(items) / record_size;
    upsw_array wanted = test_host(t, indices.count * record_size / size, items.type);
    upsw_status verdict = UPSW_OK;
    for (size_t i = 0; i < indices.count; i++) {
        uint64_t index = upsw_load(indices, i).u64;
        if (index < records)
            memcpy((char *)wanted.data + i * record_size, (char *)items.data + index * record_size,
                   record_size);
        else
            verdict = UPSW_INVALID_ARGUMENT;
    }

    upsw_array in = test_input(t, items, in_skew), places = test_input(t, indices, 1);
    upsw_array out = test_output(t, wanted.count, wanted.type, out_skew);
    CHECK_OK(t, record_size == size ? upsw_gather(t->ctx, in, places, out)
                                    : upsw_gather_records(t->ctx, record_size, in, places, out));
    CHECK_STATUS(t, upsw_wait(t->ctx), verdict);
    CHECK_OK(t, upsw_wait(t->ctx));
    CHECK_SAME(t, out, wanted);
    test_release(t);
}

void gather_types(test *t)
{
    for (upsw_type type = 0; type < UPSW_TYPE_COUNT; type++) {
        upsw_type index_type = (type + 3) % UPSW_F32;
        int64_t last = upsw_type_size(index_type) > 2 ? 69999 : upsw_highest(index_type).i64;
        upsw_array items = fill_random(test_host(t, 70000, type), type);
        upsw_array indices = test_host(t, several_tiles(t, UPSW_I64), index_type);
        store_whole(fill_between(indices, type, 0, last), 0, last);
        check_gather(t, upsw_type_size(type), items, indices, type % 3, type % 2);
    }
    check_gather(t, 4, ITEMS(float, 1), upsw_view(NULL, 0, UPSW_I32), 0, 0);
}

void gather_records(test *t)
{
    const size_t sizes[] = {2, 3, 7, 8, 12, 16, 24, 33, 48, 4099}, records = 50;
    const size_t skews[][2] = {{0, 0}, {8, 0}, {0, 4}, {3, 2}};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        for (size_t k = 0; k < sizeof skews / sizeof *skews; k++) {
            upsw_array bytes = fill_random(test_host(t, records * sizes[i], UPSW_U8), i);
            upsw_array indices = test_host(t, several_tiles(t, UPSW_U8) / sizes[i], UPSW_I32);
            fill_between(indices, k, 0, (int64_t)records - 1);
            check_gather(t, sizes[i], bytes, indices, skews[k][0], skews[k][1]);
        }
    }
    check_gather(t, 12, ITEMS(float, 1, 2, 3, 4, 5, 6), ITEMS(uint8_t, 1, 1, 0), 1, 0);
}

void gather_bad_indices(test *t)
{
    /* As unsigned bytes, the negative indices of i8 would lie inside these 300 items. */
    for (upsw_type type = UPSW_I8; type <= UPSW_U64; type++)
        check_gather(t, 4, fill_random(test_host(t, 300, UPSW_I32), 1),
                     fill_awkward(test_host(t, 2000, type), 1), 0, 0);
    check_gather(t, 3, ITEMS(uint8_t, 1, 2, 3, 4, 5, 6), ITEMS(int32_t, 1, 2, 0), 0, 0);
    check_gather(t, 8, upsw_view(NULL, 0, UPSW_F64), ITEMS(int32_t, 0), 0, 0);
}

void gather_refusals(test *t)
{
    upsw_context *ctx = t->ctx;
    upsw_array room = test_output(t, 36, UPSW_I32, 0), in = upsw_slice(room, 0, 12);
    upsw_array indices = upsw_slice(room, 12, 12), out = upsw_slice(room, 24, 12);
    CHECK_REFUSED(t, upsw_gather(ctx, in, indices, in));
    CHECK_REFUSED(t, upsw_gather(ctx, in, indices, indices));
    CHECK_REFUSED(t, upsw_gather(ctx, in, indices, upsw_slice(out, 0, 11)));
    CHECK_REFUSED(t, upsw_gather(ctx, in, indices, upsw_view(out.data, 12, UPSW_F32)));
    CHECK_REFUSED(t, upsw_gather(ctx, in, upsw_view(indices.data, 12, UPSW_F32), out));
    CHECK_REFUSED(t, upsw_gather_records(ctx, 0, in, indices, out));
    CHECK_REFUSED(t, upsw_gather_records(ctx, 8, in, indices, out));
    CHECK_REFUSED(
        t, upsw_gather_records(ctx, 20, in, upsw_slice(indices, 0, 1), upsw_slice(out, 0, 5)));
    CHECK(t, test_untouched(t, room));
}
