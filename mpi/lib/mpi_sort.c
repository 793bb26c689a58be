/* Sample sort. Each rank sorts its keys and gives every stride'th as a sample. The sorted samples
 * yield the splitters, at which each rank cuts its keys into a piece for every rank. Then each
 * sorts the pieces that it was sent. MPI sees only host memory, so it need not know of CUDA. */
#include "common/lib/search.h"
#include "common/lib/types.h"
#include "group.h"

#include <stdlib.h>
#include <upsweep/sort.h>

enum {
    /* Samples misplace a cut by under a stride on each rank, and never early. With a stride of at
     * most share / (10 * ranks), a rank thus gets under a tenth more than its share. */
    OVERSAMPLING = 10,
    MOST_RANKS = 2048,      /* whose samples, under 20 * ranks^2, fit a message of 1 GiB */
    MESSAGE_BYTES = 4 << 20 /* MPI counts are int, so a piece goes in several messages */
};

/* Keys in backend memory, and their copy for MPI. On the CPU backend the two are one array. */
typedef struct {
    upsw_array backend, host;
} mirrored;

typedef struct {
    upsw_mpi_group *group;
    upsw_type type;
    unsigned flags;
    uint64_t total, stride;
    mirrored own, received;
    upsw_array samples;

    /* Each of these has a place for every rank. A rank's splitter is where its keys begin. */
    int *sample_bytes, *sample_starts;
    uint64_t *cuts;                 /* where its piece of `own` starts; one more ends the last */
    uint64_t *equal;                /* own keys that equal its splitter */
    uint64_t *all_less;             /* keys of all ranks that precede its splitter */
    uint64_t *earlier_equal;        /* keys of earlier ranks that equal its splitter */
    uint64_t *to_send, *to_receive; /* counts of keys */
} sample_sort;

static upsw_status allocate_mirrored(sample_sort *sort, mirrored *keys, size_t count)
{
    upsw_mpi_group *group = sort->group;
    UPSW_TRY(upsw_alloc(group->ctx, &keys->backend, count, sort->type));
    keys->host = keys->backend;
    if (upsw_backend_of(group->ctx) == UPSW_CPU)
        return UPSW_OK;
    return on_host(group, upsw_alloc(group->host, &keys->host, count, sort->type));
}

static void free_mirrored(upsw_mpi_group *group, mirrored *keys)
{
    if (keys->host.data != keys->backend.data)
        upsw_free(group->host, keys->host);
    upsw_free(group->ctx, keys->backend);
    *keys = (mirrored){0};
}

static upsw_status allocate_tables(sample_sort *sort)
{
    const size_t ranks = sort->group->size;
    sort->sample_bytes = calloc(2 * ranks, sizeof(int));
    sort->cuts = calloc(6 * ranks + 1, sizeof(uint64_t));
    if (!sort->sample_bytes || !sort->cuts)
        return because(sort->group, UPSW_OUT_OF_MEMORY, "no host memory is left");
    sort->sample_starts = sort->sample_bytes + ranks;
    sort->equal = sort->cuts + ranks + 1;
    sort->all_less = sort->equal + ranks;
    sort->earlier_equal = sort->all_less + ranks;
    sort->to_send = sort->earlier_equal + ranks;
    sort->to_receive = sort->to_send + ranks;
    return UPSW_OK;
}

static upsw_status sort_own(sample_sort *sort, upsw_array in, const upsw_array *out)
{
    upsw_mpi_group *group = sort->group;
    if (!out)
        return because(group, UPSW_INVALID_ARGUMENT, "out is NULL");
    if (group->size > MOST_RANKS)
        return because(group, UPSW_UNSUPPORTED, "a sort takes at most 2,048 ranks");
    UPSW_TRY(allocate_tables(sort));
    UPSW_TRY(allocate_mirrored(sort, &sort->own, in.count));
    UPSW_TRY(upsw_sort(group->ctx, in, sort->own.backend, sort->flags));
    return upsw_copy(group->ctx, sort->own.backend, sort->own.host);
}

static void *key_at(upsw_array keys, size_t index)
{
    return upsw_slice(keys, index, 1).data;
}

