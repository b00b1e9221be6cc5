/* A table of openings and the depths measured in them. */
#ifndef SSIO_WAFER_FIT_DEPTH_TABLE_H
#define SSIO_WAFER_FIT_DEPTH_TABLE_H

#include <surfsim/context.h>

enum {
    SSIO_MAX_DEPTH_ROWS = 200
};

typedef struct ssio_depth_row {
    size_t line;
    double width_um;      /* of a trench, or the diameter of a hole */
    double depth_um;      /* NaN if it was not measured */
    double resolution_um; /* NaN if the table leaves it to us */
    bool is_hole, is_fitted;
} ssio_depth_row;

typedef struct ssio_depth_table {
    ssio_depth_row rows[SSIO_MAX_DEPTH_ROWS];
    size_t count, fitted_count;
} ssio_depth_table;

/* At least one row is fitted. */
surfsim_status ssio_read_depth_table(surfsim_context *ctx, const char *path, ssio_depth_table *out);

#endif
