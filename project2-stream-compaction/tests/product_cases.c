/* Products of floats whose stretches overflow or underflow. */
#include "cases.h"

#include <math.h>

static upsw_array products_of(test *t, upsw_array items)
{
    upsw_array array = test_input(t, items, 0);
    CHECK_OK(t, upsw_scan(t->ctx, array, array, UPSW_PRODUCT, 0));
    return array;
}

static void zeros_stay(test *t)
{
    upsw_array counting = test_host(t, 100, UPSW_F32), zeros = test_host(t, 100, UPSW_F32);
    for (size_t i = 0; i < counting.count; i++) {
        upsw_store(counting, i, upsw_real((double)i));
        upsw_store(zeros, i, upsw_real(0));
    }
    CHECK_SAME(t, products_of(t, counting), zeros);
    CHECK_SAME(t, products_of(t, ITEMS(double, 0, 1, 1e200, -1e200)), ITEMS(double, 0, 0, 0, -0.0));
    CHECK_SAME(t, products_of(t, ITEMS(double, INFINITY, 1, 1e-200, 1e-200)),
               ITEMS(double, INFINITY, INFINITY, INFINITY, INFINITY));
    CHECK(t, isnan(upsw_load(test_download(t, products_of(t, ITEMS(float, 0, INFINITY))), 1).f64));
}

/* Here a serial loop would stay infinite, or lose its digits. */
static void only_results_are_rounded(test *t)
{
    CHECK_SAME(t,
               products_of(t, ITEMS(double, 0x3p1000, 0x1p1000, -0x1p1000, 0x1p-1000, 0x1p-1074)),
               ITEMS(double, 0x3p1000, INFINITY, -INFINITY, -INFINITY, -0x3p926));
    CHECK_SAME(t, products_of(t, ITEMS(float, 0x1p-100f, 0x1p-49f, 0x5p-100f, 0x1p127f)),
               ITEMS(float, 0x1p-100f, 0x1p-149f, 0, 0x5p-122f));
}

static void long_climb(test *t)
{
    upsw_array items = test_host(t, 1 + 9000 + 1100 + 20000, UPSW_F64);
    for (size_t i = 0; i < items.count; i++)
        upsw_store(items, i, upsw_real(i == 0 ? 1e-300 : 1 + (i > 9000 && i <= 10100)));
    upsw_array wanted = ITEMS(double, ldexp(1e-300, 1100)), total = test_output(t, 1, UPSW_F64, 0);
    CHECK_SAME(t, upsw_slice(products_of(t, items), items.count - 1, 1), wanted);
    CHECK_OK(t, upsw_reduce(t->ctx, test_input(t, items, 0), total, UPSW_PRODUCT));
    CHECK_SAME(t, total, wanted);
}

const test_case product_cases[] = {
    {"product: a zero or an infinity stays one", zeros_stay},
    {"product: only results are rounded", only_results_are_rounded},
    {"product: from 1e-300 through 1,100 twos", long_climb},
    {NULL},
};
