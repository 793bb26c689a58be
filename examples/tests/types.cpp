// UPSW_ARRAY's types in C++, which are checked as this file compiles.
#include <upsweep/core.h>

template <class T>
constexpr bool is(upsw_type type)
{
    return UPSW_TYPE_OF(*(const T *)nullptr) == type;
}

static_assert(is<int8_t>(UPSW_I8) && is<uint8_t>(UPSW_U8) && is<bool>(UPSW_U8));
static_assert(is<int16_t>(UPSW_I16) && is<uint16_t>(UPSW_U16) && is<char16_t>(UPSW_U16));
static_assert(is<int32_t>(UPSW_I32) && is<uint32_t>(UPSW_U32));
static_assert(is<long long>(UPSW_I64) && is<uint64_t>(UPSW_U64));
static_assert(is<float>(UPSW_F32) && is<double>(UPSW_F64));

#ifdef __STDCPP_FLOAT16_T__
#include <stdfloat>
static_assert(is<std::float16_t>(UPSW_F16) && is<std::bfloat16_t>(UPSW_BF16));
static_assert(is<std::float32_t>(UPSW_F32) && is<std::float64_t>(UPSW_F64));
#elif defined(__FLT16_MAX__) && !defined(__clang__)
// An older GCC has the type, but its library lacks the traits.
template <>
struct std::is_floating_point<_Float16> : std::true_type {
};
template <>
struct std::numeric_limits<_Float16> {
    static constexpr int digits = __FLT16_MANT_DIG__;
};
static_assert(is<_Float16>(UPSW_F16));
#endif
