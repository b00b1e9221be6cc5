/* The surface of a signed-distance field as a mesh. */
#ifndef SS_WAFER_SURFACE_H
#define SS_WAFER_SURFACE_H

#include "wafer/distance.h"

#include <surfsim/mesh.h>

/* Appends a body's surface to `mesh`, in cells and before its facets are merged. */
surfsim_status ss_surface_extract(surfsim_context *ctx, const ss_distance *body,
                                  surfsim_mesh *mesh);

/* One mesh, in µm and closed at the window's sides, of bodies that do not touch each other.
 * `params` is the public caller's, and may be NULL. */
surfsim_status ss_surface_mesh(surfsim_context *ctx, const ss_grid *grid,
                               const ss_distance *const *bodies, size_t body_count,
                               const surfsim_mesh_params *params, surfsim_mesh **out);

#endif
