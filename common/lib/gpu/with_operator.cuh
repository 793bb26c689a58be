// Picks a kernel's types and operator. Kernels are compiled for a width, not a type: signed and
// unsigned integers share a sum, and every minimum and maximum of a width is one kernel.
#pragma once

#include "common/lib/scaled.h"
#include "common/lib/types.h"

#include <upsweep/device/operators.cuh>
#include <utility>
#ifdef __CUDACC__
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#endif

namespace upsw
{

// An f16 or a bf16. It converts to and from a float, which is all that a kernel asks of an item.
template <upsw_type Type>
struct half_float {
    uint16_t bits;

    half_float() = default;
    __host__ __device__ half_float(float value)
    {
#ifdef __CUDA_ARCH__
        bits = Type == UPSW_F16 ? __half_as_ushort(__float2half_rn(value))
                                : __bfloat16_as_ushort(__float2bfloat16_rn(value));
#else
        bits = upsw_to_half(Type, value);
#endif
    }
    __host__ __device__ operator float() const
    {
#ifdef __CUDA_ARCH__
        return Type == UPSW_F16 ? __half2float(__ushort_as_half(bits))
                                : __bfloat162float(__ushort_as_bfloat16(bits));
#else
        return upsw_from_half(Type, bits);
#endif
    }
};

// A product of f32 or f64, which converts to and from those as a half_float does.
struct scaled_float {
    upsw_scaled scaled;

    scaled_float() = default;
    __host__ __device__ scaled_float(upsw_scaled scaled) : scaled(scaled) {}
    __host__ __device__ scaled_float(double value) : scaled(upsw_scaled_of(value)) {}
    __host__ __device__ operator double() const { return upsw_unscaled(scaled); }
};

struct scaled_product {
    __device__ scaled_float identity() const { return 1.0; }
    __device__ scaled_float operator()(scaled_float earlier, scaled_float later) const
    {
        return upsw_scaled_times(earlier.scaled, later.scaled);
    }
};

// Narrow items are combined in 32 bits, the width of a register, and cut back when written.
template <class T>
using register_for =
    std::conditional_t<sizeof(T) < 4, std::conditional_t<std::is_integral_v<T>, uint32_t, float>,
                       T>;

// The type that an operator combines.
template <class Op>
using value_for = decltype(std::declval<Op>().identity());

// A checked scalar of `type`, which Out stands for, as Op combines it.
template <class Out, class Op>
value_for<Op> value_of(upsw_scalar scalar, upsw_type type)
{
    return bit_cast<Out>((bits_of<Out>)upsw_bits_of(scalar, type));
}

template <class T, class Function>
upsw_status with_own_type(upsw_type type, upsw_op op, Function function)
{
    using Value = register_for<T>;
    using Product = std::conditional_t<std::is_floating_point_v<T>, scaled_product, product<Value>>;
    if (op == UPSW_SUM)
        return function(T(), T(), sum<Value>());
    if (op == UPSW_PRODUCT)
        return function(T(), T(), Product());

    // An integer's mask is the value that must lose to all others. Floats need only change sign.
    upsw_scalar flip = upsw_identity(op, type);
    if (upsw_is_float(type))
        flip = upsw_real(op == UPSW_MIN ? -0.0 : 0.0);
    return function(T(), T(), extreme<Value>{(bits_of<Value>)upsw_bits_of(flip, type)});
}

template <class T, class Function>
upsw_status with_input_type(upsw_type in, upsw_type out, upsw_op op, Function function)
{
    constexpr bool real = std::is_floating_point_v<T>;
    using Wide = std::conditional_t<real, double, uint64_t>;
    if constexpr (sizeof(T) < sizeof(Wide))
        if (out != in)
            return function(T(), Wide(), sum<Wide>());
    return with_own_type<std::conditional_t<real, T, bits_of<T>>>(in, op, function);
}

template <upsw_type Type, class Function>
upsw_status with_half(upsw_type in, upsw_type out, upsw_op op, Function function)
{
    if (out != in)
        return function(half_float<Type>(), float(), sum<float>());
    return function(half_float<Type>(), half_float<Type>(), sum<float>());
}

// Calls `function` with a zero of the input's type, one of the output's, and the operator.
template <class Function>
upsw_status with_operator(upsw_type in, upsw_type out, upsw_op op, Function function)
{
#define ENTRY(enumerator, name, ctype, ...) with_input_type<ctype, Function>,
    constexpr decltype(&with_input_type<float, Function>) by_type[] = {
        UPSW_FOR_EACH_C_TYPE(ENTRY) with_half<UPSW_F16, Function>, with_half<UPSW_BF16, Function>};
#undef ENTRY
    return by_type[in](in, out, op, function);
}

} // namespace upsw
