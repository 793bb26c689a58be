/* The CPU's segmented scan for one type of output. segmented.c includes this once for each,
 * having defined ITEM, ARITHMETIC, and NAME(name), which adds the type's suffix. */

UPSW_INLINE ITEM NAME(from_bits)(uint64_t bits)
{
    ITEM item;
    memcpy(&item, &bits, sizeof item);
    return item;
}

UPSW_INLINE uint64_t NAME(to_bits)(ITEM item)
{
    uint64_t bits = 0;
    memcpy(&bits, &item, sizeof item);
    return bits;
}

UPSW_INLINE ITEM NAME(combine)(upsw_op op, ITEM earlier, ITEM later)
{
    if (op == UPSW_SUM)
        return (ITEM)((ARITHMETIC)earlier + (ARITHMETIC)later);
    if (op == UPSW_PRODUCT)
        return (ITEM)((ARITHMETIC)earlier * (ARITHMETIC)later);
    bool earlier_wins = op == UPSW_MIN ? earlier <= later : earlier >= later;
    return earlier_wins || isnan((double)earlier) ? earlier : later;
}

UPSW_INLINE bool NAME(is_float)(void)
{
    return _Generic((ITEM)0, float : true, double : true, default : false);
}

/* `head` is 0 or 1. Among short segments a branch on it is often mispredicted, so integers are
 * masked instead. Floats would lose as much on their way between registers. */
UPSW_INLINE ITEM NAME(restart)(uint8_t head, ITEM initial, ITEM running)
{
    if (NAME(is_float)())
        return head ? initial : running;
    const uint64_t mask = -(uint64_t)head;
    return (ITEM)(((uint64_t)initial & mask) | ((uint64_t)running & ~mask));
}

/* Scans a chunk from `in` to `out`, which may be the same, and gives the total of those before. */
UPSW_INLINE upsw_total NAME(scan_by)(upsw_op op, upsw_chunk *chunk, const uint8_t *heads,
                                     size_t head_count, const ITEM *in, ITEM *out)
{
    const segmented_plan *plan = chunk->job;
    const bool exclusive = plan->job->kind == SEGMENTED_EXCLUSIVE;
    const ITEM initial = NAME(from_bits)(plan->initial);
    const size_t count = chunk->count;
    ITEM running = NAME(from_bits)(plan->identity);
    for (size_t i = 0; i < count; i++) {
        ITEM earlier = NAME(restart)(heads[i], initial, running);
        running = NAME(combine)(op, earlier, in[i]);
        out[i] = exclusive ? earlier : running;
    }
    upsw_post_total(chunk, (upsw_total){NAME(to_bits)(running), head_count});

    upsw_total before = upsw_total_before(chunk);
    const uint8_t *first_head = memchr(heads, 1, count);
    const size_t continued = first_head ? (size_t)(first_head - heads) : count;
    for (size_t i = 0; i < continued; i++)
        out[i] = NAME(combine)(op, NAME(from_bits)(before.value), out[i]);
    return before;
}

UPSW_INLINE upsw_total NAME(total_of)(upsw_scaled product, uint64_t head_count)
{
    return (upsw_total){NAME(to_bits)((ITEM)upsw_unscaled(product)), head_count, product};
}

/* The same for a product of floats. A rounded one could not be put right afterwards, so the items
 * from the last head on are multiplied twice: for the chunk's total, and for the results. */
static upsw_total NAME(multiply)(upsw_chunk *chunk, const uint8_t *heads, size_t head_count,
                                 const ITEM *in, ITEM *out)
{
    const segmented_plan *plan = chunk->job;
    const bool exclusive = plan->job->kind == SEGMENTED_EXCLUSIVE;
    const upsw_scaled initial = upsw_scaled_of((double)NAME(from_bits)(plan->initial));
    const size_t count = chunk->count;
    const uint8_t *last_head = memrchr(heads, 1, count);
    upsw_scaled running = last_head ? initial : upsw_scaled_of(1);
    for (size_t i = last_head ? last_head - heads : 0; i < count; i++)
        running = upsw_scaled_times(running, upsw_scaled_of((double)in[i]));
    upsw_post_total(chunk, NAME(total_of)(running, head_count));

    const upsw_total before = upsw_total_before(chunk);
    running = before.product;
    for (size_t i = 0; i < count; i++) {
        const upsw_scaled earlier = heads[i] ? initial : running;
        running = upsw_scaled_times(earlier, upsw_scaled_of((double)in[i]));
        out[i] = (ITEM)upsw_unscaled(exclusive ? earlier : running);
    }
    return before;
}

/* Writes the total of each segment whose closing offset lies among the chunk's items, or after the
 * last item of all. `running[i]` is the running value as it reaches the chunk's item i. */
