/* Finishing a range in one core's cache. Radix passes, least digit first, sort its ranks by just
 * enough leading bits to tell most of them apart; the few runs that then tie are sorted again. So
 * 64-bit keys take no more passes than 32-bit ones. Keys alone first try quicksort.c. */
#include "plan.h"

enum {
    MOST_PASS_BITS = 8, /* a pass's next places all stay in the L1 cache */
    SPARE_BITS = 4,     /* beyond the count's own: about one key in 16 then ties with another */
    MOST_INSERTED = 24  /* up to here, insertion beats a pass's fixed cost */
};

/* Ranks, and in a stable sort the place from which each came. */
typedef struct {
    char *ranks;
    local_place *places;
} rank_list;

/* The ranks start and end in `own`. */
typedef struct {
    size_t key_size;
    rank_list own, other;
} rank_lists;

static void sort_ranks(void *, size_t);

static rank_list list_from(size_t size, rank_list list, size_t first)
{
    return (rank_list){list.ranks + first * size, list.places ? list.places + first : NULL};
}

UPSW_INLINE void insert_each(size_t size, rank_list list, size_t count)
{
    for (size_t next = 1; next < count; next++) {
        const uint64_t rank = load_bits(size, list.ranks, next);
        const local_place place = list.places ? list.places[next] : 0;
        size_t i = next;
        for (; i > 0 && load_bits(size, list.ranks, i - 1) > rank; i--) {
            store_bits(size, list.ranks, i, load_bits(size, list.ranks, i - 1));
            if (list.places)
                list.places[i] = list.places[i - 1];
        }
        store_bits(size, list.ranks, i, rank);
        if (list.places)
            list.places[i] = place;
    }
}

/* Gives false, having moved nothing, if the digit is the same in every rank. */
UPSW_INLINE bool pass(size_t size, rank_list from, rank_list to, size_t count, uint64_t low,
                      int shift, int bits)
{
    const size_t mask = ((size_t)1 << bits) - 1;
    uint32_t next[1 << MOST_PASS_BITS];
    memset(next, 0, sizeof *next << bits);
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        next[leading_bits(size, load_bits(size, from.ranks, i), low, shift) & mask]++;
    if (next[leading_bits(size, load_bits(size, from.ranks, 0), low, shift) & mask] == count)
        return false;

    for (uint32_t digit = 0, place = 0; digit <= mask; digit++) {
        uint32_t with_digit = next[digit];
        next[digit] = place;
        place += with_digit;
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        uint64_t rank = load_bits(size, from.ranks, i);
        uint32_t place = next[leading_bits(size, rank, low, shift) & mask]++;
        store_bits(size, to.ranks, place, rank);
        if (from.places)
            to.places[place] = from.places[i];
    }
    return true;
}

/* Sorts by `passes` digits of `bits` bits each, of which the least is `shift` bits up. */
UPSW_INLINE void sort_by_digits(size_t size, rank_lists lists, size_t count, uint64_t low,
                                int shift, int bits, int passes)
{
    rank_list from = lists.own, to = lists.other;
    for (; passes > 0; passes--, shift += bits) {
        if (pass(size, from, to, count, low, shift, bits)) {
            rank_list emptied = from;
            from = to;
            to = emptied;
        }
    }
    if (from.ranks == lists.own.ranks)
        return;
    memcpy(to.ranks, from.ranks, count * size);
    if (from.places)
        memcpy(to.places, from.places, count * sizeof *to.places);
}

/* The first place, from `i` on, whose rank is less than the one before it; or `count`. */
UPSW_INLINE size_t next_fall(size_t size, const char *ranks, size_t i, size_t count)
{
    while (i < count && load_bits(size, ranks, i - 1) <= load_bits(size, ranks, i))
        i++;
    return i;
}

