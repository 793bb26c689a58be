/* Argument checks, shared by every primitive. */
#include "checks.h"

#include <string.h>

upsw_status upsw_check_context(upsw_context *ctx)
{
    if (!ctx)
        return UPSW_REFUSE(NULL, "ctx is NULL");
    return ctx->broken ? UPSW_DEVICE_ERROR : UPSW_OK; /* the first error's sentence stays */
}

upsw_status upsw_check_flags(upsw_context *ctx, unsigned flags, unsigned allowed)
{
    if (flags & ~allowed)
        return UPSW_REFUSE(ctx, "this call does not take the flags 0x%x", flags & ~allowed);
    return UPSW_OK;
}

bool upsw_read_sized(void *whole, const void *given, size_t unit)
{
    const size_t size = given ? *(const size_t *)given : 0;
    if (size < sizeof size || size > *(size_t *)whole || size % unit != 0)
        return false;
    memcpy((char *)whole + sizeof size, (const char *)given + sizeof size, size - sizeof size);
    return true;
}

upsw_status upsw_check_view(upsw_context *ctx, const char *name, upsw_array view)
{
    size_t size = upsw_type_size(view.type);
    if (size == 0)
        return UPSW_REFUSE(ctx, "%s has the type %d, which is not a upsw_type", name,
                           (int)view.type);
    if (view.count == 0)
        return UPSW_OK;
    if (!view.data)
        return UPSW_REFUSE(ctx, "%s is NULL, but its count is %zu", name, view.count);
    if (view.count > PTRDIFF_MAX / size)
        return UPSW_REFUSE(ctx, "%s has %zu items, more than any memory holds", name, view.count);
    if ((uintptr_t)view.data % size != 0)
        return UPSW_REFUSE(ctx, "%s is not aligned to its %zu-byte items", name, size);
    return UPSW_OK;
}

upsw_status upsw_check_array(upsw_context *ctx, const char *name, upsw_array array)
{
    UPSW_TRY(upsw_check_view(ctx, name, array));
    upsw_location location = {UPSW_OWN_MEMORY};
    if (array.count)
        UPSW_TRY(ctx->table->locate(ctx, array.data, &location));
    if (location.kind == UPSW_OTHER_CARD)
        return UPSW_REFUSE(ctx, "%s is on device %d, but the context is on device %d", name,
                           location.device, ctx->device);
    if (location.kind == UPSW_PAGEABLE)
        return UPSW_REFUSE(ctx, "%s is host memory, which the GPU cannot reach: use upsw_alloc",
                           name);
    return UPSW_OK;
}

upsw_status upsw_check_host_array(upsw_context *ctx, const char *name, upsw_array array)
{
    UPSW_TRY(upsw_check_view(ctx, name, array));
    upsw_location location = {UPSW_PAGEABLE};
    if (array.count && ctx->backend == UPSW_CUDA)
        UPSW_TRY(ctx->table->locate(ctx, array.data, &location));
    if (location.kind == UPSW_OWN_MEMORY || location.kind == UPSW_OTHER_CARD)
        return UPSW_REFUSE(ctx, "%s is device memory, but must be host memory", name);
    return UPSW_OK;
}

upsw_status upsw_check_type(upsw_context *ctx, const char *name, upsw_array array, upsw_type type)
{
    if (array.type != type)
        return UPSW_REFUSE(ctx, "%s is %s, but must be %s", name, upsw_type_name(array.type),
                           upsw_type_name(type));
    return UPSW_OK;
}

upsw_status upsw_check_count(upsw_context *ctx, const char *name, upsw_array array, size_t count)
{
    if (array.count != count)
        return UPSW_REFUSE(ctx, "%s has %zu items, but must have %zu", name, array.count, count);
    return UPSW_OK;
}

upsw_status upsw_check_room(upsw_context *ctx, const char *name, upsw_array array, size_t count)
{
    if (array.count < count)
        return UPSW_REFUSE(ctx, "%s has %zu items, but needs room for all %zu", name, array.count,
                           count);
    return UPSW_OK;
}

upsw_status upsw_check_index_type(upsw_context *ctx, const char *name, upsw_array indices,
                                  size_t count)
{
    const char *type = upsw_type_name(indices.type);
    if (upsw_is_float(indices.type))
        return UPSW_REFUSE(ctx, "%s is %s, but must have an integer type", name, type);
    if (count > 0 && count - 1 > upsw_highest(indices.type).u64)
        return UPSW_REFUSE(ctx, "%s is %s, too narrow to index %zu items", name, type, count);
    return UPSW_OK;
}

