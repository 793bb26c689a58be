/* Splitting a range into bins by the leading digit of its keys' span. Each thread counts a stripe
 * of the range, learns where its share of each bin starts, and moves its stripe there. */
#include "plan.h"

enum {
    LEAST_BIN_BITS = 6,    /* enough bins to keep a team busy, and to bound the depth of splits */
    KEYS_PER_BIN = 4096,   /* a finish of this many stays in the L1 cache */
    BLOCK = 256,           /* keys whose digits are found together, in vectors */
    SAMPLES = 1024,        /* about a thousandth of the keys then lie beyond each end of the span */
    CACHED_BYTES = 1 << 20 /* a longer stripe would leave its core's cache anyway */
};

typedef uint16_t bin_digit;

typedef struct {
    const sort_plan *plan;
    size_t key_size;
    sort_range range;
    sort_team team;
    rank_span span; /* ranks beyond it go to the first or the last bin */
    int shift, last_digit;
    size_t bins;          /* after counting, only those that hold needed items */
    double origin, scale; /* unless `scale` is 0, digits go by the floats' values instead */
} split;

static split_room *room_of(const split *task, int thread)
{
    return (split_room *)(task->team.rooms + thread * task->plan->room_bytes);
}

static size_t stripe_start(const split *task, size_t count, int thread)
{
    return thread == task->team.threads ? count : count / task->team.threads * thread;
}

UPSW_INLINE void measure_stripe_of(size_t size, const split *task, int thread)
{
    size_t first = stripe_start(task, task->range.count, thread);
    size_t count = stripe_start(task, task->range.count, thread + 1) - first;
    const char *keys = keys_of(task->plan, task->range) + first * size;
    room_of(task, thread)->span = span_of(size, task->plan->job->order, keys, count);
}
FOR_EACH_SIZE(measure_stripe, split, int)

static rank_span exact_span(split *task)
{
    rank_span span = {UINT64_MAX, 0};
    run_on_threads(task->team.threads, measure_stripe, task);
    for (int thread = 0; thread < task->team.threads; thread++)
        span = joined_spans(span, room_of(task, thread)->span);
    return span;
}

/* A NaN counts as infinity. */
UPSW_INLINE double value_at(size_t size, const void *keys, size_t index)
{
    float narrow;
    double value;
    memcpy(size == sizeof narrow ? (void *)&narrow : &value, (char *)keys + index * size, size);
    value = size == sizeof narrow ? narrow : value;
    return value < INFINITY ? value : INFINITY;
}

/* Around zero most ranks belong to tiny numbers that few keys have, so values spread keys better.
 */
static void try_values(split *task, const void *sample)
{
    double least = INFINITY, most = -INFINITY;
    for (size_t i = 0; i < SAMPLES; i++) {
        const double value = task->key_size == 4 ? value_at(4, sample, i) : value_at(8, sample, i);
        least = value < least ? value : least;
        most = value > most ? value : most;
    }
    const double scale = (1 << upsw_split_bits(task->range.count, task->team)) / (most - least);
    const bool descends = task->plan->job->order.flip != 0;
    if (least <= 0 && most >= 0 && isnormal(scale)) {
        task->origin = descends ? most : least;
        task->scale = descends ? -scale : scale;
    }
}

/* A long segment's span is guessed from a sample, which saves a pass and ignores outliers. A bad
 * guess wastes one split at most, since a bin's span is exact. Out of line, so that deeper splits
 * do without the sample's stack. */
__attribute__((noinline)) static rank_span sampled_span(split *task)
{
    const size_t size = task->key_size, stride = task->range.count / SAMPLES;
    uint64_t sample[SAMPLES];
    const char *keys = keys_of(task->plan, task->range);
    for (size_t i = 0; i < SAMPLES; i++) /* unevenly, so as not to keep step with a period */
        store_bits(size, sample, i, load_bits(size, keys, i * stride + i * i % stride));
    if (size >= sizeof(float) && task->plan->job->order.infinity)
        try_values(task, sample);
    rank_span span = span_of(size, task->plan->job->order, sample, SAMPLES);
    return span.low < span.high ? span : exact_span(task);
}

