/* Sorts of each segment. Both sides get the segments as offsets, even when they are rows. */
#include "calls.h"
#include "distributions.h"
#include "peers/peers.h"
#include "studies.h"
#include "workloads.h"

enum { LONG_LENGTH = 1 << 24, EMPTY_SEGMENTS = 1 << 23, ODD_SEGMENT = 1000 };

/* A segment's length, from the usual one. */
typedef size_t length_rule(size_t segment, size_t usual);

static size_t exactly(size_t segment, size_t usual)
{
    return usual;
}

static size_t up_to(size_t segment, size_t most)
{
    return random_word(1, segment) % (most + 1);
}

/* Twice the length is half as common, so each doubling from 2 on holds as many of the keys. */
static size_t power_law(size_t segment, size_t longest)
{
    const double least = 2, most = (double)longest;
    return (size_t)(1 / (1 / most + random_real(1, segment) * (1 / least - 1 / most)));
}

static size_t one_long(size_t segment, size_t usual)
{
    return segment == ODD_SEGMENT ? LONG_LENGTH : usual;
}

static size_t empty_run(size_t segment, size_t usual)
{
    return segment >= ODD_SEGMENT && segment < ODD_SEGMENT + EMPTY_SEGMENTS ? 0 : usual;
}

static upsw_array make_offsets(size_t count, length_rule *length, size_t usual)
{
    size_t segments = 0;
    for (size_t start = 0; start < count;)
        start += length(segments++, usual);
    upsw_array offsets = host_array(segments + 1, UPSW_I32);
    int32_t *starts = offsets.data;
    for (size_t segment = 0, start = 0; segment < segments; start += length(segment++, usual))
        starts[segment] = (int32_t)start;
    starts[segments] = (int32_t)count;
    return offsets;
}

static void duel(bench *b, size_t count, short_text name, length_rule *length, size_t usual)
{
    step peers[] = {{"cub_segmented", ON_GPU, IF_TOOLKIT(segments_cub)},
                    {"cub_segmented_radix", ON_GPU, IF_TOOLKIT(segments_cub_radix)},
                    {NULL}};
    if (!fits_on_gpu(b, count, sizeof(uint32_t)))
        return;
    upsw_array offsets = make_offsets(count, length, usual);
    /* With a block for each of a million short segments, it takes a hundred times as long. */
    if (offsets.count > 1 << 20)
        peers[1].run = NULL;
    workload work = segments_workload(b->gpu, draw_keys("uniform", count, UPSW_U32), offsets);
    work.parameter = name;
    bench_duel(b, work, segments_library, peers);
}

void study_segments(bench *b)
{
    const size_t many = 1 << 26, few = 30000, lengths[] = {4, 16, 64, 256, 4096, 1 << 20};
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++)
        duel(b, many, text_of("%zu", lengths[i]), exactly, lengths[i]);
    duel(b, many, text_of("0 to 23"), up_to, 23);
    duel(b, many, text_of("power law"), power_law, 1 << 20);
    for (size_t most = 32; most <= 2048; most *= 4)
        duel(b, few, text_of("0 to %zu", most), up_to, most);
}

void cliffs_of_segments(bench *b)
{
    const size_t count = 2 * (size_t)LONG_LENGTH, usual = 16;
    duel(b, count, text_of("%zu", usual), exactly, usual);
    duel(b, count, text_of("one long"), one_long, usual);
    duel(b, count, text_of("empty run"), empty_run, usual);
    duel_on_keys(b, "uniform", count, UPSW_U32);
}
