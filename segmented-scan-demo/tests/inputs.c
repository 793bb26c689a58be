/* Segments and items for the tests. */
#include "cases.h"

#include <math.h>

const marking by_keys = {UPSW_BY_KEYS, UPSW_I32}, by_heads = {UPSW_BY_HEADS, UPSW_U8},
              by_offsets = {UPSW_BY_OFFSETS, UPSW_U32};

/* In an order that mixes the kinds, for loops that take only some. */
const marking markings[MARKING_COUNT] = {
    {UPSW_BY_KEYS, UPSW_I32},    {UPSW_BY_HEADS, UPSW_U8},    {UPSW_BY_OFFSETS, UPSW_U32},
    {UPSW_BY_KEYS, UPSW_U8},     {UPSW_BY_KEYS, UPSW_I64},    {UPSW_BY_OFFSETS, UPSW_I64},
    {UPSW_BY_KEYS, UPSW_U16},    {UPSW_BY_HEADS, UPSW_I8},    {UPSW_BY_KEYS, UPSW_I8},
    {UPSW_BY_OFFSETS, UPSW_I32}, {UPSW_BY_KEYS, UPSW_U32},    {UPSW_BY_KEYS, UPSW_I16},
    {UPSW_BY_KEYS, UPSW_U64},    {UPSW_BY_OFFSETS, UPSW_U64},
};

static size_t random_length(size_t count, size_t mean, uint64_t seed, size_t segment)
{
    if (mean != MIXED_LENGTHS)
        return 1 + random_word(seed, segment) % (2 * mean - 1);
    return (size_t)pow((double)count / 2 + 1, pow(random_real(seed, segment), 3));
}

upsw_array random_cuts(test *t, size_t count, size_t mean, uint64_t seed)
{
    size_t segments = 0;
    for (size_t end = 0; end < count; segments++)
        end += random_length(count, mean, seed, segments);
    upsw_array cuts = test_host(t, segments + 1, UPSW_U64);
    uint64_t *at = cuts.data;
    for (size_t i = 0, end = 0; i < segments; end += random_length(count, mean, seed, i++))
        at[i] = end;
    at[segments] = count;
    return cuts;
}

upsw_array regular_cuts(test *t, size_t count, size_t first, size_t period)
{
    uint64_t *at = test_host(t, count / period + 3, UPSW_U64).data;
    size_t made = 0;
    at[made++] = 0;
    for (size_t cut = first; cut < count; cut += period)
        at[made++] = cut;
    at[made++] = count;
    return UPSW_ARRAY(at, made);
}

upsw_array with_empty_segments(test *t, upsw_array cuts, size_t stretch)
{
    uint64_t *at = test_host(t, 2 * cuts.count + 3 * stretch, UPSW_U64).data;
    size_t made = 0;
    for (size_t i = 0; i < cuts.count; i++) {
        bool has_stretch = i == 0 || i == cuts.count / 2 || i == cuts.count - 1;
        size_t empty = has_stretch ? stretch : random_word(stretch, i) % 2;
        for (size_t copy = 0; copy <= empty; copy++)
            at[made++] = upsw_load(cuts, i).u64;
    }
    return UPSW_ARRAY(at, made);
}

/* Neighbouring keys differ in one bit, which may be any; a head is any byte but zero, and the first
 * item's is often left out. */
upsw_segments segments_at(test *t, upsw_array cuts, marking how)
{
    const uint64_t *at = cuts.data;
    bool offsets = how.kind == UPSW_BY_OFFSETS;
    upsw_array marks = test_host(t, offsets ? cuts.count : at[cuts.count - 1], how.type);
    const size_t bits = 8 * upsw_type_size(how.type);
    uint64_t key = 0;
    for (size_t segment = 0; offsets && segment < cuts.count; segment++)
        store_whole(marks, segment, (int64_t)at[segment]);
    for (size_t segment = 0; !offsets && segment + 1 < cuts.count; segment++) {
        uint64_t bit = UINT64_C(1) << random_word(cuts.count, segment) % bits;
        for (size_t i = at[segment]; i < at[segment + 1]; i++) {
            uint64_t head = i == at[segment] && (i > 0 || cuts.count % 2) ? bit : 0;
            key ^= head;
            store_whole(marks, i, (int64_t)(how.kind == UPSW_BY_KEYS ? key : head));
        }
    }
    return (upsw_segments){how.kind, marks};
}

upsw_array items_for(test *t, upsw_op op, size_t count, upsw_type type)
{
    upsw_array items = test_host(t, count, type);
    bool real = upsw_is_float(type);
    if (op != UPSW_PRODUCT) {
        int64_t most = op == UPSW_SUM ? 3 : 1 << 20;
        return real ? fill_between(items, count, -most, most) : fill_random(items, count);
    }
    for (size_t i = 0; i < count; i++) { /* a product must neither overflow nor come to zero */
        uint64_t word = random_word(count, i);
        double size = i % 2 ? 2 : 0.5;
        upsw_store(items, i, real ? upsw_real(word & 2 ? size : -size) : upsw_uint(word | 1));
    }
    return items;
}

upsw_array exact_factors(test *t, size_t count, upsw_type type, uint64_t seed)
{
    upsw_array factors = test_host(t, count, type);
    for (size_t i = 0; i < count; i++) {
        const uint64_t word = random_word(seed, i) % 20000;
        store_whole(factors, i, word == 0 ? 0 : 1 - 2 * (int64_t)(word % 2));
    }
    return factors;
}

size_t several_tiles(const test *t, upsw_type type)
{
    if (t->backend == UPSW_CPU)
        return 9 * CPU_CHUNK_ITEMS + 77;
    return (t->slow ? 6 : 40) * ROW_BYTES / upsw_type_size(type) + 77;
}