upsw_status upsw_check_counter(upsw_context *ctx, const char *name, upsw_array counts, size_t most)
{
    UPSW_TRY(upsw_check_array(ctx, name, counts));
    if (upsw_type_size(counts.type) < sizeof(uint32_t))
        return UPSW_REFUSE(ctx, "%s is %s, but must have 32 or 64 bits", name,
                           upsw_type_name(counts.type));
    return upsw_check_index_type(ctx, name, counts, most + 1);
}

upsw_status upsw_check_records(upsw_context *ctx, const char *name, upsw_array array, size_t width,
                               size_t *records)
{
    if (width == 0 || array.count % width != 0)
        return UPSW_REFUSE(ctx, "%s has %zu items, which are not whole records of %zu", name,
                           array.count, width);
    *records = array.count / width;
    return UPSW_OK;
}

upsw_status upsw_check_record_count(upsw_context *ctx, const char *name, upsw_array array,
                                    size_t records, size_t width)
{
    size_t count;
    if (__builtin_mul_overflow(records, width, &count))
        return UPSW_REFUSE(ctx, "%s would need %zu times %zu items, more than any memory holds",
                           name, records, width);
    return upsw_check_count(ctx, name, array, count);
}

upsw_status upsw_check_op(upsw_context *ctx, upsw_op op, upsw_array in, upsw_array out)
{
    if ((unsigned)op > UPSW_MAX)
        return UPSW_REFUSE(ctx, "%d is not a upsw_op", (int)op);
    if (out.type != in.type && !(op == UPSW_SUM && out.type == upsw_wider_sum(in.type)))
        return UPSW_REFUSE(ctx, "out is %s, but must be %s like in (only a sum may widen, to %s)",
                           upsw_type_name(out.type), upsw_type_name(in.type),
                           upsw_type_name(upsw_wider_sum(in.type)));
    if (upsw_is_half(in.type) && op != UPSW_SUM)
        return upsw_fail(ctx, UPSW_UNSUPPORTED, "in is %s, whose only operator is the sum: use f32",
                         upsw_type_name(in.type));
    return UPSW_OK;
}

upsw_status upsw_check_scalar(upsw_context *ctx, const char *name, upsw_scalar *value,
                              upsw_type type)
{
    if (value->type != UPSW_I64 && value->type != UPSW_U64 && value->type != UPSW_F64)
        return UPSW_REFUSE(ctx, "%s must come from upsw_int, upsw_uint or upsw_real", name);
    if (!upsw_convert(value, type))
        return UPSW_REFUSE(ctx, "%s is not a number that %s can hold", name, upsw_type_name(type));
    return UPSW_OK;
}

upsw_status upsw_check_initial(upsw_context *ctx, const upsw_scalar *initial, upsw_op op,
                               unsigned flags, upsw_type type, upsw_scalar *start)
{
    *start = initial ? *initial : upsw_identity(op, type);
    /* An inclusive scan starts with the first item itself, but 0.0 + -0.0 would lose its sign. */
    if (!initial && !(flags & UPSW_EXCLUSIVE) && op == UPSW_SUM && upsw_is_float(type))
        *start = upsw_real(-0.0);
    return upsw_check_scalar(ctx, "initial", start, type);
}

static bool overlap(upsw_array a, upsw_array b)
{
    uintptr_t first = (uintptr_t)a.data, second = (uintptr_t)b.data;
    return a.count && b.count && first < second + upsw_bytes(b) && second < first + upsw_bytes(a);
}

upsw_status upsw_check_apart(upsw_context *ctx, const char *names, upsw_array a, upsw_array b)
{
    return overlap(a, b) ? UPSW_REFUSE(ctx, "%s overlap", names) : UPSW_OK;
}

upsw_status upsw_check_same_or_apart(upsw_context *ctx, const char *names, upsw_array a,
                                     upsw_array b)
{
    if (overlap(a, b) && (a.data != b.data || a.type != b.type))
        return UPSW_REFUSE(ctx, "%s overlap, but are not the same array", names);
    return UPSW_OK;
}
