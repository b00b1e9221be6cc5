/* Making distance fields from other fields, on the device. On failure `out` is empty. */
#ifndef SS_WAFER_SHAPING_H
#define SS_WAFER_SHAPING_H

#include "wafer/distance.h"

/* In one pass: the band, less the cell that must stay true beyond the moved surface. */
#define SS_MAX_GROWTH_CELLS 1.5

/* Runs a kernel that starts with BUILD_PARAMETERS; `arguments` are those that follow them. */
surfsim_status ss_distance_build(surfsim_context *ctx, ss_kernel *kernel, ss_extent extent,
                                 const ss_argument *arguments, size_t argument_count,
                                 ss_distance *out);

/* The solid between two heights, in cells. */
surfsim_status ss_distance_slab(surfsim_context *ctx, const ss_grid *grid, double z_low,
                                double z_high, ss_distance *out);
/* Needs at least one field. Inside, the result is a lower bound where two fields touch. */
surfsim_status ss_distance_union(surfsim_context *ctx, const ss_distance *const *fields,
                                 size_t count, ss_distance *out);
surfsim_status ss_distance_intersect(surfsim_context *ctx, const ss_distance *field,
                                     const ss_distance *other, ss_distance *out);
surfsim_status ss_distance_subtract(surfsim_context *ctx, const ss_distance *field,
                                    const ss_distance *removed, ss_distance *out);
/* Moves the surface out by `cells`, which may be 0, and restores true distances in the band. The
 * field must be true within a cell of where the surface goes. */
surfsim_status ss_distance_grow(surfsim_context *ctx, const ss_distance *field, double cells,
                                ss_distance *out);
/* One pass of that, which keeps only what lies in `extent`. */
surfsim_status ss_distance_grow_once(surfsim_context *ctx, const ss_distance *field,
                                     ss_extent extent, double cells, ss_distance *out);
/* Restores true distances where a union or an intersection left values near 0 far from any surface.
 */
surfsim_status ss_distance_close_seams(surfsim_context *ctx, const ss_distance *field,
                                       ss_distance *out);
/* Moves a field to a grid with cells `ratio` (at most 2) times as large, growing it by a small
 * fraction of a new cell. */
surfsim_status ss_distance_resample(surfsim_context *ctx, const ss_distance *field,
                                    const ss_grid *grid, double ratio, double grow_cells,
                                    ss_distance *out);

#endif