/* Gives the least of the digits. */
UPSW_INLINE bin_digit find_digits(size_t size, const split *task, const char *keys, size_t count,
                                  bin_digit *restrict digits)
{
    const key_order order = task->plan->job->order;
    const rank_span span = task->span;
    const int shift = task->shift;
    bin_digit least = MOST_BINS;
    for (size_t byte = 0; byte < count * size; byte += UPSW_CACHE_LINE)
        upsw_prefetch_after(keys + byte);
    if (size >= sizeof(float) && task->scale != 0) {
        const double origin = task->origin, scale = task->scale, last = task->last_digit;
        for (size_t i = 0; i < count; i++) {
            const double place = (value_at(size, keys, i) - origin) * scale;
            const double above = place > 0 ? place : 0;
            digits[i] = (int)(above < last ? above : last);
            least = digits[i] < least ? digits[i] : least;
        }
        return least;
    }
    for (size_t i = 0; i < count; i++) {
        uint64_t rank = rank_of(size, order, load_bits(size, keys, i));
        rank = lesser_rank(size, greater_rank(size, rank, span.low), span.high);
        digits[i] = leading_bits(size, rank, span.low, shift);
        least = digits[i] < least ? digits[i] : least;
    }
    return least;
}

UPSW_INLINE void count_stripe_of(size_t size, const split *task, int thread)
{
    const size_t end = stripe_start(task, task->range.count, thread + 1);
    const char *keys = keys_of(task->plan, task->range);
    size_t *counts = room_of(task, thread)->places;
    memset(counts, 0, task->bins * sizeof *counts);
    for (size_t first = stripe_start(task, task->range.count, thread); first < end;
         first += BLOCK) {
        bin_digit digits[BLOCK];
        size_t count = upsw_smaller(BLOCK, end - first);
        find_digits(size, task, keys + first * size, count, digits);
#pragma GCC unroll 4
        for (size_t i = 0; i < count; i++)
            counts[digits[i]]++;
    }
}
FOR_EACH_SIZE(count_stripe, split, int)

/* Turns the counts into places, and gives how many bins hold the needed items. */
static size_t place_bins(const split *task, void *starts)
{
    size_t bin = 0, place = 0;
    for (; place < task->range.needed; bin++) {
        store_bits(start_bytes(task->range), starts, bin, place);
        for (int thread = 0; thread < task->team.threads; thread++) {
            size_t *own = &room_of(task, thread)->places[bin], count = *own;
            *own = place;
            place += count;
        }
    }
    store_bits(start_bytes(task->range), starts, bin, place);
    return bin;
}

/* A thread's keys or values, and the range on the next side to which they go. */
typedef struct {
    bin_writer *writer;
    const size_t *places;
    size_t bins, size;
    uintptr_t target;
    bool streams;
} outlet;

static outlet open_outlet(const split *task, int thread, int which, char *const *sides, size_t size)
{
    const sort_range range = task->range;
    split_room *room = room_of(task, thread);
    outlet out = {&room->writers[which], room->places, task->bins, size};
    out.target = (uintptr_t)sides[side_after(range.side)] + range.first * size;
    out.streams = range.count / task->team.threads * size > CACHED_BYTES;
    for (size_t bin = 0; bin < out.bins; bin++)
        out.writer->next[bin] = out.target + out.places[bin] * size;
    return out;
}

/* Writes what a bin's buffer holds for the addresses from `line` up to `end`. The start of its
 * first line belongs to another bin or thread. */
UPSW_INLINE void flush(const outlet *out, size_t bin, uintptr_t line, uintptr_t end)
{
    const char *buffer = out->writer->buffers[bin];
    uintptr_t own = out->target + out->places[bin] * out->size;
    if (own > line || end - line < BIN_BUFFER_BYTES) {
        own = own > line ? own : line;
        if (own < end)
            memcpy((char *)own, buffer + (own - line), end - own);
    } else if (out->streams) {
        for (size_t byte = 0; byte < BIN_BUFFER_BYTES; byte += sizeof(upsw_vector))
            upsw_stream_vector((char *)line + byte, upsw_load_vector(buffer + byte));
    } else {
        memcpy((char *)line, buffer, BIN_BUFFER_BYTES);
    }
}

UPSW_INLINE void send_items(size_t size, const outlet *out, const void *items,
                            const bin_digit *digits, size_t count)
{
    bin_writer *writer = out->writer;
    const size_t bins = out->bins;
    for (size_t i = 0; i < count; i++) {
        size_t bin = digits[i];
        if (bin >= bins)
            continue;
        uintptr_t address = writer->next[bin], end = address + size;
        writer->next[bin] = end;
        store_bits(size, &writer->buffers[bin][address % BIN_BUFFER_BYTES], 0,
                   load_bits(size, items, i));
        if (__builtin_expect(end % BIN_BUFFER_BYTES == 0, false))
            flush(out, bin, end - BIN_BUFFER_BYTES, end);
    }
}

