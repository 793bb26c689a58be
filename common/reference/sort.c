/* The merge sort. */
#include "sort.h"
#include "common/test/arrays.h"
#include "select.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    upsw_scalar value;
    size_t index;
} entry;

typedef struct {
    upsw_array keys;
    bool descending, ties;
} sort_rule;

/* A scalar cannot give these: widening a signalling NaN changes it. */
static uint64_t float_bits(upsw_array keys, size_t index)
{
    keys.type = upsw_is_half(keys.type) ? UPSW_U16 : keys.type == UPSW_F32 ? UPSW_U32 : UPSW_U64;
    return upsw_load(keys, index).u64;
}

static bool is_less(const sort_rule *rule, const entry *a, const entry *b)
{
    ordering found = reference_compare(a->value, b->value);
    if (found == IS_UNORDERED && isnan(a->value.f64) && isnan(b->value.f64))
        return !rule->ties && float_bits(rule->keys, a->index) < float_bits(rule->keys, b->index);
    if (found == IS_UNORDERED)
        return !isnan(a->value.f64);
    if (found == IS_EQUAL && !rule->ties && a->value.type == UPSW_F64)
        return signbit(a->value.f64) && !signbit(b->value.f64);
    return found == IS_LESS;
}

static bool precedes(const sort_rule *rule, const entry *a, const entry *b)
{
    return rule->descending ? is_less(rule, b, a) : is_less(rule, a, b);
}

bool reference_precedes(upsw_array keys, size_t a, size_t b, unsigned flags, bool ties)
{
    sort_rule rule = {keys, flags & UPSW_DESCENDING, ties};
    return precedes(&rule, &(entry){upsw_load(keys, a), a}, &(entry){upsw_load(keys, b), b});
}

/* Merges the first `half` of `count` entries with the rest. Of two equals, the first half's wins.
 */
static void merge(const sort_rule *rule, const entry *from, size_t half, size_t count, entry *to)
{
    size_t left = 0, right = half;
    for (size_t i = 0; i < count; i++) {
        bool take_right =
            right < count && (left == half || precedes(rule, from + right, from + left));
        to[i] = from[take_right ? right++ : left++];
    }
}

upsw_array reference_order(upsw_array keys, unsigned flags, bool ties)
{
    const sort_rule rule = {keys, flags & UPSW_DESCENDING, ties};
    const size_t count = keys.count;
    entry *room = host_array(2 * count * sizeof(entry), UPSW_U8).data;
    entry *from = room, *to = room + count;
    for (size_t i = 0; i < count; i++)
        from[i] = (entry){upsw_load(keys, i), i};

    for (size_t run = 1; run < count; run *= 2) {
#pragma omp parallel for if (count > 1 << 15)
        for (size_t first = 0; first < count; first += 2 * run) {
            size_t rest = count - first;
            merge(&rule, from + first, run < rest ? run : rest, 2 * run < rest ? 2 * run : rest,
                  to + first);
        }
        entry *merged = to;
        to = from;
        from = merged;
    }

    upsw_array order = host_array(count, UPSW_U64);
    for (size_t i = 0; i < count; i++)
        upsw_store(order, i, upsw_uint(from[i].index));
    free(room);
    return order;
}

void reference_permute(upsw_array in, upsw_array order, upsw_array out)
{
    size_t size = upsw_type_size(in.type);
    for (size_t i = 0; i < out.count; i++)
        memcpy((char *)out.data + size * i, (char *)in.data + size * upsw_load(order, i).u64, size);
}

void reference_sort(upsw_array in, upsw_array out, unsigned flags)
{
    upsw_array order = reference_order(in, flags, false);
    reference_permute(in, order, out);
    free(order.data);
}

void reference_search(upsw_array sorted, upsw_array queries, upsw_array places, unsigned flags)
{
    const size_t size = upsw_type_size(sorted.type);
#pragma omp parallel for if (queries.count > 100000)
    for (size_t i = 0; i < queries.count; i++) {
        uint64_t room[2];
        const upsw_array pair = upsw_view(room, 2, sorted.type); /* the query, and a key */
        memcpy(room, upsw_slice(queries, i, 1).data, size);
        size_t low = 0, high = sorted.count;
        while (low < high) {
            const size_t middle = (low + high) / 2;
            memcpy((char *)room + size, upsw_slice(sorted, middle, 1).data, size);
            if (flags & UPSW_AFTER_EQUAL ? !reference_precedes(pair, 0, 1, flags, true)
                                         : reference_precedes(pair, 1, 0, flags, true))
                low = middle + 1;
            else
                high = middle;
        }
        upsw_store(places, i, upsw_uint(low));
    }
}