/* Of the runs whose leading bits tie, only those in which a rank falls need sorting. */
UPSW_INLINE void sort_ties(size_t size, rank_lists lists, size_t count, uint64_t low, int shift)
{
    const char *ranks = lists.own.ranks;
    for (size_t end = 1; (end = next_fall(size, ranks, end, count)) < count;) {
        const uint64_t tie = leading_bits(size, load_bits(size, ranks, end), low, shift);
        size_t first = end - 1;
        while (first > 0 &&
               leading_bits(size, load_bits(size, ranks, first - 1), low, shift) == tie)
            first--;
        while (end < count && leading_bits(size, load_bits(size, ranks, end), low, shift) == tie)
            end++;
        rank_lists run = {size, list_from(size, lists.own, first), lists.other};
        sort_ranks(&run, end - first);
    }
}

UPSW_INLINE void sort_ranks_of(size_t size, const rank_lists *lists, size_t count)
{
    if (count <= MOST_INSERTED) {
        insert_each(size, lists->own, count);
        return;
    }
    if (next_fall(size, lists->own.ranks, 1, count) == count)
        return;

    const rank_span span = span_of(size, (key_order){0}, lists->own.ranks, count);
    const int span_bits = bit_length(span.high - span.low), count_bits = bit_length(count - 1);
    const int most_bits = upsw_smaller(MOST_PASS_BITS, count_bits);
    const int passes = (upsw_smaller(span_bits, count_bits + SPARE_BITS) - 1) / most_bits + 1;
    const int sorted_bits = upsw_smaller(span_bits, passes * most_bits);
    const int shift = span_bits - sorted_bits, bits = (sorted_bits - 1) / passes + 1;
    sort_by_digits(size, *lists, count, span.low, shift, bits, passes);
    if (shift > 0)
        sort_ties(size, *lists, count, span.low, shift);
}
FOR_EACH_SIZE(sort_ranks, rank_lists, size_t)

/* With no items, it gathers the places themselves. */
UPSW_INLINE void gather_items(size_t size, const char *items, const local_place *places,
                              size_t count, char *restrict to)
{
    for (size_t i = 0; i < count; i++)
        store_bits(size, to, i, items ? load_bits(size, items, places[i]) : places[i]);
}

/* Items that already lie in the output go through the room. */
static void gather(size_t size, const char *items, const rank_lists *lists, sort_range range,
                   char *output)
{
    char *target = output + range.out * size, *to = items == target ? lists->other.ranks : target;
    WITH_SIZE(size, gather_items, items, lists->own.places, range.needed, to);
    if (to != target)
        memcpy(target, to, range.needed * size);
}

typedef struct {
    size_t key_size;
    const sort_plan *plan;
    sort_range range;
} finish;

UPSW_INLINE void finish_in_room_of(size_t size, const finish *task, char *room)
{
    const sort_job *job = task->plan->job;
    const key_order order = job->order;
    const sort_range range = task->range;
    const size_t capacity = task->plan->capacity;
    const char *keys = keys_of(task->plan, range);
    rank_lists lists = {size};
    if (order.ties) {
        lists.own.places = (local_place *)room;
        lists.other.places = lists.own.places + capacity;
        room = (char *)(lists.other.places + capacity);
        for (size_t i = 0; i < range.count; i++)
            lists.own.places[i] = i;
    }
    lists.own.ranks = room;
    lists.other.ranks = room + capacity * size;
    for (size_t i = 0; i < range.count; i++)
        store_bits(size, room, i, rank_of(size, order, load_bits(size, keys, i)));

    /* The next range is likely to follow this one. */
    char *out = order.ties ? NULL : (char *)job->keys_out + range.out * size;
    const char *const wanted_next[] = {out, keys + range.count * size};
    if (order.ties || !upsw_quicksort(size, room, lists.other.ranks, range.count, wanted_next))
        sort_ranks(&lists, range.count);

    if (!order.ties) {
        for (size_t i = 0; i < range.needed; i++)
            store_bits(size, out, i, bits_of(size, order, load_bits(size, room, i)));
    } else if (job->keys_out) {
        gather(size, keys, &lists, range, job->keys_out);
    }
    if (job->value_size)
        gather(job->value_size, values_of(task->plan, range), &lists, range, job->values_out);
}
FOR_EACH_SIZE(finish_in_room, finish, char *)

void upsw_finish_range(const sort_plan *plan, sort_range range, char *room)
{
    finish_in_room(&(finish){plan->job->key_size, plan, range}, room);
}
