/* Merges the facets of a closed mesh. Lengths are in cells: the mesh's first triangles are taken
 * to be about 1 across. */
#ifndef SS_GEOMETRY_DECIMATE_H
#define SS_GEOMETRY_DECIMATE_H

#include "geometry/mesh.h"

typedef struct ss_decimation {
    double tolerance;     /* how far the surface may move; see tolerance.h */
    size_t max_triangles; /* the tolerance is raised as far as this needs */
    ss_box walls;         /* what lies in a face of this box stays in it */
} ss_decimation;

/* Removes vertices from an oriented 2-manifold that does not intersect itself, and keeps it so. If
 * the budget cannot be met, the mesh is left as small as it could be made. `error` is no more than
 * the tolerance unless the budget forced that; it is then the distance reached. After a failure the
 * mesh can only be destroyed. */
surfsim_status ss_decimate(surfsim_context *ctx, const ss_decimation *wanted, surfsim_mesh *mesh,
                           double *error);

/* The same for a user: a budget that cannot be met is an error, and one that overrides the
 * tolerance a warning. That gives the error by `cell` too, followed by `unit`. */
surfsim_status ss_decimate_within(surfsim_context *ctx, const surfsim_mesh_params *params,
                                  ss_box walls, double cell, const char *unit, surfsim_mesh *mesh);

#endif
