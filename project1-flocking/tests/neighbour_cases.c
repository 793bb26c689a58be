/* Neighbour lists, against a search of all the points. */
#include "app/list_checking.h"
#include "cases.h"
#include "common/test/large.h"
#include "common/test/promises.h"

#include <stdlib.h>

static upsw_neighbour_search within_radius(int dimensions, float radius, float period)
{
    return (upsw_neighbour_search){
        sizeof(upsw_neighbour_search), dimensions, radius, {period, period, period}};
}

/* Host arrays in and out. The first call only counts; the second has `shortfall` too little room.
 */
static neighbour_lists_on_host find(test *t, upsw_neighbour_search search, upsw_array points,
                                    size_t shortfall)
{
    upsw_neighbour_search placed = search;
    placed.queries = test_input(t, search.queries, 1);
    placed.clouds = test_input(t, search.clouds, 0);
    placed.query_clouds = test_input(t, search.query_clouds, 0);
    const size_t queries =
        (search.queries.count ? search.queries : points).count / search.dimensions;
    const upsw_array in = test_input(t, points, 1), none = {0};
    const upsw_array offsets = test_output(t, queries + 1, queries % 2 ? UPSW_I32 : UPSW_U64, 1);
    CHECK_OK(t, upsw_find_neighbours(t->ctx, &placed, in, offsets, none, none));
    CHECK_OK(t, upsw_wait(t->ctx));
    const upsw_array counted = test_download(t, offsets);
    const size_t room = upsw_load(counted, queries).u64 - shortfall;
    const upsw_array indices = test_output(t, room, queries % 2 ? UPSW_I64 : UPSW_U32, 1);
    const upsw_array displacements = test_output(t, room * search.dimensions, UPSW_F32, 1);
    CHECK_OK(t, upsw_find_neighbours(t->ctx, &placed, in, offsets, indices, displacements));
    CHECK_STATUS(t, upsw_wait(t->ctx), shortfall ? UPSW_INVALID_ARGUMENT : UPSW_OK);
    CHECK_SAME(t, offsets, counted);
    return (neighbour_lists_on_host){search, points, counted, test_download(t, indices),
                                     test_download(t, displacements)};
}

/* Gives the count of all neighbours. */
static size_t check(test *t, upsw_neighbour_search search, upsw_array points, double margin)
{
    const neighbour_lists_on_host lists = find(t, search, points, 0);
    test_context(t, "%zu coordinates in %d dimensions, radius %g, period %g", points.count,
                 search.dimensions, search.radius, search.box[0]);
    CHECK_NO_FAULT(t, check_lists(&lists, 1 + lists.offsets.count / 500, margin));
    test_release(t);
    return lists.indices.count;
}

static void known_answers(test *t)
{
    CHECK(t, check(t, within_radius(3, 5, 0), ITEMS(float, 0, 0, 0, 3, 4, 0), 0) == 0);
    CHECK(t, check(t, within_radius(2, 5, 0), ITEMS(float, 7, 7, 7, 7), 0) == 2);
    CHECK(t, check(t, within_radius(2, 0, 0), ITEMS(float, 7, 7, 7, 7), 0) == 0);
    CHECK(t, check(t, within_radius(2, 5, 10), ITEMS(float, 0, 0, 5, 0), 0) == 0);
    CHECK(t, check(t, within_radius(3, 1, 0), upsw_view(NULL, 0, UPSW_F32), 0) == 0);
    CHECK_SAME(t, find(t, within_radius(2, 2, 10), ITEMS(float, 0.5f, 0, 9.5f, 0), 0).displacements,
               ITEMS(float, -1, 0, 1, 0));
    CHECK_SAME(t,
               find(t, within_radius(2, 2, 10), ITEMS(float, -19.5f, 0, 29.5f, 0), 0).displacements,
               ITEMS(float, -1, 0, 1, 0));
}

