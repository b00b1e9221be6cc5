/* The outer faces of a mesh. Face k of an element is the one opposite its corner k. */
#ifndef SS_TECTONICS_FACES_H
#define SS_TECTONICS_FACES_H

#include "tectonics/snapshot.h"

/* Anticlockwise as seen from outside the element. */
extern const uint8_t ss_face_corners[4][3];
void ss_face_nodes(const ss_snapshot *mesh, uint32_t element, int face, uint32_t nodes[3]);

/* For each element, a bit for each of its outer faces that lies on a side. Release with free(). */
surfsim_status ss_side_faces(surfsim_context *ctx, const ss_snapshot *mesh, uint8_t **out);
/* The surfsim_wall of such a face. */
int ss_face_side(const ss_snapshot *mesh, uint32_t element, int face);

/* Sets the boundary bits of a mesh with these bounds, by where its outer faces lie and point. */
surfsim_status ss_find_sides(surfsim_context *ctx, ss_snapshot *mesh, const double low_m[3],
                             const double high_m[3]);

#endif
