/* A table is some rows of title, perhaps a header, and rows of data. Numbers tell them apart. */
#include "table.h"

#include "names.h"
#include "number.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLE_ROWS = 100 };

typedef struct {
    table_row rows[SAMPLE_ROWS];
    bool has_number[SAMPLE_ROWS];
    int count;
} table_sample;

static bool any_cell(table_row row, bool (*holds)(span cell))
{
    for (span cell; next_cell(&row.cells, &cell);)
        if (holds(cell))
            return true;
    return false;
}

/* As #DIV/0!, #NAME?, Err:502 or ERR. In small letters, "err" is as likely to name a column. */
static bool is_error_mark(span cell)
{
    if (cell.length > 1 && *cell.start == '#')
        return strchr("!?#", cell.start[cell.length - 1]) && !memchr(cell.start, ' ', cell.length);
    return cell.length >= 3 && memcmp(cell.start, "ERR", 3) == 0
               ? cell.length == 3 || cell_says(cell, "ERROR")
               : cell.length > 4 && memcmp(cell.start, "Err:", 4) == 0;
}

/* A number, or what programs write in place of one. */
static bool is_datum(span cell)
{
    static const char *const gaps[] = {"NA", "N/A", "#N/A", "null", "None", "-", "?", NULL};
    for (const char *const *gap = gaps; *gap; gap++)
        if (cell_says(cell, *gap))
            return true;
    return is_error_mark(cell) || is_number(cell);
}

static bool is_datum_or_empty(span cell)
{
    return cell.length == 0 || is_datum(cell);
}

static table_sample take_sample(text_cursor rest, char separator)
{
    table_sample sample = {0};
    rest.separator = separator;
    for (; sample.count < SAMPLE_ROWS && next_row(&rest, &sample.rows[sample.count]);
         sample.count++)
        sample.has_number[sample.count] = any_cell(sample.rows[sample.count], is_number);
    return sample;
}

/* One row with a number outvotes all those without, which may be titles. */
static int vote_of(const table_sample *sample, int row)
{
    return sample->has_number[row] ? SAMPLE_ROWS : 1;
}

static bool has_number_beside_cell(const table_sample *sample)
{
    for (int i = 0; i < sample->count; i++)
        if (sample->has_number[i] && sample->rows[i].reach > 1)
            return true;
    return false;
}

static int votes_for_separator(text_cursor text, char separator, char decimal_mark)
{
    /* Commas can be both decimal marks and separators only if the numbers are in quotes. */
    if (separator == ',' && decimal_mark == ',' && !memchr(text.at, '"', text.end - text.at))
        return 0;
    table_sample sample = take_sample(text, separator);
    /* A gap counts as its number would, or the blanks in "Gate 7 west,NA" would win. */
    bool gaps_count = separator != BLANKS && has_number_beside_cell(&sample);
    int votes = 0;
    for (int i = 0; i < sample.count; i++) {
        span first = cell_at(sample.rows[i], 0);
        bool may_split = !decimal_mark && memchr(first.start, ',', first.length);
        bool has_gap = gaps_count && any_cell(sample.rows[i], is_datum_or_empty);
        if (separator == WHOLE_LINES ? !may_split : sample.rows[i].count > 1)
            votes += has_gap ? SAMPLE_ROWS : vote_of(&sample, i);
    }
    return votes;
}

/* The separator that sets a number apart in the most rows. A tie goes to the one that is less
 * likely to lie inside a cell. */
static char choose_separator(text_cursor text, char decimal_mark)
{
    static const char separators[] = {'\t', ';', ',', WHOLE_LINES, BLANKS};
    char best = WHOLE_LINES;
    int most = 0;
    for (size_t i = 0; i < sizeof separators; i++) {
        int votes = votes_for_separator(text, separators[i], decimal_mark);
        if (votes > most) {
            most = votes;
            best = separators[i];
        }
    }
    return best;
}

static size_t usual_reach(const table_sample *sample)
{
    size_t reach = 1;
    for (int i = 0, most = 0; i < sample->count; i++) {
        int votes = 0;
        for (int other = 0; other < sample->count; other++)
            if (sample->rows[other].reach == sample->rows[i].reach)
                votes += vote_of(sample, other);
        if (votes > most) {
            most = votes;
            reach = sample->rows[i].reach;
        }
    }
    return reach;
}

static bool is_truth(span cell)
{
    plain_number number;
    return scan_number(cell, '.', &number) && number.truth;
}

static bool is_numeral(span cell)
{
    return is_number(cell) && !is_truth(cell);
}

/* Above a numeral, "true" names a column of a table. */
static bool has_name_above_number(table_row row, table_row below)
{
    span upper, lower;
    for (bool first = true; next_cell(&row.cells, &upper) && next_cell(&below.cells, &lower);
         first = false) {
        bool is_name = upper.length ? !is_datum(upper) : first; /* pandas leaves the first empty */
        if ((is_name || (row.reach > 1 && is_truth(upper))) && is_numeral(lower))
            return true;
    }
    return false;
}

