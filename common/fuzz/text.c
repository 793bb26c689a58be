/* libFuzzer's entry to the text reader. Two bytes choose the options, and the rest is the text. It
 * gives a cause, or numbers that read back the same after they are printed. */
#include "common/io/text.h"
#include "common/io/number.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { OPTION_BYTES = 2 };

static read_options options_from(const uint8_t *bytes)
{
    static const char *const columns[] = {NULL, "rain", "2", "2024"};
    static const char *const key_columns[] = {NULL, NULL, "sky", "1"};
    static const char decimal_marks[] = {0, 0, '.', ','};
    int type = bytes[1] % 16;
    return (read_options){.column = columns[bytes[0] % 4],
                          .key_column = key_columns[bytes[0] / 4 % 4],
                          .decimal_mark = decimal_marks[bytes[0] / 16 % 4],
                          .skip_missing = bytes[0] / 64 % 2,
                          .header = bytes[1] / 16 % 3,
                          .has_type = type < UPSW_C_TYPE_COUNT,
                          .type = type % UPSW_C_TYPE_COUNT};
}

static void check_round_trip(upsw_array items, size_t index)
{
    char text[LONGEST_NUMBER];
    format_item(items, index, text);
    plain_number number;
    upsw_scalar room, wanted = upsw_load(items, index);
    upsw_array again = upsw_view(&room.u64, 1, items.type);
    bool good =
        scan_number((span){text, strlen(text)}, '.', &number) && store_number(&number, again, 0);
    assert(good);
    bool is_nan = upsw_is_float(items.type) && isnan(wanted.f64);
    assert(is_nan ? isnan(upsw_load(again, 0).f64) : upsw_load(again, 0).u64 == wanted.u64);
}

/* The first item begins a run, and every run has a key. */
static void check_runs(key_runs runs, size_t count)
{
    assert(runs.heads[0]);
    const char *key = runs.keys;
    for (size_t i = 0; i < count; i++) {
        if (runs.heads[i]) {
            assert(*key);
            key += strlen(key) + 1;
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    if (length < OPTION_BYTES)
        return 0;
    read_options options = options_from(bytes);
    span text = {(const char *)bytes + OPTION_BYTES, length - OPTION_BYTES};
    file_array array;
    io_error error = {0};
    if (!parse_text(text, &options, &array, &error)) {
        assert(error.cause[0] && !error.out_of_memory && !array.items.data);
        return 0;
    }
    assert(array.items.count > 0 && array.items.count <= text.length);
    assert(options.skip_missing || array.skipped == 0);
    for (size_t i = 0; i < array.items.count; i++)
        check_round_trip(array.items, i);
    if (options.key_column)
        check_runs(array.runs, array.items.count);
    free(array.items.data);
    free(array.runs.heads);
    free(array.runs.keys);
    return 0;
}
