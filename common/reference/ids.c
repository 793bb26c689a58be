/* The serial calls on ids. */
#include "ids.h"

#include <stdlib.h>

static size_t group_at(upsw_array ids, size_t item, size_t groups)
{
    const uint64_t id = upsw_load(ids, item).u64; /* a negative one is huge */
    return id < groups ? id : groups;
}

void reference_reduce_by_id(upsw_array ids, size_t width, upsw_array in, upsw_array out, upsw_op op)
{
    upsw_scalar *totals = malloc((out.count + width) * sizeof *totals);
    for (size_t i = 0; i < out.count + width; i++)
        totals[i] = upsw_identity(op, out.type);
    for (size_t item = 0; item < ids.count; item++) {
        upsw_scalar *record = totals + group_at(ids, item, out.count / width) * width;
        for (size_t i = 0; i < width; i++)
            record[i] = reference_combine(op, record[i], upsw_load(in, item * width + i));
    }
    for (size_t i = 0; i < out.count; i++)
        upsw_store(out, i, totals[i]);
    free(totals);
}

/* With one more count, of the items that are left out. */
static size_t *count_groups(upsw_array ids, size_t groups)
{
    size_t *counts = calloc(groups + 1, sizeof *counts);
    for (size_t item = 0; item < ids.count; item++)
        counts[group_at(ids, item, groups)]++;
    return counts;
}

void reference_count_ids(upsw_array ids, upsw_array counts)
{
    size_t *found = count_groups(ids, counts.count);
    for (size_t group = 0; group < counts.count; group++)
        upsw_store(counts, group, upsw_uint(found[group]));
    free(found);
}

void reference_group(upsw_array ids, size_t groups, upsw_array order, upsw_array offsets)
{
    size_t *next = count_groups(ids, groups);
    for (size_t group = 0, start = 0; group <= groups; group++) {
        upsw_store(offsets, group, upsw_uint(start));
        start += next[group];
        next[group] = start - next[group];
    }
    if (offsets.count > groups + 1)
        upsw_store(offsets, groups + 1, upsw_uint(ids.count));
    for (size_t item = 0; item < ids.count; item++)
        upsw_store(order, next[group_at(ids, item, groups)]++, upsw_uint(item));
    free(next);
}
