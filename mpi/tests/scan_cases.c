/* Scan and selection across ranks, against the references. */
#include "cases.h"
#include "common/reference/scan.h"
#include "common/reference/select.h"

static const size_t totals[] = {0, 1, 3, 1000, 40001};

static void check_scan(test *t, upsw_mpi_group *group, upsw_array whole, upsw_type out_type,
                       upsw_op op, unsigned flags, spread how)
{
    test_context(t, "%zu %s to %s, operator %d, flags %u, spread %d", whole.count,
                 upsw_type_name(whole.type), upsw_type_name(out_type), op, flags, how);
    bool extra = flags & UPSW_EXCLUSIVE && how != EVENLY, in_place = how == EVENLY;
    upsw_array wanted = test_host(t, whole.count + extra, out_type);
    reference_scan(NULL, whole, wanted, op, flags);

    upsw_mpi_part part = part_of(whole.count, how);
    upsw_array in = test_input(t, own_items(whole, how), 1);
    upsw_array out =
        in_place && out_type == in.type ? in : test_output(t, in.count + extra, out_type, 0);
    CHECK_ALL_OK(t, group, upsw_mpi_scan(group, in, out, op, flags));
    CHECK_SAME(t, out, upsw_slice(wanted, part.first, out.count));
    test_release(t);
}

static void scans_any_spread(test *t)
{
    upsw_mpi_group *group = open_group(t);
    for (size_t i = 0; i < sizeof totals / sizeof *totals; i++)
        for (spread how = 0; how < SPREAD_COUNT; how++)
            check_scan(t, group, fill_random(test_host(t, totals[i], UPSW_I32), i), UPSW_I32,
                       UPSW_SUM, (i + how) % 2 ? UPSW_EXCLUSIVE : 0, how);
    upsw_mpi_destroy(group);
}

/* Floats get items whose sums and products are exact in any order. */
static upsw_array items_for(test *t, upsw_type type, upsw_op op)
{
    upsw_array items = test_host(t, 41, type);
    if (!upsw_is_float(type))
        return op == UPSW_PRODUCT ? fill_between(items, type, 1, 3) : fill_random(items, type);
    return op == UPSW_PRODUCT ? fill_between(items, type, 1, 2) : fill_between(items, type, -9, 99);
}

static void scans_each_type(test *t)
{
    upsw_mpi_group *group = open_group(t);
    for (upsw_type type = 0; type < UPSW_TYPE_COUNT; type++) {
        check_scan(t, group, items_for(t, type, UPSW_SUM), upsw_wider_sum(type), UPSW_SUM, 0,
                   AT_RANDOM);
        for (upsw_op op = UPSW_SUM; op <= UPSW_MAX && !upsw_is_half(type); op++)
            check_scan(t, group, items_for(t, type, op), type, op, type % 2 ? UPSW_EXCLUSIVE : 0,
                       (type + op) % SPREAD_COUNT);
    }
    upsw_mpi_destroy(group);
}

static void carries_nan_and_first_zero(test *t)
{
    upsw_mpi_group *group = open_group(t);
    for (upsw_op op = UPSW_MIN; op <= UPSW_MAX; op++) {
        check_scan(t, group, ITEMS(float, 2, NAN, 1, 3, 0, 4), UPSW_F32, op, 0, EVENLY);
        check_scan(t, group, ITEMS(double, -0.0, 0, 0, 0, 0, 0), UPSW_F64, op, 0, EVENLY);
        check_scan(t, group, ITEMS(double, 0, -0.0, -0.0, -0.0, -0.0), UPSW_F64, op, 0, EVENLY);
    }
    upsw_mpi_destroy(group);
}

/* A rank's own product overflows or underflows, and the running one does not. */
static void multiplies_out_of_range(test *t)
{
    upsw_mpi_group *group = open_group(t);
    const double big = 0x1p600, small = 0x1p-600;
    check_scan(t, group, ITEMS(double, 0, 1, big, big, big, big, 2, 3), UPSW_F64, UPSW_PRODUCT, 0,
               EVENLY);
    check_scan(t, group, ITEMS(double, 1, small, big, big, small, small, big, 3), UPSW_F64,
               UPSW_PRODUCT, UPSW_EXCLUSIVE, EVENLY);
    check_scan(t, group, ITEMS(float, 1, 0x1p90f, 0x1p-90f, 0x1p-90f, 5, 0x1p90f), UPSW_F32,
               UPSW_PRODUCT, 0, EVENLY);
    upsw_mpi_destroy(group);
}

