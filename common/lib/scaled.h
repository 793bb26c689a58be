/* A product of floats, with an exponent of its own.
 *
 * A scan multiplies stretches of items that a serial loop never takes alone. Their product may
 * overflow or underflow though no result does, and then a zero before it would become NaN. So
 * partial products are kept in this form, and only results are rounded to their type. */
#pragma once

#include "types.h"

#include <float.h>
#include <math.h>

/* It stands for fraction * 2^exponent. A zero, an infinity and a NaN have the exponent 0. */
typedef struct {
    double fraction;
    int64_t exponent;
} upsw_scaled;

UPSW_HOST_DEVICE static inline upsw_scaled upsw_scaled_of(double value)
{
    upsw_scaled scaled = {value, 0};
    return scaled;
}

UPSW_HOST_DEVICE static inline bool upsw_is_normal(double value)
{
    return fabs(value) >= DBL_MIN && fabs(value) <= DBL_MAX;
}

/* Out of line, so that kernels can still unroll their loops over the usual case. */
UPSW_HOST_DEVICE static __attribute__((noinline, unused)) upsw_scaled
upsw_rescaled_times(upsw_scaled a, upsw_scaled b)
{
    if (a.fraction == 0 || b.fraction == 0 || !isfinite(a.fraction) || !isfinite(b.fraction))
        return upsw_scaled_of(a.fraction * b.fraction);
    int a_bits, b_bits;
    const double fraction = frexp(a.fraction, &a_bits) * frexp(b.fraction, &b_bits);
    upsw_scaled both = {fraction, a.exponent + b.exponent + a_bits + b_bits};
    return both;
}

UPSW_HOST_DEVICE static inline upsw_scaled upsw_scaled_times(upsw_scaled a, upsw_scaled b)
{
    upsw_scaled both = {a.fraction * b.fraction, a.exponent + b.exponent};
    return upsw_is_normal(both.fraction) ? both : upsw_rescaled_times(a, b);
}

UPSW_HOST_DEVICE static inline double upsw_unscaled(upsw_scaled value)
{
    const int64_t beyond_any_fraction = 2200;
    if (value.exponent == 0)
        return value.fraction;
    if (value.exponent < -beyond_any_fraction || value.exponent > beyond_any_fraction)
        return copysign(value.exponent < 0 ? 0.0 : (double)INFINITY, value.fraction);
    return ldexp(value.fraction, (int)value.exponent);
}
