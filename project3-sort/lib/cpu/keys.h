/* Keys and values of any width, for the CPU backend. Where `size` is a constant, as it is in every
 * hot loop, each of these compiles to the code for that one width. */
#pragma once

#include "common/lib/cpu_chunks.h"
#include "lib/sort_job.h"

/* A caller's floats are read as integers. */
typedef uint16_t __attribute__((may_alias)) any_16;
typedef uint32_t __attribute__((may_alias)) any_32;
typedef uint64_t __attribute__((may_alias)) any_64;

UPSW_INLINE uint64_t load_bits(size_t size, const void *array, size_t index)
{
    return size == 1   ? ((const uint8_t *)array)[index]
           : size == 2 ? ((const any_16 *)array)[index]
           : size == 4 ? ((const any_32 *)array)[index]
                       : ((const any_64 *)array)[index];
}

UPSW_INLINE void store_bits(size_t size, void *array, size_t index, uint64_t bits)
{
    if (size == 1)
        ((uint8_t *)array)[index] = bits;
    else if (size == 2)
        ((any_16 *)array)[index] = bits;
    else if (size == 4)
        ((any_32 *)array)[index] = bits;
    else
        ((any_64 *)array)[index] = bits;
}

UPSW_INLINE uint64_t rank_of(size_t size, key_order order, uint64_t bits)
{
    return size == 1   ? key_rank_8(order, bits)
           : size == 2 ? key_rank_16(order, bits)
           : size == 4 ? key_rank_32(order, bits)
                       : key_rank_64(order, bits);
}

/* Only for an order without ties. */
UPSW_INLINE uint64_t bits_of(size_t size, key_order order, uint64_t rank)
{
    return size == 1   ? key_bits_8(order, rank)
           : size == 2 ? key_bits_16(order, rank)
           : size == 4 ? key_bits_32(order, rank)
                       : key_bits_64(order, rank);
}

/* The next three keep narrow ranks to 32 bits, of which a vector holds twice as many. */
UPSW_INLINE uint64_t lesser_rank(size_t size, uint64_t a, uint64_t b)
{
    uint32_t narrow_a = a, narrow_b = b;
    return size == 8 ? (a < b ? a : b) : (narrow_a < narrow_b ? narrow_a : narrow_b);
}

UPSW_INLINE uint64_t greater_rank(size_t size, uint64_t a, uint64_t b)
{
    uint32_t narrow_a = a, narrow_b = b;
    return size == 8 ? (a > b ? a : b) : (narrow_a > narrow_b ? narrow_a : narrow_b);
}

/* How far a rank lies above `low`, without the last `shift` bits. */
UPSW_INLINE uint64_t leading_bits(size_t size, uint64_t rank, uint64_t low, int shift)
{
    return size == 8 ? (rank - low) >> shift : ((uint32_t)rank - (uint32_t)low) >> shift;
}

static inline int bit_length(uint64_t number)
{
    return number ? 64 - __builtin_clzll(number) : 0;
}

/* The least and the greatest of some ranks. */
typedef struct {
    uint64_t low, high;
} rank_span;

static inline rank_span joined_spans(rank_span a, rank_span b)
{
    return (rank_span){a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high};
}

/* The compiler vectorises a least or greatest only in the items' own width. */
UPSW_INLINE rank_span span_of(size_t size, key_order order, const void *keys, size_t count)
{
    rank_span wide = {UINT64_MAX, 0};
    uint32_t low = UINT32_MAX, high = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t rank = rank_of(size, order, load_bits(size, keys, i));
        wide = joined_spans(wide, (rank_span){rank, rank});
        low = lesser_rank(size, low, rank);
        high = greater_rank(size, high, rank);
    }
    return size == 8 ? wide : (rank_span){low, high};
}

/* Calls function(size, ...) with `size` as a constant. */
#define WITH_SIZE(size, function, ...)                                                             \
    ((size) == 1   ? function(1, __VA_ARGS__)                                                      \
     : (size) == 2 ? function(2, __VA_ARGS__)                                                      \
     : (size) == 4 ? function(4, __VA_ARGS__)                                                      \
                   : function(8, __VA_ARGS__))

/* Defines name(task, argument). It calls name_of(size, task, argument) with the task's key_size as
 * a constant, in a copy that is compiled for AVX2 if the CPU has that. */
#define FOR_EACH_SIZE(name, task_type, argument_type)                                              \
    UPSW_AVX2 static void name##_avx2(const task_type *task, argument_type argument)               \
    {                                                                                              \
        WITH_SIZE(task->key_size, name##_of, task, argument);                                      \
    }                                                                                              \
    static void name(void *task, argument_type argument)                                           \
    {                                                                                              \
        if (UPSW_HAS_AVX2)                                                                         \
            name##_avx2(task, argument);                                                           \
        else                                                                                       \
            WITH_SIZE(((task_type *)task)->key_size, name##_of, task, argument);                   \
    }
