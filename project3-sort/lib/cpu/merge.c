/* Merge on the CPU. A search along the merge path tells each thread where its share starts. */
#include "keys.h"

enum { SHARE = 1 << 16 }; /* keys; the searches cost nothing beside merging this many */

/* How many of the first `place` merged keys come from the first array. */
UPSW_INLINE size_t taken_from_first(size_t size, const merge_job *job, size_t place)
{
    size_t low = place - upsw_smaller(place, job->second_count);
    size_t high = upsw_smaller(place, job->first_count);
    UPSW_BISECT(low, high, middle,
                rank_of(size, job->order, load_bits(size, job->first, middle)) <=
                    rank_of(size, job->order, load_bits(size, job->second, place - 1 - middle)))
    return low;
}

/* The job is a copy, which the compiler knows that no store changes. */
UPSW_INLINE void merge_share(size_t size, merge_job job, size_t place, size_t end)
{
    size_t first = taken_from_first(size, &job, place), second = place - first;
    for (; place < end && first < job.first_count && second < job.second_count; place++) {
        uint64_t a = load_bits(size, job.first, first), b = load_bits(size, job.second, second);
        bool second_wins = rank_of(size, job.order, b) < rank_of(size, job.order, a);
        store_bits(size, job.out, place, second_wins ? b : a);
        first += !second_wins;
        second += second_wins;
    }
    if (place < end)
        memcpy((char *)job.out + place * size,
               first < job.first_count ? (const char *)job.first + first * size
                                       : (const char *)job.second + second * size,
               (end - place) * size);
}

upsw_status upsw_merge_cpu(upsw_context *ctx, upsw_arena arena, const merge_job *job)
{
    if (upsw_is_planning(ctx))
        return UPSW_OK;
    size_t count = job->first_count + job->second_count;
#pragma omp parallel for num_threads(upsw_threads_for(ctx, count / SHARE))
    for (size_t place = 0; place < count; place += SHARE)
        WITH_SIZE(job->key_size, merge_share, *job, place, upsw_smaller(place + SHARE, count));
    return UPSW_OK;
}
