/* The steps of a CPU selection for one width, as plain loops that the compiler vectorises.
 * select.c includes this once for each, having defined the unsigned BITS, and NAME(name), which
 * gives a name that width's suffix. */

typedef BITS NAME(item) __attribute__((may_alias));

UPSW_INLINE void NAME(mark_in_range)(const select_plan *plan, const NAME(item) * items,
                                     size_t count, uint8_t *restrict marks)
{
    const BITS sign = (BITS)1 << (8 * sizeof(BITS) - 1);
    BITS low = plan->job->low, span = plan->job->span;
    BITS negative_flip = plan->floats ? sign - 1 : 0;
    for (size_t i = 0; i < count; i++) {
        BITS key = items[i] ^ (items[i] >= sign ? negative_flip : 0);
        marks[i] = (BITS)(key - low) <= span;
    }
}

/* Whether two floats are equal or both NaN. The plan makes this plain equality for integers. */
UPSW_INLINE bool NAME(same)(BITS a, BITS b, BITS magnitude, BITS infinity)
{
    bool zeros = ((a | b) & magnitude) == 0;
    bool nans = ((a & magnitude) > infinity) & ((b & magnitude) > infinity);
    return (a == b) | zeros | nans;
}

UPSW_INLINE void NAME(mark_unique)(const select_plan *plan, const NAME(item) * items, size_t count,
                                   uint8_t *restrict marks)
{
    BITS magnitude = plan->magnitude, infinity = plan->infinity;
    bool at_start = items == plan->job->in.data;
    marks[0] = true;
    for (size_t i = at_start; i < count; i++)
        marks[i] = !NAME(same)(*(items + i - 1), items[i], magnitude, infinity);
}

/* Sets a byte for each of `count` items from `first` on: whether it passes a rule about values. */
UPSW_INLINE void NAME(mark)(const select_plan *plan, size_t first, size_t count, uint8_t *marks)
{
    const NAME(item) *items = (const NAME(item) *)plan->job->in.data + first;
    if (plan->job->rule == UPSW_KEEP_IF)
        NAME(mark_in_range)(plan, items, count, marks);
    else
        NAME(mark_unique)(plan, items, count, marks);
}

/* Appends the chosen items, or their indices, to the `kept` in `buffer`; returns the new count. */
UPSW_INLINE size_t NAME(pack)(const select_job *job, size_t first, size_t count,
                              const uint8_t *marks, NAME(item) * buffer, size_t kept, bool avx2)
{
    NAME(item) indices[BLOCK_ITEMS];
    const NAME(item) *items = indices;
    if (job->writes_indices) {
        BITS index = first;
        for (size_t i = 0; i < count; i++)
            indices[i] = index++;
    } else {
        items = (const NAME(item) *)job->in.data + first;
    }

    size_t i = 0;
#if UPSW_WITH_AVX2
    if (avx2) {
        i = count - count % GROUP_ITEMS;
        kept += pack_groups(sizeof(BITS), items, marks, i, job->invert, buffer + kept);
    }
#endif
    /* Storing every item costs less than a branch that cannot be predicted. */
    for (bool invert = job->invert; i < count; i++) {
        buffer[kept] = items[i];
        kept += (marks[i] != 0) != invert;
    }
    return kept;
}

#undef BITS
#undef NAME
