/* Sorting up to 16 vectors of ranks in registers, by a bitonic network. A rank's place in the order
 * is lane * rows + row, so that most comparisons are of whole vectors, and need no shuffle. Every
 * loop here unrolls, and its lanes and masks become constants. */
#pragma once

#include "keys.h"

#define UPSW_AVX512 __attribute__((target("avx512f,avx512dq,bmi2")))
#define UPSW_HAS_AVX512 (__builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("bmi2"))
#define AVX512_INLINE UPSW_AVX512 UPSW_INLINE
#define UNROLLED _Pragma("GCC unroll 16") for

/* Calls the intrinsic for lanes of `size` bytes, which is 4 or 8. */
#define LANEWISE(size, name, ...)                                                                  \
    ((size) == 4 ? _mm512_##name##32(__VA_ARGS__) : _mm512_##name##64(__VA_ARGS__))

enum { VECTOR_BYTES = 64, MOST_ROW_BITS = 4, MOST_ROWS = 1 << MOST_ROW_BITS };
enum { XOR_OF_THREE = 0x96 }; /* its truth table */

AVX512_INLINE __m512i lane_numbers(size_t size)
{
    return size == 4 ? _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
                     : _mm512_setr_epi64(0, 1, 2, 3, 4, 5, 6, 7);
}

/* Gives each lane the rank of the lane whose number differs by the bits of `flip`. */
AVX512_INLINE __m512i flip_lanes(size_t size, __m512i ranks, int flip)
{
    const __m512i from = lane_numbers(size) ^ LANEWISE(size, set1_epi, flip);
    return LANEWISE(size, permutexvar_epi, from, ranks);
}

/* Of a and b, the one that is not `taken`. Intel's cores run this on two ports, and a minimum or
 * maximum on only one. */
AVX512_INLINE __m512i the_other(__m512i a, __m512i b, __m512i taken)
{
    return _mm512_ternarylogic_epi32(a, b, taken, XOR_OF_THREE);
}

/* The greater rank in the lanes whose number has this bit, and the lesser in the rest. */
AVX512_INLINE __m512i by_lane_bit(size_t size, __m512i a, __m512i b, int bit)
{
    const unsigned upper = bit == 0 ? 0xaaaa : bit == 1 ? 0xcccc : bit == 2 ? 0xf0f0 : 0xff00;
    const __m512i lesser = LANEWISE(size, min_epu, a, b);
    return size == 4 ? _mm512_mask_ternarylogic_epi32(lesser, upper, a, b, XOR_OF_THREE)
                     : _mm512_mask_ternarylogic_epi64(lesser, upper, a, b, XOR_OF_THREE);
}

/* Orders each pair of rows whose numbers differ by the bits of `flip`. */
AVX512_INLINE void order_rows(size_t size, __m512i *rows, int row_count, int flip)
{
    UNROLLED(int row = 0; row < row_count; row++)
    {
        if (row > (row ^ flip))
            continue;
        const __m512i a = rows[row], b = rows[row ^ flip];
        rows[row] = LANEWISE(size, min_epu, a, b);
        rows[row ^ flip] = the_other(a, b, rows[row]);
    }
}

/* Sorts each bitonic run of 2^bits rows, in every lane. */
AVX512_INLINE void merge_rows(size_t size, __m512i *rows, int row_count, int bits)
{
    UNROLLED(int bit = bits - 1; bit >= 0; bit--)
    order_rows(size, rows, row_count, 1 << bit);
}

/* Merges neighbouring sorted runs of 2^level lanes, but for the order within each lane. */
AVX512_INLINE void merge_lanes(size_t size, __m512i *rows, int row_count, int level)
{
    const int mirror = (2 << level) - 1;
    UNROLLED(int row = 0; row < (row_count + 1) / 2; row++)
    {
        const __m512i a = rows[row], b = flip_lanes(size, rows[row_count - 1 - row], mirror);
        rows[row] = by_lane_bit(size, a, b, level);
        if (row_count > 1)
            rows[row_count - 1 - row] = flip_lanes(size, the_other(a, b, rows[row]), mirror);
    }
    UNROLLED(int bit = level - 1; bit >= 0; bit--)
    UNROLLED(int row = 0; row < row_count; row++)
    rows[row] = by_lane_bit(size, rows[row], flip_lanes(size, rows[row], 1 << bit), bit);
}

/* Interleaves the first half of the rows with the second. A few of these transpose them. */
AVX512_INLINE void interleave_rows(size_t size, __m512i *rows, int row_count)
{
    const __m512i first =
        size == 4 ? _mm512_setr_epi32(0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23)
                  : _mm512_setr_epi64(0, 8, 1, 9, 2, 10, 3, 11);
    const __m512i second = first | LANEWISE(size, set1_epi, VECTOR_BYTES / size / 2);
    __m512i mixed[MOST_ROWS];
    UNROLLED(int row = 0; row < row_count; row++)
    mixed[row] = LANEWISE(size, permutex2var_epi, rows[row / 2], row % 2 ? second : first,
                          rows[row / 2 + row_count / 2]);
    UNROLLED(int row = 0; row < row_count; row++)
    rows[row] = mixed[row];
}

/* Leaves 2^row_bits rows in the order of memory. */
AVX512_INLINE void sort_rows(size_t size, __m512i *rows, int row_bits)
{
    const int row_count = 1 << row_bits, lane_bits = size == 4 ? 4 : 3;
    UNROLLED(int level = 0; level < row_bits; level++)
    {
        order_rows(size, rows, row_count, (2 << level) - 1);
        merge_rows(size, rows, row_count, level);
    }
    UNROLLED(int level = 0; level < lane_bits; level++)
    {
        merge_lanes(size, rows, row_count, level);
        merge_rows(size, rows, row_count, row_bits);
    }
    UNROLLED(int turn = 0; turn < row_bits; turn++)
    interleave_rows(size, rows, row_count);
}
