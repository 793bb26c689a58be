/* Inputs that are built to be slow, each beside its plain case. */
#include "distributions.h"
#include "studies.h"
#include "workloads.h"

#include <stdlib.h>

enum { LEVELS = 4, SMALLEST_SAMPLE = 256, LARGEST_SAMPLE = 4096 };

/* Where a sample of `size` looks for its ith key, if its places follow from the count alone: at a
 * hashed place in each stretch. */
static size_t sampled_place(size_t i, size_t size, size_t count)
{
    uint32_t hash = (uint32_t)(i + count) * 0x9e3779b1u;
    hash = (hash ^ hash >> 15) * 0x85ebca77u;
    return i * count / size + (hash * (count / size) >> 32);
}

/* Each level's sample finds only that level's number. So its split takes off just those keys, and
 * leaves the others in one bin for the next. */
static upsw_array misleading_keys(size_t count, upsw_type type)
{
    upsw_array keys = draw_keys("uniform", count, type), places = indices_below(count);
    uint32_t *left = places.data;
    for (uint64_t level = 0; level < LEVELS; level++) {
        for (size_t size = SMALLEST_SAMPLE; size <= LARGEST_SAMPLE; size *= 2)
            for (size_t i = 0; i < size; i++)
                upsw_store(keys, left[sampled_place(i, size, count)], upsw_uint(level));
        size_t kept = 0;
        for (size_t i = 0; i < count; i++)
            if (upsw_load(keys, left[i]).u64 != level)
                left[kept++] = left[i];
        count = kept;
    }
    free(places.data);
    return keys;
}

void study_cliffs(bench *b)
{
    const size_t one_level = 589824, two_levels = 1 << 24;
    if (!fits_on_gpu(b, two_levels, 2 * sizeof(uint64_t)))
        return;
    duel_on_keys(b, "uniform", one_level, UPSW_U32);
    duel_on_sort(b, "misleading", misleading_keys(one_level, UPSW_U32));
    duel_with_indices(b, "uniform", draw_keys("uniform", two_levels, UPSW_U64));
    duel_with_indices(b, "misleading", misleading_keys(two_levels, UPSW_U64));
    cliffs_of_top(b);
    cliffs_of_segments(b);
}
