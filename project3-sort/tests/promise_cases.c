/* The promises that every primitive makes, on the calls of sort.h. */
#include "cases.h"
#include "common/reference/ids.h"
#include "common/reference/sort.h"
#include "common/test/promises.h"

#include <stdlib.h>

enum { COUNT = 70001, TOP_COUNT = 100, SEGMENT_COUNT = 40 };

/* Another seed brings another distribution, which takes the GPU down other paths. */
static upsw_array draw(size_t count, uint64_t seed, upsw_type type)
{
    const char *const names[] = {"normal", "16 distinct", "one outlier"};
    upsw_array keys = host_array(count, type);
    find_distribution(names[seed % 3])->fill(keys, seed);
    return keys;
}

static workload make_sort(size_t count, uint64_t seed)
{
    workload work = {{"sort"}, .in = draw(count, seed, UPSW_F32)};
    work.wanted = host_array(count, UPSW_F32);
    reference_sort(work.in, work.wanted, 0);
    return work;
}

/* The seed decides whether the keys' range needs one pass or two. */
static workload make_narrow_sort(size_t count, uint64_t seed)
{
    const upsw_array keys = host_array(count, UPSW_U16);
    workload work = {{"narrow sort"}, .in = fill_between(keys, seed, 0, seed % 2 ? 200 : 60000)};
    work.wanted = host_array(count, UPSW_U16);
    reference_sort(work.in, work.wanted, 0);
    return work;
}

static upsw_status run_sort(const problem *p)
{
    return upsw_sort(p->ctx, p->in, p->out, 0);
}

static workload make_pairs(size_t count, uint64_t seed)
{
    workload work = {{"pairs"},
                     .in = draw(count, seed, UPSW_I64),
                     .second_in = fill_random(host_array(count, UPSW_U16), seed),
                     .wanted = host_array(count, UPSW_I64),
                     .second_wanted = host_array(count, UPSW_U16),
                     .skew = 1};
    upsw_array order = reference_order(work.in, 0, true);
    reference_permute(work.in, order, work.wanted);
    reference_permute(work.second_in, order, work.second_wanted);
    free(order.data);
    return work;
}

static upsw_status run_pairs(const problem *p)
{
    return upsw_sort_pairs(p->ctx, p->in, p->second_in, p->out, p->second_out, 0);
}

static workload make_top(size_t count, uint64_t seed)
{
    workload work = {{"top"}, .in = draw(count, seed, UPSW_F32)};
    work.second_wanted = upsw_slice(reference_order(work.in, UPSW_DESCENDING, true), 0, TOP_COUNT);
    work.wanted = host_array(TOP_COUNT, UPSW_F32);
    reference_permute(work.in, work.second_wanted, work.wanted);
    return work;
}

static upsw_status run_top(const problem *p)
{
    return upsw_top(p->ctx, p->in, p->out, p->second_out, UPSW_DESCENDING);
}

/* The offsets change with the seed too. Each segment takes a share of what is left. */
static workload make_segments(size_t count, uint64_t seed)
{
    workload work = {{"segmented sort"},
                     .in = draw(count, seed, UPSW_I32),
                     .second_in = host_array(SEGMENT_COUNT + 1, UPSW_U64),
                     .wanted = host_array(count, UPSW_I32)};
    uint64_t *offsets = work.second_in.data;
    offsets[0] = 0;
    for (size_t i = 0; i < SEGMENT_COUNT; i++) {
        size_t left = count - offsets[i];
        size_t length = i + 1 < SEGMENT_COUNT ? left / (2 + seed) : left;
        offsets[i + 1] = offsets[i] + length;
        reference_sort(upsw_slice(work.in, offsets[i], length),
                       upsw_slice(work.wanted, offsets[i], length), 0);
    }
    return work;
}

static upsw_status run_segments(const problem *p)
{
    return upsw_segmented_sort(p->ctx, upsw_by_offsets(p->second_in), p->in, p->out, 0);
}

