/* Offsets from sorted keys, as both backends find them: a binary search for each offset, so that
 * neither a long run of one key nor a wide gap between two falls to a single thread. A batch of
 * offsets first finds the keys that it spans, which leaves each search a few steps in the cache. */
#pragma once

#include "common/lib/segments.h"

enum { OFFSETS_PER_BATCH = 1024 };

typedef struct {
    upsw_array keys, offsets;
    size_t key_size, offset_size;
    uint64_t highest_key; /* of the type: a negative key's bits are greater */
} key_search;

static inline key_search key_search_of(upsw_array keys, upsw_array offsets)
{
    key_search search = {keys, offsets, upsw_type_size(keys.type), upsw_type_size(offsets.type),
                         upsw_highest(keys.type).u64};
    return search;
}

UPSW_HOST_DEVICE static inline uint64_t key_bits(const key_search *search, size_t index)
{
    const void *keys = search->keys.data;
    if (search->key_size <= 2)
        return search->key_size == 1 ? ((const uint8_t *)keys)[index]
                                     : ((const uint16_t *)keys)[index];
    return search->key_size == 4 ? ((const uint32_t *)keys)[index]
                                 : ((const uint64_t *)keys)[index];
}

/* How many keys are less than `value`, given that the answer lies from `low` to `high`. */
UPSW_HOST_DEVICE static inline size_t keys_below(const key_search *search, uint64_t value,
                                                 size_t low, size_t high)
{
    UPSW_BISECT(low, high, middle,
                key_bits(search, middle) < value || key_bits(search, middle) > search->highest_key)
    return low;
}

UPSW_HOST_DEVICE static inline void find_offset(const key_search *search, size_t index, size_t low,
                                                size_t high)
{
    size_t offset = keys_below(search, index, low, high);
    if (search->offset_size == sizeof(uint32_t))
        ((uint32_t *)search->offsets.data)[index] = (uint32_t)offset;
    else
        ((uint64_t *)search->offsets.data)[index] = offset;
}
