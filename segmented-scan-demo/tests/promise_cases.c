/* The promises that every primitive makes, on each call of segmented.h. */
#include "cases.h"
#include "common/reference/segmented.h"
#include "common/test/promises.h"

enum { SEGMENT_COUNT = 400 };

/* Segment i of the first SEGMENT_COUNT starts here. They grow from empty to many tiles long. */
static size_t cut_at(size_t count, uint64_t seed, size_t segment)
{
    double share =
        segment == 0 ? 0 : ((double)segment + random_real(seed, segment)) / SEGMENT_COUNT;
    return share < 1 ? (size_t)(pow(share, 16) * (double)count) : count;
}

static upsw_array make_marks(upsw_segment_kind kind, size_t count, uint64_t seed)
{
    bool offsets = kind == UPSW_BY_OFFSETS;
    upsw_array marks =
        host_array(offsets ? SEGMENT_COUNT + 1 : count, kind == UPSW_BY_HEADS ? UPSW_U8 : UPSW_I32);
    for (size_t segment = 0; segment <= SEGMENT_COUNT; segment++) {
        size_t first = cut_at(count, seed, segment), end = cut_at(count, seed, segment + 1);
        if (offsets)
            store_whole(marks, segment, (int64_t)first);
        for (size_t i = first; !offsets && i < end; i++)
            store_whole(marks, i, kind == UPSW_BY_KEYS ? (int64_t)segment : i == first);
    }
    return marks;
}

/* Float sums, whose bits depend on the order of the additions. */
static workload make_sums(const char *name, upsw_segment_kind kind, call_form form, size_t count,
                          uint64_t seed)
{
    workload work = {text_of("%s", name),
                     .in = fill_random(host_array(count, UPSW_F32), seed),
                     .second_in = make_marks(kind, count, seed + 1),
                     .wanted = host_array(count, UPSW_F32),
                     .counts_output = form == TOTALS && kind != UPSW_BY_OFFSETS,
                     .tolerance = 1e-4};
    upsw_segments segments = {kind, work.second_in};
    if (form == TOTALS)
        work.wanted.count = reference_segmented_reduce(segments, work.in, work.wanted, UPSW_SUM);
    else
        reference_segmented_scan(NULL, segments, work.in, work.wanted, UPSW_SUM, 0);
    return work;
}

static workload make_scan_by_keys(size_t count, uint64_t seed)
{
    return make_sums("scan by keys", UPSW_BY_KEYS, INCLUSIVE, count, seed);
}

static upsw_status scan_by_keys(const problem *p)
{
    return upsw_segmented_scan(p->ctx, upsw_by_keys(p->second_in), p->in, p->out, UPSW_SUM, 0);
}

static workload make_scan_by_offsets(size_t count, uint64_t seed)
{
    return make_sums("scan by offsets", UPSW_BY_OFFSETS, INCLUSIVE, count, seed);
}

static upsw_status scan_by_offsets(const problem *p)
{
    return upsw_segmented_scan_from(p->ctx, upsw_by_offsets(p->second_in), upsw_int(0), p->in,
                                    p->out, UPSW_SUM, 0);
}

static workload make_reduce_by_offsets(size_t count, uint64_t seed)
{
    return make_sums("reduce by offsets", UPSW_BY_OFFSETS, TOTALS, count, seed);
}

static upsw_status reduce_by_offsets(const problem *p)
{
    return upsw_segmented_reduce(p->ctx, upsw_by_offsets(p->second_in), p->in, p->out, UPSW_SUM);
}

static workload make_reduce_by_heads(size_t count, uint64_t seed)
{
    return make_sums("reduce by heads", UPSW_BY_HEADS, TOTALS, count, seed);
}

static upsw_status reduce_by_heads(const problem *p)
{
    return upsw_reduce_by_heads(p->ctx, p->second_in, p->in, p->out, UPSW_SUM, p->kept);
}

static workload make_reduce_by_key(size_t count, uint64_t seed)
{
    workload work = make_sums("reduce by key", UPSW_BY_KEYS, TOTALS, count, seed);
    work.second_wanted = host_array(work.wanted.count, UPSW_I32);
    reference_run_lengths(work.second_in, work.second_wanted, upsw_view(NULL, 0, UPSW_I32));
    return work;
}

