/* Contexts, memory, scratch and scalars. */
#include "cases.h"
#include "common/test/gpu.h"

#include <math.h>
#include <stddef.h>
#include <string.h>

static void release_nothing(void *user, void *memory) {}

static void bad_options(test *t)
{
    upsw_options bad[6];
    for (int i = 0; i < 6; i++)
        bad[i] = upsw_default_options();
    bad[0].size = 0;
    bad[1].backend = (upsw_backend)7;
    bad[2].device = -2;
    bad[3].threads = -1;
    bad[5].size = offsetof(upsw_options, allocator) + sizeof(int);
    bad[4].allocator.release = release_nothing;
    for (int i = 0; i < 6; i++) {
        upsw_context *ctx = t->ctx;
        CHECK_STATUS(t, upsw_create_with(&ctx, &bad[i]), UPSW_INVALID_ARGUMENT);
        CHECK(t, !ctx && upsw_last_error(NULL)[0]);
    }
    CHECK_STATUS(t, upsw_create(NULL, UPSW_CPU), UPSW_INVALID_ARGUMENT);
    CHECK_STATUS(t, upsw_wait(NULL), UPSW_INVALID_ARGUMENT);
    upsw_destroy(NULL);
}

static void shorter_options(test *t)
{
    upsw_options options = upsw_default_options();
    options.size = offsetof(upsw_options, lender);
    memset(&options.lender, 0xa5, sizeof options.lender);
    test_reopen(t, options);
    CHECK(t, !t->ctx->lender.borrow);
}

static void only_auto_falls_back(test *t)
{
    upsw_context *ctx;
    upsw_options options = upsw_default_options();
    options.device = 1000;
    options.backend = UPSW_CUDA;
    CHECK_STATUS(t, upsw_create_with(&ctx, &options), UPSW_NO_DEVICE);
    options.backend = UPSW_AUTO;
    if (!CHECK_OK(t, upsw_create_with(&ctx, &options)))
        return;
    CHECK(t, upsw_backend_of(ctx) == UPSW_CPU);
    CHECK(t, strstr(upsw_describe(ctx), upsw_last_error(NULL)));
    CHECK_OK(t, upsw_wait(ctx));
    upsw_destroy(ctx);
}

static void copies(test *t)
{
    upsw_array items = fill_random(test_host(t, 700001, UPSW_I32), 1);
    upsw_array first = test_input(t, items, 1), second = test_output(t, items.count, UPSW_I32, 2);
    CHECK_OK(t, upsw_copy(t->ctx, first, second));
    CHECK_SAME(t, second, items);
    CHECK_STATUS(t, upsw_copy(t->ctx, first, upsw_slice(second, 0, 5)), UPSW_INVALID_ARGUMENT);
    CHECK_STATUS(t, upsw_copy(t->ctx, upsw_slice(first, 0, 5), upsw_slice(first, 1, 5)),
                 UPSW_INVALID_ARGUMENT);
}

/* One slot exactly, and then round the ring and a little on; on a stream, and off alignment. */
static void staged_copies(test *t)
{
    const size_t slot = UPSW_STAGING_SLOT_BYTES / sizeof(int32_t);
    const size_t counts[] = {slot, (UPSW_STAGING_SLOTS + 1) * slot + 5};
    void *stream = gpu.new_stream();
    CHECK_OK(t, upsw_set_stream(t->ctx, stream));
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        upsw_array items = fill_random(test_host(t, counts[i], UPSW_I32), i);
        upsw_array first = test_input(t, items, 1), second = test_output(t, counts[i], UPSW_I32, 2);
        CHECK(t, t->ctx->staging);
        if (!t->slow) /* the download must wait for work that is still queued */
            gpu.keep_busy(stream);
        CHECK_OK(t, upsw_copy(t->ctx, first, second));
        CHECK(t, memcmp(test_download(t, second).data, items.data, upsw_bytes(items)) == 0);

        gpu.begin_capture(t->ctx);
        CHECK_STATUS(t, upsw_copy(t->ctx, items, first), UPSW_UNSUPPORTED);
        CHECK_STATUS(t, upsw_copy(t->ctx, first, items), UPSW_UNSUPPORTED);
        gpu.free_graph(gpu.end_capture(t->ctx));
        test_release(t);
    }
    CHECK_OK(t, upsw_set_stream(t->ctx, NULL));
    gpu.free_stream(stream);
}

