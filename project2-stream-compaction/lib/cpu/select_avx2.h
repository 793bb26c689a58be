/* Packing marked items together with AVX2: a table turns eight marks into the shuffle that brings
 * their items to the front. */
#pragma once

#include "common/lib/cpu_chunks.h"

#if UPSW_WITH_AVX2

enum { GROUP_ITEMS = 32 }; /* one vector of marks */

/* Byte k of entry b is the position of the k-th set bit of b. */
static uint64_t set_bit_positions[256];

__attribute__((constructor)) static void list_set_bits(void)
{
    for (unsigned bits = 0; bits < 256; bits++)
        for (int position = 7; position >= 0; position--)
            if (bits >> position & 1)
                set_bit_positions[bits] = set_bit_positions[bits] << 8 | position;
}

UPSW_AVX2 UPSW_INLINE __m128i positions_of(unsigned chosen)
{
    return _mm_cvtsi64_si128(set_bit_positions[chosen]);
}

/* No shuffle moves 2-byte or 8-byte items by index, so item p moves as halves 2p and 2p + 1. */
UPSW_AVX2 UPSW_INLINE __m128i halves_of(__m128i positions)
{
    __m128i even = _mm_add_epi8(positions, positions);
    return _mm_unpacklo_epi8(even, _mm_add_epi8(even, _mm_set1_epi8(1)));
}

/* Writes a vector of items with the chosen ones first: eight items, or four of 8 bytes. */
UPSW_AVX2 UPSW_INLINE void pack_vector(size_t width, const void *items, unsigned chosen, void *to)
{
    __m128i order = positions_of(chosen);
    if (width == 2 || width == 8)
        order = halves_of(order);
    if (width == 1)
        _mm_storel_epi64(to, _mm_shuffle_epi8(_mm_loadl_epi64(items), order));
    else if (width == 2)
        _mm_storeu_si128(to, _mm_shuffle_epi8(_mm_loadu_si128(items), order));
    else
        _mm256_storeu_si256(to, _mm256_permutevar8x32_epi32(_mm256_loadu_si256(items),
                                                            _mm256_cvtepu8_epi32(order)));
}

/* Packs whole groups of items, and returns how many it kept. It may write all `count` of `to`. */
UPSW_AVX2 static inline size_t pack_groups(size_t width, const void *items, const uint8_t *marks,
                                           size_t count, bool invert, void *to)
{
    const size_t lanes = width == 8 ? 4 : 8;
    size_t kept = 0;
    for (size_t group = 0; group < count; group += GROUP_ITEMS) {
        __m256i group_marks = _mm256_loadu_si256((const void *)(marks + group));
        uint32_t zeros = _mm256_movemask_epi8(_mm256_cmpeq_epi8(group_marks, (__m256i){0}));
        uint32_t group_chosen = invert ? zeros : ~zeros;
        for (size_t i = 0; i < GROUP_ITEMS; i += lanes) {
            unsigned chosen = group_chosen >> i & ((1u << lanes) - 1);
            const char *vector = (const char *)items + (group + i) * width;
            upsw_prefetch_after(vector);
            pack_vector(width, vector, chosen, (char *)to + kept * width);
            kept += __builtin_popcount(chosen);
        }
    }
    return kept;
}

#endif
