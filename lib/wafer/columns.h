/* A field seen as vertical runs of voxels, which is all that connectivity needs. */
#ifndef SS_WAFER_COLUMNS_H
#define SS_WAFER_COLUMNS_H

#include "wafer/distance.h"

/* Column c has the edges start[c] to start[c + 1]: the k at which the solid starts, then the k at
 * which gas starts, and so on upwards. Its solid runs are numbered from start[c] / 2, and its gas
 * runs, of which it has one more, from start[c] / 2 + c. A zeroed struct may be released. */
typedef struct ss_columns {
    ss_extent extent;
    uint32_t count, edge_count;
    ss_buffer start_buffer, edge_buffer;
    const uint32_t *start; /* both mapped */
    const int32_t *edges;
} ss_columns;

/* Release the columns whether or not this succeeds. */
surfsim_status ss_columns_find(surfsim_context *ctx, const ss_distance *field, ss_columns *out);
/* Columns start mapped. Kernels may read the buffers only while they are not. */
surfsim_status ss_columns_map(surfsim_context *ctx, ss_columns *columns);
void ss_columns_unmap(surfsim_context *ctx, ss_columns *columns);
void ss_columns_release(surfsim_context *ctx, ss_columns *columns);

typedef enum ss_phase {
    SS_SOLID,
    SS_GAS
} ss_phase;

/* The voxels low <= k < high of a column. */
typedef struct ss_run_span {
    int32_t low, high;
} ss_run_span;

/* The number of a column's first run; with `column` at the count, the number of runs. */
uint32_t ss_first_run(const ss_columns *columns, ss_phase phase, uint32_t column);
ss_run_span ss_run_of(const ss_columns *columns, ss_phase phase, uint32_t column, uint32_t run);
/* The run that holds voxel k, which must be of that phase. */
uint32_t ss_run_at(const ss_columns *columns, ss_phase phase, uint32_t column, int32_t k);

/* Allocates a label for each run: the lowest-numbered run that it is joined to by voxel faces.
 * Only voxels within `limits` join. Free the labels whether or not this succeeds. */
surfsim_status ss_columns_label(surfsim_context *ctx, const ss_columns *columns, ss_phase phase,
                                ss_run_span limits, uint32_t **labels);

/* Puts the z of the field's highest and lowest point over each cell, in cells times `scale`, into
 * two buffers of floats; NaN where it is empty. Empty buffers are created, and what others hold
 * counts too. Release both whether or not this succeeds. */
surfsim_status ss_add_heights(surfsim_context *ctx, const ss_distance *field, double scale,
                              ss_buffer *top, ss_buffer *bottom);

#endif