/* Out of line, so that keys and values of every pair of widths share four loops. */
__attribute__((noinline)) static void send(const outlet *out, const void *items,
                                           const bin_digit *digits, size_t count)
{
    WITH_SIZE(out->size, send_items, out, items, digits, count);
}

static void close_outlet(const outlet *out)
{
    for (size_t bin = 0; bin < out->bins; bin++) {
        uintptr_t end = out->writer->next[bin];
        flush(out, bin, end - end % BIN_BUFFER_BYTES, end);
    }
    if (out->streams)
        upsw_end_streaming();
}

UPSW_INLINE void store_indices(size_t size, void *to, size_t first, size_t count)
{
    for (size_t i = 0; i < count; i++)
        store_bits(size, to, i, first + i);
}

static void write_indices(size_t size, void *to, size_t first, size_t count)
{
    WITH_SIZE(size, store_indices, to, first, count);
}

UPSW_INLINE void move_stripe_of(size_t size, const split *task, int thread)
{
    const sort_plan *plan = task->plan;
    const size_t value_size = plan->job->value_size;
    const size_t end = stripe_start(task, task->range.count, thread + 1);
    const char *keys = keys_of(plan, task->range), *values = values_of(plan, task->range);
    outlet for_keys = open_outlet(task, thread, 0, plan->keys, size), for_values = {0};
    if (value_size)
        for_values = open_outlet(task, thread, 1, plan->values, value_size);

    for (size_t first = stripe_start(task, task->range.count, thread); first < end;
         first += BLOCK) {
        bin_digit digits[BLOCK];
        uint64_t indices[BLOCK];
        size_t count = upsw_smaller(BLOCK, end - first);
        if (find_digits(size, task, keys + first * size, count, digits) >= task->bins)
            continue;
        send(&for_keys, keys + first * size, digits, count);
        if (!value_size)
            continue;
        if (!values)
            write_indices(value_size, indices, first, count);
        send(&for_values, values ? values + first * value_size : (char *)indices, digits, count);
    }
    close_outlet(&for_keys);
    close_outlet(&for_values);
}
FOR_EACH_SIZE(move_stripe, split, int)

static void copy_items(size_t size, const char *from, void *output, size_t out, size_t count)
{
    if (output && from != (char *)output + out * size)
        memcpy((char *)output + out * size, from, count * size);
}

/* Keys that all tie are in order as they stand. */
static void deliver_stripe(void *own_task, int thread)
{
    const split *task = own_task;
    const sort_job *job = task->plan->job;
    const size_t first = stripe_start(task, task->range.needed, thread);
    const size_t count = stripe_start(task, task->range.needed, thread + 1) - first;
    const size_t out = task->range.out + first, value_size = job->value_size;
    const char *keys = keys_of(task->plan, task->range);
    const char *values = values_of(task->plan, task->range);
    copy_items(job->key_size, keys + first * job->key_size, job->keys_out, out, count);
    if (value_size && values)
        copy_items(value_size, values + first * value_size, job->values_out, out, count);
    else if (value_size)
        write_indices(value_size, (char *)job->values_out + out * value_size, first, count);
}

/* Splits nest up to a dozen deep, and their starts must together fit a stack of 64 KiB. */
int upsw_split_bits(size_t count, sort_team team)
{
    const size_t most_nested_bins = MOST_BINS + MOST_BINS / 2;
    int bits = bit_length((count - 1) / KEYS_PER_BIN);
    while (bits > MOST_BIN_BITS || (bits > 0 && team.bins_above + (1u << bits) > most_nested_bins))
        bits--;
    return bits < LEAST_BIN_BITS ? LEAST_BIN_BITS : bits;
}

size_t upsw_split_range(const sort_plan *plan, sort_range range, sort_team team, void *starts)
{
    split task = {plan, plan->job->key_size, range, team};
    const bool is_long_segment = range.side == INPUT && range.count > plan->capacity;
    task.span = is_long_segment ? sampled_span(&task) : exact_span(&task);
    uint64_t extent = task.span.high - task.span.low;
    if (extent == 0) {
        run_on_threads(team.threads, deliver_stripe, &task);
        return 0;
    }

    const int bits = upsw_split_bits(range.count, team);
    task.shift = bit_length(extent >> bits);
    task.last_digit = task.scale != 0 ? (1 << bits) - 1 : (int)(extent >> task.shift);
    task.bins = task.last_digit + 1;
    run_on_threads(team.threads, count_stripe, &task);
    task.bins = place_bins(&task, starts);
    run_on_threads(team.threads, move_stripe, &task);
    return task.bins;
}
