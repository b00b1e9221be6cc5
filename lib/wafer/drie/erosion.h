/* Moving the surface by the elements' strokes. */
#ifndef SS_WAFER_DRIE_EROSION_H
#define SS_WAFER_DRIE_EROSION_H

#include "wafer/drie/shape.h"

/* A zeroed struct is ready for use. */
typedef struct ss_erosion {
    bool whole_spheres;
    ss_buffer strokes; /* the caller sets each element's swell and push */
    ss_buffer brick_strokes, reach, flags, targets, undo;
    uint32_t target_count, first_place;
} ss_erosion;

/* `shape` is the solid's. `dither` is in [0, 1), and should differ from one erosion to the next.
 * The solid has changed only if `target_count` is then above 0. */
surfsim_status ss_erode(surfsim_context *ctx, ss_erosion *erosion, const ss_shape *shape,
                        const ss_layer_table *layers, float dither, ss_solid *solid);
/* Takes back the latest erosion, but for the slab's growth. */
surfsim_status ss_erosion_undo(surfsim_context *ctx, const ss_erosion *erosion, ss_solid *solid);
void ss_erosion_release(surfsim_context *ctx, ss_erosion *erosion);

#endif