static void repeats_float_sums(test *t)
{
    upsw_mpi_group *group = open_group(t);
    upsw_array whole = fill_random(test_host(t, 50000, UPSW_F32), 1);
    upsw_array wanted = test_host(t, whole.count, UPSW_F32);
    reference_scan(NULL, whole, wanted, UPSW_SUM, 0);
    upsw_array in = test_input(t, own_items(whole, AT_RANDOM), 0), outs[2];
    for (int i = 0; i < 2; i++) {
        outs[i] = test_output(t, in.count, in.type, 0);
        CHECK_ALL_OK(t, group, upsw_mpi_scan(group, in, outs[i], UPSW_SUM, 0));
    }
    CHECK_CLOSE(t, outs[0], own_items(wanted, AT_RANDOM), 1e-4);
    CHECK_SAME(t, outs[1], test_download(t, outs[0]));
    upsw_mpi_destroy(group);
}

typedef enum { NONZERO, OVER_ONE, MASKED, RULE_COUNT } rule_choice;

static void check_selection(test *t, upsw_mpi_group *group, upsw_array whole, rule_choice choice,
                            spread how)
{
    test_context(t, "%zu %s, rule %d, spread %d", whole.count, upsw_type_name(whole.type), choice,
                 how);
    upsw_array keep = fill_between(test_host(t, whole.count, UPSW_U8), 5, 0, 1);
    upsw_scalar value = upsw_int(choice == OVER_ONE);
    upsw_convert(&value, whole.type);
    if (choice != MASKED)
        reference_mark_if(whole, choice == NONZERO ? ~IS_EQUAL : IS_GREATER, value, keep.data);
    upsw_array wanted = test_host(t, whole.count, whole.type);
    upsw_mpi_part part = part_of(whole.count, how), kept = {0};
    size_t first = reference_select(upsw_slice(whole, 0, part.first), keep.data, false, wanted);
    size_t end =
        reference_select(upsw_slice(whole, 0, part.first + part.count), keep.data, false, wanted);
    size_t total = reference_select(whole, keep.data, false, wanted);

    upsw_array in = test_input(t, own_items(whole, how), 0);
    upsw_array out = how == EVENLY ? in : test_output(t, in.count, in.type, 1);
    upsw_rule rule = choice == MASKED ? upsw_keep_masked(test_input(t, own_items(keep, how), 0))
                                      : upsw_keep_if(UPSW_GREATER, value);
    CHECK_ALL_OK(t, group,
                 choice == NONZERO ? upsw_mpi_compact(group, in, out, &kept)
                                   : upsw_mpi_select(group, rule, in, out, &kept));
    CHECK(t, kept.first == first && kept.count == end - first && kept.total == total);
    CHECK_SAME(t, upsw_slice(out, 0, end - first), upsw_slice(wanted, first, end - first));
    test_release(t);
}

static void selects(test *t)
{
    upsw_mpi_group *group = open_group(t);
    int turn = 0;
    for (size_t i = 0; i < sizeof totals / sizeof *totals; i++)
        for (spread how = 0; how < SPREAD_COUNT; how++, turn++)
            check_selection(t, group,
                            fill_awkward(test_host(t, totals[i], turn % UPSW_TYPE_COUNT), turn),
                            turn % RULE_COUNT, how);
    check_selection(t, group, ITEMS(int32_t, 0, 0, 0, 0, 0, 0), NONZERO, EVENLY);
    upsw_mpi_destroy(group);
}

/* The caller's receive would take any message that the library sent on the caller's communicator.
 */
static void keeps_to_its_communicator(test *t)
{
    MPI_Comm half;
    MPI_Request request;
    int rank, letter = 0, arrived;
    MPI_Comm_split(MPI_COMM_WORLD, own_rank % 2, own_rank, &half);
    MPI_Comm_rank(half, &rank);
    MPI_Irecv(&letter, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, half, &request);

    upsw_mpi_group *group = NULL;
    upsw_array ones = test_input(t, ITEMS(int32_t, 1, 1), 0), sorted;
    CHECK_ALL_OK(t, group, upsw_mpi_create(t->ctx, &group, half));
    CHECK_ALL_OK(t, group, upsw_mpi_sort(group, ones, &sorted, 0));
    CHECK_ALL_OK(t, group, upsw_mpi_scan(group, sorted, sorted, UPSW_SUM, 0));
    CHECK_SAME(t, sorted, ITEMS(int32_t, 2 * rank + 1, 2 * rank + 2));
    upsw_free(t->ctx, sorted);
    upsw_mpi_destroy(group);

    MPI_Test(&request, &arrived, MPI_STATUS_IGNORE);
    if (CHECK(t, !arrived))
        MPI_Cancel(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Comm_free(&half);
}

const test_case scan_cases[] = {
    {"scan: a rank's product is out of range", multiplies_out_of_range},
    {"scan: any counts on any ranks", scans_any_spread},
    {"scan: each type and operator", scans_each_type},
    {"scan: min and max carry NaN, and the first of two zeros", carries_nan_and_first_zero},
    {"scan: float sums are close, and repeat", repeats_float_sums},
    {"selection: each rule, and the kept items' places", selects},
    {"a group keeps to its own copy of a communicator", keeps_to_its_communicator},
    {NULL},
};
