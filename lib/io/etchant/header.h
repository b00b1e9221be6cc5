/* Finds the delimiter and the columns of a table of plane rates. */
#ifndef SSIO_ETCHANT_HEADER_H
#define SSIO_ETCHANT_HEADER_H

#include "io/table/csv.h"

#include <surfsim/context.h>

/* Columns count from 0, and are -1 where the table has none. */
typedef struct ssio_rate_columns {
    int plane, index[3]; /* either the one or the three */
    int rate, unit;
    int count;
    double unit_um_per_min; /* of the rate column; 0 if its name gives none */
    ssio_csv body;          /* the rows under the header */
} ssio_rate_columns;

surfsim_status ssio_find_rate_columns(surfsim_context *ctx, const char *path, const char *text,
                                      ssio_rate_columns *out);

/* The row's plane as one text, even if its indices are in three columns. */
void ssio_plane_text(const ssio_rate_columns *columns, const ssio_csv_row *row,
                     char text[SSIO_CSV_CELL_BYTES]);

#endif
