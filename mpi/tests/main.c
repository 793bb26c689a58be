/* The test main of the MPI library, and the helpers of its cases. Each rank prints its own lines.
 */
#include "cases.h"

#include <string.h>

int own_rank, rank_count;

static size_t start_of(int rank, size_t total, spread how)
{
    if (rank == 0 || rank == rank_count)
        return rank ? total : 0;
    switch (how) {
    case AT_RANDOM:
        return (size_t)((double)total * (rank - 0.5 + random_real(total, rank)) / rank_count);
    case ON_FIRST:
        return total;
    case ON_LAST:
        return 0;
    case ON_EVEN_RANKS:
        return total * ((rank + 1) / 2) / ((rank_count + 1) / 2);
    default:
        return total * rank / rank_count;
    }
}

upsw_mpi_part part_of(size_t total, spread how)
{
    size_t first = start_of(own_rank, total, how);
    return (upsw_mpi_part){first, start_of(own_rank + 1, total, how) - first, total};
}

upsw_array own_items(upsw_array whole, spread how)
{
    upsw_mpi_part part = part_of(whole.count, how);
    return upsw_slice(whole, part.first, part.count);
}

upsw_mpi_part part_holding(uint64_t count)
{
    uint64_t end, total;
    MPI_Scan(&count, &end, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
    MPI_Allreduce(&count, &total, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
    return (upsw_mpi_part){end - count, count, total};
}

upsw_mpi_group *open_group(test *t)
{
    upsw_mpi_group *group;
    if (upsw_mpi_create(t->ctx, &group, MPI_COMM_WORLD) != UPSW_OK)
        quit(EXIT_FAILED, "%s", upsw_mpi_last_error(NULL));
    return group;
}

bool check_group(test *t, upsw_mpi_group *const *group, upsw_status got, upsw_status wanted,
                 const char *words, const char *file, int line)
{
    const char *sentence = upsw_mpi_last_error(*group);
    short_text complaint = text_of("rank %d got status %d and \"%s\", not %d and \"%s\"", own_rank,
                                   got, sentence, wanted, words);
    bool holds = got == wanted && strstr(sentence, words);
    *(char *)sentence = '\0'; /* so that the next check cannot pass on this one's words */
    return check_that(t, holds, complaint.text, file, line);
}

static int run_tests(const arguments *args)
{
    int level;
    if (option_text(args, "funneled"))
        MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &level);
    else
        MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &own_rank);
    MPI_Comm_size(MPI_COMM_WORLD, &rank_count);
    test_tally tally = {0};
    run_cases(args,
              (const test_case *const[]){scan_cases, sort_cases, failure_cases, thread_cases, NULL},
              &tally);
    int status = finish_tests(tally);
    MPI_Finalize();
    return status;
}

int main(int argc, char **argv)
{
    static const command tests = {
        "test",
        NULL,
        "Tests the MPI library; start it with mpirun.",
        run_tests,
        {TEST_OPTIONS, {"funneled", NULL, "start MPI at the level that allows threads"}}};
    return run_program("upsweep-mpi", (const command *const[]){&tests, NULL}, argc, argv);
}
