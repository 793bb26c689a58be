/* Rank r starts with r + 1 keys. After the sort, the ranks hold equal parts of them, in order. */
#include <stdio.h>
#include <stdlib.h>
#include <upsweep/mpi.h>

/* For a call that fails on one rank alone, which would leave the others waiting. */
static void must(upsw_context *ctx, upsw_status status)
{
    if (status != UPSW_OK) {
        fprintf(stderr, "%s\n", upsw_last_error(ctx));
        MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    }
}

int main(int argc, char **argv)
{
    int rank, level;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    upsw_context *ctx = NULL;
    upsw_array keys, sorted = {0};
    upsw_status created = upsw_create(&ctx, UPSW_AUTO);
    must(ctx, created);
    must(ctx, upsw_alloc(ctx, &keys, rank + 1, UPSW_I32));
    for (int i = 0; i <= rank; i++) {
        int key = 10 * (rank - i) + i;
        must(ctx, upsw_copy(ctx, UPSW_ARRAY(&key, 1), upsw_slice(keys, i, 1)));
    }

    /* These two fail on all ranks or on none. */
    upsw_mpi_group *group = NULL;
    int failed =
        upsw_mpi_create(ctx, &group, MPI_COMM_WORLD) || upsw_mpi_sort(group, keys, &sorted, 0);
    if (failed && rank == 0)
        fprintf(stderr, "%s\n", upsw_mpi_last_error(group));

    printf("rank %d:", rank);
    for (size_t i = 0; i < sorted.count; i++) {
        int key;
        must(ctx, upsw_copy(ctx, upsw_slice(sorted, i, 1), UPSW_ARRAY(&key, 1)));
        printf(" %d", key); /* on three ranks: 0 1, then 2 10, then 11 20 */
    }
    printf("\n");

    upsw_mpi_destroy(group);
    upsw_free(ctx, keys);
    upsw_free(ctx, sorted);
    upsw_destroy(ctx);
    MPI_Finalize();
    return failed;
}
