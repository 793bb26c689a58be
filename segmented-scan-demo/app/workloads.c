/* Makes the workloads. Segments begin as head flags, at which the array is cut into pieces for the
 * threads. The answers come from a plain loop over each piece: with the generic reference, a
 * benchmark would spend most of its time here. */
#include "workloads.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { PIECES = 128, SEED = 5, WORTH_THREADS = 1 << 18 };

typedef struct {
    upsw_array heads;
    size_t first_item[PIECES + 1], first_segment[PIECES + 1]; /* of each piece; then their counts */
} pieces;

static upsw_array random_heads(size_t count, const segmenting *how)
{
    upsw_array heads = host_array(count, UPSW_U8);
    uint8_t *flags = heads.data;
    const size_t length = how->length, longest = count / 16 + 1;
    const double chance = length == POWER_LAW ? 0 : 1 / (double)length;
    const bool rows = how->kind == UPSW_BY_ROWS;
#pragma omp parallel for if (count >= WORTH_THREADS)
    for (size_t i = 0; i < count; i++)
        flags[i] = rows ? i % length == 0 : i == 0 || random_real(SEED, i) < chance;
    for (size_t i = 0; length == POWER_LAW && i < count;) {
        flags[i] = 1;
        i += (size_t)fmin(1 / (1 - random_real(SEED, i)), (double)longest);
    }
    return heads;
}

static pieces cut_at_heads(upsw_array heads)
{
    const uint8_t *flags = heads.data;
    pieces cut = {heads, .first_item[PIECES] = heads.count};
    for (int piece = PIECES - 1; piece >= 0; piece--) {
        size_t from = heads.count * piece / PIECES, end = heads.count * (piece + 1) / PIECES;
        const uint8_t *head = memchr(flags + from, 1, end - from);
        cut.first_item[piece] = head ? (size_t)(head - flags) : cut.first_item[piece + 1];
    }
#pragma omp parallel for schedule(dynamic) if (heads.count >= WORTH_THREADS)
    for (int piece = 0; piece < PIECES; piece++) {
        size_t count = 0;
        for (size_t i = cut.first_item[piece]; i < cut.first_item[piece + 1]; i++)
            count += flags[i];
        cut.first_segment[piece + 1] = count;
    }
    for (int piece = 0; piece < PIECES; piece++)
        cut.first_segment[piece + 1] += cut.first_segment[piece];
    return cut;
}

/* Keys, which are the segments' numbers, or offsets. */
static upsw_array marks_for(const pieces *cut, upsw_segment_kind kind)
{
    const size_t count = cut->heads.count, segment_count = cut->first_segment[PIECES];
    const uint8_t *flags = cut->heads.data;
    upsw_array marks = host_array(kind == UPSW_BY_KEYS ? count : segment_count + 1, UPSW_I32);
    int32_t *numbers = marks.data;
#pragma omp parallel for schedule(dynamic) if (count >= WORTH_THREADS)
    for (int piece = 0; piece < PIECES; piece++) {
        int32_t segment = (int32_t)cut->first_segment[piece] - 1;
        for (size_t i = cut->first_item[piece]; i < cut->first_item[piece + 1]; i++) {
            segment += flags[i];
            if (kind == UPSW_BY_KEYS)
                numbers[i] = segment;
            else if (flags[i])
                numbers[segment] = (int32_t)i;
        }
    }
    if (kind == UPSW_BY_OFFSETS)
        numbers[segment_count] = (int32_t)count;
    return marks;
}

/* Among totals, each of a segment's running sums overwrites the one before. */
static upsw_array answer_for(const pieces *cut, upsw_array in, bool totals)
{
    upsw_array wanted = host_array(totals ? cut->first_segment[PIECES] : in.count, in.type);
    const uint8_t *flags = cut->heads.data;
    const uint32_t *items = in.data;
    uint32_t *sums = wanted.data;
#pragma omp parallel for schedule(dynamic) if (in.count >= WORTH_THREADS)
    for (int piece = 0; piece < PIECES; piece++) {
        size_t segment = cut->first_segment[piece] - 1;
        uint32_t sum = 0;
        for (size_t i = cut->first_item[piece]; i < cut->first_item[piece + 1]; i++) {
            segment += flags[i];
            sum = sum * !flags[i] + items[i];
            sums[totals ? segment : i] = sum;
        }
    }
    return wanted;
}

static workload make_workload(size_t count, const segmenting *how, bool totals)
{
    static const char *const kinds[] = {"keys", "heads", "offsets", "rows"};
    pieces cut = cut_at_heads(random_heads(count, how));
    workload work = {text_of("%s by %s", totals ? "reduce" : "scan", kinds[how->kind]),
                     how->length == POWER_LAW ? text_of("power law") : text_of("%zu", how->length),
                     /* Small numbers, so that a reader can check the printed sums. */
                     .in = fill_between(host_array(count, UPSW_I32), SEED + 1, 1, 99),
                     .details = how};
    work.wanted = answer_for(&cut, work.in, totals);
    if (how->kind == UPSW_BY_KEYS || how->kind == UPSW_BY_OFFSETS)
        work.second_in = marks_for(&cut, how->kind);
    if (how->kind == UPSW_BY_HEADS)
        work.second_in = cut.heads;
    else
        free(cut.heads.data);
    return work;
}

workload scan_workload(size_t count, const segmenting *how)
{
    return make_workload(count, how, false);
}

workload reduce_workload(size_t count, const segmenting *how)
{
    workload work = make_workload(count, how, true);
    if (how->kind != UPSW_BY_KEYS)
        return work;
    work.counts_output = true;
    upsw_array keys = host_array(work.wanted.count, UPSW_I32);
#pragma omp parallel for if (keys.count >= WORTH_THREADS)
    for (size_t segment = 0; segment < keys.count; segment++)
        store_whole(keys, segment, (int64_t)segment);
    work.second_wanted = keys;
    return work;
}

workload even_workload(size_t count, even_segments how, bool totals)
{
    static const segmenting by_offsets = {UPSW_BY_OFFSETS};
    const size_t rows = count / how.length;
    workload work = make_workload(count, &(segmenting){UPSW_BY_ROWS, how.length}, totals);
    work.name = text_of("%s by offsets", totals ? "reduce" : "scan");
    if (how.empty)
        work.parameter = text_of(how.in_a_run ? "empty run" : "empty spread");
    work.details = &by_offsets;
    work.second_in = host_array(rows + how.empty + 1, UPSW_I32);

    const upsw_array of_rows = work.wanted;
    if (totals) {
        work.wanted = host_array(rows + how.empty, of_rows.type);
        memset(work.wanted.data, 0, upsw_bytes(work.wanted));
    }
    for (size_t row = 0, segment = 0; row <= rows; row++) {
        size_t empty_before = how.in_a_run ? how.empty * (row >= rows / 2) : how.empty * row / rows;
        while (segment <= row + empty_before)
            store_whole(work.second_in, segment++, (int64_t)(row * how.length));
        if (totals && row < rows)
            upsw_store(work.wanted, segment - 1, upsw_load(of_rows, row));
    }
    if (totals)
        free(of_rows.data);
    return work;
}

static workload make_scan(size_t count)
{
    static const segmenting heads = {UPSW_BY_HEADS, POWER_LAW};
    return scan_workload(count, &heads);
}

const ladder scan_ladder = {make_scan, scan_steps};
