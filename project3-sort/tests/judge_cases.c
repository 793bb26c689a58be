/* The check on the peers' top-k, which is looser than the library's promise. */
#include "app/studies.h"
#include "cases.h"

#include <math.h>

static bool passes(test *t, upsw_array top, upsw_array indices)
{
    const size_t rows = 2;
    const problem p = {t->ctx, ITEMS(float, 1, 7, 3, 3, NAN, 0, 5, 5), top, .second_out = indices,
                       .details = &rows};
    return !any_top_fault(&p, ITEMS(float, 7, 3, NAN, 5)).text[0];
}

static void any_order_and_any_tie(test *t)
{
    CHECK(t, passes(t, ITEMS(float, 7, 3, NAN, 5), ITEMS(int, 1, 2, 0, 2)));
    CHECK(t, passes(t, ITEMS(float, 3, 7, 5, NAN), ITEMS(int, 3, 1, 3, 0)));
    CHECK(t, passes(t, ITEMS(float, 3, 7, 5, NAN), (upsw_array){0}));
    CHECK(t, !passes(t, ITEMS(float, 7, 3, 5, 5), ITEMS(int, 1, 2, 2, 3)));
    CHECK(t, !passes(t, ITEMS(float, 7, 1, NAN, 5), (upsw_array){0}));
    CHECK(t, !passes(t, ITEMS(float, 7, 3, NAN, 5), ITEMS(int, 1, 2, 0, 1)));
    CHECK(t, !passes(t, ITEMS(float, 7, 3, NAN, 5), ITEMS(int, 1, 2, 0, -1)));
}

const test_case judge_cases[] = {
    {"a peer's top may come in any order, but must be a top", any_order_and_any_tie, ONLY_CPU},
    {NULL}};
