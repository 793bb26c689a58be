/* Sorts of each segment. Both sides get the segments as offsets, even when they are rows. */
#include "calls.h"
#include "distributions.h"
#include "peers/peers.h"
#include "studies.h"
#include "workloads.h"

enum { SHORT_LENGTH = 16, LONG_LENGTH = 1 << 24 };

static size_t short_rows(size_t segment)
{
    return SHORT_LENGTH;
}

static size_t medium_rows(size_t segment)
{
    return 1 << 10;
}

static size_t long_rows(size_t segment)
{
    return 1 << 20;
}

/* Twice the length is half as common, so each doubling from 2 to 2^20 holds as many of the keys. */
static size_t power_law(size_t segment)
{
    const double least = 2, most = 1 << 20;
    return (size_t)(1 / (1 / most + random_real(1, segment) * (1 / least - 1 / most)));
}

static size_t one_long(size_t segment)
{
    return segment == 1000 ? LONG_LENGTH : SHORT_LENGTH;
}

static workload make_segments(bench *b, size_t count, const char *name, size_t length(size_t))
{
    upsw_array offsets = host_array(count / 2 + 2, UPSW_I32); /* no length is below 2 */
    int32_t *starts = offsets.data;
    size_t segment = 0;
    for (size_t start = 0; start < count; start += length(segment++))
        starts[segment] = (int32_t)start;
    starts[segment] = (int32_t)count;
    offsets.count = segment + 1;

    workload work = segments_workload(b->gpu, draw_keys("uniform", count, UPSW_U32), offsets);
    work.parameter = text_of("%s", name);
    return work;
}

static const step library = {"library", ON_GPU, segments_library};

/* One run of each decides: the slower can take most of a second. */
static const step *faster_of_cub(bench *b)
{
    static const step grouped = {"cub_segmented", ON_GPU, IF_TOOLKIT(segments_cub)};
    static const step radix = {"cub_segmented_radix", ON_GPU, IF_TOOLKIT(segments_cub_radix)};
    if (!bench_wants(b, &radix))
        return &grouped;
    if (!bench_wants(b, &grouped))
        return &radix;
    double radix_time = run_step(&b->current, &radix, DEFAULT_BLOCK_SIZE, false).microseconds;
    double grouped_time = run_step(&b->current, &grouped, DEFAULT_BLOCK_SIZE, false).microseconds;
    return radix_time < grouped_time ? &radix : &grouped;
}

static void duel(bench *b, workload work)
{
    bench_begin(b, work);
    bench_step(b, &library, DEFAULT_BLOCK_SIZE);
    const step *peer = faster_of_cub(b);
    bench_step(b, peer, DEFAULT_BLOCK_SIZE);
    bench_end(b, peer->name);
}

void duel_on_segments(bench *b)
{
    duel(b, make_segments(b, LARGE_COUNT, "lengths of 16", short_rows));
    duel(b, make_segments(b, LARGE_COUNT, "lengths of 2^10", medium_rows));
    duel(b, make_segments(b, LARGE_COUNT, "lengths of 2^20", long_rows));
    duel(b, make_segments(b, LARGE_COUNT, "power law", power_law));
}

void study_long_segment(bench *b)
{
    const size_t count = 2 * (size_t)LONG_LENGTH;
    if (!fits_on_gpu(b, count, sizeof(uint32_t)))
        return;
    duel(b, make_segments(b, count, "one long", one_long));
    duel_on_keys(b, "uniform", count, UPSW_U32);
}
