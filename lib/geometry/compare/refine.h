/* Splits a mesh's long edges, so that values on its vertices can show detail. */
#ifndef SS_GEOMETRY_COMPARE_REFINE_H
#define SS_GEOMETRY_COMPARE_REFINE_H

#include "geometry/mesh.h"

/* Makes a mesh of the same shape with at most `added` more triangles. It starts with the same
 * vertices, and triangles that shared an edge share its parts. */
surfsim_status ss_mesh_refine(surfsim_context *ctx, const surfsim_mesh *mesh, double area,
                              size_t added, double fraction, surfsim_mesh **out);

#endif
