/* Sorting host memory on the GPU: in one batch if it fits, and otherwise in several, which the CPU
 * merges. */
#include "common/lib/checks.h"
#include "common/lib/cpu_chunks.h"
#include "sort_job.h"

#include <stdlib.h>
#include <upsweep/sort.h>

/* A GPU without room for this many keys has no room at all. */
enum { SMALLEST_BATCH = 1024 };

/* The host's keys change only once their sort has all the memory that it needs. */
static upsw_status sort_batch(upsw_context *ctx, upsw_array from, upsw_array to, upsw_array room,
                              unsigned flags)
{
    UPSW_TRY(upsw_copy(ctx, from, room));
    UPSW_TRY(upsw_sort(ctx, room, room, flags));
    return upsw_copy(ctx, room, to);
}

static upsw_array batch_at(upsw_array items, size_t first, size_t length)
{
    first = upsw_smaller(first, items.count);
    return upsw_slice(items, first, upsw_smaller(length, items.count - first));
}

static upsw_status sort_batches(upsw_context *ctx, upsw_array from, upsw_array to, size_t length,
                                unsigned flags)
{
    upsw_array room = upsw_view(NULL, length, from.type);
    upsw_status status = upsw_mirror_memory(ctx, upsw_bytes(room), &room.data);
    for (size_t first = 0; first < from.count && status == UPSW_OK; first += length) {
        upsw_array batch = batch_at(from, first, length);
        status = sort_batch(ctx, batch, batch_at(to, first, length),
                            upsw_slice(room, 0, batch.count), flags);
    }
    if (status != UPSW_OK || length < from.count) /* the GPU has no memory to spare */
        upsw_drop_mirror(ctx);
    return status;
}

/* Merges sorted batches in pairs, back and forth, and gives the array in which the result lies. */
static upsw_array merge_batches(upsw_context *ctx, upsw_array from, upsw_array to, size_t length,
                                unsigned flags)
{
    if (length >= from.count)
        return from;
    for (size_t first = 0; first < from.count; first += 2 * length) {
        upsw_array left = batch_at(from, first, length);
        upsw_array right = batch_at(from, first + length, length);
        merge_job job = {
            .key_size = upsw_type_size(from.type),
            .order = key_order_of(from.type, flags, false),
            .first = left.data,
            .second = right.data,
            .first_count = left.count,
            .second_count = right.count,
            .out = batch_at(to, first, 2 * length).data,
        };
        upsw_merge_cpu(ctx, (upsw_arena){0}, &job);
    }
    return merge_batches(ctx, to, from, 2 * length, flags);
}

/* The sorted batches go to a spare array, so that a failure at any of them spoils nothing. */
static upsw_status sort_in_batches(upsw_context *ctx, upsw_array items, unsigned flags)
{
    upsw_array spare = upsw_view(malloc(upsw_bytes(items)), items.count, items.type);
    if (!spare.data)
        return upsw_fail(ctx, UPSW_OUT_OF_MEMORY,
                         "the GPU cannot hold the array, and the host has not the %zu bytes that "
                         "merging its parts takes",
                         upsw_bytes(items));

    upsw_status status = UPSW_OUT_OF_MEMORY;
    size_t length = items.count;
    while (status == UPSW_OUT_OF_MEMORY && length > SMALLEST_BATCH) {
        length = (length + 1) / 2;
        status = sort_batches(ctx, items, spare, length, flags);
    }
    if (status == UPSW_OK && merge_batches(ctx, spare, items, length, flags).data == spare.data)
        upsw_copy_on_host(ctx, spare.data, items.data, upsw_bytes(items));
    free(spare.data);
    return status;
}

upsw_status upsw_sort_host(upsw_context *ctx, upsw_array host_items, unsigned flags)
{
    UPSW_TRY(upsw_check_context(ctx));
    UPSW_TRY(upsw_check_flags(ctx, flags, UPSW_DESCENDING));
    UPSW_TRY(upsw_check_view(ctx, "host_items", host_items));
    if (ctx->backend == UPSW_CPU || host_items.count == 0)
        return upsw_sort(ctx, host_items, host_items, flags);
    upsw_status status = sort_batches(ctx, host_items, host_items, host_items.count, flags);
    return status == UPSW_OUT_OF_MEMORY ? sort_in_batches(ctx, host_items, flags) : status;
}
