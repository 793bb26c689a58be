/* The syntax of CSV and its relatives. No text is an error here: a quote that does not enclose its
 * cell is an ordinary character, so that a stray one cannot swallow the rows below it. */
#include "rows.h"

#include <ctype.h>
#include <string.h>

static bool is_line_end(char letter)
{
    return letter == '\n' || letter == '\r';
}

static bool ends_cell(const text_cursor *text, const char *at)
{
    return at == text->end || is_line_end(*at) || *at == text->separator ||
           (text->separator == BLANKS && *at == '\t');
}

static const char *after_blanks(const text_cursor *text, const char *at)
{
    while (at < text->end && (*at == ' ' || (*at == '\t' && text->separator != '\t')))
        at++;
    return at;
}

span trimmed(const char *start, const char *end)
{
    while (start < end && isspace((unsigned char)*start))
        start++;
    while (start < end && isspace((unsigned char)end[-1]))
        end--;
    return (span){start, end - start};
}

/* Moves one character on, or two for CRLF, and counts the lines. */
static void advance(text_cursor *text)
{
    char letter = *text->at++;
    text->at += letter == '\r' && text->at < text->end && *text->at == '\n';
    text->line += is_line_end(letter);
}

/* The quote that closes the cell at the cursor, or NULL. Two together stand for one inside it. */
static const char *closing_quote(const text_cursor *text)
{
    if (text->at == text->end || *text->at != '"')
        return NULL;
    for (const char *at = text->at + 1; (at = memchr(at, '"', text->end - at)); at += 2)
        if (at + 1 == text->end || at[1] != '"')
            return ends_cell(text, at + 1) || ends_cell(text, after_blanks(text, at + 1)) ? at
                                                                                          : NULL;
    return NULL;
}

bool next_cell(text_cursor *rest, span *cell)
{
    if (rest->row_ended)
        return false;
    const char *start = rest->at = after_blanks(rest, rest->at);
    const char *quote = closing_quote(rest);
    while (quote && rest->at < quote)
        advance(rest);
    while (!ends_cell(rest, rest->at))
        rest->at++;
    *cell = quote ? trimmed(start + 1, quote) : trimmed(start, rest->at);

    rest->row_ended = rest->at == rest->end || is_line_end(*rest->at);
    if (rest->at < rest->end)
        advance(rest);
    return true;
}

bool is_empty_quotes(table_row row)
{
    return row.count == 1 && *row.cells.at == '"' && cell_at(row, 0).length == 0;
}

bool next_row(text_cursor *rest, table_row *row)
{
    while (rest->at < rest->end) {
        rest->row_ended = false;
        *row = (table_row){.cells = *rest};
        for (span cell; next_cell(rest, &cell);) {
            row->count++;
            if (cell.length > 0)
                row->reach = row->count;
        }
        if (row->reach == 0 && is_empty_quotes(*row))
            row->reach = 1;
        if (row->reach > 0)
            return true;
    }
    return false;
}

span cell_at(table_row row, size_t column)
{
    span cell;
    for (size_t place = 0; place <= column; place++)
        if (!next_cell(&row.cells, &cell))
            return (span){"", 0};
    return cell;
}

char *copy_cell(char *to, span cell)
{
    for (size_t i = 0; i < cell.length; i++) {
        *to++ = cell.start[i];
        i += cell.start[i] == '"' && i + 1 < cell.length && cell.start[i + 1] == '"';
    }
    *to = '\0';
    return to + 1;
}

bool cell_says(span cell, const char *word)
{
    return cell.length == strlen(word) && strncasecmp(cell.start, word, cell.length) == 0;
}
