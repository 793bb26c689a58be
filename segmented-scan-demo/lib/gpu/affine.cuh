// The operator that makes a scan a recurrence. A stretch of items is a map from x to
// factor * x + term, and two such maps compose into a third.
#pragma once

#include "common/lib/gpu/with_operator.cuh"

namespace upsw
{

// The factor is fraction * 2^exponent: a long product of factors would overflow or underflow, and
// an infinite one would turn a zero into NaN.
#pragma pack(push, 4)
template <class T>
struct affine {
    T fraction, term;
    int exponent;

    __device__ T of(T x) const { return ldexp(fraction * x, exponent) + term; }

    // The map of a stretch whose factors `for_factors` hands to a function, and that takes 0 to
    // `term`. Their plain product serves unless it strays far.
    template <class ForFactors>
    __device__ static affine from(T term, ForFactors for_factors)
    {
        affine map = {1, term, 0};
        T least = 1, most = 1;
        for_factors([&](T factor) {
            map.fraction *= factor;
            least = fmin(least, fabs(map.fraction));
            most = fmax(most, fabs(map.fraction));
        });
        if (!(least > T(0x1p-120) && most < T(0x1p120))) {
            map.fraction = 1;
            for_factors([&](T factor) {
                int bits;
                map.fraction *= frexp(factor, &bits); // a hundred of these cannot underflow
                map.exponent += bits;
            });
        }
        return map.normalised();
    }

    __device__ affine normalised() const
    {
        const int far = 1 << 29; // beyond any float, with room to add two
        int bits;
        const T whole = frexp(fraction, &bits);
        return {whole, term, max(-far, min(exponent + bits, far))};
    }
};
#pragma pack(pop)

template <class T>
struct composition {
    __device__ affine<T> identity() const { return {1, -T(0), 0}; }
    __device__ affine<T> operator()(affine<T> earlier, affine<T> later) const
    {
        return affine<T>{earlier.fraction * later.fraction, later.of(earlier.term),
                         earlier.exponent + later.exponent}
            .normalised();
    }
};

// Calls `function` with a zero of a float type.
template <class Function>
upsw_status with_float(upsw_type type, Function function)
{
    if (upsw_is_half(type))
        return type == UPSW_F16 ? function(half_float<UPSW_F16>())
                                : function(half_float<UPSW_BF16>());
    return type == UPSW_F32 ? function(float()) : function(double());
}

} // namespace upsw
