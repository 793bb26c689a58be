/* A .npy file is six magic bytes, a version, the header's length, the header and the items.
 * The header is a Python literal: {'descr': '<i4', 'fortran_order': False, 'shape': (2, 3), } */
#include "npy.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "items are written as they lie");

static const char magic[] = "\x93NUMPY";
enum { MAGIC_BYTES = sizeof magic - 1, VERSION_BYTES = 2, HEADER_ALIGNMENT = 64 };

typedef struct {
    upsw_type type;
    bool booleans, big_endian, fortran_order;
    array_shape shape;
} npy_header;

static char kind_letter(upsw_type type)
{
    return upsw_is_float(type) ? 'f' : upsw_is_signed_integer(type) ? 'i' : 'u';
}

bool starts_as_npy(span file)
{
    return file.length >= MAGIC_BYTES && memcmp(file.start, magic, MAGIC_BYTES) == 0;
}

static bool split_file(span file, span *header, span *items, io_error *error)
{
    if (!starts_as_npy(file))
        return io_fail(error, NULL, "does not start as a .npy file does");
    size_t length_at = MAGIC_BYTES + VERSION_BYTES;
    uint32_t length = 0;
    if (file.length < length_at + sizeof length)
        return io_fail(error, NULL, "is cut short inside its header");
    int version = (unsigned char)file.start[MAGIC_BYTES];
    if (version < 1 || version > 3)
        return io_fail(error, NULL, "is in version %d of the .npy format, not 1 to 3", version);

    size_t length_bytes = version == 1 ? 2 : 4, header_at = length_at + length_bytes;
    memcpy(&length, file.start + length_at, length_bytes);
    if (length > file.length - header_at)
        return io_fail(error, NULL, "is cut short inside its header");
    *header = (span){file.start + header_at, length};
    *items = (span){header->start + length, file.length - header_at - length};
    return true;
}

/* The text from the key's value on, or "" if the key is not there. */
static const char *value_of(const char *dictionary, const char *key)
{
    const char *found = strstr(dictionary, key);
    return found ? found + strlen(key) + strspn(found + strlen(key), "'\": ") : "";
}

/* A description such as <i4 gives the byte order, the kind of number and its size in bytes. */
static bool parse_type(const char *description, npy_header *header, io_error *error)
{
    if (*description == '[')
        return io_fail(error, NULL, "holds structured records; save one field as a plain array");
    header->big_endian = *description == '>';
    const char *code = description + strspn(description, "<>|=");
    if (*code == 'O')
        return io_fail(error, NULL, "holds pickled Python objects; save an array of numbers");
    if (*code == 'c')
        return io_fail(error, NULL, "holds complex numbers; save each part as a real array");

    header->booleans = *code == 'b';
    char kind = header->booleans ? 'u' : *code;
    size_t size = kind ? strtoul(code + 1, NULL, 10) : 0;
    for (header->type = 0; header->type < UPSW_C_TYPE_COUNT; header->type++)
        if (kind == kind_letter(header->type) && size == upsw_type_size(header->type))
            return true;
    return io_fail(error, NULL, "holds items of type '%.*s', not integers, float32 or float64",
                   (int)strcspn(description, "'\""), description);
}

static bool parse_shape(const char *text, array_shape *shape)
{
    if (*text++ != '(')
        return false;
    text += strspn(text, " ");
    while (isdigit((unsigned char)*text) && shape->dimensions < MOST_DIMENSIONS) {
        char *end;
        shape->lengths[shape->dimensions++] = strtoull(text, &end, 10);
        text = end + strspn(end, "L, "); /* Python 2 wrote (2L, 3L) */
    }
    return *text == ')';
}

