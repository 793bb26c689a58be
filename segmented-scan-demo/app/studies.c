/* The studies: the library against its peers, and the ladder's steps against each other. */
#include "studies.h"
#include "peers/peers.h"
#include "workloads.h"

enum { LARGE_POWER = 28, LADDER_POWER = 24, LENGTHS_POWER = 26 };

/* A call and its peers, of which the fastest is the one to beat. */
typedef struct {
    upsw_segment_kind kind;
    bool reduces;
    step peers[4]; /* ends with one without a name */
} matchup;

static const matchup scan_by_keys = {
    UPSW_BY_KEYS, false, {{"cub", ON_GPU, IF_TOOLKIT(scan_keys_cub)}}};
static const matchup scan_by_heads = {UPSW_BY_HEADS,
                                      false,
                                      {{"cub", ON_GPU, IF_TOOLKIT(scan_pairs_cub)},
                                       {"cub_by_key", ON_GPU, IF_TOOLKIT(scan_heads_cub)},
                                       {"thrust", ON_GPU, IF_TOOLKIT(scan_heads_thrust)}}};
static const matchup scan_by_offsets = {UPSW_BY_OFFSETS, false, {CUB_STEP(scan_offsets_cub)}};
static const matchup scan_by_rows = {
    UPSW_BY_ROWS,
    false,
    {CUB_STEP(scan_rows_cub), {"cub_by_key", ON_GPU, IF_TOOLKIT(scan_rows_cub_by_key)}}};
static const matchup reduce_by_keys = {
    UPSW_BY_KEYS, true, {{"cub", ON_GPU, IF_TOOLKIT(reduce_keys_cub)}}};
static const matchup reduce_by_offsets = {UPSW_BY_OFFSETS, true, {CUB_STEP(reduce_offsets_cub)}};
static const matchup reduce_by_rows = {UPSW_BY_ROWS, true, {CUB_STEP(reduce_rows_cub)}};

static bool fits_on_gpu(const bench *b, size_t count)
{
    return b->gpu && bench_fits(b, count * 2 * sizeof(int32_t));
}

static void duel(bench *b, const matchup *which, workload work)
{
    bench_duel(b, work, which->reduces ? reduce_library : scan_library, which->peers);
}

static void bench_matchup(bench *b, const matchup *which, size_t count, size_t length)
{
    const segmenting how = {which->kind, length};
    if (fits_on_gpu(b, count))
        duel(b, which, which->reduces ? reduce_workload(count, &how) : scan_workload(count, &how));
}

static void bench_even(bench *b, const matchup *which, size_t count, even_segments how)
{
    if (fits_on_gpu(b, count))
        duel(b, which, even_workload(count, how, which->reduces));
}

static void at_five_lengths(bench *b, const matchup *which, int power)
{
    const size_t lengths[] = {1, 16, 1024, 1 << 20, POWER_LAW};
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++)
        if (which->kind != UPSW_BY_ROWS || lengths[i] != POWER_LAW)
            bench_matchup(b, which, (size_t)1 << power, lengths[i]);
}

static void headline(bench *b)
{
    static const matchup *const matchups[] = {&scan_by_keys, &scan_by_heads,  &scan_by_offsets,
                                              &scan_by_rows, &reduce_by_keys, NULL};
    for (const matchup *const *each = matchups; *each; each++)
        at_five_lengths(b, *each, LARGE_POWER);
    for (int power = 12; power <= 20; power += 2)
        at_five_lengths(b, &scan_by_keys, power);
}

static void block_sizes(bench *b)
{
    study_block_sizes(b, &scan_ladder, 1 << 12, "cub");
    study_block_sizes(b, &scan_ladder, 1 << LADDER_POWER, "cub");
}

/* The CPU's steps stop early: by then their time is a straight line, and most of the study's. */
static void sizes(bench *b)
{
    enum { MOST_STEPS = 64 };
    step on_gpu[MOST_STEPS + 1] = {{NULL}};
    int count = 0;
    for (const step *each = scan_steps; each->name && count < MOST_STEPS; each++)
        if (each->kind != ON_CPU)
            on_gpu[count++] = *each;
    study_sizes(b, &scan_ladder, 8, LADDER_POWER, "cub");
    if (b->gpu)
        study_sizes(b, &(ladder){scan_ladder.make, on_gpu}, LADDER_POWER + 2, LARGE_POWER, "cub");
}

static void lengths(bench *b)
{
    static const matchup *const matchups[] = {
        &scan_by_keys,   &scan_by_heads,     &scan_by_offsets, &scan_by_rows,
        &reduce_by_keys, &reduce_by_offsets, &reduce_by_rows,  NULL};
    const int powers[] = {0, 2, 4, 6, 8, 12, 16, 20, 24};
    for (const matchup *const *each = matchups; *each; each++)
        for (size_t i = 0; i < sizeof powers / sizeof *powers; i++)
            bench_matchup(b, *each, 1 << LENGTHS_POWER, (size_t)1 << powers[i]);
}

static void sums(bench *b)
{
    const size_t count = 1 << LENGTHS_POWER;
    for (size_t length = 16; length <= 65536; length *= 16)
        bench_even(b, &reduce_by_offsets, count, (even_segments){length});
    for (size_t length = 16; length <= 65536; length *= 4)
        bench_matchup(b, &reduce_by_rows, count, length);
}

static void small(bench *b)
{
    const size_t count = 30000;
    for (size_t length = 16; length <= 1024; length *= 4) {
        bench_matchup(b, &scan_by_offsets, count, length);
        bench_matchup(b, &reduce_by_offsets, count, length);
    }
}

static void cliffs(bench *b)
{
    const size_t count = 1 << 24, length = 16, empty = 1 << 23;
    const even_segments kinds[] = {{length}, {length, empty}, {length, empty, .in_a_run = true}};
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        bench_even(b, &reduce_by_offsets, count, kinds[i]);
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        bench_even(b, &scan_by_offsets, count, kinds[i]);
}

const study studies[] = {
    {"headline", "the library against its peers on the GPU, at five segment lengths", headline},
    {"sums", "sums of 2^26 items in segments of one length, by offsets and by rows", sums},
    {"small", "scans and sums of 30,000 items by offsets", small},
    {"axes", "reversed scans, scans along an axis, recurrences and totals of records", study_axes},
    {"cliffs", "empty segments: none, spread out, and all in a run", cliffs},
    {"block-sizes", "every step at every block size", block_sizes},
    {"sizes", "every step at its best block size, from 2^8 to 2^28 items", sizes},
    {"lengths", "each kind of segments on the GPU, against their mean length", lengths},
    {"sweep", "each call against CUB, from 2^8 to 2^30 items", study_sweep},
    {NULL}};