static void impossible_allocations(test *t)
{
    upsw_array array;
    CHECK_STATUS(t, upsw_alloc(t->ctx, &array, SIZE_MAX / 2, UPSW_F64), UPSW_OUT_OF_MEMORY);
    CHECK_STATUS(t, upsw_alloc(t->ctx, &array, (size_t)1 << 60, UPSW_U8), UPSW_OUT_OF_MEMORY);
    CHECK(t, !array.data && array.count == 0);
    CHECK_STATUS(t, upsw_alloc(t->ctx, &array, 1, (upsw_type)99), UPSW_INVALID_ARGUMENT);
    CHECK_OK(t, upsw_alloc(t->ctx, &array, 3, UPSW_U8));
    upsw_free(t->ctx, array);
}

static void scratch_is_kept(test *t)
{
    void *first, *second;
    test_use_budget(t);
    CHECK_OK(t, upsw_scratch(t->ctx, 1 << 20, &first));
    CHECK_OK(t, upsw_scratch(t->ctx, 1000, &second));
    CHECK(t, first == second && (uintptr_t)first % 256 == 0 && t->budget.allocations == 1);
    t->budget.limit = 5 << 19; /* room for the larger only once the smaller is gone */
    CHECK_OK(t, upsw_scratch(t->ctx, 2 << 20, &second));
    CHECK_STATUS(t, upsw_scratch(t->ctx, 3 << 20, &second), UPSW_OUT_OF_MEMORY);
    CHECK_OK(t, upsw_scratch(t->ctx, 2 << 20, &second));
    test_reopen(t, upsw_default_options());
    CHECK(t, t->budget.bytes == 0);
}

static void scratch_grows_by_half(test *t)
{
    void *memory;
    test_use_budget(t);
    for (size_t bytes = 1 << 20; bytes <= 2 << 20; bytes += 4096)
        CHECK_OK(t, upsw_scratch(t->ctx, bytes, &memory));
    CHECK(t, t->budget.allocations == 3);
}

static void mirror_is_kept(test *t)
{
    void *first, *second, *scratch;
    test_use_budget(t);
    CHECK_OK(t, upsw_mirror_memory(t->ctx, 1 << 20, &first));
    CHECK_OK(t, upsw_scratch(t->ctx, 1 << 20, &scratch));
    CHECK_OK(t, upsw_mirror_memory(t->ctx, 1000, &second));
    CHECK(t, first == second && first != scratch && t->budget.allocations == 2);
    upsw_drop_mirror(t->ctx);
    CHECK(t, t->budget.bytes < 2 << 20);
    CHECK_OK(t, upsw_mirror_memory(t->ctx, 1000, &second));
    test_reopen(t, upsw_default_options());
    CHECK(t, t->budget.bytes == 0);
}

static void captured_scratch_stays(test *t)
{
    void *memory, *stream = gpu.new_stream();
    test_use_budget(t);
    CHECK_OK(t, upsw_set_stream(t->ctx, stream));
    CHECK_OK(t, upsw_scratch(t->ctx, 1 << 20, &memory));
    gpu.begin_capture(t->ctx);
    CHECK_OK(t, upsw_scratch(t->ctx, 1 << 20, &memory));
    CHECK_OK(t, upsw_zero(t->ctx, memory, 1 << 20));
    CHECK_STATUS(t, upsw_scratch(t->ctx, 2 << 20, &memory), UPSW_UNSUPPORTED);
    CHECK_STATUS(t, upsw_wait(t->ctx), UPSW_UNSUPPORTED);
    gpu.free_graph(gpu.end_capture(t->ctx));
    CHECK_OK(t, upsw_scratch(t->ctx, 2 << 20, &memory));
    CHECK(t, t->budget.bytes >= 3 << 20);
    CHECK_OK(t, upsw_set_stream(t->ctx, NULL));
    gpu.free_stream(stream);
}

static bool fits(upsw_scalar value, upsw_type type)
{
    return upsw_convert(&value, type);
}

