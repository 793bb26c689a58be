/* A short top of a segment, in one read. A heap keeps the k groups of keys whose least ranks are
 * best, since the top lies within those; a second heap keeps the best k of their keys. */
#include "plan.h"

enum { GROUP_SIZE = 64 };

typedef struct {
    uint64_t rank, index;
} candidate;

/* The best that have been offered, with the worst of them first. */
typedef struct {
    size_t size;
    candidate kept[MOST_PICKED];
} heap;

typedef struct {
    heap groups, keys;
} top_room;
_Static_assert(sizeof(top_room) <= sizeof(bin_writer), "a split's room must hold the heaps");

typedef struct {
    size_t key_size;
    const sort_plan *plan;
    sort_range range;
    sort_team team;
} picking;

static inline bool is_before(candidate a, candidate b)
{
    return (a.rank < b.rank) | ((a.rank == b.rank) & (a.index < b.index));
}

/* Full of placeholders, which lose to any real candidate. */
static void open_heap(heap *best, size_t size)
{
    best->size = size;
    memset(best->kept, 0xff, size * sizeof *best->kept);
}

static void replace_worst(heap *best, candidate offered)
{
    size_t hole = 0;
    for (size_t child; (child = 2 * hole + 1) < best->size; hole = child) {
        child += child + 1 < best->size && is_before(best->kept[child], best->kept[child + 1]);
        if (!is_before(offered, best->kept[child]))
            break;
        best->kept[hole] = best->kept[child];
    }
    best->kept[hole] = offered;
}

static inline void offer(heap *best, candidate offered)
{
    if (offered.rank <= best->kept[0].rank && is_before(offered, best->kept[0]))
        replace_worst(best, offered);
}

/* Leaves `kept` in order, with the best first. */
static void close_heap(heap *best)
{
    while (best->size > 1) {
        const candidate worst = best->kept[0], last = best->kept[--best->size];
        replace_worst(best, last);
        best->kept[best->size] = worst;
    }
}

static top_room *room_of(const picking *task, int thread)
{
    return (top_room *)(task->team.rooms + thread * task->plan->room_bytes);
}

UPSW_INLINE void offer_groups(size_t size, key_order order, heap *best, const char *keys,
                              size_t first, size_t end)
{
    for (size_t index = first * GROUP_SIZE; index < end * GROUP_SIZE; index += GROUP_SIZE) {
        for (size_t byte = 0; byte < GROUP_SIZE * size; byte += UPSW_CACHE_LINE)
            upsw_prefetch_after(keys + index * size + byte);
        offer(best, (candidate){span_of(size, order, keys + index * size, GROUP_SIZE).low, index});
    }
}

UPSW_INLINE void pick_groups_of(size_t size, const picking *task, int thread)
{
    const size_t groups = task->range.count / GROUP_SIZE, threads = task->team.threads;
    const size_t first = groups * thread / threads, end = groups * (thread + 1) / threads;
    const key_order order = task->plan->job->order;
    const char *keys = keys_of(task->plan, task->range);
    heap *best = &room_of(task, thread)->groups;
    open_heap(best, task->range.needed);
    if (order.infinity)
        offer_groups(size, (key_order){order.flip, order.infinity, true}, best, keys, first, end);
    else
        offer_groups(size, (key_order){order.flip}, best, keys, first, end);
}
FOR_EACH_SIZE(pick_groups, picking, int)

/* No key in the top has a rank above the worst chosen group's. */
UPSW_INLINE void pick_keys_of(size_t size, const picking *task, top_room *room)
{
    const sort_range range = task->range;
    const key_order order = task->plan->job->order;
    const char *keys = keys_of(task->plan, range);
    const uint64_t bound = room->groups.kept[range.needed - 1].rank;
    for (size_t group = 0; group <= range.needed; group++) {
        const size_t first = group < range.needed ? room->groups.kept[group].index
                                                  : range.count - range.count % GROUP_SIZE;
        const size_t count =
            first < range.count ? upsw_smaller(range.count - first, GROUP_SIZE) : 0;
        uint64_t ranks[GROUP_SIZE];
        for (size_t i = 0; i < count; i++)
            ranks[i] = rank_of(size, order, load_bits(size, keys, first + i));
        for (size_t i = 0; i < count; i++)
            if (ranks[i] <= bound)
                offer(&room->keys, (candidate){ranks[i], first + i});
    }
}
FOR_EACH_SIZE(pick_keys, picking, top_room *)

void upsw_pick_top(const sort_plan *plan, sort_range range, sort_team team)
{
    const sort_job *job = plan->job;
    picking task = {job->key_size, plan, range, team};
    top_room *room = room_of(&task, 0);
    run_on_threads(team.threads, pick_groups, &task);
    for (int thread = 1; thread < team.threads; thread++)
        for (size_t i = 0; i < range.needed; i++)
            offer(&room->groups, room_of(&task, thread)->groups.kept[i]);
    close_heap(&room->groups);
    open_heap(&room->keys, range.needed);
    pick_keys(&task, room);
    close_heap(&room->keys);

    for (size_t i = 0; i < range.needed; i++) {
        const size_t index = room->keys.kept[i].index;
        store_bits(job->key_size, job->keys_out, range.out + i,
                   load_bits(job->key_size, keys_of(plan, range), index));
        if (job->value_size)
            store_bits(job->value_size, job->values_out, range.out + i, index);
    }
}