static void outliers_and_clusters(test *t)
{
    const upsw_array points = fill_random(test_host(t, 3 * (t->slow ? 2001 : 100001), UPSW_F32), 1);
    upsw_store(points, 300, upsw_real(1e9));
    upsw_store(points, 604, upsw_real(-3e38));
    CHECK(t, check(t, within_radius(3, t->slow ? 0.1f : 0.03f, 0), points, 1e-6) > 0);
    const size_t crowd = t->slow ? 300 : 3000;
    CHECK(t,
          check(t, within_radius(3, 1, 0), fill_between(test_host(t, 3 * crowd, UPSW_F32), 0, 5, 5),
                0) == crowd * (crowd - 1));
}

/* Whole numbers, so that distances are exact. The line is long enough for its row to turn back. */
static void shapes_of_space(test *t)
{
    const size_t count = t->slow ? 400 : 4000;
    for (unsigned turn = 0; turn < 12; turn++) {
        upsw_neighbour_search search =
            within_radius(2 + turn % 2, 3, turn % 3 ? 6 + (float)(turn * turn) : 0);
        search.box[1] *= turn % 3 == 1;
        const upsw_array points =
            fill_between(test_host(t, count * search.dimensions, UPSW_F32), turn, -60, 90);
        for (size_t i = 0; turn % 6 == 0 && i < points.count; i++)
            store_whole(points, i, i % search.dimensions == turn / 6 ? (int64_t)i - 900 : 1000000);
        if (turn & 4)
            search.queries = fill_between(
                test_host(t, (count / 2 + turn) * search.dimensions, UPSW_F32), 99, -70, 70);
        const upsw_array clouds = ITEMS(int32_t, 0, 0, 300, 300, 301, (int32_t)count);
        if (turn & 8)
            search.clouds = clouds;
        check(t, search, points, 0);
    }
}

static void clouds_with_queries(test *t)
{
    upsw_neighbour_search search = within_radius(2, 2, 0);
    search.queries = ITEMS(float, 0, 0, 0, 0, 0, 0);
    search.clouds = ITEMS(int64_t, 0, 1, 1, 3);
    search.query_clouds = ITEMS(int32_t, 0, 1, 2, 3);
    const neighbour_lists_on_host lists = find(t, search, ITEMS(float, 0, 0, 1, 0, 9, 0), 0);
    CHECK_SAME(t, lists.offsets, ITEMS(int32_t, 0, 1, 1, 2));
    CHECK_SAME(t, lists.indices, ITEMS(int64_t, 0, 1));
}

static void too_little_room(test *t)
{
    const upsw_array points = fill_between(test_host(t, 2000, UPSW_F32), 1, 0, 30);
    const neighbour_lists_on_host lists = find(t, within_radius(2, 3, 0), points, 1001);
    CHECK(t, strstr(upsw_last_error(t->ctx), "lists were left out"));
    CHECK_NO_FAULT(t, check_lists(&lists, 1, 0));
}

static void bad_input(test *t)
{
    const upsw_array points = test_input(t, ITEMS(float, 0, 0, 1, 1, NAN, 2, 3, INFINITY), 0),
                     none = {0};
    const upsw_array offsets = test_output(t, 5, UPSW_I32, 0),
                     indices = test_output(t, 9, UPSW_I32, 0);
    upsw_neighbour_search bad[] = {within_radius(2, 6, 10),  within_radius(2, -1, 0),
                                   within_radius(2, NAN, 0), within_radius(2, 1, -5),
                                   within_radius(3, 1, 0),   within_radius(4, 1, 0),
                                   within_radius(2, 1, 0),   {0}};
    bad[6].query_clouds = offsets;
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
        CHECK_REFUSED(t, upsw_find_neighbours(t->ctx, bad + i, points, offsets, indices, none));
    upsw_neighbour_search search = within_radius(2, 2, 0);
    CHECK_REFUSED(t, upsw_find_neighbours(t->ctx, NULL, points, offsets, indices, none));
    CHECK_REFUSED(t, upsw_find_neighbours(t->ctx, &search, points, indices, offsets, none));
    CHECK_REFUSED(t, upsw_find_neighbours(t->ctx, &search, points, offsets, offsets, none));
    CHECK_REFUSED(t, upsw_find_neighbours(t->ctx, &search, points, offsets, indices, points));
    CHECK(t, test_untouched(t, offsets) && test_untouched(t, indices));

    CHECK_OK(t, upsw_find_neighbours(t->ctx, &search, points, offsets, indices, none));
    CHECK_REFUSED(t, upsw_wait(t->ctx));
    CHECK(t, strstr(upsw_last_error(t->ctx), "not finite in point 2"));
    CHECK_SAME(t, offsets, ITEMS(int32_t, 0, 1, 2, 2, 2));
    search.clouds = test_input(t, ITEMS(int32_t, 0, 99, 2), 0);
    CHECK_OK(t, upsw_find_neighbours(t->ctx, &search, upsw_slice(points, 0, 4),
                                     upsw_slice(offsets, 0, 3), indices, none));
    CHECK_REFUSED(t, upsw_wait(t->ctx));
}

