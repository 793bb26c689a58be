/* Sort on the CPU: the scratch, and which threads take which range. Segments and the bins of a
 * split are shared out in the same way: a short one goes to one thread, and a long one to all. */
#include "plan.h"

#include <alloca.h>

enum {
    MOST_CAPACITY = 1 << 16, /* as many as a local_place can tell apart */
    SHORTEST_PRUNED = 256,   /* below this, dropping unneeded keys saves less than a split costs */
    PRUNING_RATIO = 8,
    PICKING_RATIO = 32,
    LONG_PARTS_PER_THREAD = 4, /* a part that is more of a thread's share would hold the rest up */
    WINDOWS_PER_THREAD = 64
};

/* A job's segments, or a split range's bins. */
typedef struct {
    const sort_plan *plan;
    sort_range whole;
    upsw_offsets table;
    sort_team team;
    size_t long_count; /* parts with this many items get the whole team */
    size_t window;     /* a thread takes all the short parts that start within this many items */
    atomic_size_t next_window;
} part_list;

static size_t larger(size_t a, size_t b)
{
    return a > b ? a : b;
}

static bool has_short_top(size_t count, size_t needed)
{
    return needed <= MOST_PICKED && count / PICKING_RATIO >= needed;
}

static bool needs_split(const sort_plan *plan, size_t count, size_t needed)
{
    return count > plan->capacity || (count >= SHORTEST_PRUNED && count / PRUNING_RATIO > needed);
}

static sort_range part_of(const part_list *parts, size_t part)
{
    const sort_range whole = parts->whole;
    size_t start = upsw_offset_at(parts->table, part);
    size_t count = upsw_offset_at(parts->table, part + 1) - start;
    size_t top = parts->plan->job->top;
    if (whole.side == INPUT && top)
        return (sort_range){INPUT, start, count, part * top, upsw_smaller(count, top)};
    return (sort_range){whole.side, whole.first + start, count, whole.out + start,
                        upsw_smaller(count, whole.needed - start)};
}

static void sort_parts(const sort_plan *plan, sort_range whole, upsw_offsets table, sort_team team);

static void sort_one_range(const sort_plan *plan, sort_range range, sort_team team)
{
    team.threads = upsw_smaller(team.threads, larger(1, range.count / KEYS_PER_THREAD));
    if (range.side == INPUT && has_short_top(range.count, range.needed)) {
        upsw_pick_top(plan, range, team);
        return;
    }
    if (!needs_split(plan, range.count, range.needed)) {
        upsw_finish_range(plan, range, team.rooms);
        return;
    }
    const size_t most_bins = (size_t)1 << upsw_split_bits(range.count, team);
    void *starts = alloca((most_bins + 1) * start_bytes(range));
    size_t bins = upsw_split_range(plan, range, team, starts);
    if (bins == 0)
        return;
    range.side = side_after(range.side);
    team.bins_above += most_bins;
    upsw_offsets table = {starts, .wide = start_bytes(range) == 8, .segment_count = bins};
    table.item_count = load_bits(start_bytes(range), starts, bins);
    sort_parts(plan, range, table, team);
}

static void sort_short_parts(void *task, int thread)
{
    part_list *parts = task;
    const upsw_offsets table = parts->table;
    const sort_team alone = {1, parts->team.rooms + thread * parts->plan->room_bytes,
                             parts->team.bins_above};
    size_t first;
    while ((first = atomic_fetch_add(&parts->next_window, parts->window)) < table.item_count) {
        size_t end = upsw_first_segment_from(table, first + parts->window);
        for (size_t part = upsw_first_segment_from(table, first); part < end; part++) {
            sort_range range = part_of(parts, part);
            if (range.count > 0 && range.count < parts->long_count)
                sort_one_range(parts->plan, range, alone);
        }
    }
}

/* No long part fits between two probes, so the short ones, which may be many, are not visited. */
static void sort_long_parts(const part_list *parts)
{
    for (size_t probe = 0; probe < parts->table.item_count;) {
        size_t part = upsw_first_segment_from(parts->table, probe + 1) - 1;
        sort_range range = part_of(parts, part);
        if (range.count >= parts->long_count)
            sort_one_range(parts->plan, range, parts->team);
        probe = larger(probe + parts->long_count, upsw_offset_at(parts->table, part + 1));
    }
}

