/* The surface of the solved field. */
#ifndef SS_POISSON_CONTOUR_H
#define SS_POISSON_CONTOUR_H

#include "geometry/mesh.h"
#include "geometry/poisson/octree.h"

/* Fills an empty mesh, in cells. `walls` may be NULL. If not, the solid is cut to its sides and its
 * floor; it must be 3 cells wide or more, and lie in the cube but for the floor. */
surfsim_status ss_octree_contour(surfsim_context *ctx, const ss_octree *tree, const ss_box *walls,
                                 surfsim_mesh *mesh);

#endif
