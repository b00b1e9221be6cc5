/* results.csv: a row for each case of a sweep. */
#ifndef SSIO_SWEEP_TABLE_H
#define SSIO_SWEEP_TABLE_H

#include "io/sweep/axes.h"

typedef struct ssio_outcome {
    surfsim_status status;
    char *message;       /* the error, or else the warnings; free() releases it, and `figures` */
    const char *figures; /* the text of an ssio_json */
} ssio_outcome;

typedef struct ssio_sweep_table {
    ssio_axes axes;
    ssio_outcome *outcomes; /* one for each case */
} ssio_sweep_table;

/* `table` is an ssio_sweep_table. */
surfsim_status ssio_write_sweep_table(surfsim_context *ctx, const char *path, const void *table);

#endif