static void sort_parts(const sort_plan *plan, sort_range whole, upsw_offsets table, sort_team team)
{
    const size_t count = table.item_count;
    part_list parts = {plan, whole, table, team, .long_count = count + 1, .window = count};
    if (table.segment_count == 1) {
        if (upsw_offset_at(table, 1) > 0)
            sort_one_range(plan, part_of(&parts, 0), team);
        return;
    }
    if (team.threads > 1) {
        parts.long_count = larger(count / team.threads / LONG_PARTS_PER_THREAD, plan->capacity + 1);
        parts.window = count / team.threads / WINDOWS_PER_THREAD + 1;
        sort_long_parts(&parts);
    }
    run_on_threads(team.threads, sort_short_parts, &parts);
}

/* What a finish takes of its room for each item: two ranks, and in a stable sort two places. Keys
 * and values are gathered where the second rank was. */
static size_t finish_bytes_per_item(const sort_job *job)
{
    size_t widest = larger(job->key_size, job->value_size);
    return job->key_size + widest + (job->order.ties ? 2 * sizeof(local_place) : 0);
}

/* Sizes the rooms, and gives how many threads get one. Together they stay within what a sort of
 * keys alone may take beyond its second copy: 5% and 4 MiB. A stable sort has no such limit. */
static int plan_rooms(const upsw_context *ctx, sort_plan *plan)
{
    const sort_job *job = plan->job;
    const size_t allowance = job->order.ties ? SIZE_MAX : job->count / 20 * job->key_size + 4000000;
    const size_t for_split = sizeof(split_room) + (job->value_size ? 2 : 1) * sizeof(bin_writer);
    const size_t per_item = finish_bytes_per_item(job);
    int threads =
        upsw_threads_for(ctx, upsw_smaller(job->count / KEYS_PER_THREAD, allowance / for_split));

    size_t most_needed = upsw_smaller(job->count + UPSW_CACHE_LINE, MOST_CAPACITY);
    // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): no key is 0 bytes wide
    plan->capacity = upsw_smaller(most_needed, allowance / threads / per_item);
    plan->capacity -= plan->capacity % UPSW_CACHE_LINE;
    plan->room_bytes = larger(for_split, plan->capacity * per_item);
    return threads;
}

/* Lays out the rooms, and then the spare arrays. */
static void take_scratch(upsw_arena arena, sort_plan *plan, sort_team *team)
{
    const sort_job *job = plan->job;
    const size_t longest = upsw_longest_segment(job->segments);
    const size_t needed = job->top ? job->top : longest;
    const bool all_picked = !job->segments.offsets && has_short_top(longest, needed);
    const size_t spare = !all_picked && needs_split(plan, longest, needed) ? job->count : 0;
    team->rooms = upsw_take(&arena, team->threads, plan->room_bytes);
    plan->keys[INPUT] = (char *)job->keys_in;
    plan->values[INPUT] = (char *)job->values_in;
    plan->keys[SPARE] = upsw_take(&arena, spare, job->key_size);
    plan->values[SPARE] = upsw_take(&arena, spare, job->value_size);
    plan->keys[SECOND_SPARE] =
        job->top || !job->keys_out ? upsw_take(&arena, spare, job->key_size) : job->keys_out;
    plan->values[SECOND_SPARE] =
        job->top ? upsw_take(&arena, spare, job->value_size) : job->values_out;
}

upsw_status upsw_sort_cpu(upsw_context *ctx, upsw_arena arena, const sort_job *job)
{
    sort_plan plan = {job};
    sort_team team = {plan_rooms(ctx, &plan)};
    take_scratch(arena, &plan, &team);
    if (!upsw_is_planning(ctx) && upsw_offsets_are_sound(ctx, job->segments))
        sort_parts(&plan, (sort_range){INPUT, 0, job->count, 0, job->count}, job->segments, team);
    return UPSW_OK;
}