/* One stride serves all ranks, so that every sample stands for as many keys. */
static upsw_status take_samples(sample_sort *sort)
{
    upsw_mpi_group *group = sort->group;
    for (int rank = 0; rank < group->size; rank++)
        sort->total += group->calls[rank].count;
    uint64_t stride = sort->total / group->size / group->size / OVERSAMPLING;
    sort->stride = stride = stride ? stride : 1;

    size_t size = upsw_type_size(sort->type), count = 0;
    for (int rank = 0; rank < group->size; rank++) {
        sort->sample_starts[rank] = (int)(count * size);
        sort->sample_bytes[rank] = (int)(group->calls[rank].count / stride * size);
        count += group->calls[rank].count / stride;
    }
    UPSW_TRY(on_host(group, upsw_alloc(group->host, &sort->samples, count, sort->type)));
    size_t place = sort->sample_starts[group->rank] / size;
    for (size_t i = stride - 1; i < sort->own.host.count; i += stride)
        memcpy(key_at(sort->samples, place++), key_at(sort->own.host, i), size);
    return UPSW_OK;
}

/* Whether `key` precedes `splitter`, or with `or_equal` does not follow it. The two are compared by
 * merging them, which keeps the order of NaNs and zeros the library's own. */
static bool precedes(const sample_sort *sort, upsw_array key, upsw_array splitter, bool or_equal,
                     upsw_status *status)
{
    if (memcmp(key.data, splitter.data, upsw_bytes(key)) == 0)
        return or_equal;
    uint64_t pair[2] = {0};
    if (*status == UPSW_OK)
        *status = upsw_merge(sort->group->host, key, splitter, upsw_view(pair, 2, sort->type),
                             sort->flags);
    return memcmp(key.data, pair, upsw_bytes(key)) == 0;
}

static upsw_status count_before(sample_sort *sort, upsw_array splitter, bool or_equal,
                                uint64_t *count)
{
    upsw_status status = UPSW_OK;
    size_t low = 0, high = sort->own.host.count;
    UPSW_BISECT(low, high, i,
                precedes(sort, upsw_slice(sort->own.host, i, 1), splitter, or_equal, &status));
    *count = low;
    return status;
}

/* Where a rank's keys would begin if all had equal shares. */
static uint64_t ideal_start(const sample_sort *sort, int rank)
{
    const uint64_t ranks = sort->group->size;
    return sort->total / ranks * rank + sort->total % ranks * rank / ranks;
}

/* Puts each cut before the keys that equal its splitter, and counts those. */
static upsw_status find_splitters(sample_sort *sort)
{
    UPSW_TRY(upsw_sort(sort->group->host, sort->samples, sort->samples, sort->flags));
    for (int rank = 1; rank < sort->group->size && sort->total > 0; rank++) {
        upsw_array splitter = upsw_slice(sort->samples, ideal_start(sort, rank) / sort->stride, 1);
        UPSW_TRY(count_before(sort, splitter, false, &sort->cuts[rank]));
        UPSW_TRY(count_before(sort, splitter, true, &sort->equal[rank]));
        sort->equal[rank] -= sort->cuts[rank];
    }
    return UPSW_OK;
}

/* Keys that equal a splitter may go to either side of it. The lowest ranks move theirs to the left,
 * until that side has its share. This is what keeps many equal keys from landing on one rank. */
static void share_out_ties(sample_sort *sort)
{
    const upsw_mpi_group *group = sort->group;
    MPI_Allreduce(sort->cuts, sort->all_less, group->size, MPI_UINT64_T, MPI_SUM, group->comm);
    MPI_Exscan(sort->equal, sort->earlier_equal, group->size, MPI_UINT64_T, MPI_SUM, group->comm);
    for (int rank = 1; rank < group->size; rank++) {
        uint64_t left = sort->all_less[rank] + (group->rank ? sort->earlier_equal[rank] : 0);
        uint64_t ideal = ideal_start(sort, rank), lacking = ideal > left ? ideal - left : 0;
        sort->cuts[rank] += lacking < sort->equal[rank] ? lacking : sort->equal[rank];
    }
    sort->cuts[group->size] = sort->own.host.count;
}