static bool holds_number(table_row row, text_cursor rest)
{
    table_row below;
    return any_cell(row, is_numeral) ||
           (any_cell(row, is_truth) && next_row(&rest, &below) && any_cell(below, is_truth));
}

/* Whether its numbers count up by one, as years do, or pandas' 0, 1 and 2 after an empty cell. */
static bool counts_up(table_row row)
{
    const bool indexed = cell_at(row, 0).length == 0;
    plain_number number;
    double next = 0;
    int count = 0;
    for (span cell; next_cell(&row.cells, &cell);) {
        if (!scan_number(cell, '.', &number))
            continue;
        const double value = strtod(number.text, NULL);
        if (count++ > 0 && value != next)
            return false;
        next = value + 1;
    }
    return count > 1 || (indexed && count == 1 && next == 1);
}

static bool looks_like_header(const table_sample *sample, int i)
{
    table_row row = sample->rows[i];
    if (row.reach == 1 && cell_says(cell_at(row, 0), "0") && i + 1 < sample->count)
        return is_truth(cell_at(sample->rows[i + 1], 0)); /* pandas' mask that has no name */
    if (row.reach == 1 && isdigit((unsigned char)*cell_at(row, 0).start))
        return false; /* more likely a mistyped number, which must not vanish */
    return !any_cell(row, is_datum) ||
           (i + 1 < sample->count && has_name_above_number(row, sample->rows[i + 1]));
}

/* A title stops short of the last column. Between blanks, its words may also run past it. */
static bool spans_table(table_row row, size_t reach)
{
    return row.cells.separator == BLANKS ? row.reach == reach : row.reach >= reach;
}

/* Counts the cells that say `name`, and gives the place of the last. */
static int count_named(table_row row, const char *name, bool exactly, size_t *column)
{
    int count = 0;
    span cell, typed = trimmed(name, name + strlen(name)); /* as cells are */
    for (size_t place = 0; next_cell(&row.cells, &cell); place++) {
        if (exactly
                ? cell.length == typed.length && memcmp(cell.start, typed.start, cell.length) == 0
                : is_same_name(cell, typed)) {
            *column = place;
            count++;
        }
    }
    return count;
}

/* 0 unless `wanted` is the number of a column. So 2024 is a name, in a table of years. */
static size_t column_number(const char *wanted, size_t columns)
{
    size_t number = strspn(wanted, "0123456789") == strlen(wanted) ? strtoull(wanted, NULL, 10) : 0;
    return number <= columns ? number : 0;
}

static bool has_name(table_row row, const char *wanted)
{
    size_t column;
    return wanted && !column_number(wanted, row.count) && count_named(row, wanted, false, &column);
}

/* A title such as "Year,2024" looks like data. A header below it shows itself by the wanted name,
 * and by holding only names, above a number. */
static int find_header_below(const table_sample *sample, int title, const char *wanted)
{
    for (int i = title + 1; i + 1 < sample->count; i++)
        if (has_name(sample->rows[i], wanted) && !any_cell(sample->rows[i], is_datum) &&
            has_name_above_number(sample->rows[i], sample->rows[i + 1]))
            return i;
    return -1;
}

/* The header's place in the sample, or -1. */
static int find_header(const table_sample *sample, size_t reach, const char *wanted, bool surely)
{
    int header = -1;
    for (int i = 0; i < sample->count; i++) {
        table_row row = sample->rows[i];
        if (!spans_table(row, reach) || is_empty_quotes(row))
            continue;
        if (has_name(row, wanted))
            return i;
        if (!looks_like_header(sample, i)) {
            int lower = find_header_below(sample, i, wanted);
            return lower >= 0 ? lower : header < 0 && surely ? i : header;
        }
        /* Over a single column a title spans the table too. Only a blank line below it tells it
         * from a header above a bad cell. */
        if (header < 0 || (sample->rows[header].reach == 1 &&
                           (row.cells.line > sample->rows[i - 1].cells.line + 1 ||
                            is_empty_quotes(sample->rows[i - 1]))))
            header = i;
    }
    return header;
}

