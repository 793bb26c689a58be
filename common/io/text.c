/* Reads the chosen cells twice: first to count them and to learn their type and decimal mark, which
 * the last of them may decide; then to store them. */
#include "text.h"

#include "number.h"
#include "table.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define SKIP_FIX "leave it out with --missing skip"
#define DECIMAL_FIX "choose the decimal mark with --decimal point or --decimal comma"

typedef struct {
    const read_options *options;
    io_error *error;
    table_layout table;
    bool is_list; /* every cell is an item, not only those of one column */
    size_t column;

    size_t count, skipped;
    char decimal_mark;
    bool real_with_point, real_with_comma; /* some number is not whole, under that mark */
    bool has_truth, has_numeral;
    span doubtful; /* the first number that either mark could be wrong for */
    size_t doubtful_line;

    upsw_array items;

    size_t key_column;
    span key;         /* of the latest row */
    bool key_changed; /* since the latest item */
    key_runs runs;
    char *next_key; /* the end of runs.keys */
} text_reader;

typedef bool cell_visitor(text_reader *reader, span cell, size_t line);

static bool refuse_cell(text_reader *reader, span cell, size_t line, const char *cause,
                        const char *fix)
{
    return io_fail(reader->error, fix, "line %zu: '%.*s' %s", line, quoted_length(cell), cell.start,
                   cause);
}

/* A row with too many cells has its columns out of place. A short one has left out empty cells at
 * its end, unless the file stops inside it, or only blanks separate them. */
static bool check_row_length(text_reader *reader, table_row row, text_cursor rest)
{
    size_t line = row.cells.line, cells = reader->table.cells;
    if (row.reach > cells || (rest.separator == BLANKS && row.reach < cells))
        return io_fail(reader->error, NULL, "line %zu has %zu cells, and the table has %zu", line,
                       row.reach, cells);
    bool unended = rest.at == rest.end && rest.at[-1] != '\n' && rest.at[-1] != '\r';
    if (unended && row.count < reader->table.columns && reader->column < row.count)
        return io_fail(reader->error, NULL, "is cut short: line %zu stops after %zu of %zu cells",
                       line, row.count, reader->table.columns);
    return true;
}

/* An empty key might mean the one above it, or none, so its row counts as missing. */
static bool visit_keyed_row(text_reader *reader, table_row row, span cell, cell_visitor *visit)
{
    span key = cell_at(row, reader->key_column);
    if (key.length == 0)
        return reader->options->skip_missing
                   ? visit(reader, key, row.cells.line)
                   : io_fail(reader->error, SKIP_FIX, "line %zu: the key is empty", row.cells.line);
    reader->key_changed |=
        key.length != reader->key.length || memcmp(key.start, reader->key.start, key.length) != 0;
    reader->key = key;
    return visit(reader, cell, row.cells.line);
}

/* Whether the row is the last, and is labelled as a spreadsheet's sum is. `rest` lies after it. */
static bool is_closing_total(table_row row, text_cursor rest)
{
    span label = {"", 0};
    while (label.length == 0 && next_cell(&row.cells, &label))
        continue;
    if (label.length > 0 && label.start[label.length - 1] == ':')
        label.length--;
    bool is_total = cell_says(label, "total") || cell_says(label, "totals") ||
                    cell_says(label, "grand total") || cell_says(label, "sum");
    while (is_total && next_row(&rest, &row))
        is_total = is_empty_quotes(row);
    return is_total;
}

static bool visit_column(text_reader *reader, cell_visitor *visit)
{
    text_cursor rest = reader->table.data;
    for (table_row row; next_row(&rest, &row);) {
        if (reader->table.columns > 1 && is_empty_quotes(row))
            continue;
        if (!check_row_length(reader, row, rest))
            return false;
        bool is_total = is_closing_total(row, rest);
        if (is_total && !reader->options->skip_missing)
            return io_fail(reader->error, SKIP_FIX, "line %zu is a row of totals", row.cells.line);
        span cell = cell_at(row, is_total ? 0 : reader->column);
        if (!(reader->options->key_column ? visit_keyed_row(reader, row, cell, visit)
                                          : visit(reader, cell, row.cells.line)))
            return false;
    }
    return true;
}

static bool visit_list(text_reader *reader, cell_visitor *visit)
{
    text_cursor rest = reader->table.data;
    for (table_row row; next_row(&rest, &row);) {
        span cell;
        for (size_t place = 0, line = row.cells.line; place < row.reach; place++)
            if (next_cell(&row.cells, &cell) && !visit(reader, cell, line))
                return false;
    }
    return true;
}