/* Many queries at one place each find all of a few points, in their order. */
static void past_32_bits(test *t)
{
    enum { POINTS = 251 };
    const size_t queries = periods_needed(POINTS);
    if (!test_has_room(t, queries * POINTS, 1.4))
        return;
    upsw_neighbour_search search = within_radius(2, 1, 0);
    search.queries = test_repeating(t, ITEMS(float, 3, 4), queries);
    const upsw_array points = test_repeating(t, ITEMS(float, 3, 4), POINTS), none = {0};
    const upsw_array offsets = test_output(t, queries + 1, UPSW_U64, 0),
                     indices = test_output(t, queries * POINTS, UPSW_U8, 0);
    CHECK_OK(t, upsw_find_neighbours(t->ctx, &search, points, offsets, indices, none));
    CHECK_REPEATS(t, offsets, ITEMS(uint64_t, 0), POINTS);
    CHECK_REPEATS(t, upsw_slice(indices, 0, POINTS), ITEMS(uint8_t, 0), 1);
    CHECK_REPEATS(t, indices, test_download(t, upsw_slice(indices, 0, POINTS)), 0);
    CHECK_OK(t, upsw_find_neighbours(t->ctx, &search, points,
                                     upsw_view(offsets.data, offsets.count, UPSW_U32), none, none));
    CHECK_REFUSED(t, upsw_wait(t->ctx));
}

/* Pairs of points, each far from all the others, in an order that the seed shifts. */
static workload make_pairs(size_t count, uint64_t seed)
{
    const size_t points = count / 4 * 2;
    workload work = {{"neighbours"},
                     .in = host_array(2 * points, UPSW_F32),
                     .wanted = host_array(points + 1, UPSW_U32),
                     .second_wanted = host_array(points, UPSW_U32)};
    for (size_t i = 0; i < points; i++) {
        const size_t turned = (i + seed) % points, pair = turned / 2;
        store_whole(work.in, 2 * i, (int64_t)(pair % 100 * 9 + turned % 2));
        store_whole(work.in, 2 * i + 1, (int64_t)(pair / 100 * 9));
        store_whole(work.wanted, i, (int64_t)i);
        store_whole(work.second_wanted, i,
                    (int64_t)(((turned ^ 1) + points - seed % points) % points));
    }
    store_whole(work.wanted, points, (int64_t)points);
    return work;
}

static upsw_status find_pairs(const problem *p)
{
    const upsw_neighbour_search search = within_radius(2, 2, 0);
    return upsw_find_neighbours(p->ctx, &search, p->in, p->out, p->second_out, (upsw_array){0});
}

static const promised_call calls[] = {{make_pairs, find_pairs, .count = 40000}, {NULL}};

const test_case neighbour_cases[] = {
    {"neighbours: known answers", known_answers},
    {"neighbours: far outliers, and a crowd at one place", outliers_and_clusters},
    {"neighbours: open and periodic space, lines, queries and clouds", shapes_of_space},
    {"neighbours: a query finds only its own cloud", clouds_with_queries},
    {"neighbours: lists that do not fit are left out", too_little_room},
    {"neighbours: bad arguments and bad points", bad_input},
    {"neighbours: over 2^32 of them", past_32_bits, LARGE},
    PROMISE_CASES(calls),
    {NULL},
};