/* Tells each rank the size of its piece, and gives how many keys this one will get. */
static size_t announce_pieces(sample_sort *sort)
{
    const upsw_mpi_group *group = sort->group;
    for (int rank = 0; rank < group->size; rank++)
        sort->to_send[rank] = sort->cuts[rank + 1] - sort->cuts[rank];
    MPI_Alltoall(sort->to_send, 1, MPI_UINT64_T, sort->to_receive, 1, MPI_UINT64_T, group->comm);
    size_t count = 0;
    for (int rank = 0; rank < group->size; rank++)
        count += sort->to_receive[rank];
    return count;
}

/* Takes the next message off the front of `keys`. */
static upsw_array next_message(upsw_array *keys)
{
    size_t most = MESSAGE_BYTES / upsw_type_size(keys->type);
    upsw_array message = upsw_slice(*keys, 0, keys->count < most ? keys->count : most);
    *keys = upsw_slice(*keys, message.count, keys->count - message.count);
    return message;
}

/* In each round every rank sends to the one `distance` after it, and hears from the one as far
 * before it. */
static void exchange_pieces(sample_sort *sort)
{
    const upsw_mpi_group *group = sort->group;
    size_t filled = 0;
    for (int distance = 0; distance < group->size; distance++) {
        int to = (group->rank + distance) % group->size;
        int from = (group->rank + group->size - distance) % group->size;
        upsw_array piece = upsw_slice(sort->own.host, sort->cuts[to], sort->to_send[to]);
        upsw_array room = upsw_slice(sort->received.host, filled, sort->to_receive[from]);
        filled += room.count;
        while (piece.count || room.count) {
            upsw_array sent = next_message(&piece), got = next_message(&room);
            MPI_Sendrecv(sent.data, (int)upsw_bytes(sent), MPI_BYTE,
                         sent.count ? to : MPI_PROC_NULL, 0, got.data, (int)upsw_bytes(got),
                         MPI_BYTE, got.count ? from : MPI_PROC_NULL, 0, group->comm,
                         MPI_STATUS_IGNORE);
        }
    }
}

static upsw_status sort_received(sample_sort *sort)
{
    upsw_context *ctx = sort->group->ctx;
    UPSW_TRY(upsw_copy(ctx, sort->received.host, sort->received.backend));
    UPSW_TRY(upsw_sort(ctx, sort->received.backend, sort->received.backend, sort->flags));
    return upsw_wait(ctx);
}

static upsw_status run(sample_sort *sort, upsw_array in, const upsw_array *out)
{
    upsw_mpi_group *group = sort->group;
    UPSW_TRY(agree(group, sort_own(sort, in, out)));

    UPSW_TRY(agree(group, take_samples(sort)));
    if (sort->total > 0)
        MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_BYTE, sort->samples.data, sort->sample_bytes,
                       sort->sample_starts, MPI_BYTE, group->comm);
    UPSW_TRY(agree(group, on_host(group, find_splitters(sort))));
    share_out_ties(sort);

    size_t count = announce_pieces(sort);
    UPSW_TRY(agree(group, allocate_mirrored(sort, &sort->received, count)));
    exchange_pieces(sort);
    free_mirrored(group, &sort->own);
    return agree(group, sort_received(sort));
}

upsw_status upsw_mpi_sort(upsw_mpi_group *group, upsw_array in, upsw_array *out, unsigned flags)
{
    if (out)
        *out = upsw_view(NULL, 0, in.type);
    UPSW_TRY(upsw_mpi_begin(group, (mpi_call){SORT_CALL, in.type, .flags = flags, in.count}));

    sample_sort sort = {group, in.type, flags};
    upsw_status status = upsw_mpi_end(group, run(&sort, in, out));
    if (status == UPSW_OK) {
        *out = sort.received.backend;
        if (sort.received.host.data != out->data)
            upsw_free(group->host, sort.received.host);
    } else {
        free_mirrored(group, &sort.received);
    }
    free_mirrored(group, &sort.own);
    upsw_free(group->host, sort.samples);
    free(sort.sample_bytes);
    free(sort.cuts);
    return status;
}