static void NAME(write_totals)(const segmented_plan *plan, size_t first, size_t end,
                               const ITEM *running)
{
    const upsw_offsets table = plan->table;
    const ITEM initial = NAME(from_bits)(upsw_bits_of(plan->job->initial, plan->job->out.type));
    ITEM *out = plan->job->out.data;
    size_t next = first == 0 ? 1 : upsw_first_segment_from(table, first);
    size_t stop =
        end == table.item_count ? table.segment_count + 1 : upsw_first_segment_from(table, end);
    for (; next < stop; next++) {
        size_t offset = upsw_offset_at(table, next);
        out[next - 1] =
            offset == upsw_offset_at(table, next - 1) ? initial : running[offset - first];
    }
}

/* The chunk's input as ITEMs: where it lies, or else made in `room`. */
static const ITEM *NAME(input)(const upsw_chunk *chunk, ITEM *room)
{
    const segmented_job *job = ((const segmented_plan *)chunk->job)->job;
    if (!job->in.data)
        for (size_t i = 0; i < chunk->count; i++)
            room[i] = 1;
    else if (sizeof(ITEM) == sizeof(upsw_wide_item) && job->in.type != job->out.type)
        upsw_widen(upsw_slice(job->in, chunk->first, chunk->count), (upsw_wide_item *)room);
    else if (upsw_is_half(job->in.type))
        upsw_from_halves(upsw_slice(job->in, chunk->first, chunk->count), (float *)room);
    else
        return (const ITEM *)job->in.data + chunk->first;
    return room;
}

static void NAME(work)(upsw_chunk *chunk)
{
    const segmented_plan *plan = chunk->job;
    const segmented_job *job = plan->job;
    chunk_room *room = chunk->room;
    uint8_t *heads = room->heads;
    ITEM *running = (ITEM *)room->running;
    size_t head_count = mark_heads(chunk, heads);
    const ITEM *in = NAME(input)(chunk, running + 1);
    const bool narrows = upsw_is_half(job->out.type);
    ITEM *out = job->kind == SEGMENTED_TOTALS || narrows ? running + 1
                                                         : (ITEM *)job->out.data + chunk->first;

    upsw_total before;
    if (job->op == UPSW_SUM)
        before = NAME(scan_by)(UPSW_SUM, chunk, heads, head_count, in, out);
    else if (job->op == UPSW_PRODUCT && NAME(is_float)())
        before = NAME(multiply)(chunk, heads, head_count, in, out);
    else if (job->op == UPSW_PRODUCT)
        before = NAME(scan_by)(UPSW_PRODUCT, chunk, heads, head_count, in, out);
    else if (job->op == UPSW_MIN)
        before = NAME(scan_by)(UPSW_MIN, chunk, heads, head_count, in, out);
    else
        before = NAME(scan_by)(UPSW_MAX, chunk, heads, head_count, in, out);

    running[0] = NAME(from_bits)(before.value);
    if (narrows)
        write_halves(chunk, heads, before.count, (const float *)running);
    else if (job->count)
        write_runs(chunk, heads, before.count, running);
    else if (job->kind == SEGMENTED_TOTALS)
        NAME(write_totals)(plan, chunk->first, chunk->first + chunk->count, running);
}

static upsw_total NAME(join)(const void *plan, upsw_total earlier, upsw_total later)
{
    upsw_op op = ((const segmented_plan *)plan)->job->op;
    if (op == UPSW_PRODUCT && NAME(is_float)())
        return NAME(total_of)(later.count ? later.product
                                          : upsw_scaled_times(earlier.product, later.product),
                              earlier.count + later.count);
    ITEM both = NAME(combine)(op, NAME(from_bits)(earlier.value), NAME(from_bits)(later.value));
    return (upsw_total){later.count ? later.value : NAME(to_bits)(both),
                        earlier.count + later.count};
}

static void NAME(run)(upsw_context *ctx, upsw_arena arena, const segmented_plan *plan)
{
    const segmented_job *job = plan->job;
    upsw_pass pass = {
        plan, plan->table.item_count, CHUNK_ITEMS, sizeof(chunk_room), NAME(work), NAME(join)};
    upsw_total all =
        upsw_run_pass(ctx, arena, &pass, (upsw_total){plan->identity, 0, upsw_scaled_of(1)});
    if (upsw_is_planning(ctx))
        return;
    if (job->count) { /* no head closes the last run */
        upsw_put_result(job->out, all.count - 1, all.value);
        *job->count = all.count;
    } else if (plan->table.item_count == 0 && job->kind == SEGMENTED_TOTALS) {
        for (size_t segment = 0; segment < job->out.count; segment++)
            upsw_put_result(job->out, segment, plan->initial);
    }
}

#undef ITEM
