/* Makes every call of version 0.1.0's MPI API. Rank 0 prints the results of all three ranks. */
#include <stdio.h>
#include <upsweep/mpi.h>

enum { RANKS = 3, COUNT = 4, ROOM = RANKS * COUNT };

static upsw_context *ctx;
static upsw_mpi_group *group;
static int rank;

static void must(upsw_status status)
{
    if (status != UPSW_OK) {
        fprintf(stderr, "%s\n%s\n", upsw_last_error(ctx), upsw_mpi_last_error(group));
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
}

static void show(const char *name, upsw_array array)
{
    int own[1 + ROOM] = {(int)array.count}, all[RANKS][1 + ROOM];
    must(upsw_copy(ctx, array, UPSW_ARRAY(own + 1, array.count)));
    MPI_Gather(own, 1 + ROOM, MPI_INT, all, 1 + ROOM, MPI_INT, 0, MPI_COMM_WORLD);
    for (int from = 0; rank == 0 && from < RANKS; from++) {
        printf("%s %d:", name, from);
        for (int i = 1; i <= all[from][0]; i++)
            printf(" %d", all[from][i]);
        printf("\n");
    }
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    const int items[COUNT] = {7 - rank, 0, 5 * rank, 1};
    upsw_array in, out, sorted;
    upsw_mpi_part kept;
    must(upsw_create(&ctx, UPSW_AUTO));
    must(upsw_mpi_create(ctx, &group, MPI_COMM_WORLD));
    must(upsw_alloc(ctx, &in, COUNT, UPSW_I32));
    must(upsw_alloc(ctx, &out, COUNT, UPSW_I32));
    must(upsw_copy(ctx, UPSW_ARRAY(items, COUNT), in));

    must(upsw_mpi_scan(group, in, out, UPSW_SUM, UPSW_EXCLUSIVE));
    show("scan", out);
    must(upsw_mpi_compact(group, in, out, &kept));
    show("compact", upsw_slice(out, 0, kept.count));
    must(upsw_mpi_select(group, upsw_keep_if(UPSW_GREATER, upsw_int(5)), in, out, &kept));
    show("select", upsw_slice(out, 0, kept.count));
    int place[] = {(int)kept.first, (int)kept.total};
    show("place", UPSW_ARRAY(place, 2));
    must(upsw_mpi_sort(group, in, &sorted, UPSW_DESCENDING));
    show("sort", sorted);

    upsw_mpi_destroy(group);
    upsw_free(ctx, in);
    upsw_free(ctx, out);
    upsw_free(ctx, sorted);
    upsw_destroy(ctx);
    MPI_Finalize();
    return 0;
}
