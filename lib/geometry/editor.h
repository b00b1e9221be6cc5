/* Changes a mesh one vertex at a time, and refuses any change that would spoil it. */
#ifndef SS_GEOMETRY_EDITOR_H
#define SS_GEOMETRY_EDITOR_H

#include "geometry/tolerance.h"

typedef struct ss_editor {
    ss_half_edges edges;
    ss_triangle_tree tree;
    ss_tolerance tolerance;
    ss_box walls; /* a vertex in a face of this box stays in it */
    /* So does one at the top or bottom, or in a broad level face; and none of these faces shrinks.
     */
    bool keeps_faces;
} ss_editor;

/* Release `out` whether or not this succeeds. */
surfsim_status ss_editor_create(surfsim_context *ctx, surfsim_mesh *mesh, double limit,
                                ss_box walls, ss_editor *out);
void ss_editor_release(ss_editor *editor);
/* Call this between changes. Now and then it reports the share of the triangles that are gone. */
surfsim_status ss_editor_report(surfsim_context *ctx, ss_editor *editor);
/* Renumbers the triangles to close the gaps between them. */
surfsim_status ss_editor_tidy(surfsim_context *ctx, ss_editor *editor);

/* 1 along each axis on which the star's centre has to stay where it is, and 0 along the others. */
ss_vec3 ss_editor_pins(const ss_editor *editor, const ss_star *star);

/* These leave the pins to the caller, and return false if they changed nothing. A vertex that
 * has been moved must not be moved again, or collapsed. */
bool ss_editor_collapse(ss_editor *editor, const ss_star *star, int target);
bool ss_editor_move(ss_editor *editor, const ss_star *star, ss_vec3 shift);

#endif