static void scalars(test *t)
{
    CHECK(t, fits(upsw_int(-128), UPSW_I8) && !fits(upsw_int(-129), UPSW_I8));
    CHECK(t, fits(upsw_uint(255), UPSW_U8) && !fits(upsw_int(256), UPSW_U8));
    CHECK(t, !fits(upsw_int(-1), UPSW_U64) && !fits(upsw_uint(UINT64_MAX), UPSW_I64));
    CHECK(t, fits(upsw_real(-0x1p63), UPSW_I64) && !fits(upsw_real(0x1p63), UPSW_I64));
    CHECK(t, !fits(upsw_real(0.5), UPSW_I32) && !fits(upsw_real(NAN), UPSW_I32));
    upsw_scalar tenth = upsw_real(0.1);
    CHECK(t, upsw_convert(&tenth, UPSW_F32) && tenth.f64 == 0.1f);
    CHECK(t, upsw_identity(UPSW_MAX, UPSW_I16).i64 == INT16_MIN);
    CHECK(t, upsw_identity(UPSW_MIN, UPSW_U32).u64 == UINT32_MAX);
    CHECK(t, upsw_identity(UPSW_PRODUCT, UPSW_F32).f64 == 1);
#define CHECK_INFERRED(enumerator, name, ctype, ...)                                               \
    CHECK(t, UPSW_ARRAY((const ctype *)NULL, 0).type == (enumerator));
    UPSW_FOR_EACH_C_TYPE(CHECK_INFERRED)
}

/* Every finite half, and the numbers halfway to the next: beyond the last, that is infinity. */
static void check_rounding(test *t, upsw_type type, uint16_t infinity)
{
    size_t wrong = 0;
    for (uint16_t bits = 0; bits < infinity; bits++) {
        double value = upsw_from_half(type, bits);
        double step = bits + 1 < infinity ? upsw_from_half(type, bits + 1) - value
                                          : value - upsw_from_half(type, bits - 1);
        double tie = value + step / 2;
        wrong += upsw_to_half(type, value) != bits;
        wrong += upsw_to_half(type, -value) != (bits | 0x8000);
        wrong += upsw_to_half(type, nextafter(tie, 0)) != bits;
        wrong += upsw_to_half(type, tie) != bits + bits % 2;
        wrong += upsw_to_half(type, nextafter(tie, INFINITY)) != bits + 1;
    }
    CHECK(t, wrong == 0);
    CHECK(t, upsw_to_half(type, 1e300) == infinity && upsw_from_half(type, infinity) == INFINITY);
    CHECK(t, upsw_to_half(type, NAN) > infinity && isnan(upsw_from_half(type, infinity + 1)));
}

static void halves(test *t)
{
    CHECK(t, upsw_from_half(UPSW_F16, 0xc100) == -2.5 && upsw_from_half(UPSW_F16, 1) == 0x1p-24);
    CHECK(t, upsw_from_half(UPSW_BF16, 0xc020) == -2.5 && upsw_from_half(UPSW_BF16, 1) == 0x1p-133);
    check_rounding(t, UPSW_F16, 0x7c00);
    check_rounding(t, UPSW_BF16, 0x7f80);
}

const test_case context_cases[] = {
    {"bad options are refused", bad_options, ONLY_CPU},
    {"options of an older, shorter struct get defaults", shorter_options},
    {"only UPSW_AUTO falls back to the CPU, and says why", only_auto_falls_back, ONLY_CPU},
    {"copies go up, across and down", copies},
    {"large pageable copies go through pinned slots", staged_copies, ONLY_CUDA},
    {"an impossible allocation leaves the context usable", impossible_allocations},
    {"scratch is kept, grown and given back", scratch_is_kept},
    {"rising sizes seldom allocate", scratch_grows_by_half},
    {"a host array's mirror is kept apart from scratch", mirror_is_kept},
    {"scratch that a graph has captured stays", captured_scratch_stays, ONLY_CUDA},
    {"scalars convert exactly or not at all", scalars, ONLY_CPU},
    {"f16 and bf16 round to the nearest, or else the even", halves, ONLY_CPU},
    {NULL},
};
