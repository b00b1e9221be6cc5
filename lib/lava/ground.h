/* The terrain as the host keeps it, and lines and outlines on its grid. */
#ifndef SS_LAVA_GROUND_H
#define SS_LAVA_GROUND_H

#include "core/error.h"

#include <surfsim/lava.h>

enum {
    SS_CELLS_AT_ONCE = 1 << 20 /* that the host works on before it lets a cancel through */
};

typedef struct ss_ground {
    double *height_m; /* released by free() */
    int32_t columns, rows;
    double corner_m[2], cell_m;
} ss_ground;

/* Numbers of cells, row * columns + column: rising, each once. Release `cells` with free(). */
typedef struct ss_cell_set {
    uint32_t *cells;
    size_t count, capacity;
} ss_cell_set;

static inline size_t ss_ground_cells(const ss_ground *ground)
{
    return (size_t)ground->columns * (size_t)ground->rows;
}

/* Checks a terrain's size, place and, unless they are NULL, heights. */
surfsim_status ss_check_terrain(surfsim_context *ctx, const surfsim_terrain *terrain);
surfsim_status ss_ground_create(surfsim_context *ctx, const surfsim_terrain *terrain,
                                ss_ground *out);
/* Of a grid like the ground's. Release the copy with free(). */
surfsim_status ss_copy_heights(surfsim_context *ctx, const ss_ground *ground, const double *from_m,
                               double **out_m);
/* Whether lava leaves the map from a cell: it is on the outer ring, has no height or is beside one
 * that has none. */
bool ss_is_border(const ss_ground *ground, uint32_t cell);

/* Release both sets whether or not these succeed. A vent's cells must all hold lava. */
surfsim_status ss_vent_cells(surfsim_context *ctx, const ss_ground *ground,
                             const surfsim_vent *vent, ss_cell_set *out);
surfsim_status ss_barrier_cells(surfsim_context *ctx, const ss_ground *ground,
                                const surfsim_barrier *barrier, ss_cell_set *out);

#endif
