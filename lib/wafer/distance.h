/* Sparse signed-distance fields: how a wafer is held between steps. See distance_layout.h. */
#ifndef SS_WAFER_DISTANCE_H
#define SS_WAFER_DISTANCE_H

#include "cl/wafer/distance_layout.h"
#include "core/compute.h"

extern const ss_program ss_program_fields;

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
/* The least that holds both. */
ss_extent ss_extent_union(const ss_extent *one, const ss_extent *other);
/* On failure `out` is empty. */
surfsim_status ss_distance_copy(surfsim_context *ctx, const ss_distance *field, ss_distance *out);
void ss_distance_release(surfsim_context *ctx, ss_distance *field);

#endif
