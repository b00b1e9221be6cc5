/* Merges the facets of a closed mesh. Lengths are in cells: the mesh's first triangles are taken
 * to be about 1 across. */
#ifndef SS_GEOMETRY_DECIMATE_H
#define SS_GEOMETRY_DECIMATE_H

#include "geometry/mesh.h"

/* Removes vertices from an oriented 2-manifold that does not intersect itself, and keeps it so. A
 * budget that cannot be met is an error, and one that overrides the tolerance a warning. That gives
 * the error by `cell` too, followed by `unit`. After a failure the mesh can only be destroyed. */
surfsim_status ss_decimate_within(surfsim_context *ctx, const surfsim_mesh_params *params,
                                  ss_box walls, double cell, const char *unit, surfsim_mesh *mesh);

#endif
