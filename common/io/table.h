/* Finds the table in a text: its separator, its header, its first row of data, and a column. */
#pragma once

#include "rows.h"

typedef struct {
    text_cursor data; /* at the first row of data */
    bool has_header;
    bool header_in_doubt; /* it holds numbers, and may be a row of data with a bad cell */
    table_row header;
    size_t heading_line;  /* the last line of title or header, or 0 */
    size_t heading_cells; /* of that line, if it is no header */
    bool heading_is_comment;
    size_t columns; /* that are in use */
    size_t cells;   /* in a full row, which may end with empty ones */
} table_layout;

/* Judges by the first rows. If the options name a column, the header is the row with that name. */
table_layout find_table(span text, const read_options *options);

/* `wanted` is a name or a number from 1, or NULL for the only column. `*column` counts from 0. */
bool find_column(const table_layout *table, const char *wanted, size_t *column, io_error *error);
