/* The MPI library's cases. Every rank makes the whole array from one seed, and the whole answer
 * with the reference; it then passes its own part of the one, and checks its part of the other. */
#pragma once

#include "common/test/arrays.h"
#include "common/test/test.h"

#include <upsweep/mpi.h>

extern const test_case scan_cases[], sort_cases[], failure_cases[], thread_cases[];

/* Of MPI_COMM_WORLD. */
extern int own_rank, rank_count;

/* Ways to spread an array over the ranks. */
typedef enum { EVENLY, AT_RANDOM, ON_FIRST, ON_LAST, ON_EVEN_RANKS, SPREAD_COUNT } spread;

/* This rank's part of `total` items, and of a host array. */
upsw_mpi_part part_of(size_t total, spread how);
upsw_array own_items(upsw_array whole, spread how);

/* The part of a rank that holds `count` items. All ranks must ask together. */
upsw_mpi_part part_holding(uint64_t count);

/* A group of all ranks, on the case's context. */
upsw_mpi_group *open_group(test *t);

/* Checks the status of a call on `group`, and that a failure's sentence holds `words`. */
#define CHECK_ALL(t, group, call, status, words)                                                   \
    check_group(t, &(group), call, status, words, __FILE__, __LINE__)
#define CHECK_ALL_OK(t, group, call) CHECK_ALL(t, group, call, UPSW_OK, "")

bool check_group(test *t, upsw_mpi_group *const *group, upsw_status got, upsw_status wanted,
                 const char *words, const char *file, int line);

/* Sorts a host array that is spread in this way, and checks the order and the ranks' shares. */
void check_sort(test *t, upsw_mpi_group *group, upsw_array whole, upsw_array wanted, spread how,
                unsigned flags);
