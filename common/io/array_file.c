/* Brings a file's bytes into memory for the parser of its format, and writes each format. */
#include "array_file.h"

#include "npy.h"
#include "number.h"
#include "output.h"
#include "text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

typedef struct {
    char *bytes;
    size_t length;
    bool mapped;
} file_contents;

static bool has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

bool is_raw_file(const char *path)
{
    return has_extension(path, ".bin");
}

bool is_text_file(const char *path)
{
    return !is_raw_file(path) && !has_extension(path, ".npy");
}

static bool read_to_end(FILE *stream, file_contents *contents, io_error *error)
{
    for (size_t room = 64 << 10; !feof(stream); room += room / 4) {
        char *grown = realloc(contents->bytes, room);
        if (!grown)
            return io_fail_for_memory(error, room);
        contents->bytes = grown;
        contents->length += fread(grown + contents->length, 1, room - contents->length, stream);
        if (ferror(stream))
            return io_fail(error, NULL, "cannot read: %s", strerror(errno));
    }
    return true;
}

/* A file on disk is mapped, so that a bad header is refused without reading what follows it. */
static bool load_contents(FILE *stream, file_contents *contents, io_error *error)
{
    struct stat file;
    if (fstat(fileno(stream), &file) == 0 && S_ISREG(file.st_mode) && ftello(stream) == 0) {
        char *bytes = mmap(NULL, file.st_size, PROT_READ, MAP_PRIVATE, fileno(stream), 0);
        if (bytes != MAP_FAILED) {
            *contents = (file_contents){bytes, file.st_size, .mapped = true};
            return true;
        }
    }
    return read_to_end(stream, contents, error);
}

static bool parse_raw(span file, const read_options *options, file_array *array, io_error *error)
{
    if (!options->has_type)
        return io_fail(error, "give it with --type", "a raw file does not say its items' type");
    size_t size = upsw_type_size(options->type);
    if (file.length % size != 0)
        return io_fail(error, NULL,
                       "is cut short or is not %s: its %zu bytes are no multiple of %zu",
                       upsw_type_name(options->type), file.length, size);
    if (!allocate_items(options, array, file.length / size, options->type, error))
        return false;
    memcpy(array->items.data, file.start, file.length);
    return true;
}

static bool parse_file(const char *path, span file, const read_options *options, file_array *array,
                       io_error *error)
{
    if (file.length == 0)
        return io_fail(error, NULL, "is empty");
    if (options->is_raw)
        return parse_raw(file, options, array, error);
    bool is_npy = has_extension(path, ".npy") || starts_as_npy(file);
    if (!is_npy && !is_raw_file(path))
        return parse_text(file, options, array, error);
    if (options->column)
        return io_fail(error, "leave out --column", "is not text, and is read whole");
    if (options->key_column)
        return io_fail(error, "give the keys with --keys", "is not text, and has no key column");
    return is_npy ? parse_npy(file, options, array, error) : parse_raw(file, options, array, error);
}

bool read_array(const char *path, const read_options *options, file_array *array, io_error *error)
{
    *array = (file_array){0};
    FILE *stream = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    if (!stream)
        return io_fail(error, NULL, "cannot read: %s", strerror(errno));

    file_contents contents = {0};
    bool good = load_contents(stream, &contents, error) &&
                parse_file(path, (span){contents.bytes, contents.length}, options, array, error);

    if (contents.mapped)
        munmap(contents.bytes, contents.length);
    else
        free(contents.bytes);
    if (stream != stdin)
        fclose(stream);
    return good;
}

static void write_lines(FILE *stream, upsw_array items)
{
    for (size_t i = 0; i < items.count && !ferror(stream); i++) {
        char text[LONGEST_NUMBER];
        format_item(items, i, text);
        fputs(text, stream);
        fputc('\n', stream);
    }
}

bool write_array(const char *path, upsw_array items, array_shape shape, io_error *error)
{
    output_file output;
    if (!open_output(&output, path, error))
        return false;
    bool is_npy = has_extension(path, ".npy");
    if (is_npy)
        write_npy_header(output.stream, items.type, shape);
    if (is_text_file(path))
        write_lines(output.stream, items);
    else if (items.count > 0)
        fwrite(items.data, upsw_type_size(items.type), items.count, output.stream);
    return finish_output(&output, error);
}
