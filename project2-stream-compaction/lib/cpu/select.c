/* Selection on the CPU. A chunk's kept items are packed into a buffer, which is copied out once the
 * chunks before it have been counted. Packing goes a small block at a time, in two steps: mark each
 * item with a byte, as a caller's mask does, and then move the marked ones together. */
#include "common/lib/cpu_chunks.h"
#include "lib/select_job.h"
#include "select_avx2.h"

typedef struct {
    const select_job *job;
    size_t in_width, out_width;
    bool floats, streams;
    /* The bits of a float's magnitude, and of infinity. For integers, both are all ones. */
    uint64_t magnitude, infinity;
} select_plan;

enum { BLOCK_ITEMS = 256 }; /* so that the second step finds the items still in L1 */

#define BITS uint8_t
#define NAME(name) name##_8
#include "select_template.h"

#define BITS uint16_t
#define NAME(name) name##_16
#include "select_template.h"

#define BITS uint32_t
#define NAME(name) name##_32
#include "select_template.h"

#define BITS uint64_t
#define NAME(name) name##_64
#include "select_template.h"

#define CALL_FOR_WIDTH(width, name, ...)                                                           \
    ((width) == 1   ? name##_8(__VA_ARGS__)                                                        \
     : (width) == 2 ? name##_16(__VA_ARGS__)                                                       \
     : (width) == 4 ? name##_32(__VA_ARGS__)                                                       \
                    : name##_64(__VA_ARGS__))

UPSW_INLINE size_t pack_chunk(const upsw_chunk *chunk, void *buffer, bool avx2)
{
    const select_plan *plan = chunk->job;
    const select_job *job = plan->job;
    size_t kept = 0, end = chunk->first + chunk->count;
    for (size_t first = chunk->first; first < end; first += BLOCK_ITEMS) {
        size_t count = upsw_smaller(BLOCK_ITEMS, end - first);
        uint8_t own_marks[BLOCK_ITEMS];
        const uint8_t *marks = own_marks;
        if (job->rule == UPSW_KEEP_MASKED)
            marks = job->mask + first;
        else
            CALL_FOR_WIDTH(plan->in_width, mark, plan, first, count, own_marks);
        kept = CALL_FOR_WIDTH(plan->out_width, pack, job, first, count, marks, buffer, kept, avx2);
    }
    return kept;
}

/* The same source again, so that the marking is vectorised for AVX2 too. */
UPSW_AVX2 static size_t pack_chunk_avx2(const upsw_chunk *chunk, void *buffer)
{
    return pack_chunk(chunk, buffer, true);
}

/* Streams the whole cache lines. Those at the ends are shared with other chunks. */
static void copy_streaming(char *to, const char *from, size_t bytes)
{
    size_t start = upsw_bytes_before_line(to, bytes);
    size_t end = bytes - (bytes - start) % UPSW_CACHE_LINE;
    memcpy(to, from, start);
    for (size_t at = start; at < end; at += sizeof(upsw_vector))
        upsw_stream_vector(to + at, upsw_load_vector(from + at));
    memcpy(to + end, from + end, bytes - end);
    upsw_end_streaming();
}

static void select_chunk(upsw_chunk *chunk)
{
    const select_plan *plan = chunk->job;
    const select_job *job = plan->job;
    char *buffer = chunk->room;
    size_t kept = UPSW_HAS_AVX2 ? pack_chunk_avx2(chunk, buffer) : pack_chunk(chunk, buffer, false);
    upsw_post_total(chunk, (upsw_total){.count = kept});
    if (kept == 0)
        return;

    /* In place, a chunk's last item can be overwritten before the next chunk has compared with it
     * only if nothing has been dropped yet. Then there is nothing to move. */
    size_t position = upsw_total_before(chunk).count;
    if (job->in.data == job->out.data && position == chunk->first && kept == chunk->count)
        return;
    char *out = (char *)job->out.data + position * plan->out_width;
    if (plan->streams)
        copy_streaming(out, buffer, kept * plan->out_width);
    else
        memcpy(out, buffer, kept * plan->out_width);
}

static upsw_total add_counts(const void *job, upsw_total earlier, upsw_total later)
{
    return (upsw_total){.count = earlier.count + later.count};
}

upsw_status upsw_select_cpu(upsw_context *ctx, upsw_arena arena, const select_job *job)
{
    upsw_type type = job->in.type;
    bool floats = upsw_is_float(type);
    select_plan plan = {
        .job = job,
        .in_width = upsw_type_size(type),
        .out_width = upsw_type_size(job->out.type),
        .floats = floats,
        .streams = upsw_should_stream(ctx, job->in, job->out),
        .magnitude = floats ? ~upsw_bits_of(upsw_real(-0.0), type) : UINT64_MAX,
        .infinity = floats ? upsw_bits_of(upsw_highest(type), type) : UINT64_MAX,
    };
    upsw_pass pass = {
        &plan,        job->in.count, UPSW_CHUNK_BYTES / plan.out_width, UPSW_CHUNK_BYTES,
        select_chunk, add_counts};
    const bool works = !upsw_is_planning(ctx);
    upsw_total start = {.count = works && job->start ? *job->start : 0};
    upsw_total end = upsw_run_pass(ctx, arena, &pass, start);
    if (works && job->kept)
        *job->kept = end.count;
    return UPSW_OK;
}
