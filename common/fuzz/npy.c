/* libFuzzer's entry to the .npy reader. Any bytes give a cause, or an array that reads back the
 * same after it is written. */
#include "common/io/npy.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

static void check_round_trip(const file_array *array)
{
    char *bytes;
    size_t length;
    FILE *stream = open_memstream(&bytes, &length);
    write_npy_header(stream, array->items.type, array->shape);
    fwrite(array->items.data, 1, upsw_bytes(array->items), stream);
    fclose(stream);

    file_array again;
    io_error error;
    bool good = parse_npy((span){bytes, length}, &(read_options){0}, &again, &error);
    assert(good && again.items.type == array->items.type);
    assert(again.items.count == array->items.count);
    assert(memcmp(again.items.data, array->items.data, upsw_bytes(array->items)) == 0);
    assert(again.shape.dimensions == array->shape.dimensions);
    assert(memcmp(again.shape.lengths, array->shape.lengths, sizeof again.shape.lengths) == 0);
    free(again.items.data);
    free(bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    file_array array;
    io_error error = {0};
    if (!parse_npy((span){(const char *)bytes, length}, &(read_options){0}, &array, &error)) {
        assert(error.cause[0] && !error.out_of_memory && !array.items.data);
        return 0;
    }
    assert(upsw_bytes(array.items) < length);
    check_round_trip(&array);
    free(array.items.data);
    return 0;
}
