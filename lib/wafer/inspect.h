/* What the measurements of a wafer's openings share. */
#ifndef SS_WAFER_INSPECT_H
#define SS_WAFER_INSPECT_H

#include "wafer/state.h"

/* `depth_um` is as ss_pattern_measure takes it. */
typedef surfsim_status ss_masked_face_fn(const surfsim_wafer *wafer, size_t pattern,
                                         surfsim_side face, const float *depth_um,
                                         const void *user);

/* Visits each face of each mask so far, until one fails. */
surfsim_status ss_visit_masked_faces(surfsim_wafer *wafer, ss_masked_face_fn *visit,
                                     const void *user);

#endif
