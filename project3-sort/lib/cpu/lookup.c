/* Looking things up in a sorted order on the CPU: the keys at places, and the places of keys. */
#include "plan.h"

enum { AT_ONCE = 32 }; /* searches that overlap their trips to memory */

upsw_status upsw_nth_cpu(upsw_context *ctx, upsw_arena arena, const nth_job *job)
{
    const sort_job wanted = job->sort, sorted = into_scratch(&arena, wanted);
    const upsw_offsets table = wanted.segments;
    UPSW_TRY(upsw_sort_cpu(ctx, arena, &sorted));
    if (upsw_is_planning(ctx) || !upsw_offsets_are_sound(ctx, table))
        return UPSW_OK;
    for (size_t segment = 0, out = 0; segment < table.segment_count; segment++) {
        const size_t start = upsw_offset_at(table, segment);
        const size_t count = upsw_offset_at(table, segment + 1) - start;
        for (size_t i = 0; i < job->place_count; i++, out++) {
            if (job->places[i] >= count)
                continue;
            const size_t item = start + job->places[i];
            store_bits(wanted.key_size, wanted.keys_out, out,
                       load_bits(wanted.key_size, sorted.keys_out, item));
            if (wanted.value_size)
                store_bits(wanted.value_size, wanted.values_out, out,
                           load_bits(wanted.value_size, sorted.values_out, item));
        }
    }
    return UPSW_OK;
}

/* Every search has the same steps, whatever it finds, so none of them branches. */
UPSW_INLINE void search_batch(size_t size, const search_job *job, key_order order, size_t first)
{
    const size_t count = upsw_smaller(AT_ONCE, job->query_count - first);
    const bool after_equal = job->after_equal;
    uint64_t ranks[AT_ONCE];
    size_t places[AT_ONCE] = {0};
    for (size_t i = 0; i < count; i++)
        ranks[i] = rank_of(size, order, load_bits(size, job->queries, first + i));
    for (size_t left = job->count; left > 0; left /= 2) {
        const size_t step = left - left / 2;
        for (size_t i = 0; i < count; i++) {
            const uint64_t rank =
                rank_of(size, order, load_bits(size, job->sorted, places[i] + step - 1));
            places[i] += step & -(size_t)((rank < ranks[i]) | (after_equal & (rank == ranks[i])));
            __builtin_prefetch((const char *)job->sorted + (places[i] + left / 4) * size);
        }
    }
    for (size_t i = 0; i < count; i++)
        store_bits(job->place_size, job->places, first + i, places[i]);
}

UPSW_INLINE void search_of(size_t size, const search_job *job, size_t first)
{
    if (job->order.infinity)
        search_batch(size, job, (key_order){job->order.flip, job->order.infinity, true}, first);
    else
        search_batch(size, job, (key_order){job->order.flip}, first);
}

upsw_status upsw_search_cpu(upsw_context *ctx, upsw_arena arena, const search_job *job)
{
    const size_t queries_per_thread = 1024;
    if (upsw_is_planning(ctx))
        return UPSW_OK;
#pragma omp parallel for num_threads(upsw_threads_for(ctx, job->query_count / queries_per_thread))
    for (size_t first = 0; first < job->query_count; first += AT_ONCE)
        WITH_SIZE(job->key_size, search_of, job, first);
    return UPSW_OK;
}
