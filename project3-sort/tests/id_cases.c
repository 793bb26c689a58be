/* Reducing, counting and grouping by id, against the reference. */
#include "cases.h"
#include "common/reference/ids.h"

/* Host arrays. Gives the totals on the backend. */
static upsw_array reduce(test *t, upsw_array ids, size_t width, upsw_array items, size_t groups,
                         upsw_type type, upsw_op op)
{
    test_context(t, "%zu ids of %s in %zu groups, %zu of %s each, op %d", ids.count,
                 upsw_type_name(ids.type), groups, width, upsw_type_name(items.type), op);
    const upsw_array out = test_output(t, groups * width, type, 1);
    CHECK_OK(t, upsw_reduce_by_id(t->ctx, test_input(t, ids, 1), width, test_input(t, items, 2),
                                  out, op));
    return out;
}

static void check_reduce(test *t, upsw_array ids, size_t width, upsw_array items, size_t groups,
                         upsw_type type, upsw_op op)
{
    const upsw_array wanted = test_host(t, groups * width, type);
    reference_reduce_by_id(ids, width, items, wanted, op);
    CHECK_SAME(t, reduce(t, ids, width, items, groups, type, op), wanted);
}

static void check_count_and_group(test *t, upsw_array ids, size_t groups, upsw_status verdict)
{
    const upsw_type counter = groups % 2 ? UPSW_I32 : UPSW_U64;
    const upsw_array placed = test_input(t, ids, 3), counts = test_output(t, groups, counter, 1);
    const upsw_array wanted_counts = test_host(t, groups, counter);
    reference_count_ids(ids, wanted_counts);
    CHECK_OK(t, upsw_count_ids(t->ctx, placed, counts));
    CHECK_STATUS(t, upsw_wait(t->ctx), verdict);
    CHECK_SAME(t, counts, wanted_counts);

    const upsw_array wanted_order = test_host(t, ids.count, ids.count < 256 ? UPSW_U8 : counter);
    const upsw_array wanted_offsets = test_host(t, groups + 1 + groups / 2 % 2, counter);
    const upsw_array order = test_output(t, ids.count, wanted_order.type, 1);
    const upsw_array offsets = test_output(t, wanted_offsets.count, counter, 0);
    reference_group(ids, groups, wanted_order, wanted_offsets);
    CHECK_OK(t, upsw_group(t->ctx, placed, groups, order, offsets));
    CHECK_STATUS(t, upsw_wait(t->ctx), verdict);
    CHECK_SAME(t, order, wanted_order);
    CHECK_SAME(t, offsets, wanted_offsets);
}

static void known_answers(test *t)
{
    const upsw_array ids = ITEMS(int32_t, 2, 0, 2, -1, 0), placed = test_input(t, ids, 0);
    CHECK_SAME(t, reduce(t, ids, 1, ITEMS(int32_t, 1, 2, 3, 4, 5), 4, UPSW_I32, UPSW_SUM),
               ITEMS(int32_t, 7, 0, 4, 0));
    const upsw_array counts = test_output(t, 4, UPSW_I32, 0),
                     order = test_output(t, 5, UPSW_I32, 0);
    const upsw_array offsets = test_output(t, 5, UPSW_I32, 0);
    CHECK_OK(t, upsw_count_ids(t->ctx, placed, counts));
    CHECK_SAME(t, counts, ITEMS(int32_t, 2, 0, 2, 0));
    CHECK_OK(t, upsw_group(t->ctx, placed, 4, order, offsets));
    CHECK_SAME(t, order, ITEMS(int32_t, 1, 4, 0, 2, 3));
    CHECK_SAME(t, offsets, ITEMS(int32_t, 0, 2, 2, 4, 4));
}

/* With few groups and with many, which the GPU adds up in different ways. */
static void groups_keep_their_precision(test *t)
{
    for (size_t groups = 3; groups < 10000; groups *= 3000) {
        const upsw_array items = ITEMS(float, 1e30f, 1e-30f, 1e30f, 1e-30f, INFINITY);
        upsw_array out =
            reduce(t, ITEMS(int8_t, 0, 1, 0, 1, 2), 1, items, groups, UPSW_F32, UPSW_SUM);
        CHECK_SAME(t, upsw_slice(out, 0, 3), ITEMS(float, 2e30f, 2e-30f, INFINITY));
        if (t->slow)
            continue;
        const size_t count = 1 << 25;
        out = reduce(t, fill_between(test_host(t, count, UPSW_U8), 0, 0, 0), 1,
                     fill_between(test_host(t, count, UPSW_F32), 0, 1, 1), groups, UPSW_F32,
                     UPSW_SUM);
        CHECK_SAME(t, upsw_slice(out, 0, 1), ITEMS(float, 33554432));
        test_release(t);
    }
}

/* Whole numbers, or for a product 1 and -1. Between zeros, a minimum shows the order of the work.
 */
static upsw_array exact_items(test *t, size_t count, upsw_type type, upsw_op op)
{
    const upsw_array items =
        fill_between(test_host(t, count, type), count, op == UPSW_MIN ? 0 : -3, 3);
    for (size_t i = 0; i < count; i++) {
        const bool odd = random_word(op, i) % 2;
        if (op == UPSW_PRODUCT)
            store_whole(items, i, odd ? -1 : 1);
        else if (op == UPSW_MIN && odd && upsw_is_float(type))
            upsw_store(items, i, upsw_real(-0.0));
    }
    return items;
}

