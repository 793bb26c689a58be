/* How the CPU backends pass over an array once, on many threads.
 *
 * Threads take chunks in order. Each reads its chunk into a buffer that stays in its cache, posts
 * the chunk's total, joins the totals of the chunks before it, and only then writes. It is the
 * GPU's look-back, with a core's L2 for shared memory.
 *
 * The buffers and the totals are scratch, since a caller's thread may have only 64 KiB of stack. */
#pragma once

#include "common/lib/context/arena.h"
#include "scaled.h"

#include <stdatomic.h>
#include <string.h>
#include <time.h>
#ifdef __SSE2__
#include <immintrin.h>
#endif

/* For a function whose constant arguments, or whose caller's instruction set, must reach inside. */
#define UPSW_INLINE static inline __attribute__((always_inline))

/* AVX2 is chosen at run time; the same loops gain little more from AVX-512. BMI2 comes with it, and
 * makes a shift by a variable cheap. Defining UPSW_PORTABLE leaves both out, so that any machine
 * can test the other path. */
#if defined(__x86_64__) && !defined(UPSW_PORTABLE)
#define UPSW_WITH_AVX2 1
#define UPSW_AVX2 __attribute__((target("avx2,bmi2")))
#define UPSW_HAS_AVX2 (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
#else
#define UPSW_WITH_AVX2 0
#define UPSW_AVX2
#define UPSW_HAS_AVX2 false
#endif

enum {
    UPSW_CACHE_LINE = 64,
    UPSW_CHUNK_BYTES = 64 << 10,    /* fits any core's L2 */
    UPSW_CHUNKS_PER_THREAD = 4,     /* with fewer, waking the thread costs more than it saves */
    UPSW_CHUNKS_PER_ROUND = 1024,   /* bounds the scratch for their totals */
    UPSW_STREAMING_BYTES = 32 << 20 /* an output this big would not stay in the cache */
};

/* What a run of items comes to: the bits of a combined value, a count, or both. */
typedef struct {
    uint64_t value, count;
    upsw_scaled product; /* for a product of floats: `value` before it was rounded */
} upsw_total;

typedef struct upsw_chunk upsw_chunk;

typedef struct {
    const void *job;
    size_t count, items_per_chunk;
    size_t room_bytes;               /* for each thread */
    void (*work)(upsw_chunk *chunk); /* must call upsw_post_total */
    upsw_total (*join)(const void *job, upsw_total earlier, upsw_total later);
} upsw_pass;

typedef struct {
    upsw_total total;
    atomic_bool ready;
} upsw_post;

/* As many of a pass's chunks as have room to post their totals. */
typedef struct {
    const upsw_pass *pass;
    size_t first_item, chunk_count;
    upsw_total before;
    upsw_post *posts;
    char *rooms;
    size_t room_stride;
    _Alignas(UPSW_CACHE_LINE) atomic_size_t next_chunk, next_room;
} upsw_round;

/* A thread's current chunk. The work reads the first four members. */
struct upsw_chunk {
    const void *job;
    size_t first, count;
    void *room; /* the thread's own, on a cache line */
    upsw_round *round;
    size_t index;
    size_t joined; /* how many of the round's chunks `before` includes */
    upsw_total before;
};

/* Call this once the chunk's input has been read: in place, later chunks may then overwrite it. */
static inline void upsw_post_total(upsw_chunk *chunk, upsw_total total)
{
    chunk->round->posts[chunk->index].total = total;
    atomic_store_explicit(&chunk->round->posts[chunk->index].ready, true, memory_order_release);
}

/* Spins for about as long as a chunk takes. After that its thread has probably lost its core, so
 * this one sleeps; it has posted already, and holds nobody up. */
static inline void upsw_await(atomic_bool *ready)
{
    const size_t most_spins = 1000;
    const struct timespec nap = {.tv_nsec = 50000};
    for (size_t spins = 0; !atomic_load_explicit(ready, memory_order_acquire); spins++) {
        if (spins >= most_spins)
            nanosleep(&nap, NULL);
#ifdef __SSE2__
        _mm_pause();
#endif
    }
}

/* The total of all that comes before a chunk. Every thread joins every total, from left to right,
 * so floats round the same way whichever thread took which chunk. */
static inline upsw_total upsw_total_before(upsw_chunk *chunk)
{
    upsw_round *round = chunk->round;
    for (; chunk->joined < chunk->index; chunk->joined++) {
        upsw_await(&round->posts[chunk->joined].ready);
        chunk->before =
            round->pass->join(chunk->job, chunk->before, round->posts[chunk->joined].total);
    }
    return chunk->before;
}

static inline size_t upsw_smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* A chunk waits only for chunks that were taken before it, so any number of threads may come. */
static inline void upsw_take_chunks(upsw_round *round)
{
    const upsw_pass *pass = round->pass;
    upsw_chunk chunk = {.job = pass->job, .round = round, .before = round->before};
    chunk.room = round->rooms + atomic_fetch_add(&round->next_room, 1) * round->room_stride;
    while ((chunk.index = atomic_fetch_add(&round->next_chunk, 1)) < round->chunk_count) {
        chunk.first = round->first_item + chunk.index * pass->items_per_chunk;
        chunk.count = upsw_smaller(pass->items_per_chunk, pass->count - chunk.first);
        pass->work(&chunk);
    }
}

