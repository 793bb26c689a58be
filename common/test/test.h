/* The test main: a table of cases, each run on the CPU backend and on the GPU or its emulator. */
#pragma once

#include "common/cli/program.h"
#include "common/lib/types.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { MOST_LOANS = 32 };

/* What a context has allocated, after test_use_budget. */
typedef struct {
    size_t limit; /* an allocation that would take `bytes` past this fails */
    size_t bytes, allocations;
    upsw_backend backend;
    upsw_context *lender;
    upsw_array loans[MOST_LOANS];
} test_budget;

typedef struct test {
    upsw_context *ctx; /* a fresh one for each case */
    upsw_backend backend;
    bool slow; /* on the emulator, or asked to be --quick: keep to a few hundred thousand items */
    const void *argument; /* the case's */
    test_budget budget;
    char context[256];
    char skipped[64]; /* why, if the case cannot run here */
    int checks, failures;
    struct test_buffer *buffers;
} test;

enum {
    ONLY_CPU = 1,  /* also for a case that uses no backend */
    ONLY_CUDA = 2, /* the GPU or the emulator */
    LARGE = 4      /* needs many gigabytes: runs with --large, and never on the emulator */
};

typedef struct {
    const char *name;
    void (*run)(test *t);
    unsigned where;       /* 0 for everywhere */
    const void *argument; /* for a function that serves several cases */
} test_case;

typedef struct {
    int passed, failed, skipped;
} test_tally;

/* The options that run_tests reads, for a test command's table. */
// clang-format off
#define TEST_OPTIONS                                                                               \
    {"require-gpu", NULL, "fail, not skip, where there is no GPU"},                                \
    {"case", "TEXT", "run only the cases whose names hold TEXT"},                                  \
    {"quick", NULL, "keep arrays small, as a sanitizer needs"},                                    \
    {"large", NULL, "run the cases that need many gigabytes instead"}
// clang-format on

/* Runs each table's cases and prints a line for each. A table ends with a case without a name, and
 * `tables` with NULL. */
void run_cases(const arguments *args, const test_case *const *tables, test_tally *tally);

/* Prints the closing line, and gives the exit status. */
int finish_tests(test_tally tally);

/* A GPU context, or NULL if there is no GPU or --backend rules it out. Heeds --require-gpu. */
upsw_context *open_gpu(const arguments *args);

/* Says what the case is trying now; a failure prints it. */
__attribute__((format(printf, 2, 3))) void test_context(test *t, const char *format, ...);

/* Each check gives whether it held. A failure is printed, and the case goes on. */
#define CHECK(t, condition) check_that(t, condition, #condition, __FILE__, __LINE__)
#define CHECK_STATUS(t, call, status)                                                              \
    (forget_errors(t), check_status(t, call, status, #call, __FILE__, __LINE__))
#define CHECK_OK(t, call) CHECK_STATUS(t, call, UPSW_OK)
#define CHECK_REFUSED(t, call) CHECK_STATUS(t, call, UPSW_INVALID_ARGUMENT)

/* `got` is in any memory, and `wanted` on the host. Items must have the same bits; with a tolerance
 * floats may differ by that share of the wanted value, and a NaN never passes. */
#define CHECK_SAME(t, got, wanted) check_items(t, got, wanted, 0, #got, __FILE__, __LINE__)
#define CHECK_CLOSE(t, got, wanted, tolerance)                                                     \
    check_items(t, got, wanted, tolerance, #got, __FILE__, __LINE__)

/* Empties the last errors, so that any sentence after the next call is that call's own. */
void forget_errors(test *t);

bool check_that(test *t, bool holds, const char *what, const char *file, int line);
bool check_status(test *t, upsw_status got, upsw_status wanted, const char *what, const char *file,
                  int line);
bool check_items(test *t, upsw_array got, upsw_array wanted, double tolerance, const char *what,
                 const char *file, int line);

/* A host view of literal items: ITEMS(int32_t, 1, 5, 0). C only. */
#define ITEMS(ctype, ...)                                                                          \
    UPSW_ARRAY(((ctype[]){__VA_ARGS__}), sizeof((ctype[]){__VA_ARGS__}) / sizeof(ctype))

/* The arrays below live until test_release or the case's end. They start poisoned, and lie between
 * guard bytes that are checked on release. A backend array starts `skew` items off alignment. */
upsw_array test_host(test *t, size_t count, upsw_type type);
upsw_array test_output(test *t, size_t count, upsw_type type, size_t skew);
upsw_array test_input(test *t, upsw_array host_items, size_t skew);
upsw_array test_download(test *t, upsw_array array);
void test_release(test *t);

/* Whether no item of a backend array has been written since test_output made it. */
bool test_untouched(test *t, upsw_array array);

/* Gives the case a new context, made with `options` on the case's backend. Releases its arrays. */
void test_reopen(test *t, upsw_options options);

/* Gives the case a new context, whose allocator keeps to t->budget; at first there is no limit. */
void test_use_budget(test *t);

#ifdef __cplusplus
}
#endif
