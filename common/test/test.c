/* Runs test cases on each backend, and reports their checks. */
#include "test.h"
#include "arrays.h"
#include "common/lib/context/context.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FAILURES_SHOWN = 5 }; /* for each case: the rest are usually the same fault */

void test_context(test *t, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    vsnprintf(t->context, sizeof t->context, format, values);
    va_end(values);
}

bool check_that(test *t, bool holds, const char *what, const char *file, int line)
{
    t->checks++;
    if (!holds && ++t->failures <= FAILURES_SHOWN)
        printf("  %s:%d: %s%s%s\n", basename(file), line, t->context, t->context[0] ? ": " : "",
               what);
    return holds;
}

void forget_errors(test *t)
{
    upsw_fail(NULL, UPSW_OK, "%s", "");
    if (t->ctx && !t->ctx->broken) /* every call on a broken context repeats its first error */
        t->ctx->error[0] = '\0';
}

bool check_status(test *t, upsw_status got, upsw_status wanted, const char *what, const char *file,
                  int line)
{
    const char *sentence = upsw_last_error(t->ctx);
    if (got == wanted)
        return check_that(t, got == UPSW_OK || sentence[0] || upsw_last_error(NULL)[0],
                          "the error has no sentence", file, line);
    return check_that(t, false,
                      text_of("%.80s gave status %d, not %d: %s", what, got, wanted, sentence).text,
                      file, line);
}

bool check_items(test *t, upsw_array got, upsw_array wanted, double tolerance, const char *what,
                 const char *file, int line)
{
    short_text complaint = {""};
    if (got.count != wanted.count || got.type != wanted.type) {
        complaint = text_of("%.80s has %zu items of %s, not %zu of %s", what, got.count,
                            upsw_type_name(got.type), wanted.count, upsw_type_name(wanted.type));
    } else {
        upsw_array copy = download(t->ctx, got);
        size_t at = first_difference(copy, wanted, tolerance);
        if (at < got.count)
            complaint = text_of("item %zu of %.80s is %s, not %s", at, what,
                                item_text(copy, at).text, item_text(wanted, at).text);
        free(copy.data);
    }
    return check_that(t, !complaint.text[0], complaint.text, file, line);
}

void test_reopen(test *t, upsw_options options)
{
    test_release(t);
    upsw_destroy(t->ctx);
    options.backend = t->backend;
    must(NULL, upsw_create_with(&t->ctx, &options));
}

static void run_case(const test_case *which, upsw_backend backend, bool quick, test_tally *tally)
{
    bool emulated = UPSW_EMULATED && backend == UPSW_CUDA;
    test t = {.backend = backend, .slow = quick || emulated, .argument = which->argument};
    test_reopen(&t, upsw_default_options());
    which->run(&t);
    if (t.checks == 0 && !t.skipped[0])
        CHECK(&t, !"the case checks nothing");
    CHECK_OK(&t, upsw_wait(t.ctx));
    test_release(&t);
    upsw_destroy(t.ctx);
    printf("%-7s %-8s  %s%s\n", t.failures ? "FAILED" : (t.skipped[0] ? "skipped" : "passed"),
           emulated ? "emulator" : (backend == UPSW_CUDA ? "gpu" : "cpu"), which->name, t.skipped);
    fflush(stdout);
    if (t.failures)
        tally->failed++;
    else if (t.skipped[0])
        tally->skipped++;
    else
        tally->passed++;
}

static bool is_wanted(const arguments *args, const test_case *which, upsw_backend backend)
{
    const char *part = option_text(args, "case");
    return (args->backend == UPSW_AUTO || args->backend == backend) &&
           !(which->where & (backend == UPSW_CPU ? ONLY_CUDA : ONLY_CPU)) &&
           !(which->where & LARGE) == !option_text(args, "large") &&
           (!part || strstr(which->name, part));
}

upsw_context *open_gpu(const arguments *args)
{
    upsw_context *ctx = NULL;
    if (args->backend != UPSW_CPU && upsw_create(&ctx, UPSW_CUDA) != UPSW_OK &&
        option_text(args, "require-gpu"))
        quit(EXIT_FAILED, "%s", upsw_last_error(NULL));
    return ctx;
}

void run_cases(const arguments *args, const test_case *const *tables, test_tally *tally)
{
    upsw_context *card = open_gpu(args);
    bool has_gpu = card && !(UPSW_EMULATED && option_text(args, "large"));
    upsw_destroy(card);

    for (upsw_backend backend = UPSW_CPU; backend <= UPSW_CUDA; backend++) {
        for (const test_case *const *table = tables; *table; table++) {
            for (const test_case *each = *table; each->name; each++) {
                if (!is_wanted(args, each, backend))
                    continue;
                if (backend == UPSW_CUDA && !has_gpu)
                    tally->skipped++;
                else
                    run_case(each, backend, option_text(args, "quick"), tally);
            }
        }
    }
}

int finish_tests(test_tally tally)
{
    if (tally.passed + tally.failed + tally.skipped == 0)
        quit_with_usage("no test matches these options");
    upsw_context *card = NULL;
    if (tally.skipped && upsw_create(&card, UPSW_CUDA) != UPSW_OK)
        printf("\nThe GPU's tests were skipped (%s).", upsw_last_error(NULL));
    upsw_destroy(card);
    printf("\n%d passed, %d failed, %d skipped\n", tally.passed, tally.failed, tally.skipped);
    return tally.failed ? EXIT_FAILED : (tally.passed ? EXIT_DONE : EXIT_SKIPPED);
}
