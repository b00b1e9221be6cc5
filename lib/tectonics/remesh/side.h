/* One side of a mesh as a height field along that side's axis. */
#ifndef SS_TECTONICS_REMESH_SIDE_H
#define SS_TECTONICS_REMESH_SIDE_H

#include "tectonics/remesh/quality.h"

#include <surfsim/tree.h>

typedef struct ss_side {
    surfsim_context *ctx;
    const ss_snapshot *mesh;
    int axis;
    double plane_m;     /* where it lies if there is no tree; 0 if the mesh has no such side */
    surfsim_tree *tree; /* of its faces, flattened */
    uint32_t (*faces)[3];
    size_t face_count;
} ss_side;

/* `mesh` must outlive the side. Close it whatever the status. */
surfsim_status ss_side_open(surfsim_context *ctx, const ss_snapshot *mesh, int side, ss_side *out);
void ss_side_close(ss_side *side);
/* Moves points along the axis onto the side. Beyond its outline they get the nearest height. */
surfsim_status ss_side_project(const ss_side *side, double (*points_m)[3], size_t count);

#endif
