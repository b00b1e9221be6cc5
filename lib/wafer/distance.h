/* Sparse signed-distance fields: how a wafer is held between steps. See distance_layout.h. */
#ifndef SS_WAFER_DISTANCE_H
#define SS_WAFER_DISTANCE_H

#include "cl/wafer/distance_layout.h"
#include "core/compute.h"

/* The window, cut into cells. */
typedef struct ss_grid {
    double x0_um, y0_um, cell_um;
    int32_t nx, ny;
    bool periodic;
} ss_grid;

/* Never changed once built. A zeroed struct may be released. */
typedef struct ss_distance {
    ss_extent extent;
    uint32_t brick_count;
    ss_buffer index, bricks;
} ss_distance;

/* The three kernel arguments that DISTANCE_PARAMETERS() receives. */
#define SS_DISTANCE(field)                                                                         \
    SS_VALUE((field).extent), SS_BUFFER((field).index), SS_BUFFER((field).bricks)

/* An index over the grid that holds the band round anything from z_low to z_high, in cells. */
ss_extent ss_extent_over(const ss_grid *grid, double z_low, double z_high);
void ss_distance_release(surfsim_context *ctx, ss_distance *field);

/* Builds a field from a host function of a voxel's centre, all in cells. It visits every voxel, so
 * it suits small shapes only. */
typedef double ss_distance_fn(const void *user, double x, double y, double z);
surfsim_status ss_distance_from_function(surfsim_context *ctx, ss_extent extent,
                                         ss_distance_fn *function, const void *user,
                                         ss_distance *out);

#endif
