/* Scan and reduce on the CPU. A chunk is scanned by itself into a buffer, a vector at a time; the
 * total of the chunks before it is combined with each result on the way out.
 *
 * Vectors are 16 bytes on every machine: a core sums those about as fast as memory feeds it, and
 * floats then round the same way everywhere. */
#include "common/lib/cpu_chunks.h"
#include "lib/scan_job.h"

/* Every minimum and maximum is one operation here, the unsigned or float maximum: an item is
 * xor-ed with `flip` as it is read, and again as it is written. */
typedef struct {
    const scan_job *job;
    uint64_t flip;
    uint64_t identity, initial; /* flipped */
    bool streams;
} scan_plan;

enum { VECTOR_BYTES = sizeof(upsw_vector) };

/* A thread's buffers. `scanned` has a line to spare at each end: for an identity, and for reading
 * whole vectors. Only a reversed scan has the other two, and scans one into the other. */
typedef struct {
    char scanned[UPSW_CHUNK_BYTES + 2 * UPSW_CACHE_LINE];
    char mirrored_in[UPSW_CHUNK_BYTES], mirrored_out[UPSW_CHUNK_BYTES];
} scan_room;

UPSW_INLINE void mirror_sized(size_t size, const char *restrict from, char *restrict to,
                              size_t count)
{
    for (size_t i = 0; i < count; i++)
        memcpy(to + i * size, from + (count - 1 - i) * size, size);
}

UPSW_INLINE upsw_array mirror(upsw_array from, void *to)
{
    const size_t size = upsw_type_size(from.type);
    if (size == 1)
        mirror_sized(1, from.data, to, from.count);
    else if (size == 2)
        mirror_sized(2, from.data, to, from.count);
    else if (size == 4)
        mirror_sized(4, from.data, to, from.count);
    else
        mirror_sized(8, from.data, to, from.count);
    return upsw_view(to, from.count, from.type);
}

#define FOUR_FROM(n) n, n + 1, n + 2, n + 3
#define SIXTEEN_FROM(n) FOUR_FROM(n), FOUR_FROM(n + 4), FOUR_FROM(n + 8), FOUR_FROM(n + 12)

/* A vector moved towards its end by a constant number of bytes, with zeros coming in. */
#ifdef __clang__
#define SHIFTED(vector, bytes)                                                                     \
    __builtin_shufflevector((upsw_vector){0}, vector, SIXTEEN_FROM(VECTOR_BYTES - bytes))
#else
#define SHIFTED(vector, bytes)                                                                     \
    __builtin_shuffle((upsw_vector){0}, vector, (upsw_vector){SIXTEEN_FROM(VECTOR_BYTES - bytes)})
#endif

/* Signed integers share the unsigned code, which wraps. */
#define ITEM uint8_t
#define BITS uint8_t
#define IS_FLOAT 0
#define NAME(name) name##_u8
#include "scan_template.h"

#define ITEM uint16_t
#define BITS uint16_t
#define IS_FLOAT 0
#define NAME(name) name##_u16
#include "scan_template.h"

#define ITEM uint32_t
#define BITS uint32_t
#define IS_FLOAT 0
#define NAME(name) name##_u32
#include "scan_template.h"

#define ITEM uint64_t
#define BITS uint64_t
#define IS_FLOAT 0
#define NAME(name) name##_u64
#include "scan_template.h"

#define ITEM float
#define BITS uint32_t
#define IS_FLOAT 1
#define NAME(name) name##_f32
#include "scan_template.h"

#define ITEM double
#define BITS uint64_t
#define IS_FLOAT 1
#define NAME(name) name##_f64
#include "scan_template.h"

/* A float's order is reversed by its sign. An integer's flip is the one that turns the operator's
 * identity into 0, the least unsigned number. */
static uint64_t flip_for(upsw_op op, upsw_type type)
{
    if (upsw_is_float(type))
        return op == UPSW_MIN ? upsw_bits_of(upsw_real(-0.0), type) : 0;
    return op == UPSW_MIN || op == UPSW_MAX ? upsw_bits_of(upsw_identity(op, type), type) : 0;
}

upsw_status upsw_scan_cpu(upsw_context *ctx, upsw_arena arena, const scan_job *job)
{
    static void (*const scans[UPSW_C_TYPE_COUNT])(upsw_context *, upsw_arena, const scan_plan *) = {
        [UPSW_I8] = scan_u8,   [UPSW_U8] = scan_u8,   [UPSW_I16] = scan_u16, [UPSW_U16] = scan_u16,
        [UPSW_I32] = scan_u32, [UPSW_U32] = scan_u32, [UPSW_I64] = scan_u64, [UPSW_U64] = scan_u64,
        [UPSW_F32] = scan_f32, [UPSW_F64] = scan_f64};
    upsw_type type = upsw_combined_as(job->out.type);

    /* Adding 0.0 would turn -0.0 into 0.0; adding -0.0 changes nothing. */
    bool float_sum = job->op == UPSW_SUM && upsw_is_float(type);
    upsw_scalar identity = float_sum ? upsw_real(-0.0) : upsw_identity(job->op, type);
    uint64_t flip = flip_for(job->op, type);
    scan_plan plan = {job, flip, upsw_bits_of(identity, type) ^ flip,
                      upsw_bits_of(job->initial, type) ^ flip,
                      !job->reversed && upsw_should_stream(ctx, job->in, job->out)};
    scans[type](ctx, arena, &plan);
    return UPSW_OK;
}
