/* A wafer's layers, read on the host in a vertical plane. Lengths are in cells, and depths count
 * inwards from one face as it began. */
#ifndef SS_WAFER_PROFILE_SECTION_H
#define SS_WAFER_PROFILE_SECTION_H

#include "wafer/profile/line.h"
#include "wafer/state.h"

typedef struct ss_face_view {
    const surfsim_wafer *wafer;
    const uint32_t *index[SS_MAX_LAYERS];
    const int16_t *bricks[SS_MAX_LAYERS];
    surfsim_side face;
    double thickness;
    double first_row; /* the depth of the first layer of voxels that is clear of the face */
} ss_face_view;

/* Maps every layer, so launch no kernel until the view is closed. Close it even after a failure. */
surfsim_status ss_face_view_open(const surfsim_wafer *wafer, surfsim_side face, ss_face_view *out);
void ss_face_view_close(ss_face_view *view);

/* The depths of a body's or a buried layer's near and far faces, as it was made. */
void ss_slab_depths(const ss_face_view *view, size_t layer, double depths[2]);

/* How far along the line the first silicon lies at a depth, or NaN if beyond `limit`. */
double ss_section_wall(const ss_face_view *view, ss_line line, double depth, double limit);
/* The depth of the first silicon or buried layer under the line's point; infinite if none. */
double ss_section_floor(const ss_face_view *view, ss_line line);
/* The true thickness of a film over the line's point; 0 if it has gone from there. */
double ss_section_film(const ss_face_view *view, ss_line line, size_t layer);

#endif