static bool visit_cells(text_reader *reader, cell_visitor *visit)
{
    return reader->is_list ? visit_list(reader, visit) : visit_column(reader, visit);
}

/* Of two columns, the one that is not the keys needs no name. */
static bool choose_keyed_cells(text_reader *reader)
{
    const read_options *options = reader->options;
    if (!find_column(&reader->table, options->key_column, &reader->key_column, reader->error)) {
        reader->error->fix = "give --key-column a name or a number";
        return false;
    }
    reader->column = reader->key_column == 0;
    return (!options->column && reader->table.columns == 2) ||
           find_column(&reader->table, options->column, &reader->column, reader->error);
}

/* As in 1 500 000 or 12,000.5. */
static bool may_be_one_number(table_row row)
{
    for (size_t place = 0; place < row.reach; place++) {
        span cell;
        next_cell(&row.cells, &cell);
        size_t digits = 0;
        while (digits < cell.length && isdigit((unsigned char)cell.start[digits]))
            digits++;
        if (place > 0 ? digits != 3 : digits > 3)
            return false;
    }
    return row.reach > 1;
}

/* A single row is a list, and so are numbers between blanks. Under a title or a comment they must
 * also be no table's rows, which R writes with one cell more than their header. */
static bool is_list(const table_layout *table)
{
    text_cursor rest = table->data;
    size_t rows = 0, shortest = SIZE_MAX, longest = 0;
    bool grouped = false;
    if (!table->heading_line && rest.separator == BLANKS)
        return true;
    for (table_row row; next_row(&rest, &row);) {
        if (rows++ > 0 && rest.separator != BLANKS)
            return false;
        shortest = row.reach < shortest ? row.reach : shortest;
        longest = row.reach > longest ? row.reach : longest;
        grouped |= may_be_one_number(row);
    }
    if (!table->heading_line || (rows == 1 && table->heading_is_comment))
        return true;
    const size_t named = table->heading_cells + 1;
    return !grouped && (rows == 1 ? longest != named : shortest < longest && longest > named);
}

static bool choose_cells(text_reader *reader)
{
    table_layout *table = &reader->table;
    if (reader->options->key_column)
        return choose_keyed_cells(reader);
    if (reader->options->may_have_index && table->has_header && table->columns == 2 &&
        cell_at(table->header, 0).length == 0) {
        reader->column = 1;
        return true;
    }
    if (!table->has_header && !reader->options->column) {
        table_layout list = *table;
        if (list.data.separator == WHOLE_LINES)
            list.data.separator = BLANKS;
        reader->is_list = is_list(&list);
        if (reader->is_list)
            *table = list;
    }
    return reader->is_list ||
           find_column(table, reader->options->column, &reader->column, reader->error);
}

static bool check_header(text_reader *reader)
{
    return !reader->table.header_in_doubt ||
           io_fail(reader->error, "say which with --header yes or --header no",
                   "line %zu holds words and numbers, and could be a header or data",
                   reader->table.heading_line);
}

static bool survey_gap(text_reader *reader, span cell, size_t line)
{
    reader->skipped++;
    if (reader->options->skip_missing)
        return true;
    return cell.length ? refuse_cell(reader, cell, line, "is not a number", SKIP_FIX)
                       : io_fail(reader->error, SKIP_FIX, "line %zu: the cell is empty", line);
}

/* Where semicolons separate the cells, commas are the usual decimal marks. */
static char usual_mark(const text_reader *reader)
{
    return reader->table.data.separator == ';' ? ',' : '.';
}

/* Outside quotes, and with no other separator in the text, a comma could be one. */
static bool may_be_two_numbers(text_cursor text, span cell)
{
    const char *after = cell.start + cell.length;
    return (text.separator == WHOLE_LINES || text.separator == BLANKS) &&
           memchr(cell.start, ',', cell.length) && (after == text.end || *after != '"');
}

static bool survey_cell(text_reader *reader, span cell, size_t line)
{
    plain_number with_point, with_comma;
    bool point_fits = scan_number(cell, '.', &with_point);
    bool comma_fits = scan_number(cell, ',', &with_comma);
    if (!point_fits && !comma_fits)
        return survey_gap(reader, cell, line);
    reader->count++;
    *(with_point.truth ? &reader->has_truth : &reader->has_numeral) = true;
    if (reader->has_truth && reader->has_numeral)
        return refuse_cell(reader, cell, line, "mixes True or False with numbers", NULL);
    reader->real_with_point |= point_fits && !with_point.whole;
    reader->real_with_comma |= comma_fits && !with_comma.whole;

    if (!reader->options->decimal_mark && may_be_two_numbers(reader->table.data, cell))
        return refuse_cell(reader, cell, line, "could be one number or two", DECIMAL_FIX);

    /* 1.5 or 1,234.5 settles the mark. 1.234 and 1,234 do not. */
    if (!reader->decimal_mark && point_fits != comma_fits)
        reader->decimal_mark = point_fits ? '.' : ',';
    if (!reader->doubtful_line &&
        memchr(cell.start, usual_mark(reader) == '.' ? ',' : '.', cell.length)) {
        reader->doubtful = cell;
        reader->doubtful_line = line;
    }
    return true;
}

