/* The calls start threads only where MPI's level allows them. */
#include "cases.h"
#include "common/lib/context/context.h"

#include <sys/stat.h>

/* OpenMP keeps the threads that it has started. Linux gives this folder a link for each. */
static size_t thread_count(void)
{
    struct stat folder;
    return stat("/proc/self/task", &folder) == 0 ? folder.st_nlink : 0;
}

static void keeps_to_the_level(test *t)
{
    upsw_options options = upsw_default_options();
    options.threads = upsw_threads_for(t->ctx, SIZE_MAX) + 1; /* more than any earlier case's */
    test_reopen(t, options);
    const bool has_openmp = upsw_threads_for(t->ctx, SIZE_MAX) > 1;
    upsw_mpi_group *group = open_group(t);
    upsw_array items = fill_random(test_host(t, (size_t)options.threads << 17, UPSW_U32), 1),
               sorted;
    upsw_mpi_part kept;
    int level;
    MPI_Query_thread(&level);

    const size_t before = thread_count();
    CHECK_ALL_OK(t, group, upsw_mpi_sort(group, items, &sorted, 0));
    CHECK_ALL_OK(t, group, upsw_mpi_compact(group, items, items, &kept));
    CHECK_ALL_OK(t, group, upsw_mpi_scan(group, items, items, UPSW_SUM, 0));
    CHECK(t, (thread_count() > before) == (has_openmp && level != MPI_THREAD_SINGLE));
    CHECK(t, upsw_swap_threads(t->ctx, 0) == options.threads);
    upsw_free(t->ctx, sorted);
    upsw_mpi_destroy(group);
}

const test_case thread_cases[] = {
    {"threads: only at a level that allows them", keeps_to_the_level, ONLY_CPU},
    {NULL},
};
