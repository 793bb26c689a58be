/* The random choices that all families of calls share. */
#include "call.h"
#include "project3-sort/app/distributions.h"
#include "segmented-scan-demo/tests/cases.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { GUARD_BYTES = 256, LINE_BYTES = 128 };

uint64_t draw_below(call *c, uint64_t choices)
{
    return random_word(0, c->key + c->draws++) % choices;
}

static size_t draw_between(call *c, size_t least, size_t most)
{
    double share = random_real(0, c->key + c->draws++);
    return (size_t)((double)least * pow((double)(most + 1) / (double)least, share));
}

size_t draw_up_to(call *c, size_t most)
{
    return draw_between(c, 1, most ? most : 1);
}

/* The reference's time goes with the mean count, so few are large. Many lie next to a multiple of
 * a warp, a tile or a sort's window. */
static size_t draw_count(call *c, size_t largest)
{
    const size_t edges[] = {32, 256, 512, 1024, 4096, 8064, 8192, 9216, 10240, 16384};
    const size_t small = 1 << 13, medium = 1 << 18, large = 1 << 23;
    size_t count = one_in(c, 300)  ? draw_between(c, medium, large)
                   : one_in(c, 10) ? draw_between(c, small, medium)
                   : one_in(c, 3)  ? draw_below(c, small)
                                   : draw_up_to(c, small) - 1;
    size_t edge = edges[draw_below(c, sizeof edges / sizeof *edges)];
    if (one_in(c, 3) && count > edge / 4)
        count = (count + edge - 1) / edge * edge + draw_below(c, 3) - 1;
    return count % (largest + 1);
}

call draw_call(test *t, uint64_t key, uint64_t data_seed, size_t largest)
{
    /* Those with more forms come more often. */
    static const family *const families[] = {
        &scans,      &scans,      &scans,    &segmented_scans, &segmented_scans, &segmented_scans,
        &selections, &selections, &sorts,    &sorts,           &sorts,           &sorts,
        &selections, &gathers,    &merges,   &run_lengths,     &key_offsets,     &host_sorts,
        &flocks,     &records,    &records,  &recurrences,     &recurrences,     &by_ids,
        &by_ids,     &nths,       &searches, &neighbour_lists, &gradients};
    call c = {t, key, .data_seed = data_seed, .bytes = GUARD_BYTES};
    c.family = families[draw_below(&c, sizeof families / sizeof families[0])];
    c.count = draw_count(&c, largest);
    test_context(t, "%s", c.family->name);
    c.family->draw(&c);
    return c;
}

void describe(call *c, const char *format, ...)
{
    size_t used = strlen(c->t->context);
    va_list values;
    va_start(values, format);
    vsnprintf(c->t->context + used, sizeof c->t->context - used, format, values);
    va_end(values);
}

upsw_type draw_integer_type(call *c, upsw_type least, size_t highest)
{
    while (upsw_highest(least).u64 < highest)
        least++;
    return least + draw_below(c, UPSW_U64 + 1 - least);
}

upsw_array draw_items(call *c, size_t count, upsw_type type, uint64_t seed)
{
    upsw_array items = test_host(c->t, count, type);
    size_t known = 0;
    while (distributions[known].name)
        known++;
    size_t pick = random_word(0, seed) % (known + 6);
    if (pick < known)
        distributions[pick].fill(items, seed);
    else if (pick % 2)
        fill_awkward(items, seed);
    else
        fill_random(upsw_view(items.data, upsw_bytes(items), UPSW_U8), seed);
    return items;
}

size_t draw_width(call *c)
{
    c->record_size = one_in(c, 3) ? 1 : draw_up_to(c, one_in(c, 4) ? c->count : 70);
    c->count /= c->record_size;
    describe(c, ", width %zu", c->record_size);
    return c->record_size;
}

size_t draw_segments(call *c, upsw_segment_kind kind)
{
    if (kind == UPSW_BY_COUNT) { /* it is data, and so changes when a graph is replayed */
        const uint64_t word = random_word(c->data_seed, 1);
        const upsw_array count = add_input(c, MARKS, test_host(c->t, 1, UPSW_U64));
        store_whole(count, 0,
                    (int64_t)(word % 4 ? word / 4 % (c->count + 1) : c->count * (word / 4 % 2)));
        c->segments = upsw_by_count(count.data);
        return 1;
    }
    size_t length = draw_up_to(c, c->count);
    if (kind == UPSW_BY_ROWS) {
        describe(c, ", rows of %zu", length);
        c->count -= c->count % length;
        c->segments = upsw_by_rows(length);
        return c->count / length;
    }
    size_t mean = one_in(c, 4) ? MIXED_LENGTHS : length;
    upsw_array cuts = random_cuts(c->t, c->count, mean, c->key);
    if (kind == UPSW_BY_OFFSETS && one_in(c, 3))
        cuts = with_empty_segments(c->t, cuts, draw_up_to(c, 3000));
    upsw_type type = kind == UPSW_BY_HEADS
                         ? draw_below(c, UPSW_U8 + 1)
                         : draw_integer_type(c, kind == UPSW_BY_KEYS ? UPSW_I8 : UPSW_I32, 0);
    describe(c, ", %zu segments of kind %d", cuts.count - 1, kind);
    c->segments = segments_at(c->t, cuts, (marking){kind, type});
    add_input(c, MARKS, c->segments.array);
    return cuts.count - 1;
}

upsw_segments placed_segments(const call *c, const upsw_array *arrays)
{
    return (upsw_segments){c->segments.kind, arrays[MARKS], c->segments.row_length};
}

upsw_array add_input(call *c, role which, upsw_array items)
{
    size_t size = upsw_type_size(items.type);
    size_t skew = one_in(c, 2) ? 0 : draw_below(c, LINE_BYTES / size);
    describe(c, ", %s[%zu]+%zu", upsw_type_name(items.type), items.count, skew);
    c->operands[which] = (operand){items, c->bytes + skew * size};
    c->bytes += ((skew * size + upsw_bytes(items)) / GUARD_BYTES + 2) * GUARD_BYTES;
    return items;
}

upsw_array add_output(call *c, role which, size_t count, upsw_type type)
{
    return add_input(c, which, test_host(c->t, count, type));
}

upsw_array add_output_over(call *c, role which, size_t count, role input)
{
    operand *in = &c->operands[input];
    describe(c, ", in place");
    upsw_array items = test_host(c->t, count, in->items.type);
    memcpy(items.data, in->items.data, upsw_bytes(in->items));
    in->overwritten = true;
    c->operands[which] = (operand){items, in->start};
    return items;
}

upsw_array add_output_maybe_over(call *c, role which, size_t count, role input)
{
    return one_in(c, 3) ? add_output_over(c, which, count, input)
                        : add_output(c, which, count, c->operands[input].items.type);
}
