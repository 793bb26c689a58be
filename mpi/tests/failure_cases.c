/* One rank's failure must reach all, with its sentence, and leave none waiting. */
#include "cases.h"
#include "common/lib/context/context.h"

static bool is_last(void)
{
    return own_rank == rank_count - 1;
}

#define CHECK_LAST_FAILS(t, group, call, status, words)                                            \
    CHECK_ALL(t, group, call, status, text_of("rank %d: %s", rank_count - 1, words).text)
#define CHECK_LAST_REFUSED(t, group, call, words)                                                  \
    CHECK_LAST_FAILS(t, group, call, UPSW_INVALID_ARGUMENT, words)

static void check_still_usable(test *t, upsw_mpi_group *group)
{
    check_sort(t, group, ITEMS(int32_t, 5, 1, 4, 2, 3), ITEMS(int32_t, 1, 2, 3, 4, 5), EVENLY, 0);
}

/* Each of the three calls fails on all ranks, because of the last one's `in` or its context. */
static void check_each_call_fails(test *t, upsw_mpi_group *group, upsw_array in, upsw_array out,
                                  upsw_status status, const char *words)
{
    upsw_mpi_part kept;
    upsw_array sorted = out;
    CHECK_LAST_FAILS(t, group, upsw_mpi_scan(group, in, out, UPSW_SUM, 0), status, words);
    CHECK_LAST_FAILS(t, group, upsw_mpi_compact(group, in, out, &kept), status, words);
    CHECK_LAST_FAILS(t, group, upsw_mpi_sort(group, in, &sorted, 0), status, words);
    CHECK(t, sorted.count == 0 && !sorted.data);
}

static void shares_a_refusal(test *t)
{
    upsw_mpi_group *group = open_group(t);
    upsw_array host = ITEMS(int32_t, 3, 0, 2), in = test_input(t, host, 0);
    upsw_array out = test_output(t, 3, UPSW_I32, 0), null = upsw_view(NULL, 3, UPSW_I32), sorted;
    upsw_array too_short = upsw_slice(out, 0, is_last() ? 2 : 3);
    upsw_mpi_part kept;

    check_each_call_fails(t, group, is_last() ? null : in, out, UPSW_INVALID_ARGUMENT,
                          "in is NULL");
    if (t->backend == UPSW_CUDA)
        check_each_call_fails(t, group, is_last() ? host : in, out, UPSW_INVALID_ARGUMENT,
                              "in is host memory");
    CHECK_LAST_REFUSED(t, group, upsw_mpi_scan(group, in, too_short, UPSW_SUM, 0), "out has 2");
    CHECK_LAST_REFUSED(t, group, upsw_mpi_compact(group, in, too_short, &kept), "out has 2");
    CHECK_LAST_REFUSED(t, group, upsw_mpi_compact(group, in, out, is_last() ? NULL : &kept),
                       "kept is NULL");
    CHECK_LAST_REFUSED(t, group, upsw_mpi_sort(group, in, is_last() ? NULL : &sorted, 0),
                       "out is NULL");
    upsw_rule rule = is_last() ? upsw_keep_unique() : upsw_keep_nonzero();
    CHECK_LAST_FAILS(t, group, upsw_mpi_select(group, rule, in, out, &kept), UPSW_UNSUPPORTED,
                     "upsw_keep_unique");
    CHECK_SAME(t, in, host);
    check_still_usable(t, group);
    upsw_mpi_destroy(group);
}

static void names_the_lowest_rank(test *t)
{
    upsw_mpi_group *group = open_group(t);
    upsw_array none = {0}, halves = {.type = UPSW_F16}, typeless = {.type = 99}, sorted;
    const upsw_status refused = UPSW_INVALID_ARGUMENT;
    CHECK_ALL(t, group, upsw_mpi_scan(group, none, none, 9, 0), refused, "rank 0: 9 is not");
    CHECK_ALL(t, group, upsw_mpi_scan(group, typeless, typeless, UPSW_SUM, 0), refused,
              "rank 0: in has the type 99");
    CHECK_ALL(t, group, upsw_mpi_sort(group, typeless, &sorted, 0), refused, "has the type 99");
    CHECK_ALL(t, group, upsw_mpi_sort(group, none, &sorted, UPSW_EXCLUSIVE), refused,
              "rank 0: this call does not take the flags");
    CHECK_ALL(t, group, upsw_mpi_scan(group, halves, halves, UPSW_SUM, 0), UPSW_UNSUPPORTED,
              "rank 0: out must be f32");
    upsw_mpi_destroy(group);
}

