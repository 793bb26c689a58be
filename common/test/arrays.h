/* Arrays for tests and benchmarks: making, filling, comparing and showing them. */
#pragma once

#include "common/lib/types.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Uninitialised host memory, for free(). Ends the program if there is none. */
upsw_array host_array(size_t count, upsw_type type);

/* A copy of a host array in the backend's memory, for upsw_free. */
upsw_array upload(upsw_context *ctx, upsw_array host_items);

/* A host copy, for free(), of an array in any memory. */
upsw_array download(upsw_context *ctx, upsw_array array);

/* What outputs hold before a call: as any type it is far from a likely result. */
enum { POISON = 0xcb };
void poison(upsw_context *ctx, upsw_array array);

/* The `index`th random word of a seed's sequence. Any thread can compute any of them. */
static inline uint64_t random_word(uint64_t seed, uint64_t index)
{
    uint64_t word = (index + 1 + (seed << 40)) * 0x9e3779b97f4a7c15u; /* SplitMix64 */
    word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9u;
    word = (word ^ word >> 27) * 0x94d049bb133111ebu;
    return word ^ word >> 31;
}

/* The same, as a number from 0 up to 1. */
static inline double random_real(uint64_t seed, uint64_t index)
{
    return (double)(random_word(seed, index) >> 11) * 0x1p-53;
}

/* Stores a whole number in a host array of any type; integers wrap. */
static inline void store_whole(upsw_array array, size_t index, int64_t value)
{
    upsw_scalar item = {UPSW_I64, {value}};
    if (array.type >= UPSW_F32)
        item.f64 = (double)value;
    upsw_store(array, index, item);
}

/* Each fills a host array and gives it back. */
upsw_array fill_random(upsw_array array, uint64_t seed); /* any integer; floats from 0 to 1 */
upsw_array fill_between(upsw_array array, uint64_t seed, int64_t least, int64_t most);

/* Floats whose running product is exact, and swings from end to end of their range, and back to 1
 * or -1, in every 4 * `spacing` items. Many stretches of them have a product that is out of range.
 */
upsw_array fill_swinging(upsw_array items, size_t spacing);
/* Every integer's and float's awkward values: both zeros, NaNs, infinities, the range's ends. */
upsw_array fill_awkward(upsw_array array, uint64_t seed);

/* Where two host arrays of one type and count first differ, or their count. Without a tolerance,
 * bits are compared. With one, floats may differ by that share of `wanted`, and no NaN passes. */
size_t first_difference(upsw_array got, upsw_array wanted, double tolerance);

/* Text that lives to the end of the expression, as in printf("%s", item_text(array, 0).text). */
typedef struct {
    char text[256];
} short_text;

short_text item_text(upsw_array host_items, size_t index);
short_text ends_text(upsw_array host_items); /* "[1 2 3 ... 98 99]" */
__attribute__((format(printf, 1, 2))) short_text text_of(const char *format, ...);

#ifdef __cplusplus
}
#endif
