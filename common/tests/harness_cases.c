/* The harness and the references, on which every other test relies. */
#include "cases.h"
#include "common/bench/results.h"
#include "common/bench/timer.h"
#include "common/reference/scan.h"
#include "common/reference/select.h"
#include "common/test/large.h"

#include <string.h>

static void comparisons_notice(test *t)
{
    CHECK(t, first_difference(ITEMS(int, 1, 2, 3), ITEMS(int, 1, 5, 4), 0.9) == 1);
    CHECK(t, first_difference(ITEMS(float, 0.0f), ITEMS(float, -0.0f), 0) == 0);
    CHECK(t, first_difference(ITEMS(float, 100.5f, 102), ITEMS(float, 100, 100), 0.01) == 1);
    CHECK(t, first_difference(ITEMS(double, NAN), ITEMS(double, NAN), 1e9) == 0);
    CHECK(t, first_difference(ITEMS(double, NAN), ITEMS(double, 1), 1e9) == 0);
    CHECK(t,
          strcmp(ends_text(ITEMS(int, 1, 2, 3, 4, 5, 6, 7, 8)).text, "[1 2 3 4 5 ... 7 8]") == 0);
}

static void poison_notices(test *t)
{
    upsw_array out = test_output(t, 9, UPSW_I16, 1);
    CHECK(t, test_untouched(t, out));
    CHECK_OK(t, upsw_copy(t->ctx, ITEMS(int16_t, 0), upsw_slice(out, 8, 1)));
    CHECK(t, !test_untouched(t, out));
}

static void old_sentences_do_not_pass(test *t)
{
    test quiet = {t->ctx, t->backend, .failures = 1000}; /* too many to be printed */
    CHECK_REFUSED(t, upsw_alloc(t->ctx, NULL, 1, UPSW_U8));
    CHECK(t, !CHECK_REFUSED(&quiet, UPSW_INVALID_ARGUMENT));
    CHECK_REFUSED(t, upsw_wait(NULL));
    CHECK(t, !CHECK_REFUSED(&quiet, UPSW_INVALID_ARGUMENT));
}

static void patterns_notice(test *t)
{
    test quiet = {t->ctx, t->backend, .failures = 1000}; /* too many to be printed */
    const upsw_array period = ITEMS(uint16_t, 4, 0, 9);
    upsw_array items = fill_repeating(t, test_output(t, 20000, UPSW_U16, 1), period);
    CHECK_REPEATS(t, items, period, 0);
    CHECK(t, !CHECK_REPEATS(&quiet, items, period, 1));
    CHECK(t, !CHECK_REPEATS(&quiet, items, ITEMS(uint16_t, 4, 0, 8), 0));
    poison(t->ctx, upsw_slice(items, items.count - 1, 1));
    CHECK(t, !CHECK_REPEATS(&quiet, items, period, 0));
    CHECK_REPEATS(t, test_input(t, ITEMS(int8_t, 126, 0, -128, 2), 0), ITEMS(int8_t, 126, 0), 2);

    CHECK(t, test_has_room(&quiet, 1, 1) && !quiet.skipped[0]);
    CHECK(t, !test_has_room(&quiet, SIZE_MAX, 1) && strstr(quiet.skipped, "needs"));
}

static void references_by_hand(test *t)
{
    upsw_array bytes = test_host(t, 3, UPSW_I8), reals = test_host(t, 4, UPSW_F32);
    reference_scan(NULL, ITEMS(int8_t, 100, 100, 1), bytes, UPSW_SUM, 0);
    CHECK_SAME(t, bytes, ITEMS(int8_t, 100, -56, -55));
    reference_scan(NULL, ITEMS(int8_t, 3, -4), bytes, UPSW_MIN, UPSW_EXCLUSIVE);
    CHECK_SAME(t, bytes, ITEMS(int8_t, 127, 3, -4));
    reference_scan(NULL, ITEMS(float, -0.0f, 0, NAN, 9), reals, UPSW_MAX, 0);
    CHECK_SAME(t, reals, ITEMS(float, -0.0f, -0.0f, NAN, NAN));

    uint8_t keep[5];
    upsw_array items = ITEMS(float, 0, -0.0f, NAN, -NAN, 2);
    reference_mark_unique(items, keep);
    CHECK_SAME(t, UPSW_ARRAY(keep, 5), ITEMS(uint8_t, 1, 0, 1, 0, 1));
    reference_mark_if(items, ~IS_EQUAL, upsw_real(0), keep);
    size_t kept = reference_select(items, keep, false, reals);
    CHECK_SAME(t, upsw_slice(reals, 0, kept), ITEMS(float, NAN, -NAN, 2));
}

/* Made-up times: `slow` for all but every tenth of the first 33 runs, and otherwise `usual`. */
typedef struct {
    double slow, usual;
    int *runs;
} script;

static double scripted_run(const void *argument)
{
    const script *s = argument;
    const int run = (*s->runs)++;
    return run < 33 && run % 10 != 1 ? s->slow : s->usual;
}

static void outliers_are_measured_again(test *t)
{
    int disturbed = 0, calm = 0, long_runs = 0;
    CHECK(t, steady_median(scripted_run, &(script){8000, 100, &disturbed}) == 100);
    CHECK(t, steady_median(scripted_run, &(script){110, 100, &calm}) == 110 && calm == 33);
    CHECK(t, steady_median(scripted_run, &(script){9e5, 6e5, &long_runs}) == 6e5 && long_runs == 2);
}

static void commas_stay_in_their_cell(test *t)
{
    char line[80] = "";
    output_file file = {.stream = fmemopen(line, sizeof line, "w")};
    write_row(&file, "study", &(result_row){{"a, b"}, {"1,000"}, "step", 7});
    fclose(file.stream);
    CHECK(t, strcmp(line, "study,\"a, b\",step,7,,\"1,000\",,,,,\n") == 0);
}

const test_case harness_cases[] = {
    {"comparisons notice a wrong item, a sign and a NaN", comparisons_notice, ONLY_CPU},
    {"poison shows a stray write", poison_notices},
    {"a refusal needs a sentence of its own", old_sentences_do_not_pass, ONLY_CPU},
    {"a pattern shows its one wrong item, and a case too large is skipped", patterns_notice},
    {"the references agree with results worked out on paper", references_by_hand, ONLY_CPU},
    {"a benchmark whose runs scatter is measured again", outliers_are_measured_again, ONLY_CPU},
    {"a comma in a result's name stays in its cell", commas_stay_in_their_cell, ONLY_CPU},
    {NULL},
};
