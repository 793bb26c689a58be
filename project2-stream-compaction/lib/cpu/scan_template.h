/* The CPU scan for one type. scan.c includes this once for each, having defined ITEM, the
 * unsigned BITS of the same width, IS_FLOAT, and NAME(name), which adds the type's suffix. */

typedef ITEM NAME(item_lanes) __attribute__((vector_size(VECTOR_BYTES)));
typedef BITS NAME(bit_lanes) __attribute__((vector_size(VECTOR_BYTES)));

UPSW_INLINE upsw_vector NAME(repeat)(BITS bits)
{
    return (upsw_vector)((NAME(bit_lanes)){0} + bits);
}

UPSW_INLINE BITS NAME(last_lane)(upsw_vector vector)
{
    return ((NAME(bit_lanes))vector)[VECTOR_BYTES / sizeof(ITEM) - 1];
}

UPSW_INLINE upsw_vector NAME(combine)(upsw_op op, upsw_vector earlier, upsw_vector later)
{
    NAME(item_lanes) a = (NAME(item_lanes))earlier, b = (NAME(item_lanes))later;
    if (op == UPSW_SUM)
        return (upsw_vector)(a + b);
    if (op == UPSW_PRODUCT)
        return (upsw_vector)(a * b);
#if IS_FLOAT
    // NOLINTNEXTLINE(misc-redundant-expression): a != a finds the NaNs
    upsw_vector earlier_wins = (upsw_vector)(a >= b) | (upsw_vector)(a != a);
    return (earlier & earlier_wins) | (later & ~earlier_wins);
#else
    /* GCC makes this loop one instruction, unless it has unrolled it; clang must unroll it. */
    NAME(item_lanes) greater;
#ifndef __clang__
#pragma GCC unroll 1
#endif
    for (size_t lane = 0; lane < VECTOR_BYTES / sizeof(ITEM); lane++)
        greater[lane] = a[lane] >= b[lane] ? a[lane] : b[lane];
    return (upsw_vector)greater;
#endif
}

/* Hillis and Steele's scan, across the lanes. The xors make identities of the incoming zeros. */
UPSW_INLINE upsw_vector NAME(scan_lanes)(upsw_op op, upsw_vector identity, upsw_vector items)
{
    if (sizeof(ITEM) <= 1)
        items = NAME(combine)(op, SHIFTED(items ^ identity, 1) ^ identity, items);
    if (sizeof(ITEM) <= 2)
        items = NAME(combine)(op, SHIFTED(items ^ identity, 2) ^ identity, items);
    if (sizeof(ITEM) <= 4)
        items = NAME(combine)(op, SHIFTED(items ^ identity, 4) ^ identity, items);
    return NAME(combine)(op, SHIFTED(items ^ identity, 8) ^ identity, items);
}

/* Writes the scan of `items`, starting from `total`, and returns the new total. */
UPSW_INLINE upsw_vector NAME(scan_vector)(upsw_op op, upsw_vector identity, upsw_vector total,
                                          upsw_vector items, char *scanned)
{
    upsw_vector lanes = NAME(scan_lanes)(op, identity, items);
    upsw_store_vector(scanned, NAME(combine)(op, total, lanes));
    return NAME(combine)(op, total, NAME(repeat)(NAME(last_lane)(lanes)));
}

/* Writes the inclusive scan of `in` to `scanned`, in whole vectors, and returns its total. It also
 * fetches `written_next`, so that the core waits for those lines and the input's together. */
UPSW_INLINE BITS NAME(scan_alone)(upsw_op op, upsw_vector identity, upsw_vector flip,
                                  const char *in, size_t bytes, char *scanned,
                                  const char *written_next)
{
    upsw_vector total = identity;
    size_t at = 0;
    for (; at + UPSW_CACHE_LINE <= bytes; at += UPSW_CACHE_LINE) {
        upsw_prefetch_after(in + at);
        __builtin_prefetch(written_next + at, 0, 2);
        for (size_t part = 0; part < UPSW_CACHE_LINE; part += VECTOR_BYTES)
            total = NAME(scan_vector)(op, identity, total, upsw_load_vector(in + at + part) ^ flip,
                                      scanned + at + part);
    }
    for (; at < bytes; at += VECTOR_BYTES) {
        upsw_vector rest = identity ^ flip;
        memcpy(&rest, in + at, upsw_smaller(bytes - at, VECTOR_BYTES));
        total = NAME(scan_vector)(op, identity, total, rest ^ flip, scanned + at);
    }
    BITS last;
    memcpy(&last, scanned + bytes - sizeof last, sizeof last);
    return last;
}

