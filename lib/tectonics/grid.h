/* A grid of boxes, each cut into five tetrahedra. Its axes are x, y and depth. */
#ifndef SS_TECTONICS_GRID_H
#define SS_TECTONICS_GRID_H

#include "tectonics/setting.h"
#include "tectonics/snapshot.h"

/* k counts from the top. The elements of cell (i, j, k) are the five from
 * 5 * (i + cells[0] * (j + cells[1] * k)). */
static inline uint32_t ss_grid_node(const uint32_t cells[3], uint32_t i, uint32_t j, uint32_t k)
{
    return i + (cells[0] + 1) * (j + (cells[1] + 1) * k);
}

/* How many cells `box` has along an axis. */
double ss_grid_cells(const surfsim_tectonics_box *box, int axis);
/* Where plane `plane` of that many `cells`, or of any other number, lies: from 0 to 1. */
double ss_grid_plane(const surfsim_tectonics_box *box, int axis, uint32_t plane, uint32_t cells);

/* A new snapshot with its corners, boundary bits and `cells`; the nodes have yet to be placed. */
surfsim_status ss_grid_connect(surfsim_context *ctx, const uint32_t cells[3], ss_snapshot *out);
/* The same, with the nodes in place. */
surfsim_status ss_grid_of_box(surfsim_context *ctx, const surfsim_tectonics_box *box,
                              ss_snapshot *out);

#endif
