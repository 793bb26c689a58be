/* Making, filling, comparing and showing arrays. */
#include "arrays.h"
#include "common/cli/program.h"
#include "gpu.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#if !UPSW_WITH_CUDA
const gpu_tools gpu;
#endif

enum { WORTH_THREADS = 1 << 20 };

upsw_array host_array(size_t count, upsw_type type)
{
    void *memory;
    const size_t cache_line = 64, size = upsw_type_size(type);
    if (count > PTRDIFF_MAX / size || posix_memalign(&memory, cache_line, count * size + 1) != 0)
        quit(EXIT_FAILED, "no host memory for %zu items of %s", count, upsw_type_name(type));
    if (count * size >= 4 << 20) { /* as NumPy does: huge pages are far quicker to fault in */
        size_t skip = -(uintptr_t)memory % (size_t)getpagesize();
        madvise((char *)memory + skip, count * size - skip, MADV_HUGEPAGE);
    }
    return upsw_view(memory, count, type);
}

upsw_array upload(upsw_context *ctx, upsw_array host_items)
{
    upsw_array copy;
    must(ctx, upsw_alloc(ctx, &copy, host_items.count, host_items.type));
    must(ctx, upsw_copy(ctx, host_items, copy));
    return copy;
}

upsw_array download(upsw_context *ctx, upsw_array array)
{
    upsw_array copy = host_array(array.count, array.type);
    must(ctx, upsw_copy(ctx, array, copy));
    return copy;
}

void poison(upsw_context *ctx, upsw_array array)
{
    if (array.count == 0)
        return;
    if (upsw_backend_of(ctx) == UPSW_CUDA)
        gpu.fill(ctx, array.data, POISON, upsw_bytes(array));
    else
        memset(array.data, POISON, upsw_bytes(array));
}

upsw_array fill_random(upsw_array array, uint64_t seed)
{
    bool real = upsw_is_float(array.type);
#pragma omp parallel for if (array.count >= WORTH_THREADS)
    for (size_t i = 0; i < array.count; i++)
        upsw_store(array, i,
                   real ? (upsw_scalar){.f64 = random_real(seed, i)}
                        : (upsw_scalar){.u64 = random_word(seed, i)});
    return array;
}

upsw_array fill_between(upsw_array array, uint64_t seed, int64_t least, int64_t most)
{
    double choices = (double)(most - least + 1);
#pragma omp parallel for if (array.count >= WORTH_THREADS)
    for (size_t i = 0; i < array.count; i++)
        store_whole(array, i, least + (int64_t)(random_real(seed, i) * choices));
    return array;
}

upsw_array fill_awkward(upsw_array array, uint64_t seed)
{
    const double tiny = upsw_is_half(array.type) ? upsw_from_half(array.type, 1)
                        : array.type == UPSW_F32 ? 0x1p-149
                                                 : 0x1p-1074;
    const double reals[] = {0.0, -0.0, 1, -1, 2.5, tiny, -tiny, INFINITY, -INFINITY, NAN, -NAN};
    const uint64_t low = upsw_lowest(array.type).u64, high = upsw_highest(array.type).u64;
    const uint64_t wholes[] = {0, 0, 1, UINT64_MAX, 2, 3, high / 2, low, low + 1, high - 1, high};
    for (size_t i = 0; i < array.count; i++) {
        size_t pick = random_word(seed, i) % (sizeof reals / sizeof *reals);
        upsw_store(array, i,
                   upsw_is_float(array.type) ? upsw_real(reals[pick]) : upsw_uint(wholes[pick]));
    }
    return array;
}

size_t first_difference(upsw_array got, upsw_array wanted, double tolerance)
{
    size_t size = upsw_type_size(got.type), first = got.count;
    bool exact = tolerance == 0 || !upsw_is_float(got.type);
    if (exact && (got.count == 0 || memcmp(got.data, wanted.data, upsw_bytes(got)) == 0))
        return first;
#pragma omp parallel for reduction(min : first) if (got.count >= WORTH_THREADS)
    for (size_t i = 0; i < got.count; i++) {
        double a = upsw_load(got, i).f64, b = upsw_load(wanted, i).f64;
        bool same =
            exact ? memcmp((char *)got.data + i * size, (char *)wanted.data + i * size, size) == 0
                  : fabs(a - b) <= tolerance * fabs(b);
        if (!same && i < first)
            first = i;
    }
    return first;
}

short_text text_of(const char *format, ...)
{
    short_text result;
    va_list values;
    va_start(values, format);
    vsnprintf(result.text, sizeof result.text, format, values);
    va_end(values);
    return result;
}

short_text item_text(upsw_array host_items, size_t index)
{
    upsw_scalar item = upsw_load(host_items, index);
    return item.type == UPSW_F64   ? text_of("%.*g", host_items.type == UPSW_F32 ? 9 : 17, item.f64)
           : item.type == UPSW_I64 ? text_of("%" PRId64, item.i64)
                                   : text_of("%" PRIu64, item.u64);
}

short_text ends_text(upsw_array host_items)
{
    const size_t head = 5, tail = 2;
    short_text shown = {""};
    for (size_t i = 0; i < host_items.count; i++) {
        if (i == head && host_items.count > head + tail) {
            shown = text_of("%s ...", shown.text);
            i = host_items.count - tail;
        }
        shown = text_of("%s%s%s", shown.text, i ? " " : "", item_text(host_items, i).text);
    }
    return text_of("[%s]", shown.text);
}

upsw_array fill_swinging(upsw_array items, size_t spacing)
{
    const double big = items.type == UPSW_F32 ? 0x1p120 : 0x1p1000;
    const double swings[] = {1 / big, big, big, 1 / big};
    for (size_t i = 0; i < items.count; i++) {
        double size = i % spacing ? 1 : swings[i / spacing % 4];
        upsw_store(items, i, upsw_real(random_word(spacing, i) & 1 ? size : -size));
    }
    return items;
}
