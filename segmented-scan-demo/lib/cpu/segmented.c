/* Segmented scans and reductions on the CPU. A chunk turns its part of any kind of segments into a
 * flag for each item, and scans itself. Only the items before its first head depend on earlier
 * chunks, and they are put right afterwards. A reduction keeps the scan in a buffer, and picks out
 * the value at each segment's end.
 *
 * A chunk's total is its count of heads, and the running value at its end. */
#include "segmented.h"

#include <math.h>

typedef struct {
    const segmented_job *job;
    upsw_offsets table;         /* the job's, without the items after a count */
    uint64_t initial, identity; /* the bits of items */
} segmented_plan;

/* A thread's buffers for its chunk. */
typedef struct {
    upsw_wide_item running[1 + CHUNK_ITEMS]; /* of the output's type, or f32 for halves */
    uint16_t halves[1 + CHUNK_ITEMS], places[CHUNK_ITEMS];
    uint8_t heads[CHUNK_ITEMS];
} chunk_room;

static void mark_key_changes(upsw_array keys, size_t first, size_t count, uint8_t *restrict heads)
{
    switch (upsw_type_size(keys.type)) {
#define COMPARE(ctype)                                                                             \
    case sizeof(ctype):                                                                            \
        for (size_t i = first == 0; i < count; i++)                                                \
            heads[i] = ((ctype *)keys.data)[first + i] != ((ctype *)keys.data)[first + i - 1];     \
        break;
        COMPARE(uint8_t)
        COMPARE(uint16_t)
        COMPARE(uint32_t)
        COMPARE(uint64_t)
#undef COMPARE
    }
}

static void mark_offsets(upsw_offsets table, size_t first, size_t count, uint8_t *restrict heads)
{
    memset(heads, 0, count);
    size_t end = upsw_first_segment_from(table, first + count);
    for (size_t segment = upsw_first_segment_from(table, first); segment < end; segment++)
        heads[upsw_offset_at(table, segment) - first] = 1;
}

/* Writes 1 for each of the chunk's items that begins a segment, and 0 for the others. Gives the
 * count of ones. */
static size_t mark_heads(const upsw_chunk *chunk, uint8_t *restrict heads)
{
    const segmented_plan *plan = chunk->job;
    const upsw_segments segments = plan->job->segments;
    const size_t first = chunk->first, count = chunk->count;
    if (segments.kind == UPSW_BY_KEYS)
        mark_key_changes(segments.array, first, count, heads);
    else if (segments.kind == UPSW_BY_HEADS)
        for (size_t i = 0; i < count; i++)
            heads[i] = ((const uint8_t *)segments.array.data)[first + i] != 0;
    else
        mark_offsets(plan->table, first, count, heads);
    if (first == 0)
        heads[0] = 1;

    uint16_t ones = 0;
    for (size_t i = 0; i < count; i++)
        ones += heads[i];
    return ones;
}

/* With a constant size, each memcpy is one load and one store. */
UPSW_INLINE void pick_sized(size_t size, const char *from, const uint16_t *places, size_t count,
                            char *to)
{
    for (size_t i = 0; i < count; i++)
        memcpy(to + i * size, from + places[i] * size, size);
}

/* to[i] = from[places[i]] */
static void pick(const void *from, const uint16_t *places, upsw_array to)
{
    size_t size = upsw_type_size(to.type);
    if (size == 1)
        pick_sized(1, from, places, to.count, to.data);
    else if (size == 2)
        pick_sized(2, from, places, to.count, to.data);
    else if (size == 4)
        pick_sized(4, from, places, to.count, to.data);
    else
        pick_sized(8, from, places, to.count, to.data);
}

/* Each head names its own segment and closes the one before. `running[i]` is the running value as
 * it reaches item i. */
