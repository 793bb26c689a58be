/* The call of neighbours.h. */
#include "call.h"
#include "project1-flocking/app/list_checking.h"

/* On a lattice, where distances are exact; far from the origin, and periods away from the box. */
static void add_points(call *c, role which, size_t count, int64_t reach, uint64_t seed)
{
    const upsw_array points = test_host(c->t, count * c->search.dimensions, UPSW_F32);
    const int64_t centre = (int64_t)(c->data_seed % 3) * 100000;
    add_input(c, which, fill_between(points, seed, centre - reach, centre + reach));
}

static void add_clouds(call *c, role which, size_t count, size_t clouds)
{
    const upsw_array offsets =
        add_input(c, which, test_host(c->t, clouds + 1, draw_integer_type(c, UPSW_I32, 0)));
    for (size_t cloud = 0; cloud <= clouds; cloud++)
        store_whole(offsets, cloud, (int64_t)(count * cloud * cloud / clouds / clouds));
}

/* The densest points have about 270 neighbours each. */
static void draw_lists(call *c)
{
    const size_t count = c->count / 16 % 20000,
                 queries = one_in(c, 2) ? draw_up_to(c, count + 1) : 0;
    const int dimensions = 2 + one_in(c, 2);
    const int64_t reach =
        (int64_t)(pow((double)count * (double)(1 + draw_up_to(c, 300)), 1.0 / dimensions) / 2);
    c->search = (upsw_neighbour_search){sizeof c->search, dimensions, (float)draw_below(c, 6)};
    for (int axis = 0; axis < dimensions; axis++)
        c->search.box[axis] =
            one_in(c, 2) ? 0 : (float)(reach + 10 + (int64_t)draw_below(c, reach + 1));
    describe(c, ", %d dimensions, radius %g, box %g", dimensions, c->search.radius,
             c->search.box[0]);
    add_points(c, IN, count, reach, c->data_seed);
    if (queries)
        add_points(c, SECOND_IN, queries, reach + 2, c->data_seed + 1);
    if (one_in(c, 3)) {
        const size_t clouds = draw_up_to(c, 100);
        add_clouds(c, MARKS, count, clouds);
        if (queries)
            add_clouds(c, INITIAL, queries, clouds);
    }
    const size_t lists = queries ? queries : count;
    const size_t room = lists * (count <= 400 ? count : 400) * !one_in(c, 5);
    add_output(c, OUT, lists + 1, draw_integer_type(c, UPSW_I32, 0));
    add_output(c, SECOND_OUT, room, draw_integer_type(c, UPSW_I8, count));
    if (count < 1000 && one_in(c, 2))
        add_output(c, THIRD_OUT, room * dimensions, UPSW_F32);
}

static upsw_status run_lists(upsw_context *ctx, call *c, const upsw_array *a)
{
    upsw_neighbour_search search = c->search;
    search.queries = a[SECOND_IN];
    search.clouds = a[MARKS];
    search.query_clouds = a[INITIAL];
    return upsw_find_neighbours(ctx, &search, a[IN], a[OUT], a[SECOND_OUT], a[THIRD_OUT]);
}

static void judge_lists(const call *c, const upsw_array *got)
{
    neighbour_lists_on_host lists = {c->search, c->operands[IN].items, got[OUT], got[SECOND_OUT],
                                     got[THIRD_OUT]};
    lists.search.queries = c->operands[SECOND_IN].items;
    lists.search.clouds = c->operands[MARKS].items;
    lists.search.query_clouds = c->operands[INITIAL].items;
    const short_text fault =
        check_lists(&lists, 1 + lists.offsets.count * lists.points.count / (1 << 19), 0);
    check_that(c->t, !fault.text[0], fault.text, __FILE__, __LINE__);
}

const family neighbour_lists = {"neighbours", draw_lists, run_lists, judge_lists};