static table_layout lay_out(text_cursor text, const read_options *options)
{
    char separator = choose_separator(text, options->decimal_mark);
    table_sample sample = take_sample(text, separator);
    size_t reach = usual_reach(&sample);
    const char *wanted = options->column ? options->column : options->key_column;
    int header = options->header == HAS_NO_HEADER
                     ? -1
                     : find_header(&sample, reach, wanted, options->header == HAS_HEADER);
    table_layout table = {.has_header = header >= 0, .columns = reach};

    if (table.has_header) {
        table.data = sample.rows[header].cells;
        next_row(&table.data, &table.header);
        table.heading_line = table.header.cells.line;
        table.columns = table.header.reach;
        table.cells = table.header.count;
        table.header_in_doubt = options->header == HEADER_IF_SEEN && table.columns > 1 &&
                                holds_number(table.header, table.data) &&
                                !counts_up(table.header) && !has_name(table.header, wanted) &&
                                !has_name(table.header, options->key_column);
        return table;
    }
    int first = 0;
    while (options->header != HAS_NO_HEADER && first + 1 < sample.count &&
           !spans_table(sample.rows[first], reach) && !any_cell(sample.rows[first], is_datum)) {
        table.heading_cells = sample.rows[first].reach;
        table.heading_line = sample.rows[first++].cells.line;
    }
    table.data = sample.rows[first].cells;
    table.cells =
        separator != BLANKS && sample.rows[first].count > reach ? sample.rows[first].count : reach;
    return table;
}

static bool names_wanted(const table_layout *table, const read_options *options)
{
    return table->has_header && (has_name(table->header, options->column) ||
                                 has_name(table->header, options->key_column));
}

/* Lines at the top that start with "# " are comments, unless all lines do. The last may be the
 * header: after its "#", as numpy.savetxt writes one, or with it, as in "# of cats,age". */
table_layout find_table(span text, const read_options *options)
{
    const text_cursor all = {text.start, text.start + text.length, 1, WHOLE_LINES};
    text_cursor rest = all, comment = {0};
    for (text_cursor next = all;; rest = next) {
        table_row row;
        if (!next_row(&next, &row))
            return lay_out(all, options);
        if (*row.cells.at != '#' || (cell_at(row, 0).length > 1 && row.cells.at[1] != ' '))
            break;
        comment = row.cells;
    }
    table_layout table = lay_out(rest, options);
    if (!comment.at || names_wanted(&table, options))
        return table;

    text_cursor words = comment;
    words.at++;
    const table_layout after = lay_out(words, options), with = lay_out(comment, options);
    const bool after_fits = after.has_header && after.heading_line == comment.line;
    if (after_fits && names_wanted(&after, options))
        return after;
    if (with.heading_line == comment.line && names_wanted(&with, options))
        return with;
    if (after_fits && !after.header_in_doubt && !table.has_header)
        return after;
    if (!table.heading_line && options->header != HAS_NO_HEADER) {
        table_row row;
        words.separator = BLANKS;
        table.heading_line = comment.line;
        table.heading_cells =
            next_row(&words, &row) && row.cells.line == comment.line ? row.reach : 0;
        table.heading_is_comment = true;
    }
    return table;
}

/* For a message: "line 1 names the columns 'date', 'wind'". */
static void describe_columns(const table_layout *table, char *text, size_t size)
{
    if (!table->has_header) {
        snprintf(text, size, "line %zu starts %zu column%s without a header", table->data.line,
                 table->columns, table->columns == 1 ? "" : "s");
        return;
    }
    size_t used = snprintf(text, size, "line %zu names the columns", table->heading_line);
    for (size_t column = 0; column < table->columns && used < size; column++) {
        span name = cell_at(table->header, column);
        used += snprintf(text + used, size - used, "%s '%.*s'", column ? "," : "",
                         quoted_length(name), name.start);
    }
    if (used >= size)
        strcpy(text + size - sizeof "...", "...");
}

bool find_column(const table_layout *table, const char *wanted, size_t *column, io_error *error)
{
    size_t number = wanted ? column_number(wanted, table->cells) : table->columns == 1;
    if (number > 0) {
        *column = number - 1;
        return true;
    }
    int matches = 0;
    if (wanted && table->has_header) {
        matches = count_named(table->header, wanted, true, column);
        if (matches == 0)
            matches = count_named(table->header, wanted, false, column);
    }
    if (matches == 1)
        return true;
    if (matches > 1)
        return io_fail(error, "give --column its number", "line %zu names %d columns '%s'",
                       table->heading_line, matches, wanted);

    if (!wanted && !table->has_header && table->heading_line)
        return io_fail(error,
                       "choose a column with --column NUMBER, or remove the heading of a list",
                       "line %zu has %zu cells, and the heading on line %zu does not name as many",
                       table->data.line, table->columns, table->heading_line);

    char columns[400];
    describe_columns(table, columns, sizeof columns);
    bool may_be_decimals =
        !table->has_header && table->data.separator == ',' && table->columns == 2;
    const char *fix = may_be_decimals
                          ? "choose one with --column, or read 1,5 as 1.5 with --decimal comma"
                          : "choose one with --column";
    return wanted ? io_fail(error, fix, "has no column '%s': %s", wanted, columns)
                  : io_fail(error, fix, "%s", columns);
}
