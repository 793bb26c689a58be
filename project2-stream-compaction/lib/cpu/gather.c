/* Gather on the CPU. Indices are widened a block at a time, so that one loop serves all their
 * types; a negative one becomes too big for any array. */
#include "common/lib/cpu_chunks.h"
#include "lib/select_job.h"

enum { BLOCK_INDICES = 512 }; /* widened, they take a small part of L1 */

/* Copies the records of `count` indices to `out`. False if any index was out of range. */
UPSW_INLINE bool copy_records(size_t record_size, const gather_job *job,
                              const upsw_wide_item *indices, size_t count, char *out)
{
    const char *in = job->in;
    size_t record_count = job->record_count;
    bool in_range = true;
    for (size_t i = 0; i < count; i++) {
        if (indices[i].u64 < record_count)
            memcpy(out + i * record_size, in + indices[i].u64 * record_size, record_size);
        else
            in_range = false;
    }
    return in_range;
}

static bool gather_block(const gather_job *job, size_t first, size_t count)
{
    upsw_wide_item indices[BLOCK_INDICES];
    upsw_widen(upsw_slice(job->indices, first, count), indices);
    char *out = (char *)job->out + first * job->record_size;

    /* With a constant size, a memcpy is one load and one store. */
    switch (job->record_size) {
    case 1:
        return copy_records(1, job, indices, count, out);
    case 2:
        return copy_records(2, job, indices, count, out);
    case 4:
        return copy_records(4, job, indices, count, out);
    case 8:
        return copy_records(8, job, indices, count, out);
    case 16:
        return copy_records(16, job, indices, count, out);
    default:
        return copy_records(job->record_size, job, indices, count, out);
    }
}

static bool gather_range(const gather_job *job, size_t first, size_t end)
{
    bool in_range = true;
    for (; first < end; first += BLOCK_INDICES)
        in_range &= gather_block(job, first, upsw_smaller(BLOCK_INDICES, end - first));
    return in_range;
}

upsw_status upsw_gather_cpu(upsw_context *ctx, const gather_job *job)
{
    /* However small a record is, fetching it moves a cache line. */
    size_t count = job->indices.count;
    size_t traffic = count * (job->record_size + UPSW_CACHE_LINE);
    size_t shares = traffic / (UPSW_CHUNKS_PER_THREAD * UPSW_CHUNK_BYTES);
    int threads = upsw_threads_for(ctx, upsw_smaller(shares, count));

    bool in_range = true;
    if (threads == 1) {
        in_range = gather_range(job, 0, count);
    } else {
        size_t share = count / threads;
#pragma omp parallel for num_threads(threads) reduction(&& : in_range)
        for (int thread = 0; thread < threads; thread++) {
            size_t first = thread * share, end = thread == threads - 1 ? count : first + share;
            in_range = gather_range(job, first, end) && in_range;
        }
    }
    if (!in_range)
        *ctx->bad_data = job->complaint;
    return UPSW_OK;
}
