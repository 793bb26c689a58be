/* The CPU backend's side of a context: host memory, and how many threads a call may start. */
#include "common/lib/checks.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#ifdef _OPENMP
#include <omp.h>
#endif

/* GNU OpenMP hangs in a forked child whose parent has used it, so a child keeps to one thread. */
static bool forked;

static void note_fork(void)
{
    forked = true;
}

__attribute__((constructor)) static void watch_for_forks(void)
{
    pthread_atfork(NULL, NULL, note_fork);
}

int upsw_threads_for(const upsw_context *ctx, size_t pieces)
{
    int most = 1;
#ifdef _OPENMP
    most = ctx->threads ? ctx->threads : omp_get_max_threads();
#endif
    if (forked || pieces == 0)
        return 1;
    return pieces < (size_t)most ? (int)pieces : most;
}

static void close_cpu(upsw_context *ctx)
{
    free(ctx->bad_data);
}

static upsw_status use_stream(upsw_context *ctx, void *stream)
{
    return UPSW_REFUSE(ctx, "the CPU backend has no streams");
}

static upsw_status wait_for_nothing(upsw_context *ctx)
{
    return UPSW_OK;
}

static bool capturing(upsw_context *ctx)
{
    return false;
}

/* A sort writes to more pages at once than the TLB holds, unless they are huge. It is only advice,
 * so a refusal does not matter. */
static void ask_for_huge_pages(char *memory, size_t bytes)
{
    const size_t least_bytes = 4 << 20; /* holds a whole huge page, wherever it starts */
    size_t before_page = -(uintptr_t)memory % sysconf(_SC_PAGESIZE);
    if (bytes >= least_bytes)
        madvise(memory + before_page, bytes - before_page, MADV_HUGEPAGE);
}

static void *allocate(upsw_context *ctx, size_t bytes)
{
    const size_t cache_line = 64;
    void *memory;
    if (posix_memalign(&memory, cache_line, bytes) != 0)
        return NULL;
    ask_for_huge_pages(memory, bytes);
    return memory;
}

static void release(upsw_context *ctx, void *memory)
{
    free(memory);
}

void upsw_copy_on_host(const upsw_context *ctx, const void *from, void *to, size_t bytes)
{
    const size_t smallest_share = 1 << 20;
    int threads = upsw_threads_for(ctx, bytes / smallest_share);
    size_t share = bytes / threads;
#pragma omp parallel for num_threads(threads)
    for (int thread = 0; thread < threads; thread++) {
        size_t first = thread * share;
        memcpy((char *)to + first, (const char *)from + first,
               thread == threads - 1 ? bytes - first : share);
    }
}

static upsw_status copy(upsw_context *ctx, const void *from, void *to, size_t bytes)
{
    upsw_copy_on_host(ctx, from, to, bytes);
    return UPSW_OK;
}

static upsw_status zero(upsw_context *ctx, void *memory, size_t bytes)
{
    memset(memory, 0, bytes);
    return UPSW_OK;
}

static upsw_status locate(upsw_context *ctx, const void *memory, upsw_location *location)
{
    *location = (upsw_location){UPSW_OWN_MEMORY};
    return UPSW_OK;
}

upsw_status upsw_open_cpu(upsw_context *ctx)
{
    static const upsw_backend_table table = {
        close_cpu, use_stream, wait_for_nothing, capturing, allocate, release, copy, zero, locate};
    void *slots = calloc(2, sizeof(uint64_t));
    ctx->bad_data = slots;
    if (!ctx->bad_data)
        return upsw_fail(ctx, UPSW_OUT_OF_MEMORY, "no memory for a context");
    ctx->backend = UPSW_CPU;
    ctx->table = &table;
    int threads = upsw_threads_for(ctx, SIZE_MAX);
    snprintf(ctx->description, sizeof ctx->description, "CPU, %d thread%s", threads,
             threads == 1 ? "" : "s");
    return UPSW_OK;
}
