/* Finds a table's delimiter, its header and the columns that this names. */
#ifndef SSIO_TABLE_HEADER_H
#define SSIO_TABLE_HEADER_H

#include "io/table/csv.h"

#include <surfsim/context.h>

typedef struct ssio_table_kind {
    const char *columns; /* those required, for messages */
    bool (*is_header)(const ssio_csv_row *row);
    /* The header has no cells in a table of two bare columns. */
    bool (*is_data)(const ssio_csv_row *header, const ssio_csv_row *row);
} ssio_table_kind;

/* Gives the header, and the rows under it. */
surfsim_status ssio_find_header(surfsim_context *ctx, const char *path, const char *text,
                                const ssio_table_kind *kind, ssio_csv_row *header, ssio_csv *body);

typedef struct ssio_column {
    int index; /* from 0; -1 if there is none */
    int rival; /* a second column that would do as well, or -1 */
} ssio_column;

/* The column, other than `taken`, that has one of `words` in its name. A name made of `plain_words`
 * alone is preferred to one such as "rate error". */
ssio_column ssio_find_column(const ssio_csv_row *header, const char *words, const char *plain_words,
                             int taken);
/* Fails if the column has a rival; `name` is what it should be called. */
surfsim_status ssio_check_column(surfsim_context *ctx, const char *path, const ssio_csv_row *header,
                                 ssio_column column, const char *name);

#endif