static void refuses_different_calls(test *t)
{
    upsw_mpi_group *group = open_group(t);
    upsw_array none = {0}, other = {.type = is_last() ? UPSW_F32 : none.type}, sorted;
    upsw_mpi_part kept;
    const upsw_status refused = UPSW_INVALID_ARGUMENT;
    if (rank_count > 1) {
        CHECK_ALL(t, group, upsw_mpi_sort(group, other, &sorted, 0), refused,
                  text_of("ranks 0 and %d have different types", rank_count - 1).text);
        CHECK_ALL(t, group, upsw_mpi_sort(group, none, &sorted, is_last() ? UPSW_DESCENDING : 0),
                  refused, "different flags");
        CHECK_ALL(t, group, upsw_mpi_scan(group, none, none, is_last() ? UPSW_MIN : UPSW_MAX, 0),
                  refused, "different operators");
        CHECK_ALL(t, group,
                  is_last() ? upsw_mpi_compact(group, none, none, &kept)
                            : upsw_mpi_sort(group, none, &sorted, 0),
                  refused, "different calls");
    }
    check_still_usable(t, group);
    upsw_mpi_destroy(group);
}

static void refuses_a_bad_group(test *t)
{
    upsw_mpi_group *group = NULL;
    upsw_array none = {0};
    CHECK_LAST_REFUSED(t, group, upsw_mpi_create(is_last() ? NULL : t->ctx, &group, MPI_COMM_WORLD),
                       "ctx is NULL");
    CHECK_LAST_REFUSED(t, group, upsw_mpi_create(t->ctx, is_last() ? NULL : &group, MPI_COMM_WORLD),
                       "group is NULL");
    CHECK_ALL(t, group, upsw_mpi_create(t->ctx, &group, MPI_COMM_NULL), UPSW_INVALID_ARGUMENT,
              "MPI_COMM_NULL");
    CHECK(t, !group);
    CHECK_ALL(t, group, upsw_mpi_scan(NULL, none, none, UPSW_SUM, 0), UPSW_INVALID_ARGUMENT,
              "group is NULL");
}

/* The last rank's budget grows until the sort fits, so each of its allocations fails in turn. */
static void shares_a_lack_of_memory(test *t)
{
    test_use_budget(t);
    upsw_mpi_group *group = open_group(t);
    const size_t share = t->slow ? 4096 : 100000;
    upsw_array whole = fill_random(test_host(t, share * rank_count, UPSW_U32), 1), sorted;
    upsw_array in = test_input(t, own_items(whole, *(const spread *)t->argument), 0);
    const size_t held = t->budget.bytes;
    int failures = 0;
    for (size_t room = 0;; room += room / 2 + 8192, failures++) {
        t->budget.limit = is_last() ? held + room : SIZE_MAX;
        upsw_status status = upsw_mpi_sort(group, in, &sorted, 0);
        if (status == UPSW_OK ||
            !CHECK_LAST_FAILS(t, group, status, UPSW_OUT_OF_MEMORY, "cannot allocate"))
            break;
    }
    t->budget.limit = SIZE_MAX;
    CHECK(t, failures >= 2 && part_holding(sorted.count).total == whole.count);
    upsw_free(t->ctx, sorted);
    check_still_usable(t, group);
    upsw_mpi_destroy(group);
    test_reopen(t, upsw_default_options());
    CHECK(t, t->budget.bytes == 0);
}

/* A real fault would end this process's use of the GPU, so the context is only marked as broken. */
static void shares_a_device_error(test *t)
{
    upsw_mpi_group *group = open_group(t);
    if (is_last())
        upsw_fail(t->ctx, UPSW_DEVICE_ERROR, "the card is gone");
    check_each_call_fails(t, group, (upsw_array){0}, (upsw_array){0}, UPSW_DEVICE_ERROR,
                          "the card is gone");
    upsw_mpi_destroy(group);
    test_reopen(t, upsw_default_options());
}

const test_case failure_cases[] = {
    {"failure: one rank's bad argument", shares_a_refusal},
    {"failure: every rank's bad argument", names_the_lowest_rank},
    {"failure: ranks that make different calls", refuses_different_calls},
    {"failure: no context, group or communicator", refuses_a_bad_group},
    {"failure: one rank runs out of memory", shares_a_lack_of_memory, 0, &(spread){EVENLY}},
    {"failure: an empty rank lacks room for its share", shares_a_lack_of_memory, 0,
     &(spread){ON_FIRST}},
    {"failure: one rank's device error", shares_a_device_error},
    {NULL},
};
