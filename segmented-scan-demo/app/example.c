/* The example, checked against its known answers, the reference and Thrust. */
#include "example.h"
#include "common/reference/segmented.h"
#include "common/test/arrays.h"
#include "peers/peers.h"

#include <stdio.h>
#include <upsweep/segmented.h>

enum { COUNT = 15, WAYS = 4 };

static const int32_t items[COUNT] = {2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2};
static const int32_t keys[COUNT] = {0, 0, 0, 1, 1, 2, 2, 2, 2, 3, 4, 4, 5, 5, 5};
static const uint8_t heads[COUNT] = {1, 0, 0, 1, 0, 1, 0, 0, 0, 1, 1, 0, 1, 0, 0};
static const int32_t inclusive[COUNT] = {2, 4, 6, 2, 4, 2, 4, 6, 8, 2, 2, 4, 2, 4, 6};
static const int32_t exclusive[COUNT] = {0, 2, 4, 0, 2, 0, 2, 4, 6, 0, 0, 2, 0, 2, 4};

typedef upsw_status summing(upsw_context *ctx, upsw_segments segments, upsw_array in,
                            upsw_array out, unsigned flags);

static upsw_status sum_with_library(upsw_context *ctx, upsw_segments segments, upsw_array in,
                                    upsw_array out, unsigned flags)
{
    return upsw_segmented_scan(ctx, segments, in, out, UPSW_SUM, flags);
}

/* One of the four ways, and what came of it. */
typedef struct {
    upsw_segments segments;
    unsigned flags;
    int32_t sums[COUNT];
    bool asked_thrust;
    const char *differs_from; /* NULL if all agree */
} solution;

static void sum_on_backend(upsw_context *ctx, summing *sum, const solution *way, upsw_array sums)
{
    upsw_segments segments = {way->segments.kind, upload(ctx, way->segments.array)};
    upsw_array in = upload(ctx, UPSW_ARRAY(items, COUNT)), out = upload(ctx, sums);
    poison(ctx, out);
    must(ctx, sum(ctx, segments, in, out, way->flags));
    must(ctx, upsw_copy(ctx, out, sums));
    upsw_free(ctx, segments.array);
    upsw_free(ctx, in);
    upsw_free(ctx, out);
}

static void compare(solution *way, const int32_t *other, const char *name)
{
    if (first_difference(UPSW_ARRAY(way->sums, COUNT), UPSW_ARRAY(other, COUNT), 0) < COUNT)
        way->differs_from = name;
}

static solution solve(upsw_context *ctx, int which)
{
    summing *const thrust = IF_TOOLKIT(segmented_scan_thrust);
    solution way = {which % 2 ? upsw_by_heads(UPSW_ARRAY(heads, COUNT))
                              : upsw_by_keys(UPSW_ARRAY(keys, COUNT)),
                    which / 2 ? UPSW_EXCLUSIVE : 0};
    sum_on_backend(ctx, sum_with_library, &way, UPSW_ARRAY(way.sums, COUNT));

    int32_t other[COUNT] = {0};
    if (thrust && upsw_backend_of(ctx) == UPSW_CUDA) {
        way.asked_thrust = true;
        sum_on_backend(ctx, thrust, &way, UPSW_ARRAY(other, COUNT));
        compare(&way, other, "Thrust");
    }
    reference_segmented_scan(NULL, way.segments, UPSW_ARRAY(items, COUNT), UPSW_ARRAY(other, COUNT),
                             UPSW_SUM, way.flags);
    compare(&way, other, "the reference");
    compare(&way, way.flags ? exclusive : inclusive, "the known answer");
    return way;
}

static void print_line(const char *label, upsw_array numbers)
{
    printf("  %-7s", label);
    for (size_t i = 0; i < COUNT; i++)
        printf("%s%2s", i > 0 && heads[i] ? " |" : " ", item_text(numbers, i).text);
    printf("\n");
}

bool print_example(upsw_context *ctx)
{
    bool right = true;
    for (int which = 0; which < WAYS; which++) {
        solution way = solve(ctx, which);
        const char *marks = way.segments.kind == UPSW_BY_KEYS ? "keys" : "heads";
        printf("%s sum by %s: ", way.flags ? "exclusive" : "inclusive", marks);
        if (way.differs_from)
            printf("FAILED, it differs from %s\n", way.differs_from);
        else
            printf("the same as the reference%s\n", way.asked_thrust ? " and Thrust" : "");
        print_line(marks, way.segments.array);
        print_line("input", UPSW_ARRAY(items, COUNT));
        print_line("output", UPSW_ARRAY(way.sums, COUNT));
        printf("\n");
        right = right && !way.differs_from;
    }
    return right;
}

void check_example(test *t)
{
    for (int which = 0; which < WAYS; which++) {
        solution way = solve(t->ctx, which);
        test_context(t, "way %d, against %s", which, way.differs_from ? way.differs_from : "all");
        CHECK(t, !way.differs_from);
    }
}
