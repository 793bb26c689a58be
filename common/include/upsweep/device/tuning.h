/* The sizes and thresholds that depend on the card. Only the first row is measured, on an H100; the
 * others differ where a card's shared memory makes them. */
#ifndef UPSWEEP_DEVICE_TUNING_H
#define UPSWEEP_DEVICE_TUNING_H

#include <upsweep/device/runtime.h>

typedef struct {
    size_t shared_bytes; /* a card takes the first row that one of its blocks can have */

    /* A tile's most 16-byte vectors for each thread, and its most bytes of shared memory. Seven
     * vectors make 28 KiB, so that an H100 holds 7 tiles on each multiprocessor. */
    int tile_vectors;
    size_t tile_bytes;

    /* How far ahead of a scan to prefetch, and the least input that repays it. Much further, and
     * the output pushes the fetched lines out of L2 before they are used. */
    size_t prefetch_bytes, prefetched_input_bytes;

    /* For each multiprocessor: the most segments and items whose totals take the quickest launch,
     * and the fewest keys whose long top repays a pyramid. */
    size_t few_segments, few_items, long_top_keys;

    int sort_threads;       /* of a block that splits or finishes */
    size_t small_sort_keys; /* the most that are sorted in two launches */
    size_t most_top;        /* the greatest k for which one block descends to a segment's top */
    size_t few_entries;     /* a block reads these as soon as another launch could shorten them */

    /* For each multiprocessor, the fewest keys whose two levels are counted at once, in 161 KiB. */
    size_t count_ahead_keys;

    /* The most keys of 1, 2 and 4 bytes that are sorted a byte at a time. Beyond these, levels are
     * quicker, or take less scratch. */
    uint32_t pass_keys[3];
} upsw_tuning;

static inline upsw_tuning upsw_tuning_of(const upsw_context *ctx)
{
    /* clang-format off */
    static const upsw_tuning rows[] = {
        /* sm_90 and sm_100 */
        {227 << 10, 7, 52 << 10, 2 << 20, 20 << 20, 256, 1 << 14, 1 << 17, 512, 1 << 20, 2048, 4096, 500000,
         {1 << 26, UINT32_MAX, 6 << 20}},
        /* sm_80 */
        {163 << 10, 7, 52 << 10, 2 << 20, 20 << 20, 256, 1 << 14, 1 << 17, 512, 1 << 20, 1536, 4096, 500000,
         {1 << 26, UINT32_MAX, 6 << 20}},
        /* sm_86, sm_89 and sm_120 */
        { 99 << 10, 7, 52 << 10, 2 << 20, 20 << 20, 256, 1 << 14, 1 << 17, 256, 1 << 19, 1000, 4096, SIZE_MAX,
         {1 << 24, 1 << 25, 1 << 20}},
        /* sm_75 */
        {        0, 7, 52 << 10, 2 << 20, 20 << 20, 256, 1 << 14, 1 << 17, 256, 1 << 19,  512, 4096, SIZE_MAX,
         {1 << 24, 1 << 25, 1 << 20}},
    };
    /* clang-format on */
    const upsw_tuning *row = rows;
    while (row->shared_bytes > upsw_card_of(ctx).shared_bytes)
        row++;
    return *row;
}

#endif