/* Does the work of every chunk, and returns `total` joined with all of theirs. While the call is
 * planning, it only takes its scratch. */
static inline upsw_total upsw_run_pass(const upsw_context *ctx, upsw_arena arena,
                                       const upsw_pass *pass, upsw_total total)
{
    size_t chunk_count = (pass->count + pass->items_per_chunk - 1) / pass->items_per_chunk;
    int threads = upsw_threads_for(ctx, chunk_count / UPSW_CHUNKS_PER_THREAD);
    upsw_round round = {pass,
                        .room_stride = pass->room_bytes + -pass->room_bytes % UPSW_CACHE_LINE};
    round.posts =
        upsw_take(&arena, upsw_smaller(chunk_count, UPSW_CHUNKS_PER_ROUND), sizeof(upsw_post));
    round.rooms = upsw_take(&arena, upsw_smaller(chunk_count, threads), round.room_stride);
    if (upsw_is_planning(ctx))
        return total;

    for (size_t done = 0; done < chunk_count; done += UPSW_CHUNKS_PER_ROUND) {
        round.first_item = done * pass->items_per_chunk;
        round.chunk_count = upsw_smaller(UPSW_CHUNKS_PER_ROUND, chunk_count - done);
        round.before = total;
        atomic_init(&round.next_chunk, 0);
        atomic_init(&round.next_room, 0);
        for (size_t index = 0; index < round.chunk_count; index++)
            atomic_init(&round.posts[index].ready, false);

        if (threads == 1) { /* even a team of one costs OpenMP an allocation */
            upsw_take_chunks(&round);
        } else {
#pragma omp parallel num_threads(threads)
            upsw_take_chunks(&round);
        }
        for (size_t index = 0; index < round.chunk_count; index++)
            total = pass->join(pass->job, total, round.posts[index].total);
    }
    return total;
}

/* Sixteen bytes of any type: the size that every CPU with vectors has. */
typedef uint8_t upsw_vector __attribute__((vector_size(16)));

UPSW_INLINE upsw_vector upsw_load_vector(const void *from)
{
    upsw_vector vector;
    memcpy(&vector, from, sizeof vector);
    return vector;
}

UPSW_INLINE void upsw_store_vector(void *to, upsw_vector vector)
{
    memcpy(to, &vector, sizeof vector);
}

/* The hardware's own prefetcher stops at every page. A prefetch reads nothing and never faults. */
UPSW_INLINE void upsw_prefetch_after(const void *address)
{
    const uintptr_t distance =
        2048; /* what a core reads while one line comes from memory, with slack */
    __builtin_prefetch((const void *)((uintptr_t)address + distance));
}

/* An ordinary store first reads its cache line from memory, and a streaming one does not. That
 * pays once there are threads enough to saturate the memory: alone, a Skylake core scans a quarter
 * slower with it. In place, the line has just been read anyway. */
static inline bool upsw_should_stream(const upsw_context *ctx, upsw_array in, upsw_array out)
{
    const int enough_threads = 4;
    return upsw_bytes(out) >= UPSW_STREAMING_BYTES && in.data != out.data &&
           upsw_threads_for(ctx, SIZE_MAX) >= enough_threads;
}

/* `to` is aligned to 16 bytes. Call upsw_end_streaming after the last one. */
UPSW_INLINE void upsw_stream_vector(void *to, upsw_vector vector)
{
#ifdef __SSE2__
    _mm_stream_si128(to, (__m128i)vector);
#else
    upsw_store_vector(to, vector);
#endif
}

UPSW_INLINE void upsw_end_streaming(void)
{
#ifdef __SSE2__
    _mm_sfence();
#endif
}

/* How many of the `bytes` bytes at `address` come before the start of a cache line. */
static inline size_t upsw_bytes_before_line(const void *address, size_t bytes)
{
    return upsw_smaller(-(uintptr_t)address % UPSW_CACHE_LINE, bytes);
}

typedef union {
    int64_t i64;
    uint64_t u64;
    double f64;
} upsw_wide_item;

/* Converts each item to the 64-bit type of its kind, so that one loop can serve all widths. */
UPSW_INLINE void upsw_widen(upsw_array items, upsw_wide_item *restrict wide)
{
    switch (items.type) {
#define WIDEN(enumerator, name, ctype, member, widened)                                            \
    case enumerator:                                                                               \
        for (size_t i = 0; i < items.count; i++)                                                   \
            wide[i].member = ((const ctype *)items.data)[i];                                       \
        break;
        UPSW_FOR_EACH_C_TYPE(WIDEN)
#undef WIDEN
    default:
        for (size_t i = 0; i < items.count; i++)
            wide[i].f64 = upsw_from_half(items.type, ((const uint16_t *)items.data)[i]);
    }
}

/* Writes one result, given as the bits of a value of upsw_combined_as(out.type). */
static inline void upsw_put_result(upsw_array out, size_t index, uint64_t bits)
{
    upsw_array place = upsw_slice(out, index, 1);
    float sum;
    memcpy(&sum, &bits, sizeof sum);
    if (upsw_is_half(out.type))
        upsw_to_halves(&sum, place);
    else
        memcpy(place.data, &bits, upsw_bytes(place));
}