/* Writes `before` combined with each of `scanned`, which is read in whole vectors. */
UPSW_INLINE void NAME(write_after)(upsw_op op, upsw_vector before, upsw_vector flip,
                                   const char *scanned, size_t bytes, char *out, bool streams)
{
    size_t at = 0;
    for (; at + VECTOR_BYTES <= bytes; at += VECTOR_BYTES) {
        upsw_vector results = NAME(combine)(op, before, upsw_load_vector(scanned + at)) ^ flip;
        if (streams)
            upsw_stream_vector(out + at, results);
        else
            upsw_store_vector(out + at, results);
    }
    if (at < bytes) {
        upsw_vector rest = NAME(combine)(op, before, upsw_load_vector(scanned + at)) ^ flip;
        memcpy(out + at, &rest, bytes - at);
    }
}

#if IS_FLOAT
UPSW_INLINE upsw_total NAME(total_of)(upsw_scaled product)
{
    const ITEM rounded = (ITEM)upsw_unscaled(product);
    BITS bits;
    memcpy(&bits, &rounded, sizeof bits);
    return (upsw_total){.value = bits, .product = product};
}

/* The product of any stretch of a chunk is the ratio of two running ones. If those all lie within
 * half of the type's exponents, none has overflowed or underflowed. */
UPSW_INLINE bool NAME(stays_in_range)(const ITEM *running, size_t count)
{
    const ITEM most = (ITEM)(sizeof(ITEM) == 4 ? 0x1p60 : 0x1p500);
    BITS strays = 0;
    for (size_t i = 0; i < count; i++) {
        const ITEM size = running[i] < 0 ? -running[i] : running[i];
        strays |= !((size >= 1 / most) & (size <= most));
    }
    return !strays;
}

/* Posts the product of a chunk that has been scanned alone. Gives whether the chunk is done: where
 * a product is out of the type's range, it is scanned again here, an item at a time. */
UPSW_INLINE bool NAME(multiply_out_of_range)(upsw_chunk *chunk, const ITEM *in, const ITEM *scanned,
                                             ITEM *out)
{
    const scan_job *job = ((const scan_plan *)chunk->job)->job;
    const size_t count = chunk->count;
    const bool in_range = NAME(stays_in_range)(scanned, count);
    upsw_scaled running = upsw_scaled_of(in_range ? scanned[count - 1] : 1);
    for (size_t i = 0; !in_range && i < count; i++)
        running = upsw_scaled_times(running, upsw_scaled_of(in[i]));
    upsw_post_total(chunk, NAME(total_of)(running));
    if (job->kind == SCAN_TOTAL_ONLY)
        return true;

    running = upsw_total_before(chunk).product;
    if (in_range && isnormal((ITEM)upsw_unscaled(running)))
        return false;
    for (size_t i = 0; i < count; i++) {
        const upsw_scaled earlier = running;
        running = upsw_scaled_times(earlier, upsw_scaled_of(in[i]));
        out[i] = (ITEM)upsw_unscaled(job->kind == SCAN_EXCLUSIVE ? earlier : running);
    }
    return true;
}
#endif