static workload make_merge(size_t count, uint64_t seed)
{
    upsw_array keys = draw(count + count / 3, seed, UPSW_I16);
    workload work = {{"merge"},
                     .in = host_array(count, UPSW_I16),
                     .second_in = host_array(count / 3, UPSW_I16),
                     .wanted = host_array(keys.count, UPSW_I16)};
    reference_sort(upsw_slice(keys, 0, count), work.in, 0);
    reference_sort(upsw_slice(keys, count, count / 3), work.second_in, 0);
    reference_sort(keys, work.wanted, 0);
    free(keys.data);
    return work;
}

static upsw_status run_merge(const problem *p)
{
    return upsw_merge(p->ctx, p->in, p->second_in, p->out, 0);
}

static const uint64_t places[] = {COUNT / 2, 7};

static workload make_nth(size_t count, uint64_t seed)
{
    workload work = {{"nth"},
                     .in = draw(count, seed, UPSW_F32),
                     .wanted = host_array(2, UPSW_F32),
                     .second_wanted = host_array(2, UPSW_U64)};
    upsw_array order = reference_order(work.in, 0, true);
    for (size_t i = 0; i < 2; i++)
        upsw_store(work.second_wanted, i, upsw_load(order, places[i] % count));
    reference_permute(work.in, work.second_wanted, work.wanted);
    free(order.data);
    return work;
}

static upsw_status run_nth(const problem *p)
{
    const uint64_t own[] = {places[0] % p->in.count, places[1]}; /* gone before a graph replays */
    return upsw_nth(p->ctx, upsw_by_rows(p->in.count), p->in, own, 2, p->out, p->second_out, 0);
}

static workload make_search(size_t count, uint64_t seed)
{
    workload work = {{"search"},
                     .in = draw(count, seed, UPSW_F32),
                     .second_in = host_array(count, UPSW_F32),
                     .wanted = host_array(count, UPSW_I32)};
    reference_sort(work.in, work.second_in, 0);
    reference_search(work.second_in, work.in, work.wanted, 0);
    return work;
}

static upsw_status run_search(const problem *p)
{
    return upsw_search(p->ctx, p->second_in, p->in, p->out, 0);
}

static workload make_sums(size_t count, uint64_t seed, int64_t groups)
{
    workload work = {text_of("sums of %d groups", (int)groups),
                     .in = fill_random(host_array(count, UPSW_F32), seed),
                     .second_in =
                         fill_between(host_array(count, UPSW_I32), seed + 1, -1, groups - 1),
                     .wanted = host_array(groups, UPSW_F32), .tolerance = 1e-4};
    reference_reduce_by_id(work.second_in, 1, work.in, work.wanted, UPSW_SUM);
    return work;
}

static workload make_few_sums(size_t count, uint64_t seed)
{
    return make_sums(count, seed, 10);
}

static workload make_many_sums(size_t count, uint64_t seed)
{
    return make_sums(count, seed, 5000);
}

static upsw_status run_sums(const problem *p)
{
    return upsw_reduce_by_id(p->ctx, p->second_in, 1, p->in, p->out, UPSW_SUM);
}

static workload make_groups(size_t count, uint64_t seed)
{
    workload work = {{"group"},
                     .in = fill_between(host_array(count, UPSW_I16), seed, -1, SEGMENT_COUNT - 1),
                     .wanted = host_array(count, UPSW_U32),
                     .second_wanted = host_array(SEGMENT_COUNT + 1, UPSW_U32)};
    reference_group(work.in, SEGMENT_COUNT, work.wanted, work.second_wanted);
    return work;
}

static upsw_status run_groups(const problem *p)
{
    return upsw_group(p->ctx, p->in, SEGMENT_COUNT, p->out, p->second_out);
}

static const promised_call calls[] = {
    {make_sort, run_sort, .in_place = true, .count = 200003}, /* worth several CPU threads */
    {make_narrow_sort, run_sort, .in_place = true, .count = FINISH_SIZE + 77},
    {make_pairs, run_pairs, .count = COUNT},
    {make_top, run_top, .count = COUNT},
    {make_segments, run_segments, .count = COUNT},
    {make_merge, run_merge, .count = COUNT},
    {make_nth, run_nth, .count = COUNT},
    {make_search, run_search, .count = COUNT},
    {make_few_sums, run_sums, .count = COUNT},
    {make_many_sums, run_sums, .count = COUNT},
    {make_groups, run_groups, .count = COUNT},
    {NULL},
};

