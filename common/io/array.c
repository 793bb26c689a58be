/* Errors and allocation for the readers and writers. */
#include "array.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

bool io_fail(io_error *error, const char *fix, const char *format, ...)
{
    *error = (io_error){.fix = fix};
    va_list values;
    va_start(values, format);
    vsnprintf(error->cause, sizeof error->cause, format, values);
    va_end(values);

    /* A cause may quote the file, whose control characters must not reach a terminal. */
    for (char *letter = error->cause; *letter; letter++)
        if ((unsigned char)*letter < ' ')
            *letter = '?';
    return false;
}

bool io_fail_for_memory(io_error *error, size_t bytes)
{
    io_fail(error, NULL, "needs %zu bytes, which do not fit in memory", bytes);
    error->out_of_memory = true;
    return false;
}

bool allocate_items(const read_options *options, file_array *array, size_t count, upsw_type type,
                    io_error *error)
{
    if (options->announce)
        options->announce(options->user, count, type);
    size_t bytes = count * upsw_type_size(type);
    array->items = upsw_view(malloc(bytes ? bytes : 1), count, type);
    array->shape = flat_shape(count);
    return array->items.data || io_fail_for_memory(error, bytes);
}
