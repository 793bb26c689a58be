/* Splits text into rows and cells, in place. Lines end with LF, CRLF or CR. A cell in double quotes
 * may hold separators and line ends. */
#pragma once

#include "array.h"

/* Besides these two, a separator is the character itself. */
enum { WHOLE_LINES = '\n', BLANKS = ' ' };

/* A place in the text. Copy one to read the same text again. */
typedef struct {
    const char *at, *end;
    size_t line; /* from 1 */
    char separator;
    bool row_ended;
} text_cursor;

typedef struct {
    text_cursor cells; /* at the first cell */
    size_t count;
    size_t reach; /* the count, less the empty cells at the end */
} table_row;

/* Passes over rows whose cells are all empty, but not over "". False at the end of the text. */
bool next_row(text_cursor *rest, table_row *row);

/* Whether the row is "" alone, which is how pandas writes a gap in a single column. */
bool is_empty_quotes(table_row row);

/* Gives a cell without its quotes or the blanks around it. False at the end of the row. */
bool next_cell(text_cursor *rest, span *cell);

/* An empty cell if the row is too short. */
span cell_at(table_row row, size_t column);

/* Writes the cell as a string, with one quote for each two. Gives the place after its zero. */
char *copy_cell(char *to, span cell);

/* The text between two places, without the blanks at its ends. */
span trimmed(const char *start, const char *end);

/* Compares without regard to case. */
bool cell_says(span cell, const char *word);

/* How much of a cell a message quotes, for "%.*s". */
static inline int quoted_length(span cell)
{
    return cell.length < 60 ? (int)cell.length : 60;
}