static bool survey(text_reader *reader)
{
    if (!visit_cells(reader, survey_cell))
        return false;
    if (reader->count == 0)
        return io_fail(reader->error, NULL, "holds no numbers%s",
                       reader->options->column ? " in that column" : "");
    if (!reader->decimal_mark && reader->doubtful_line)
        return refuse_cell(reader, reader->doubtful, reader->doubtful_line,
                           "could have decimals or thousands", DECIMAL_FIX);
    if (!reader->decimal_mark)
        reader->decimal_mark = usual_mark(reader);
    return true;
}

static upsw_type choose_type(const text_reader *reader)
{
    if (reader->options->has_type)
        return reader->options->type;
    bool real = reader->decimal_mark == '.' ? reader->real_with_point : reader->real_with_comma;
    return real ? UPSW_F64 : UPSW_I64;
}

/* A text's keys cannot be longer than it is. */
static bool allocate_runs(text_reader *reader, span text)
{
    if (!reader->options->key_column)
        return true;
    reader->runs = (key_runs){malloc(reader->count), malloc(text.length + 1)};
    reader->next_key = reader->runs.keys;
    return (reader->runs.heads && reader->runs.keys) ||
           io_fail_for_memory(reader->error, reader->count + text.length);
}

static void store_key(text_reader *reader)
{
    bool is_head = reader->key_changed || reader->items.count == 0;
    reader->runs.heads[reader->items.count] = is_head;
    reader->key_changed = false;
    if (is_head)
        reader->next_key = copy_cell(reader->next_key, reader->key);
}

static bool store_cell(text_reader *reader, span cell, size_t line)
{
    plain_number number;
    if (!scan_number(cell, reader->decimal_mark, &number)) {
        const char *cause = reader->decimal_mark == '.'
                                ? "does not fit among numbers with decimal points"
                                : "does not fit among numbers with decimal commas";
        return !is_number(cell) || refuse_cell(reader, cell, line, cause, NULL);
    }
    if (reader->runs.heads)
        store_key(reader);
    upsw_type type = reader->items.type;
    if (!store_number(&number, reader->items, reader->items.count++))
        return io_fail(reader->error, type == UPSW_F64 ? NULL : "choose another type with --type",
                       "line %zu: '%.*s' does not fit in %s", line, quoted_length(cell), cell.start,
                       upsw_type_name(type));
    if (type == UPSW_F64 && !reader->options->has_type && loses_digits_as_f64(&number))
        return refuse_cell(reader, cell, line, "would lose digits as f64, which other numbers need",
                           "allow that with --type f64");
    return true;
}

static span without_byte_order_mark(span text)
{
    static const char mark[] = "\uFEFF";
    size_t length = strlen(mark);
    bool marked = text.length >= length && memcmp(text.start, mark, length) == 0;
    return marked ? (span){text.start + length, text.length - length} : text;
}

bool parse_text(span text, const read_options *options, file_array *array, io_error *error)
{
    *array = (file_array){0};
    if (memchr(text.start, '\0', text.length))
        return io_fail(error, NULL, "is not UTF-8 text; save UTF-16 or a workbook as CSV in UTF-8");

    text_reader reader = {.options = options,
                          .error = error,
                          .table = find_table(without_byte_order_mark(text), options),
                          .decimal_mark = options->decimal_mark};
    if (!choose_cells(&reader) || !check_header(&reader) || !survey(&reader) ||
        !allocate_items(options, array, reader.count, choose_type(&reader), error))
        return false;
    array->heading_line = reader.table.heading_line;
    array->skipped = reader.skipped;

    reader.items = upsw_slice(array->items, 0, 0);
    if (allocate_runs(&reader, text) && visit_cells(&reader, store_cell)) {
        array->runs = reader.runs;
        return true;
    }
    free(reader.runs.heads);
    free(reader.runs.keys);
    free(array->items.data);
    *array = (file_array){0};
    return false;
}
