/* Splits delimited text into rows and cells, without allocating. */
#ifndef SSIO_TABLE_CSV_H
#define SSIO_TABLE_CSV_H

#include <surfsim/context.h>

enum {
    SSIO_CSV_COLUMNS = 64, /* further cells are counted, but not kept */
    SSIO_CSV_CELL_BYTES = 256
};

/* A position in terminated UTF-8 whose lines end in '\n'. Copy it to come back later. */
typedef struct ssio_csv {
    const char *at;
    size_t lines_read;
    char delimiter;
    const char *start, *end, *reported; /* for progress */
} ssio_csv;

/* Cells are unquoted and trimmed, with typographic blanks, dashes and micro signs made ASCII. */
typedef struct ssio_csv_row {
    size_t line;
    int count; /* up to the last cell that is not empty */
    char cells[SSIO_CSV_COLUMNS][SSIO_CSV_CELL_BYTES];
} ssio_csv_row;

/* Reads the next row that is not empty; false at the end. */
bool ssio_csv_next(ssio_csv *csv, ssio_csv_row *row);
/* To be called for each row of a long table; it lets the host cancel now and then. */
surfsim_status ssio_csv_progress(surfsim_context *ctx, ssio_csv *csv);
/* Empty if the row has no such column. */
const char *ssio_csv_cell(const ssio_csv_row *row, int column);

#endif