static void write_runs(const upsw_chunk *chunk, const uint8_t *heads, size_t heads_before,
                       const void *running)
{
    const segmented_job *job = ((const segmented_plan *)chunk->job)->job;
    uint16_t *places = ((chunk_room *)chunk->room)->places;
    size_t count = 0, unclosed = chunk->first == 0;
    for (size_t i = 0; i < chunk->count; i++) {
        places[count] = (uint16_t)i;
        count += heads[i];
    }
    pick(running, places + unclosed,
         upsw_slice(job->out, heads_before + unclosed - 1, count - unclosed));
    if (job->keys_out) {
        upsw_array keys = job->segments.array;
        upsw_array keys_out = upsw_view(job->keys_out, keys.count, keys.type);
        pick(upsw_slice(keys, chunk->first, chunk->count).data, places,
             upsw_slice(keys_out, heads_before, count));
    }
}

static void write_halves(const upsw_chunk *chunk, const uint8_t *heads, size_t heads_before,
                         const float *running);

/* ARITHMETIC is the type of sums and products: for integers an unsigned one, which wraps. */
#define JOINED(name, type) name##_##type
#define NAME_FOR(name, type) JOINED(name, type)
#define NAME(name) NAME_FOR(name, ITEM)

#define ARITHMETIC uint64_t
#define ITEM int8_t
#include "segmented_template.h"
#define ITEM uint8_t
#include "segmented_template.h"
#define ITEM int16_t
#include "segmented_template.h"
#define ITEM uint16_t
#include "segmented_template.h"
#define ITEM int32_t
#include "segmented_template.h"
#define ITEM uint32_t
#include "segmented_template.h"
#define ITEM int64_t
#include "segmented_template.h"
#define ITEM uint64_t
#include "segmented_template.h"
#undef ARITHMETIC

#define ARITHMETIC ITEM
#define ITEM float
#include "segmented_template.h"
#define ITEM double
#include "segmented_template.h"

/* Rounds a chunk's running sums. Its totals are then picked out as any 16 bits are. */
static void write_halves(const upsw_chunk *chunk, const uint8_t *heads, size_t heads_before,
                         const float *running)
{
    const segmented_plan *plan = chunk->job;
    const segmented_job *job = plan->job;
    if (job->kind != SEGMENTED_TOTALS) {
        upsw_to_halves(running + 1, upsw_slice(job->out, chunk->first, chunk->count));
        return;
    }
    uint16_t *halves = ((chunk_room *)chunk->room)->halves;
    upsw_to_halves(running, upsw_view(halves, 1 + chunk->count, job->out.type));
    if (job->count)
        write_runs(chunk, heads, heads_before, halves);
    else
        write_totals_uint16_t(plan, chunk->first, chunk->first + chunk->count, halves);
}

upsw_status upsw_segmented_cpu(upsw_context *ctx, upsw_arena arena, const segmented_job *job)
{
    const upsw_type type = upsw_combined_as(job->out.type);
    /* Adding 0.0 would turn -0.0 into 0.0; adding -0.0 changes nothing. */
    bool float_sum = job->op == UPSW_SUM && upsw_is_float(type);
    upsw_scalar identity = float_sum ? upsw_real(-0.0) : upsw_identity(job->op, type);
    segmented_plan plan = {job, job->table, .initial = upsw_bits_of(job->initial, type),
                           .identity = upsw_bits_of(identity, type)};
    if (!upsw_is_planning(ctx)) {
        if (!upsw_offsets_are_sound(ctx, plan.table))
            return UPSW_OK;
        plan.table.item_count = upsw_items_covered(plan.table);
    }
    if (job->width > 1 || job->reversed || job->recurrence.factors)
        return upsw_records_cpu(ctx, arena, job);

#define ENTRY(enumerator, name, ctype, ...) run_##ctype,
    static void (*const runs[])(upsw_context *, upsw_arena,
                                const segmented_plan *) = {UPSW_FOR_EACH_C_TYPE(ENTRY)};
    runs[type](ctx, arena, &plan);
    return UPSW_OK;
}
