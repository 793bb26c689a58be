/* Argument checks. Each returns UPSW_OK, or refuses with a sentence that names the argument. */
#pragma once

#include "common/lib/context/context.h"

#define UPSW_REFUSE(ctx, ...)                                                                      \
    (upsw_fail(ctx, UPSW_INVALID_ARGUMENT, __VA_ARGS__), UPSW_INVALID_ARGUMENT)

#ifdef __cplusplus
extern "C" {
#endif

upsw_status upsw_check_context(upsw_context *ctx);
upsw_status upsw_check_flags(upsw_context *ctx, unsigned flags, unsigned allowed);

/* For a struct that starts with its own size: lays the caller's, which may be an older and shorter
 * one, over the defaults in `whole`. False if it is NULL, or is longer, or its size is no multiple
 * of `unit`, and so would cut a field in two. */
bool upsw_read_sized(void *whole, const void *given, size_t unit);

/* A well-formed view, wherever it points; and one that the backend can also reach. */
upsw_status upsw_check_view(upsw_context *ctx, const char *name, upsw_array view);
upsw_status upsw_check_array(upsw_context *ctx, const char *name, upsw_array array);

/* A well-formed view that the host can read and write. */
upsw_status upsw_check_host_array(upsw_context *ctx, const char *name, upsw_array array);

upsw_status upsw_check_type(upsw_context *ctx, const char *name, upsw_array array, upsw_type type);
upsw_status upsw_check_count(upsw_context *ctx, const char *name, upsw_array array, size_t count);
upsw_status upsw_check_room(upsw_context *ctx, const char *name, upsw_array array, size_t count);

/* An integer type that can hold the index of each of `count` items. */
upsw_status upsw_check_index_type(upsw_context *ctx, const char *name, upsw_array indices,
                                  size_t count);

/* 32- or 64-bit integers that can hold `most`. */
upsw_status upsw_check_counter(upsw_context *ctx, const char *name, upsw_array counts, size_t most);

/* Sets `*records` to how many records of `width` items make up the array. */
upsw_status upsw_check_records(upsw_context *ctx, const char *name, upsw_array array, size_t width,
                               size_t *records);

/* The array has exactly `records` records of `width` items. */
upsw_status upsw_check_record_count(upsw_context *ctx, const char *name, upsw_array array,
                                    size_t records, size_t width);

/* `out` has `in`'s type or, for a sum, its upsw_wider_sum; and the type has the operator. */
upsw_status upsw_check_op(upsw_context *ctx, upsw_op op, upsw_array in, upsw_array out);

/* Converts `*value` to `type`, as upsw_convert does. */
upsw_status upsw_check_scalar(upsw_context *ctx, const char *name, upsw_scalar *value,
                              upsw_type type);

/* Sets `*start` to what comes before a scan's first item, as a `type`. `initial` may be NULL. */
upsw_status upsw_check_initial(upsw_context *ctx, const upsw_scalar *initial, upsw_op op,
                               unsigned flags, upsw_type type, upsw_scalar *start);

/* The views share no byte. The second check also accepts views of one type that start together.
 * `names` is a phrase such as "in and out". */
upsw_status upsw_check_apart(upsw_context *ctx, const char *names, upsw_array a, upsw_array b);
upsw_status upsw_check_same_or_apart(upsw_context *ctx, const char *names, upsw_array a,
                                     upsw_array b);

#ifdef __cplusplus
}
#endif
