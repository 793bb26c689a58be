/* Quicksort of 32-bit and 64-bit ranks with AVX-512. A partition moves a part between two arrays, a
 * vector at a time, until the part is short enough for the registers. */
#include "plan.h"

#if UPSW_WITH_AVX2
#include "network_avx512.h"

typedef struct {
    char *ranks, *spare; /* the same places of the two arrays */
    char *sorted;        /* one of those */
    size_t count;
    uint64_t low; /* no rank is less */
    int levels_left;
    const uintptr_t *distances; /* from `sorted` to the same places of the two arrays to prefetch */
} part;

/* All the lanes, if `count` is as many or more. */
AVX512_INLINE unsigned first_lanes(size_t count)
{
    return (1u << upsw_smaller(count, 16)) - 1;
}

AVX512_INLINE void sort_in_rows(size_t size, const char *from, char *to, size_t count, int row_bits)
{
    const size_t lanes = VECTOR_BYTES / size;
    const int row_count = 1 << row_bits, full_rows = row_count / 2;
    __m512i rows[MOST_ROWS];
    unsigned used[MOST_ROWS];
    UNROLLED(int row = 0; row < row_count; row++)
    {
        used[row] = row < full_rows ? ~0u : first_lanes(count - upsw_smaller(count, row * lanes));
        rows[row] = LANEWISE(size, mask_loadu_epi, _mm512_set1_epi32(-1), used[row],
                             from + row * VECTOR_BYTES);
    }
    sort_rows(size, rows, row_bits);
    UNROLLED(int row = 0; row < row_count; row++)
    LANEWISE(size, mask_storeu_epi, to + row * VECTOR_BYTES, used[row], rows[row]);
}

AVX512_INLINE void sort_short(size_t size, const char *from, char *to, size_t count)
{
    const size_t rows = (count * size + VECTOR_BYTES - 1) / VECTOR_BYTES;
    if (rows > 8)
        sort_in_rows(size, from, to, count, 4);
    else if (rows > 4)
        sort_in_rows(size, from, to, count, 3);
    else if (rows > 2)
        sort_in_rows(size, from, to, count, 2);
    else if (rows > 1)
        sort_in_rows(size, from, to, count, 1);
    else
        sort_in_rows(size, from, to, count, 0);
}

/* The median of 16 ranks from all over the part. */
AVX512_INLINE uint64_t choose_pivot(size_t size, const char *ranks, size_t count)
{
    enum { SAMPLES = 16 };
    __m512i rows[2];
    const size_t stride = count / SAMPLES;
    for (size_t i = 0; i < SAMPLES; i++)
        store_bits(size, rows, i, load_bits(size, ranks, i * stride + stride / 2));
    sort_rows(size, rows, size == 8);
    return load_bits(size, rows, SAMPLES / 2);
}

AVX512_INLINE unsigned lanes_below(size_t size, __m512i ranks, __m512i pivots)
{
    return size == 4 ? _mm512_cmplt_epu32_mask(ranks, pivots)
                     : _mm512_cmplt_epu64_mask(ranks, pivots);
}

/* The lanes of `less`, and then the others. */
AVX512_INLINE __m512i less_first(size_t size, __m512i ranks, unsigned less)
{
    if (size == 4) {
        const __m512i rest = flip_lanes(size, _mm512_maskz_compress_epi32(~less, ranks), 15);
        return _mm512_mask_compress_epi32(rest, less, ranks);
    }
    /* Eight lane numbers fit a word, and arranging them there leaves the shuffle port free. */
    const uint64_t numbers = 0x0706050403020100, chosen = _pdep_u64(less, 0x0101010101010101) * 255;
    const uint64_t order = _pext_u64(numbers, chosen) | _pext_u64(numbers, ~chosen)
                                                            << (8 * __builtin_popcount(less) & 63);
    return _mm512_permutexvar_epi64(_mm512_cvtepu8_epi64(_mm_cvtsi64_si128(order)), ranks);
}

/* Moves the ranks that are less than the pivot to the front of `to` and the rest to its back, and
 * gives how many are less. */
