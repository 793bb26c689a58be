/* The one list of element types, and access to an item whose type is known only at run time. */
#pragma once

#include "half.h"

#ifdef __CUDACC__
#define UPSW_HOST_DEVICE __host__ __device__
#else
#define UPSW_HOST_DEVICE
#endif

/* X(enumerator, name, C type, member of upsw_scalar, enumerator of the 64-bit type of its kind) */
#define UPSW_FOR_EACH_C_TYPE(X)                                                                    \
    X(UPSW_I8, i8, int8_t, i64, UPSW_I64)                                                          \
    X(UPSW_U8, u8, uint8_t, u64, UPSW_U64)                                                         \
    X(UPSW_I16, i16, int16_t, i64, UPSW_I64)                                                       \
    X(UPSW_U16, u16, uint16_t, u64, UPSW_U64)                                                      \
    X(UPSW_I32, i32, int32_t, i64, UPSW_I64)                                                       \
    X(UPSW_U32, u32, uint32_t, u64, UPSW_U64)                                                      \
    X(UPSW_I64, i64, int64_t, i64, UPSW_I64)                                                       \
    X(UPSW_U64, u64, uint64_t, u64, UPSW_U64)                                                      \
    X(UPSW_F32, f32, float, f64, UPSW_F64)                                                         \
    X(UPSW_F64, f64, double, f64, UPSW_F64)

/* The halves follow. They are stored as bits, and their only arithmetic is a sum in f32. */
#define UPSW_FOR_EACH_TYPE(X)                                                                      \
    UPSW_FOR_EACH_C_TYPE(X)                                                                        \
    X(UPSW_F16, f16, uint16_t, f64, UPSW_F64)                                                      \
    X(UPSW_BF16, bf16, uint16_t, f64, UPSW_F64)

#define UPSW_C_TYPE_COUNT (UPSW_F64 + 1)
#define UPSW_TYPE_COUNT (UPSW_BF16 + 1)

#ifdef __cplusplus
extern "C" {
#endif

/* The 64-bit type of the same kind: signed, unsigned or float. */
upsw_type upsw_widened(upsw_type type);

/* The ends of a type's range; for floats, the infinities. */
upsw_scalar upsw_lowest(upsw_type type);
upsw_scalar upsw_highest(upsw_type type);

/* What an operator makes of no items. */
upsw_scalar upsw_identity(upsw_op op, upsw_type type);

/* Turns `*value` into a scalar of `type`'s kind that `type` holds. False if that would change an
 * integer's value; floats are rounded. */
bool upsw_convert(upsw_scalar *value, upsw_type type);

/* The bits of `value` as an item of `type`, in the low bytes. It must be of `type`'s kind. */
uint64_t upsw_bits_of(upsw_scalar value, upsw_type type);

#ifdef __cplusplus
}
#endif

static inline bool upsw_is_float(upsw_type type)
{
    return upsw_widened(type) == UPSW_F64;
}

static inline bool upsw_is_signed_integer(upsw_type type)
{
    return upsw_widened(type) == UPSW_I64;
}

/* The type that a sum may be written to besides its own. */
static inline upsw_type upsw_wider_sum(upsw_type type)
{
    return upsw_is_half(type) ? UPSW_F32 : upsw_widened(type);
}

/* The type in which results of `type` are combined. */
static inline upsw_type upsw_combined_as(upsw_type type)
{
    return upsw_is_half(type) ? UPSW_F32 : type;
}

static inline size_t upsw_bytes(upsw_array array)
{
    return array.count * upsw_type_size(array.type);
}

/* Item `index` of a host array. */
static inline upsw_scalar upsw_load(upsw_array array, size_t index)
{
    upsw_scalar value = {UPSW_I64, {0}};
    switch (array.type) {
#define LOAD(enumerator, name, ctype, member, widened)                                             \
    case enumerator:                                                                               \
        value.type = widened;                                                                      \
        value.member = ((const ctype *)array.data)[index];                                         \
        break;
        UPSW_FOR_EACH_C_TYPE(LOAD)
#undef LOAD
    default:
        value.type = UPSW_F64;
        value.f64 = upsw_from_half(array.type, ((const uint16_t *)array.data)[index]);
    }
    return value;
}

/* Stores a scalar of the array's kind. Integers wrap, and floats are rounded. */
static inline void upsw_store(upsw_array array, size_t index, upsw_scalar value)
{
    switch (array.type) {
#define STORE(enumerator, name, ctype, member, widened)                                            \
    case enumerator:                                                                               \
        ((ctype *)array.data)[index] = (ctype)value.member;                                        \
        break;
        UPSW_FOR_EACH_C_TYPE(STORE)
#undef STORE
    default:
        ((uint16_t *)array.data)[index] = upsw_to_half(array.type, value.f64);
    }
}