static upsw_status reduce_by_key(const problem *p)
{
    return upsw_reduce_by_key(p->ctx, p->second_in, p->in, p->second_out, p->out, UPSW_SUM,
                              p->kept);
}

static workload make_run_lengths(size_t count, uint64_t seed)
{
    workload work = {{"run lengths"},
                     .in = fill_between(host_array(count, UPSW_I16), seed, 0, 1),
                     .wanted = host_array(count, UPSW_U32),
                     .second_wanted = host_array(count, UPSW_I16),
                     .counts_output = true};
    work.wanted.count = reference_run_lengths(work.in, work.second_wanted, work.wanted);
    work.second_wanted.count = work.wanted.count;
    return work;
}

static upsw_status run_lengths(const problem *p)
{
    return upsw_run_lengths(p->ctx, p->in, p->second_out, p->out, p->kept);
}

static workload make_offsets(size_t count, uint64_t seed)
{
    workload work = {{"offsets from keys"},
                     .in = make_marks(UPSW_BY_KEYS, count, seed),
                     .wanted = host_array(count / 4, UPSW_U32)};
    reference_offsets_from_keys(work.in, work.wanted);
    return work;
}

static upsw_status offsets_from_keys(const problem *p)
{
    return upsw_offsets_from_keys(p->ctx, p->in, p->out);
}

enum { WIDTH = 6 };

static workload make_records(const char *name, call_form form, size_t count, uint64_t seed)
{
    const size_t records = count / WIDTH, results = form == TOTALS ? SEGMENT_COUNT : records;
    workload work = {text_of("%s", name),
                     .in = fill_random(host_array(records * WIDTH, UPSW_F32), seed),
                     .second_in = make_marks(UPSW_BY_OFFSETS, records, seed + 1),
                     .wanted = host_array(results * WIDTH, UPSW_F32), .tolerance = 1e-4};
    const upsw_segments segments = upsw_by_offsets(work.second_in);
    if (form == TOTALS)
        reference_reduce_records(segments, WIDTH, work.in, work.wanted, UPSW_SUM);
    else
        reference_scan_records(segments, WIDTH, work.in, work.wanted, UPSW_SUM, UPSW_REVERSE);
    return work;
}

static workload make_scan_of_records(size_t count, uint64_t seed)
{
    return make_records("reversed scan of records", INCLUSIVE, count, seed);
}

static upsw_status scan_of_records(const problem *p)
{
    return upsw_scan_records(p->ctx, upsw_by_offsets(p->second_in), WIDTH, p->in, p->out, UPSW_SUM,
                             UPSW_REVERSE);
}

static workload make_totals_of_records(size_t count, uint64_t seed)
{
    return make_records("totals of records", TOTALS, count, seed);
}

static upsw_status totals_of_records(const problem *p)
{
    return upsw_reduce_records(p->ctx, upsw_by_offsets(p->second_in), WIDTH, p->in, p->out,
                               UPSW_SUM);
}

static workload make_recurrence(size_t count, uint64_t seed)
{
    workload work = {{"recurrence"},
                     .in = fill_random(host_array(count, UPSW_F32), seed),
                     .second_in = fill_random(host_array(count, UPSW_F32), seed + 1),
                     .wanted = host_array(count, UPSW_F32),
                     .tolerance = 1e-4};
    reference_recurrence(upsw_by_rows(count), 1, work.second_in, work.in, (upsw_array){0},
                         work.wanted, 0);
    return work;
}

static upsw_status recurrence(const problem *p)
{
    return upsw_recurrence(p->ctx, upsw_by_rows(p->in.count), 1, p->second_in, p->in,
                           (upsw_array){0}, p->out, 0);
}

static const promised_call calls[] = {
    {make_scan_by_keys, scan_by_keys, .in_place = true, .count = 2000003}, /* full-sized tiles */
    {make_scan_by_offsets, scan_by_offsets},
    {make_reduce_by_offsets, reduce_by_offsets},
    {make_reduce_by_heads, reduce_by_heads},
    {make_reduce_by_key, reduce_by_key},
    {make_run_lengths, run_lengths},
    {make_offsets, offsets_from_keys},
    {make_scan_of_records, scan_of_records, .in_place = true},
    {make_totals_of_records, totals_of_records},
    {make_recurrence, recurrence, .in_place = true},
    {NULL},
};

const test_case promise_cases[] = {
    PROMISE_CASES(calls),
    {NULL},
};