AVX512_INLINE size_t partition(size_t size, const char *from, char *to, size_t count,
                               uint64_t pivot)
{
    const size_t lanes = VECTOR_BYTES / size, odd = count % lanes;
    const __m512i pivots = LANEWISE(size, set1_epi, pivot);
    __m512i ranks = LANEWISE(size, maskz_loadu_epi, first_lanes(odd), from + (count - odd) * size);
    unsigned less = lanes_below(size, ranks, pivots) & first_lanes(odd);
    size_t front = __builtin_popcount(less);
    LANEWISE(size, mask_compressstoreu_epi, to, less, ranks);
    LANEWISE(size, mask_compressstoreu_epi, to + (count - odd + front) * size,
             ~less & first_lanes(odd), ranks);

    /* The gap between the two ends is now whole vectors, so a store's excess falls within it. */
#pragma GCC unroll 2
    for (size_t gap = count - odd; gap > 0; gap -= lanes, from += VECTOR_BYTES) {
        ranks = _mm512_loadu_si512(from);
        less = lanes_below(size, ranks, pivots);
        ranks = less_first(size, ranks, less);
        _mm512_storeu_si512(to + front * size, ranks);
        _mm512_storeu_si512(to + (front + gap - lanes) * size, ranks);
        front += __builtin_popcount(less);
    }
    return front;
}

/* Sorts the front of a part, and lists the parts that it cuts from the back, one for each level. */
AVX512_INLINE bool sort_front(size_t size, part rest, part *waiting, size_t *waiting_count)
{
    while (rest.count * size > MOST_ROWS * VECTOR_BYTES) {
        if (rest.levels_left-- == 0) {
            memmove(rest.sorted, rest.ranks, rest.count * size);
            return false;
        }
        uint64_t pivot = choose_pivot(size, rest.ranks, rest.count);
        const bool takes_ties = pivot == rest.low;
        if (takes_ties && pivot == UINT64_MAX >> (64 - 8 * size)) {
            memmove(rest.sorted, rest.ranks, rest.count * size);
            return true;
        }
        pivot += takes_ties;
        part less = {rest.spare, rest.ranks,       rest.sorted,   0,
                     rest.low,   rest.levels_left, rest.distances};
        less.count = partition(size, rest.ranks, rest.spare, rest.count, pivot);
        const size_t bytes = less.count * size;
        rest = (part){less.ranks + bytes,
                      less.spare + bytes,
                      less.sorted + bytes,
                      rest.count - less.count,
                      pivot,
                      rest.levels_left,
                      rest.distances};
        if (takes_ties) {
            memmove(less.sorted, less.ranks, bytes);
        } else {
            waiting[(*waiting_count)++] = rest;
            rest = less;
        }
    }
    for (size_t byte = 0; byte < rest.count * size; byte += UPSW_CACHE_LINE)
        for (int i = 0; i < 2; i++)
            __builtin_prefetch((void *)((uintptr_t)rest.sorted + rest.distances[i] + byte), 0, 2);
    sort_short(size, rest.ranks, rest.sorted, rest.count);
    return true;
}

/* Not recursive: without optimisation, one frame with the networks' rows is tens of kilobytes. */
AVX512_INLINE bool sort_part(size_t size, part whole)
{
    part waiting[64];
    waiting[0] = whole;
    bool done = true;
    for (size_t count = 1; count > 0;) {
        const part next = waiting[--count];
        done &= sort_front(size, next, waiting, &count);
    }
    return done;
}

UPSW_AVX512 static bool sort_part_32(part whole)
{
    return sort_part(4, whole);
}

UPSW_AVX512 static bool sort_part_64(part whole)
{
    return sort_part(8, whole);
}
#endif

bool upsw_quicksort(size_t size, char *ranks, char *spare, size_t count,
                    const char *const wanted_next[2])
{
#if UPSW_WITH_AVX2
    const uintptr_t distances[] = {(uintptr_t)wanted_next[0] - (uintptr_t)ranks,
                                   (uintptr_t)wanted_next[1] - (uintptr_t)ranks};
    const part whole = {ranks, spare, ranks, count, 0, bit_length(count), distances};
    if (size >= 4 && UPSW_HAS_AVX512)
        return size == 4 ? sort_part_32(whole) : sort_part_64(whole);
#endif
    return false;
}
