/* Combining items on the CPU in the 64-bit type of their kind, so that one loop serves all widths.
 * An integer wraps, and a float is rounded, only when a result is narrowed again. */
#pragma once

#include "cpu_chunks.h"

/* Every minimum and maximum is a maximum, once the bits in `flip` are flipped. */
typedef enum {
    WIDE_INTEGER_SUM,
    WIDE_INTEGER_PRODUCT,
    WIDE_INTEGER_MAX,
    WIDE_SUM,
    WIDE_PRODUCT, /* its running values have exponents beside them: see scaled.h */
    WIDE_MAX
} wide_kind;

typedef struct {
    wide_kind kind;
    uint64_t flip;
    upsw_wide_item identity;
} wide_op;

static inline wide_op wide_op_of(upsw_op op, upsw_type type)
{
    const bool real = upsw_is_float(type), extreme = op == UPSW_MIN || op == UPSW_MAX;
    const uint64_t sign = UINT64_C(1) << 63;
    wide_op wide = {(real ? WIDE_SUM : WIDE_INTEGER_SUM) + (extreme ? 2 : op == UPSW_PRODUCT)};
    wide.identity.u64 = real && op == UPSW_SUM ? sign : upsw_identity(op, upsw_widened(type)).u64;
    if (extreme)
        wide.flip = real ? (op == UPSW_MIN ? sign : 0) : wide.identity.u64;
    return wide;
}

/* Combines a running value with a later one. Only a product of floats uses the exponents. */
UPSW_INLINE void wide_absorb(wide_kind kind, uint64_t flip, upsw_wide_item *value,
                             int64_t *exponent, upsw_wide_item later, int64_t later_exponent)
{
    const upsw_wide_item a = {.u64 = value->u64 ^ flip}, b = {.u64 = later.u64 ^ flip};
    if (kind == WIDE_INTEGER_SUM) {
        value->u64 += later.u64;
    } else if (kind == WIDE_INTEGER_PRODUCT) {
        value->u64 *= later.u64;
    } else if (kind == WIDE_INTEGER_MAX) {
        value->u64 = a.u64 >= b.u64 ? value->u64 : later.u64;
    } else if (kind == WIDE_SUM) {
        value->f64 += later.f64;
    } else if (kind == WIDE_MAX) {
        value->u64 = (a.f64 >= b.f64) | isnan(a.f64) ? value->u64 : later.u64;
    } else {
        const upsw_scaled product = upsw_scaled_times((upsw_scaled){value->f64, *exponent},
                                                      (upsw_scaled){later.f64, later_exponent});
        value->f64 = product.fraction;
        *exponent = product.exponent;
    }
}

UPSW_INLINE upsw_wide_item wide_result(wide_kind kind, upsw_wide_item value,
                                       const int64_t *exponent)
{
    if (kind == WIDE_PRODUCT)
        value.f64 = upsw_unscaled((upsw_scaled){value.f64, *exponent});
    return value;
}

/* Calls function(kind, ...) with `kind` as a constant. */
#define WITH_WIDE_KIND(kind, function, ...)                                                        \
    ((kind) == WIDE_INTEGER_SUM       ? function(WIDE_INTEGER_SUM, __VA_ARGS__)                    \
     : (kind) == WIDE_INTEGER_PRODUCT ? function(WIDE_INTEGER_PRODUCT, __VA_ARGS__)                \
     : (kind) == WIDE_INTEGER_MAX     ? function(WIDE_INTEGER_MAX, __VA_ARGS__)                    \
     : (kind) == WIDE_SUM             ? function(WIDE_SUM, __VA_ARGS__)                            \
     : (kind) == WIDE_PRODUCT         ? function(WIDE_PRODUCT, __VA_ARGS__)                        \
                                      : function(WIDE_MAX, __VA_ARGS__))

/* Out of line, and with AVX2 where the CPU has it: `count` items from `first` on, each way. */
void upsw_read_wide(upsw_array from, size_t first, size_t count, upsw_wide_item *wide);
void upsw_write_wide(const upsw_wide_item *wide, upsw_array to, size_t first, size_t count);