static void types_and_operators(test *t)
{
    const size_t count = t->slow ? 3000 : 300000;
    for (upsw_type type = 0; type < UPSW_TYPE_COUNT; type++)
        for (upsw_op op = UPSW_SUM; op <= last_operator(type); op++)
            for (size_t way = 0; way < 3; way++) {
                const upsw_type id_type = (type + op + way) % (UPSW_U64 + 1);
                const size_t groups = way == 1 ? 9000 : 20, width = way == 2 ? 3 : 1;
                const upsw_array ids = fill_between(test_host(t, count, id_type), type,
                                                    -upsw_is_signed_integer(id_type), 18);
                check_reduce(t, ids, width, exact_items(t, count * width, type, op), groups,
                             op == UPSW_SUM && type % 2 ? upsw_wider_sum(type) : type, op);
                CHECK_OK(t, upsw_wait(t->ctx));
                test_release(t);
            }
}

/* Every second attempt has an id that is too large. */
static void counts_of_groups(test *t)
{
    const size_t all_groups[] = {0, 1, 255, 256, 1023, 1024, 4095, 8192, 8193, 65535, 65536, 70002};
    const size_t counts[] = {0, 200, t->slow ? 20011 : 700001};
    for (size_t i = 0, turn = 0; i < sizeof all_groups / sizeof *all_groups; i++)
        for (size_t k = 0; k < 3; k++, turn++) {
            const size_t groups = all_groups[i], count = counts[k], width = turn % 5 == 0 ? 19 : 1;
            const upsw_array ids = fill_between(test_host(t, count, i == 9 ? UPSW_I64 : UPSW_I32),
                                                turn, -3, (int64_t)groups - 1);
            for (size_t hot = 0; groups > 0 && hot < count; hot += 3)
                store_whole(ids, hot, (int64_t)groups / 2);
            const upsw_status verdict = count && turn % 2 ? UPSW_INVALID_ARGUMENT : UPSW_OK;
            if (verdict)
                store_whole(ids, count / 2, (int64_t)groups);
            check_reduce(t, ids, width, exact_items(t, count * width, UPSW_F32, UPSW_SUM), groups,
                         UPSW_F32, UPSW_SUM);
            CHECK_STATUS(t, upsw_wait(t->ctx), verdict);
            check_count_and_group(t, ids, groups, verdict);
            test_release(t);
        }
}

/* Too many ids for a counting sort. Those that are left out need a key beyond a byte. */
static void groups_that_fill_a_byte(test *t)
{
    check_count_and_group(t, fill_between(test_host(t, 530000, UPSW_I32), 1, -3, 255), 256,
                          UPSW_OK);
}

/* Enough items for the GPU to part them into bands of groups. A third share one group, the last
 * bands are empty but for one item, and some items are left out. */
static void many_items_in_many_groups(test *t)
{
    const upsw_type types[] = {UPSW_F32, UPSW_I8, UPSW_U32, UPSW_F16};
    const size_t all_groups[] = {65536, 70002, 300001, 1 << 20};
    for (size_t turn = 0; turn < (t->slow ? 2 : 4); turn++) {
        const size_t groups = all_groups[turn], count = 16 * groups + 77;
        const upsw_op op = turn % 2 ? UPSW_SUM : UPSW_MIN;
        const upsw_array ids = fill_between(test_host(t, count, turn % 2 ? UPSW_I64 : UPSW_I32),
                                            turn, -300, (int64_t)groups - 2000);
        for (size_t hot = 0; hot < count; hot += 3)
            store_whole(ids, hot, (int64_t)groups / 2);
        store_whole(ids, 1, (int64_t)groups - 1);
        store_whole(ids, 2, turn == 1 ? (int64_t)groups : 0);
        check_reduce(t, ids, 1, exact_items(t, count, types[turn], op), groups, types[turn], op);
        CHECK_STATUS(t, upsw_wait(t->ctx), turn == 1 ? UPSW_INVALID_ARGUMENT : UPSW_OK);
        test_release(t);
    }
}

static void narrow_ids(test *t)
{
    const upsw_array ids = fill_random(test_host(t, 3000, UPSW_I8), 1);
    for (size_t groups = 200; groups < 100000; groups *= 400) {
        check_reduce(t, ids, 1, ids, groups, UPSW_I64, UPSW_SUM);
        check_count_and_group(t, ids, groups, UPSW_OK);
    }
}

const test_case id_cases[] = {
    {"ids: known answers", known_answers},
    {"ids: each group keeps its own precision", groups_keep_their_precision},
    {"ids: every type and operator", types_and_operators},
    {"ids: from no groups to many, and ids that are too large", counts_of_groups},
    {"ids: many items in many groups", many_items_in_many_groups},
    {"ids: 256 groups, and items that are left out", groups_that_fill_a_byte},
    {"ids: a negative one is left out, though its bits would name a group", narrow_ids},
    {NULL},
};