UPSW_INLINE void NAME(scan_chunk_by)(upsw_op op, upsw_chunk *chunk, upsw_array in,
                                     upsw_array results)
{
    char *scanned = ((scan_room *)chunk->room)->scanned + UPSW_CACHE_LINE;
    const scan_plan *plan = chunk->job;
    const scan_job *job = plan->job;
    /* Spelled as constants where they can be, so that the compiler drops their xors. */
    upsw_vector identity = NAME(repeat)(IS_FLOAT ? plan->identity : op == UPSW_PRODUCT);
    upsw_vector flip = NAME(repeat)(op == UPSW_MAX ? plan->flip : 0);
    size_t bytes = chunk->count * sizeof(ITEM);

    if (sizeof(ITEM) == sizeof(upsw_wide_item) && op == UPSW_SUM && in.type != job->out.type) {
        upsw_widen(in, (upsw_wide_item *)scanned);
        in.data = scanned;
    } else if (IS_FLOAT && op == UPSW_SUM && upsw_is_half(in.type)) {
        upsw_from_halves(in, (float *)scanned);
        in.data = scanned;
    }
    /* With no plain stores to come, fetching `scanned` instead costs nothing. */
    const bool stores =
        !plan->streams && job->kind != SCAN_TOTAL_ONLY && !upsw_is_half(job->out.type);
    BITS total = NAME(scan_alone)(op, identity, flip, in.data, bytes, scanned,
                                  stores ? results.data : scanned);
#if IS_FLOAT
    if (op == UPSW_PRODUCT &&
        NAME(multiply_out_of_range)(chunk, in.data, (const ITEM *)scanned, results.data))
        return;
#endif
    if (!IS_FLOAT || op != UPSW_PRODUCT)
        upsw_post_total(chunk, (upsw_total){.value = total});
    if (job->kind == SCAN_TOTAL_ONLY)
        return;

    /* An exclusive scan is the inclusive one, read from an identity one item earlier. */
    if (job->kind == SCAN_EXCLUSIVE) {
        upsw_store_vector(scanned - VECTOR_BYTES, identity);
        scanned -= sizeof(ITEM);
    }
    upsw_vector before = NAME(repeat)(upsw_total_before(chunk).value);
    if (IS_FLOAT && op == UPSW_SUM && upsw_is_half(job->out.type)) {
        NAME(write_after)(op, before, flip, scanned, bytes, scanned, false);
        upsw_to_halves((const float *)scanned, results);
        return;
    }
    char *out = results.data;
    size_t cached = plan->streams ? upsw_bytes_before_line(out, bytes) : bytes;
    NAME(write_after)(op, before, flip, scanned, cached, out, false);
    if (plan->streams) {
        NAME(write_after)(op, before, flip, scanned + cached, bytes - cached, out + cached, true);
        upsw_end_streaming();
    }
}

UPSW_INLINE void NAME(scan_chunk)(upsw_chunk *chunk)
{
    const scan_job *job = ((const scan_plan *)chunk->job)->job;
    scan_room *room = chunk->room;
    const size_t count = chunk->count;
    const size_t first = job->reversed ? job->in.count - chunk->first - count : chunk->first;
    const upsw_array out = upsw_slice(job->out, job->kind == SCAN_TOTAL_ONLY ? 0 : first, count);
    upsw_array in = upsw_slice(job->in, first, count), results = out;
    if (job->reversed) {
        in = mirror(in, room->mirrored_in);
        results.data = room->mirrored_out;
    }
    if (job->op == UPSW_SUM)
        NAME(scan_chunk_by)(UPSW_SUM, chunk, in, results);
    else if (job->op == UPSW_PRODUCT)
        NAME(scan_chunk_by)(UPSW_PRODUCT, chunk, in, results);
    else
        NAME(scan_chunk_by)(UPSW_MAX, chunk, in, results);
    if (job->reversed)
        mirror(results, out.data);
}

/* The same source again, for AVX2's multiplications, comparisons and broadcasts. */
UPSW_AVX2 static void NAME(scan_chunk_avx2)(upsw_chunk *chunk)
{
    NAME(scan_chunk)(chunk);
}

static upsw_total NAME(join)(const void *job, upsw_total earlier, upsw_total later)
{
    const scan_plan *plan = job;
#if IS_FLOAT
    if (plan->job->op == UPSW_PRODUCT)
        return NAME(total_of)(upsw_scaled_times(earlier.product, later.product));
#endif
    upsw_vector joined =
        NAME(combine)(plan->job->op, NAME(repeat)(earlier.value), NAME(repeat)(later.value));
    return (upsw_total){.value = NAME(last_lane)(joined)};
}

static void NAME(scan)(upsw_context *ctx, upsw_arena arena, const scan_plan *plan)
{
    const scan_job *job = plan->job;
    upsw_pass pass = {plan,
                      job->in.count,
                      UPSW_CHUNK_BYTES / sizeof(ITEM),
                      job->reversed ? sizeof(scan_room) : offsetof(scan_room, mirrored_in),
                      UPSW_HAS_AVX2 ? NAME(scan_chunk_avx2) : NAME(scan_chunk),
                      NAME(join)};
    upsw_total start = {.value = plan->initial, .product = upsw_scaled_of(job->initial.f64)};
    BITS total = upsw_run_pass(ctx, arena, &pass, start).value ^ plan->flip;
    if (!upsw_is_planning(ctx) && (job->kind == SCAN_TOTAL_ONLY || job->out.count > job->in.count))
        upsw_put_result(job->out, job->out.count - 1,
                        job->reversed ? plan->initial ^ plan->flip : total);
}

#undef ITEM
#undef BITS
#undef IS_FLOAT
#undef NAME
