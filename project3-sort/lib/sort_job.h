/* A checked sort, merge or search, as both backends take it. Every sorting call is one of these
 * jobs. */
#pragma once

#include "common/lib/order/key_order.h"
#include "common/lib/segments.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    size_t count, key_size; /* `count` is never 0 */
    key_order order;        /* if it has ties, the sort must be stable */
    const void *keys_in;
    void *keys_out; /* may be NULL if there are values */

    size_t value_size;     /* 0 for none */
    const void *values_in; /* NULL for each key's index within its segment */
    void *values_out;

    upsw_offsets segments; /* a whole array is one row; offsets are not yet known to be sound */
    size_t top;            /* unless 0, the outputs have only this many places for each segment */
} sort_job;

static inline sort_job whole_array_job(size_t count, size_t key_size, key_order order, size_t top)
{
    sort_job job = {count, key_size, order};
    job.segments = upsw_offsets_of(upsw_by_rows(count), count);
    job.top = top;
    return job;
}

typedef struct {
    size_t key_size;
    key_order order;
    const void *first, *second;
    size_t first_count, second_count; /* not both 0 */
    void *out;
} merge_job;

/* Each segment's keys at some places of its stable order. */
typedef struct {
    sort_job sort; /* its outputs have place_count items for each segment */
    const uint64_t *places;
    size_t place_count;
} nth_job;

typedef struct {
    size_t key_size, place_size;
    key_order order;
    const void *sorted, *queries;
    size_t count, query_count;
    void *places;
    bool after_equal;
} search_job;

/* The same sort, with outputs in the arena that have a place for every key. */
static inline sort_job into_scratch(upsw_arena *arena, sort_job job)
{
    job.keys_out = upsw_take(arena, job.count, job.key_size);
    job.values_out = upsw_take(arena, job.count, job.value_size);
    return job;
}

static inline bool sorts_in_place(const sort_job *job)
{
    return job->keys_in == job->keys_out || (job->value_size && job->values_in == job->values_out);
}

upsw_status upsw_sort_cpu(upsw_context *ctx, upsw_arena arena, const sort_job *job);
upsw_status upsw_sort_cuda(upsw_context *ctx, upsw_arena arena, const sort_job *job);

/* The GPU's other ways for a whole array: within upsw_tuning's small_sort_keys for keys of 4 or 8
 * bytes, and within its pass_keys. */
upsw_status upsw_sort_small_cuda(upsw_context *ctx, upsw_arena arena, const sort_job *job);
upsw_status upsw_sort_in_passes_cuda(upsw_context *ctx, upsw_arena arena, const sort_job *job);

/* Either backend's sort takes a job with a `top`. The GPU has a short cut for some. */
#define upsw_top_cpu upsw_sort_cpu
upsw_status upsw_top_cuda(upsw_context *ctx, upsw_arena arena, const sort_job *job);

upsw_status upsw_nth_cpu(upsw_context *ctx, upsw_arena arena, const nth_job *job);
upsw_status upsw_nth_cuda(upsw_context *ctx, upsw_arena arena, const nth_job *job);

upsw_status upsw_search_cpu(upsw_context *ctx, upsw_arena arena, const search_job *job);
upsw_status upsw_search_cuda(upsw_context *ctx, upsw_arena arena, const search_job *job);

upsw_status upsw_merge_cpu(upsw_context *ctx, upsw_arena arena, const merge_job *job);
upsw_status upsw_merge_cuda(upsw_context *ctx, upsw_arena arena, const merge_job *job);

#ifdef __cplusplus
}
#endif
