// How Python's values become the C API's arguments. A caster lives until its call has returned, and
// keeps the array that it has taken alive that long.
#pragma once

#include <nanobind/ndarray.h>
#include <upsweep/core.h>

namespace nb = nanobind;

// The Python side sees to it that an output is writable.
using dense_array = nb::ndarray<nb::ro, nb::c_contig>;

inline bool find_type(nb::dlpack::dtype dtype, upsw_type *type)
{
    using code = nb::dlpack::dtype_code;
    // Booleans pass as i8, whose sums widen to i64 as NumPy's sums of booleans do.
    static const struct {
        code kind;
        upsw_type type;
    } types[] = {{code::Float, UPSW_F32},   {code::Float, UPSW_F64}, {code::Float, UPSW_F16},
                 {code::Bfloat, UPSW_BF16}, {code::Bool, UPSW_I8},   {code::Int, UPSW_I8},
                 {code::Int, UPSW_I16},     {code::Int, UPSW_I32},   {code::Int, UPSW_I64},
                 {code::UInt, UPSW_U8},     {code::UInt, UPSW_U16},  {code::UInt, UPSW_U32},
                 {code::UInt, UPSW_U64}};
    for (auto each : types) {
        if (dtype ==
            nb::dlpack::dtype{uint8_t(each.kind), uint8_t(8 * upsw_type_size(each.type)), 1}) {
            *type = each.type;
            return true;
        }
    }
    return false;
}

namespace nanobind::detail
{
// A contiguous array of any shape, by DLPack, or () for none. Nothing is ever converted,
// since a result would land in the temporary copy.
template <>
struct type_caster<upsw_array> {
    NB_TYPE_CASTER(upsw_array, const_name("DLPack"))
    dense_array held;

    bool from_python(handle source, uint32_t, cleanup_list *) noexcept
    {
        value = {};
        if (PyTuple_Check(source.ptr()) && PyTuple_Size(source.ptr()) == 0)
            return true;
        if (!try_cast(source, held, false))
            return false;
        value = {const_cast<void *>(held.data()), held.size()};
        return find_type(held.dtype(), &value.type);
    }
};

// A pair: the kind, and its array or the length of a row.
template <>
struct type_caster<upsw_segments> {
    NB_TYPE_CASTER(upsw_segments, const_name("tuple[By, DLPack | int]"))
    type_caster<upsw_array> marks;

    bool from_python(handle source, uint32_t flags, cleanup_list *cleanup) noexcept
    {
        value = {};
        PyObject *pair = source.ptr();
        if (!PyTuple_Check(pair) || PyTuple_Size(pair) != 2 ||
            !try_cast(handle(PyTuple_GetItem(pair, 0)), value.kind))
            return false;
        handle second = PyTuple_GetItem(pair, 1);
        if (value.kind == UPSW_BY_ROWS)
            return try_cast(second, value.row_length);
        bool taken = marks.from_python(second, flags, cleanup);
        value.array = marks.value;
        return taken;
    }
};

template <>
struct type_caster<upsw_scalar> {
    NB_TYPE_CASTER(upsw_scalar, const_name("int | float"))

    bool from_python(handle source, uint32_t, cleanup_list *) noexcept
    {
        value.type = try_cast(source, value.i64, false)   ? UPSW_I64
                     : try_cast(source, value.u64, false) ? UPSW_U64
                                                          : UPSW_F64;
        return value.type != UPSW_F64 || try_cast(source, value.f64);
    }
};
} // namespace nanobind::detail
