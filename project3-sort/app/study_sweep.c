/* The sorts that CUB has too, at every size. */
#include "calls.h"
#include "distributions.h"
#include "peers/peers.h"
#include "studies.h"
#include "workloads.h"

#include <upsweep/sort.h>

/* At this length, CUB's segmented radix sort is the slower of its two at every size. */
enum { MEAN_LENGTH = 256, TOP_COUNT = 100 };

static upsw_array uniform_u32(size_t count)
{
    return draw_keys("uniform", count, UPSW_U32);
}

static upsw_array uniform_u64(size_t count)
{
    return draw_keys("uniform", count, UPSW_U64);
}

static upsw_array normal_f32(size_t count)
{
    return draw_keys("normal", count, UPSW_F32);
}

static void only_the_top(problem *p)
{
    p->out.count = p->in.count < TOP_COUNT ? p->in.count : TOP_COUNT;
}

static void only_indices(problem *p)
{
    p->second_out.count = 0;
}

#if UPSW_WITH_CUDA && !UPSW_EMULATED
/* The indices that CUB sorts along are ready beforehand. It must write the sorted keys too. */
static upsw_status argsort_cub(const problem *p)
{
    problem pairs = *p;
    pairs.out = p->second_out;
    pairs.second_out = p->out;
    return pairs_cub(&pairs);
}
#endif

static upsw_array half_of(upsw_array items, bool second)
{
    const size_t middle = items.count / 2;
    return second ? upsw_slice(items, middle, items.count - middle) : upsw_slice(items, 0, middle);
}

/* The halves are sorted into the second output's room, as the keys serve other sizes too. */
static void sorted_halves(problem *p)
{
    for (int half = 0; half < 2; half++)
        must(p->ctx, upsw_sort(p->ctx, half_of(p->in, half), half_of(p->second_out, half), 0));
    p->in = p->second_out;
    p->second_out.count = 0;
}

static upsw_status merge_library(const problem *p)
{
    return upsw_merge(p->ctx, half_of(p->in, false), half_of(p->in, true), p->out, 0);
}

void study_sweep(bench *b)
{
    static const swept_call calls[] = {
        {"sort u64", uniform_u64, NULL, sort_library, {CUB_STEP(sort_cub)}},
        {"sort u32", uniform_u32, NULL, sort_library, {CUB_STEP(sort_cub)}},
        {"pairs u32",
         uniform_u32,
         indices_below,
         pairs_library,
         {CUB_STEP(pairs_cub)},
         .two_outputs = true},
        {"argsort u32",
         uniform_u32,
         indices_below,
         argsort_library,
         {CUB_STEP(argsort_cub)},
         .two_outputs = true,
         .shape = only_indices},
        {"merge u32",
         uniform_u32,
         NULL,
         merge_library,
         {CUB_STEP(merge_cub)},
         .two_outputs = true,
         .shape = sorted_halves},
        {"segments u32",
         uniform_u32,
         NULL,
         segments_library,
         {{"cub_segmented", ON_GPU, IF_TOOLKIT(segments_cub)}},
         .mean_length = MEAN_LENGTH},
        {"sort f32", normal_f32, NULL, sort_library, {CUB_STEP(sort_cub)}},
        {"top 100 f32",
         normal_f32,
         NULL,
         top_library,
         {CUB_STEP(top_cub)},
         .shape = only_the_top,
         .peer_fault = any_top_fault},
        {NULL}};
    sweep(b, calls);
}