static bool parse_header(span text, npy_header *header, io_error *error)
{
    char *dictionary = strndup(text.start, text.length);
    if (!dictionary)
        return io_fail_for_memory(error, text.length);
    const char *description = value_of(dictionary, "descr");
    const char *order = value_of(dictionary, "fortran_order");
    header->fortran_order = *order == 'T';

    bool good = !*description || parse_type(description, header, error);
    if (good && !(*description && (*order == 'T' || *order == 'F') &&
                  parse_shape(value_of(dictionary, "shape"), &header->shape)))
        good = io_fail(error, NULL, "has a damaged .npy header");
    free(dictionary);
    return good;
}

/* Stops at SIZE_MAX, which is more than any file holds. */
static size_t claimed_bytes(const npy_header *header)
{
    size_t bytes = upsw_type_size(header->type);
    for (int axis = 0; axis < header->shape.dimensions; axis++)
        if (__builtin_mul_overflow(bytes, header->shape.lengths[axis], &bytes))
            bytes = SIZE_MAX;
    return bytes;
}

/* In Fortran order the first axis moves fastest, and in C order the last. */
static void copy_from_fortran_order(const char *from, const array_shape *shape, upsw_array to)
{
    size_t size = upsw_type_size(to.type);
    for (size_t item = 0; item < to.count; item++) {
        size_t rest = item, place = 0;
        for (int axis = shape->dimensions - 1; axis >= 0; axis--) {
            place = place * shape->lengths[axis] + rest % shape->lengths[axis];
            rest /= shape->lengths[axis];
        }
        memcpy((char *)to.data + item * size, from + place * size, size);
    }
}

static void reverse_each_item(upsw_array items)
{
    size_t size = upsw_type_size(items.type);
    for (size_t item = 0; item < items.count; item++) {
        char *low = (char *)items.data + item * size, *high = low + size - 1;
        while (low < high) {
            char byte = *low;
            *low++ = *high;
            *high-- = byte;
        }
    }
}

bool parse_npy(span file, const read_options *options, file_array *array, io_error *error)
{
    *array = (file_array){0};
    span text = file, items = file;
    npy_header header = {0};
    if (!split_file(file, &text, &items, error) || !parse_header(text, &header, error))
        return false;

    size_t bytes = claimed_bytes(&header);
    if (bytes > items.length)
        return io_fail(error, NULL, "is cut short: its header claims %zu bytes, and %zu follow",
                       bytes, items.length);
    if (bytes < items.length)
        return io_fail(error, NULL, "holds %zu bytes after its array; save one array a file",
                       items.length - bytes);
    if (options->has_type && options->type != header.type)
        return io_fail(error, "leave out --type", "holds %s, not %s", upsw_type_name(header.type),
                       upsw_type_name(options->type));
    if (!allocate_items(options, array, bytes / upsw_type_size(header.type), header.type, error))
        return false;

    array->shape = header.shape;
    if (header.fortran_order)
        copy_from_fortran_order(items.start, &header.shape, array->items);
    else
        memcpy(array->items.data, items.start, bytes);
    if (header.big_endian)
        reverse_each_item(array->items);
    uint8_t *flags = array->items.data; /* any byte but 0 is true, and Pillow writes 255 */
    for (size_t i = 0; header.booleans && i < bytes; i++)
        flags[i] = flags[i] != 0;
    return true;
}

void write_npy_header(FILE *stream, upsw_type type, array_shape shape)
{
    char text[128 + MOST_DIMENSIONS * sizeof "18446744073709551615,"];
    int used = sprintf(text, "{'descr': '<%c%zu', 'fortran_order': False, 'shape': (",
                       kind_letter(type), upsw_type_size(type));
    for (int axis = 0; axis < shape.dimensions; axis++)
        used += sprintf(text + used, "%zu,", shape.lengths[axis]);
    used += sprintf(text + used, "), }");

    /* Spaces and a newline pad the header, so that the items start on a boundary. */
    uint16_t length = used + 1;
    while ((MAGIC_BYTES + VERSION_BYTES + sizeof length + length) % HEADER_ALIGNMENT != 0)
        length++;
    fprintf(stream, "%s%c%c", magic, 1, 0);
    fwrite(&length, sizeof length, 1, stream);
    fprintf(stream, "%-*s\n", length - 1, text);
}
