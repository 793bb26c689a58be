/* Checked calls on ids, as both backends take them. */
#pragma once

#include "sort_job.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    const void *data;
    size_t count, size, groups;
    uint64_t highest; /* of the type: a negative id's bits are greater */
    uint64_t limit;   /* bits below this name a group */
    const char **bad_data, *complaint;
} id_list;

/* The group that an id's bits name; or `groups`, for an item that is left out. */
UPSW_HOST_DEVICE static inline size_t group_of(const id_list *ids, uint64_t bits)
{
    if (bits < ids->limit)
        return bits;
    if (bits <= ids->highest)
        *ids->bad_data = ids->complaint;
    return ids->groups;
}

/* If `in` has items and no data, each of them is 1, and the job is the sum of them. */
typedef struct {
    id_list ids;
    size_t width;
    upsw_array in, out; /* `out` is never empty */
    upsw_op op;
} by_id_job;

/* Puts values in the order of their groups. Without `values`, each is its own index. */
typedef struct {
    id_list ids;
    const void *values;
    upsw_array grouped, offsets;
} group_job;

upsw_status upsw_reduce_by_id_cpu(upsw_context *ctx, upsw_arena arena, const by_id_job *job);
upsw_status upsw_reduce_by_id_cuda(upsw_context *ctx, upsw_arena arena, const by_id_job *job);

#define upsw_count_ids_cpu upsw_reduce_by_id_cpu
upsw_status upsw_count_ids_cuda(upsw_context *ctx, upsw_arena arena, const by_id_job *job);

/* Either backend can group by a sort. The GPU has a short cut for a few ids. */
upsw_status upsw_group_by_sorting(upsw_context *ctx, upsw_arena arena, const group_job *job);
#define upsw_group_cpu upsw_group_by_sorting
upsw_status upsw_group_cuda(upsw_context *ctx, upsw_arena arena, const group_job *job);

/* The second half of that: sorts by `keys`, which it leaves in `sorted`, and finds the offsets. */
upsw_status upsw_group_by_keys(upsw_context *ctx, upsw_arena arena, const group_job *job,
                               const void *keys, upsw_array sorted);

/* Writes each id's group_of to unsigned `keys`, unless those have no data. */
upsw_status upsw_ids_to_keys_cpu(upsw_context *ctx, const id_list *ids, upsw_array keys);
upsw_status upsw_ids_to_keys_cuda(upsw_context *ctx, const id_list *ids, upsw_array keys);

#ifdef __cplusplus
}
#endif
