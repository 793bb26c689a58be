/* Makes the workloads. */
#include "workloads.h"
#include "distributions.h"
#include "steps/steps.h"
#include "verify.h"

#include <upsweep/sort.h>

static upsw_array bring_back(upsw_context *ctx, upsw_array array)
{
    upsw_array copy = download(ctx, array);
    upsw_free(ctx, array);
    return copy;
}

static workload verified(workload work, upsw_segments segments)
{
    short_text fault =
        sort_fault(&(sort_answer){work.in, segments, 0, work.wanted, work.second_wanted});
    if (fault.text[0])
        quit(EXIT_FAILED, "the library is wrong on %s, %zu keys %s: %s", work.name.text,
             work.in.count, ends_text(work.in).text, fault.text);
    return work;
}

workload keys_workload(upsw_context *ctx, upsw_array keys)
{
    upsw_array sorted = upload(ctx, keys);
    must(ctx, upsw_sort(ctx, sorted, sorted, 0));
    workload work = {text_of("sort %s", upsw_type_name(keys.type)), .in = keys,
                     .wanted = bring_back(ctx, sorted)};
    return verified(work, upsw_by_rows(keys.count));
}

upsw_array indices_below(size_t count)
{
    upsw_array indices = host_array(count, UPSW_U32);
#pragma omp parallel for
    for (size_t i = 0; i < count; i++)
        ((uint32_t *)indices.data)[i] = i;
    return indices;
}

workload pairs_workload(upsw_context *ctx, upsw_array keys)
{
    upsw_array values = indices_below(keys.count);
    upsw_array sorted = upload(ctx, keys), moved = upload(ctx, values);
    must(ctx, upsw_sort_pairs(ctx, sorted, moved, sorted, moved, 0));
    workload work = {text_of("pairs %s", upsw_type_name(keys.type)), .in = keys,
                     .second_in = values, .wanted = bring_back(ctx, sorted),
                     .second_wanted = bring_back(ctx, moved)};
    return verified(work, upsw_by_rows(keys.count));
}

workload segments_workload(upsw_context *ctx, upsw_array keys, upsw_array offsets)
{
    upsw_array sorted = upload(ctx, keys), placed_offsets = upload(ctx, offsets);
    must(ctx, upsw_segmented_sort(ctx, upsw_by_offsets(placed_offsets), sorted, sorted, 0));
    workload work = {text_of("segments %s", upsw_type_name(keys.type)), .in = keys,
                     .second_in = offsets, .wanted = bring_back(ctx, sorted)};
    upsw_free(ctx, placed_offsets);
    return verified(work, upsw_by_offsets(offsets));
}

/* On the CPU, so that a profiler sees no kernel but the steps' own. */
static workload make_sort(size_t count)
{
    upsw_context *cpu;
    must(NULL, upsw_create(&cpu, UPSW_CPU));
    workload work = keys_workload(cpu, draw_keys("uniform", count, UPSW_U32));
    upsw_destroy(cpu);
    return work;
}

const ladder sort_ladder = {make_sort, sort_steps};
