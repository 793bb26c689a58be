/* Finding offsets from sorted keys (key_search.h) on the CPU. */
#include "common/lib/cpu_chunks.h"
#include "lib/key_search.h"
#include "segmented.h"

upsw_status upsw_offsets_from_keys_cpu(upsw_context *ctx, upsw_array keys, upsw_array offsets)
{
    const key_search search = key_search_of(keys, offsets);
    if (upsw_is_planning(ctx))
        return UPSW_OK;
#pragma omp parallel for num_threads(upsw_threads_for(ctx, offsets.count / CHUNK_ITEMS))
    for (size_t first = 0; first < offsets.count; first += OFFSETS_PER_BATCH) {
        size_t end = upsw_smaller(first + OFFSETS_PER_BATCH, offsets.count);
        size_t low = keys_below(&search, first, 0, keys.count);
        size_t high = keys_below(&search, end, low, keys.count);
        for (size_t index = first; index < end; index++)
            find_offset(&search, index, low, high);
    }
    return UPSW_OK;
}
