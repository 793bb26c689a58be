/* Items of any type to and from the 64-bit type of their kind. */
#include "cpu_wide.h"

UPSW_INLINE void narrow(const upsw_wide_item *restrict wide, upsw_array items)
{
    switch (items.type) {
#define NARROW(enumerator, name, ctype, member, widened)                                           \
    case enumerator:                                                                               \
        for (size_t i = 0; i < items.count; i++)                                                   \
            ((ctype *)items.data)[i] = (ctype)wide[i].member;                                      \
        break;
        UPSW_FOR_EACH_C_TYPE(NARROW)
#undef NARROW
    default:
        for (size_t i = 0; i < items.count; i++)
            ((uint16_t *)items.data)[i] = upsw_to_half(items.type, wide[i].f64);
    }
}

UPSW_AVX2 static void widen_avx2(upsw_array items, upsw_wide_item *wide)
{
    upsw_widen(items, wide);
}

UPSW_AVX2 static void narrow_avx2(const upsw_wide_item *wide, upsw_array items)
{
    narrow(wide, items);
}

void upsw_read_wide(upsw_array from, size_t first, size_t count, upsw_wide_item *wide)
{
    if (UPSW_HAS_AVX2)
        widen_avx2(upsw_slice(from, first, count), wide);
    else
        upsw_widen(upsw_slice(from, first, count), wide);
}

void upsw_write_wide(const upsw_wide_item *wide, upsw_array to, size_t first, size_t count)
{
    if (UPSW_HAS_AVX2)
        narrow_avx2(wide, upsw_slice(to, first, count));
    else
        narrow(wide, upsw_slice(to, first, count));
}
