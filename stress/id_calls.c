/* The calls on ids. */
#include "call.h"
#include "common/reference/ids.h"

#include <upsweep/sort.h>

enum { REDUCE, COUNT, GROUP };

/* Even, skewed, ascending or all one; with some left out, and now and then one that is too large.
 */
static upsw_array draw_ids(call *c, size_t groups)
{
    upsw_type type = draw_integer_type(c, UPSW_I8, groups);
    type -= groups == 0 && !upsw_is_signed_integer(type);
    const upsw_array ids = test_host(c->t, c->count, type);
    for (size_t i = 0; i < ids.count; i++) {
        const double even = random_real(c->data_seed, i);
        const double shares[] = {even, pow(even, 8), (double)i / (double)ids.count, 0.5};
        const uint64_t word = random_word(c->data_seed + 1, i);
        const bool left_out = groups == 0 || (upsw_is_signed_integer(type) && word % 16 == 0);
        store_whole(ids, i,
                    left_out ? -1 - (int64_t)(word >> 57)
                             : (int64_t)(shares[c->data_seed % 4] * (double)groups));
    }
    if (ids.count > 0 && one_in(c, 10)) {
        store_whole(ids, draw_below(c, ids.count), (int64_t)groups);
        c->verdict = UPSW_INVALID_ARGUMENT;
    }
    return add_input(c, MARKS, ids);
}

static void draw_by_id(call *c)
{
    c->form = one_in(c, 2) ? REDUCE : COUNT + draw_below(c, 2);
    const size_t width = c->form == REDUCE ? draw_width(c) : 1;
    const size_t groups = c->k =
        draw_up_to(c, one_in(c, 4) ? 200000 / width : 2 * c->count + 2) - 1;
    describe(c, ", form %u, %zu groups", c->form, groups);
    const upsw_array ids = draw_ids(c, groups);
    const upsw_type counter = draw_integer_type(c, UPSW_I32, c->count);
    if (c->form == COUNT) {
        reference_count_ids(ids, add_output(c, OUT, groups, counter));
    } else if (c->form == GROUP) {
        const upsw_array order =
            add_output(c, OUT, c->count, draw_integer_type(c, UPSW_I8, c->count));
        reference_group(ids, groups, order,
                        add_output(c, SECOND_OUT, groups + 1 + one_in(c, 2), counter));
    } else {
        const upsw_type type = draw_below(c, UPSW_TYPE_COUNT);
        c->op = one_in(c, 2) ? UPSW_SUM : draw_below(c, last_operator(type) + 1);
        describe(c, ", op %d", c->op);
        c->count *= width;
        const upsw_array in = add_input(c, IN, draw_operands(c, c->count, type, c->data_seed));
        const bool widens = c->op == UPSW_SUM && one_in(c, 3);
        reference_reduce_by_id(
            ids, width, in,
            add_output(c, OUT, groups * width, widens ? upsw_wider_sum(type) : type), c->op);
    }
}

static upsw_status run_by_id(upsw_context *ctx, call *c, const upsw_array *a)
{
    if (c->form == REDUCE)
        return upsw_reduce_by_id(ctx, a[MARKS], c->record_size, a[IN], a[OUT], c->op);
    return c->form == COUNT ? upsw_count_ids(ctx, a[MARKS], a[OUT])
                            : upsw_group(ctx, a[MARKS], c->k, a[OUT], a[SECOND_OUT]);
}

const family by_ids = {"ids", draw_by_id, run_by_id};
