/* The .npy reader, on files put together byte by byte. */
#include "io_cases.h"

#include "common/io/npy.h"

#include <stdlib.h>
#include <string.h>

#define HEADER(type, fortran_order, shape)                                                         \
    "{'descr': " type ", 'fortran_order': " #fortran_order ", 'shape': " shape ", }\n"

static span npy_file(test *t, int version, const char *header, upsw_array items)
{
    uint32_t length = strlen(header);
    size_t length_bytes = version == 1 ? 2 : 4,
           size = 8 + length_bytes + length + upsw_bytes(items);
    char *start = test_host(t, size, UPSW_U8).data;
    char *at = mempcpy(start, (char[]){'\x93', 'N', 'U', 'M', 'P', 'Y', version, 0}, 8);
    at = mempcpy(at, &length, length_bytes);
    at = mempcpy(at, header, length);
    memcpy(at, items.data, upsw_bytes(items));
    test_context(t, "%s", header);
    return (span){start, size};
}

static array_shape reads(test *t, span file, upsw_array wanted)
{
    file_array array;
    io_error error;
    if (CHECK(t, parse_npy(file, &(read_options){0}, &array, &error)))
        CHECK_SAME(t, array.items, wanted);
    free(array.items.data);
    return array.shape;
}

static void refuses(test *t, span file, const char *words)
{
    file_array array;
    io_error error;
    CHECK(t, !parse_npy(file, &(read_options){0}, &array, &error) && strstr(error.cause, words));
    free(array.items.data);
}

static void versions_and_types(test *t)
{
    upsw_array items = ITEMS(int16_t, 1, -2), flags = ITEMS(uint8_t, 1, 0);
    for (int version = 1; version <= 3; version++)
        reads(t, npy_file(t, version, HEADER("'<i2'", False, "(2,)"), items), items);
    reads(t, npy_file(t, 1, "{\"shape\":(2L,),\"fortran_order\":False,\"descr\":\"<i2\"}", items),
          items);
    reads(t, npy_file(t, 1, HEADER("'|b1'", False, "(2,)"), flags), flags);
    reads(t, npy_file(t, 1, HEADER("'|b1'", False, "(4,)"), ITEMS(uint8_t, 255, 0, 2, 1)),
          ITEMS(uint8_t, 1, 0, 1, 1));
    reads(
        t,
        npy_file(t, 1, HEADER("'>f4'", False, "(2,)"), ITEMS(uint8_t, 63, 192, 0, 0, 192, 0, 0, 0)),
        ITEMS(float, 1.5f, -2));
}

static void shapes(test *t)
{
    upsw_array one = ITEMS(int32_t, 7), none = upsw_slice(one, 0, 0);
    reads(t, npy_file(t, 1, HEADER("'<i4'", False, "()"), one), one);
    reads(t, npy_file(t, 1, HEADER("'<i4'", True, "(3, 0)"), none), none);

    upsw_array stored = ITEMS(int8_t, 0, 6, 2, 8, 4, 10, 1, 7, 3, 9, 5, 11);
    reads(t, npy_file(t, 1, HEADER("'|i1'", False, "(2, 3, 2)"), stored), stored);
    array_shape shape = reads(t, npy_file(t, 1, HEADER("'|i1'", True, "(2, 3, 2)"), stored),
                              ITEMS(int8_t, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11));
    CHECK(t, shape.dimensions == 3 && shape.lengths[1] == 3);
    reads(t, npy_file(t, 1, HEADER("'|i1'", True, "(2, 3)"), ITEMS(int8_t, 1, 4, 2, 5, 3, 6)),
          ITEMS(int8_t, 1, 2, 3, 4, 5, 6));
}

static void refusals(test *t)
{
    static const struct {
        const char *header, *words;
    } files[] = {
        {HEADER("[('shape', '<i8')]", False, "(1,)"), "structured"},
        {HEADER("'|O'", False, "(1,)"), "pickled"},
        {HEADER("'<c8'", False, "(1,)"), "complex"},
        {HEADER("'<f2'", False, "(4,)"), "'<f2'"},
        {HEADER("'<M8[ns]'", False, "(1,)"), "'<M8[ns]'"},
        {HEADER("'<i8'", False, "(1000000000000,)"), "claims 8000000000000 bytes, and 8 follow"},
        {HEADER("'<i8'", False, "(2305843009213693953,)"), "claims"}, /* 8 bytes, if it wrapped */
        {HEADER("'<i4'", False, "(1,)"), "4 bytes after its array"},
        {HEADER("'<i8'", False, "(-1,)"), "damaged"},
        {HEADER("'<i8'", Maybe, "(1,)"), "damaged"},
        {"{}", "damaged"},
    };
    for (size_t i = 0; i < sizeof files / sizeof *files; i++)
        refuses(t, npy_file(t, 1, files[i].header, ITEMS(int64_t, 1)), files[i].words);
    refuses(t, npy_file(t, 4, HEADER("'<i8'", False, "(1,)"), ITEMS(int64_t, 1)), "version 4");
}

static void every_cut(test *t)
{
    for (int version = 1; version <= 2; version++) {
        span file = npy_file(t, version, HEADER("'<i4'", False, "(2,)"), ITEMS(int32_t, 1, 2));
        while (file.length-- > 0)
            refuses(t, file, starts_as_npy(file) ? "cut short" : "does not start");
    }
}

const test_case io_npy_cases[] = {
    {"npy: versions, types and byte orders", versions_and_types, ONLY_CPU},
    {"npy: shapes and Fortran order", shapes, ONLY_CPU},
    {"npy: refusals", refusals, ONLY_CPU},
    {"npy: a file cut anywhere", every_cut, ONLY_CPU},
    {NULL},
};