static void little_scratch(test *t)
{
    const upsw_type types[] = {UPSW_U8, UPSW_I16, UPSW_F32, UPSW_U64};
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        size_t count = t->slow ? 10007 : t->backend == UPSW_CPU ? 1 << 20 : 1 << 24;
        test_use_budget(t);
        attempt a = attempt_on(t, "uniform", count, types[i]);
        a.in_place = true;
        size_t bytes = upsw_bytes(a.keys);
        t->budget.limit = bytes + bytes + bytes / 20 + (4 << 20); /* the keys, and the scratch */
        check_keys(t, a);
    }
}

/* An allocator that lends nothing, and notes how much it was asked for. */
static void *note_size(void *user, size_t bytes, void *stream)
{
    *(size_t *)user = bytes;
    return NULL;
}

static void release_nothing(void *user, void *memory) {}

/* The lists are longest on the small card. The keys are never touched, so there can be many. */
static void little_scratch_for_many(test *t)
{
    /* A card with many multiprocessors has more counts than the emulator, which leaves them room.
     */
    enum { BYTES = 1 << 29, FIXED_BYTES = UPSW_EMULATED ? 2 << 20 : 4 << 20 };
    size_t asked = 0;
    upsw_options options = upsw_default_options();
    options.backend = t->backend;
    options.device = use_small_card(t);
    options.allocator = (upsw_allocator){note_size, release_nothing, &asked};
    upsw_context *asking = NULL;
    upsw_array room = {0};
    if (CHECK_OK(t, upsw_create_with(&asking, &options)) &&
        CHECK_OK(t, upsw_alloc(t->ctx, &room, BYTES, UPSW_U8)))
        for (upsw_type type = UPSW_I8; type <= UPSW_F64; type++) {
            upsw_array keys = upsw_view(room.data, BYTES / upsw_type_size(type), type);
            test_context(t, "%s", upsw_type_name(type));
            CHECK(t, upsw_sort(asking, keys, keys, 0) == UPSW_OUT_OF_MEMORY);
            CHECK(t, asked <= BYTES + BYTES / 20 + FIXED_BYTES);
        }
    upsw_free(t->ctx, room);
    upsw_destroy(asking);
}

static void *sort_own_keys(void *own_problem)
{
    const problem *p = own_problem;
    return upsw_sort(p->ctx, p->in, p->in, 0) == UPSW_OK ? own_problem : NULL;
}

/* With a few keys of each magnitude, a split takes off only those, and leaves the rest in one bin.
 */
static void nested_splits(test *t)
{
    const size_t count = t->slow ? 200000 : 9000000, magnitudes = 64;
    upsw_array keys = test_host(t, count, UPSW_U64), wanted = test_host(t, count, UPSW_U64);
    for (size_t i = 0; i < count; i++) {
        uint64_t key = i < count - magnitudes ? 0 : UINT64_C(1) << (i - (count - magnitudes));
        ((uint64_t *)wanted.data)[i] = ((uint64_t *)keys.data)[count - 1 - i] = key;
    }
    if (on_small_stack(t, sort_own_keys, &(problem){t->ctx, keys}))
        CHECK_SAME(t, keys, wanted);
}

const test_case promise_cases[] = {
    {"the deepest splits fit 64 KiB of stack", nested_splits, ONLY_CPU},
    PROMISE_CASES(calls),
    {"scratch for keys is at most a copy of them, plus 5% and 4 MiB", little_scratch},
    {"so is the scratch for 512 MiB of keys", little_scratch_for_many, ONLY_CUDA},
    {"keys that mislead the samples are still sorted, and stably", IF_CUDA(misled_samples),
     ONLY_CUDA},
    {"each byte has a bin to itself, even the greatest", IF_CUDA(bins_of_bytes), ONLY_CUDA},
    {NULL},
};
