/* Making and checking arrays that repeat. */
#include "large.h"
#include "arrays.h"
#include "gpu.h"

#include <stdio.h>
#include <unistd.h>

bool test_has_room(test *t, size_t count, double bytes_each)
{
    const double host_share = 0.75; /* the rest is left to the system */
    const double needed = (double)count * bytes_each;
    const double room = t->backend == UPSW_CUDA ? (double)gpu.facts().free_bytes
                                                : host_share * (double)sysconf(_SC_PHYS_PAGES) *
                                                      (double)sysconf(_SC_PAGESIZE);
    if (needed > room)
        snprintf(t->skipped, sizeof t->skipped, " (needs %.1f GiB, and has %.1f)", needed / 0x1p30,
                 room / 0x1p30);
    return needed <= room;
}

static upsw_array first_items(upsw_array array, size_t most)
{
    return upsw_slice(array, 0, array.count < most ? array.count : most);
}

upsw_array fill_repeating(test *t, upsw_array array, upsw_array period)
{
    period = first_items(period, array.count);
    must(t->ctx, upsw_copy(t->ctx, period, first_items(array, period.count)));
    for (size_t done = period.count; done < array.count; done *= 2) {
        upsw_array next = first_items(upsw_slice(array, done, array.count - done), done);
        must(t->ctx, upsw_copy(t->ctx, first_items(array, next.count), next));
    }
    return array;
}

upsw_array test_repeating(test *t, upsw_array period, size_t times)
{
    return fill_repeating(t, test_output(t, period.count * times, period.type, 0), period);
}

/* As gpu.first_misfit. */
static size_t first_misfit(upsw_array items, size_t period, uint64_t rise)
{
    const uint64_t mask = UINT64_MAX >> (64 - 8 * upsw_type_size(items.type));
    size_t first = items.count;
#pragma omp parallel for reduction(min : first)
    for (size_t i = period; i < items.count; i++)
        if (((upsw_load(items, i - period).u64 + rise) ^ upsw_load(items, i).u64) & mask)
            first = i < first ? i : first;
    return first;
}

bool check_repeats(test *t, upsw_array got, upsw_array period, uint64_t rise, const char *what,
                   const char *file, int line)
{
    period = first_items(period, got.count);
    if (!check_items(t, first_items(got, period.count), period, 0, what, file, line))
        return false;
    size_t at = t->backend == UPSW_CUDA ? gpu.first_misfit(t->ctx, got, period.count, rise)
                                        : first_misfit(got, period.count, rise);
    return check_that(t, at == got.count,
                      text_of("item %zu of %.80s breaks its pattern", at, what).text, file, line);
}
