/* What the parts of the CPU sort share. A range that is too long for a core's cache is split into
 * bins by a leading digit, and one that fits is finished there. Both steps are stable, so the
 * result does not depend on how threads share the work. */
#pragma once

#include "keys.h"

enum {
    MOST_BIN_BITS = 11, /* the bins' buffers must stay in the L2 cache */
    MOST_BINS = 1 << MOST_BIN_BITS,
    BIN_BUFFER_BYTES = UPSW_CACHE_LINE,
    MOST_PICKED = 2048,       /* the longest top that is kept in a heap */
    KEYS_PER_THREAD = 1 << 14 /* with fewer, waking the thread costs more than it saves */
};

/* Where a range lies. A split moves it to SPARE, or from there to SECOND_SPARE, which is the
 * output itself if that has a place for every item. A range in INPUT is a whole segment. */
typedef enum { INPUT, SPARE, SECOND_SPARE, SIDE_COUNT } sort_side;

typedef struct {
    const sort_job *job;
    char *keys[SIDE_COUNT], *values[SIDE_COUNT];
    size_t capacity;   /* the longest range that a thread can finish */
    size_t room_bytes; /* a thread's own memory, which serves a split or a finish */
} sort_plan;

typedef struct {
    sort_side side;
    size_t first, count;
    size_t out, needed; /* once sorted, the first `needed` items go to the outputs from `out` on */
} sort_range;

/* The threads that work on a range. Their rooms lie one after another. */
typedef struct {
    int threads;
    char *rooms;
    size_t bins_above; /* of the splits that led to the range, whose starts are on the stack */
} sort_team;

/* Items on their way to bins. A bin's items gather in its buffer, and leave as whole lines. */
typedef struct {
    _Alignas(UPSW_CACHE_LINE) char buffers[MOST_BINS][BIN_BUFFER_BYTES];
    uintptr_t next[MOST_BINS]; /* the address of each bin's next item */
} bin_writer;

/* A thread's room during a split. */
typedef struct {
    rank_span span;
    size_t places[MOST_BINS]; /* the thread's count for each bin, and then where its share starts */
    bin_writer writers[];     /* for keys, and for values if there are any */
} split_room;

/* A key's place within the range that a thread finishes. */
typedef uint16_t local_place;

static inline size_t start_bytes(sort_range range)
{
    return range.count > INT32_MAX ? sizeof(uint64_t) : sizeof(uint32_t);
}

/* The width of the digit by which to split `count` items. */
int upsw_split_bits(size_t count, sort_team team);

/* Moves a range's keys and values into bins on the next side, and gives how many bins hold needed
 * items; the others are dropped. Bin i runs from starts[i] to starts[i + 1] within the range. If
 * all the keys tie, they go straight to the outputs, and there are no bins. `starts` has
 * start_bytes(range) for each digit, and one more. */
size_t upsw_split_range(const sort_plan *plan, sort_range range, sort_team team, void *starts);

/* Sorts a range of at most plan->capacity items into the outputs. */
void upsw_finish_range(const sort_plan *plan, sort_range range, char *room);

/* Sorts ranks where they lie. Gives false, and leaves them in some order, if the CPU has no vectors
 * for it, or if its pivots fail so often that radix passes would be quicker. Meanwhile it
 * prefetches as many bytes from each of two addresses. */
bool upsw_quicksort(size_t size, char *ranks, char *spare, size_t count,
                    const char *const wanted_next[2]);

/* Writes the top of a whole segment, of at most MOST_PICKED items, to the outputs. */
void upsw_pick_top(const sort_plan *plan, sort_range range, sort_team team);

static inline sort_side side_after(sort_side side)
{
    return side == SPARE ? SECOND_SPARE : SPARE;
}

/* A range's values, or NULL if they are its indices, which nothing has written yet. */
static inline const char *values_of(const sort_plan *plan, sort_range range)
{
    const char *all = plan->values[range.side];
    return all ? all + range.first * plan->job->value_size : NULL;
}

static inline const char *keys_of(const sort_plan *plan, sort_range range)
{
    return plan->keys[range.side] + range.first * plan->job->key_size;
}

static inline void run_on_threads(int threads, void (*work)(void *task, int thread), void *task)
{
    if (threads == 1) { /* even a team of one costs OpenMP an allocation */
        work(task, 0);
        return;
    }
#pragma omp parallel for num_threads(threads)
    for (int thread = 0; thread < threads; thread++)
        work(task, thread);
}
