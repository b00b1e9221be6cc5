/* Turns normals of unknown sign so that they point out of the solid. Runs on the host. */
#ifndef SS_POISSON_ORIENT_H
#define SS_POISSON_ORIENT_H

#include "core/error.h"
#include "geometry/vec3.h"

/* Listed for each point, itself included. */
#define SS_ORIENT_NEIGHBOURS 12

typedef struct ss_oriented_points {
    uint32_t count;
    ss_vec3 *points;  /* in the unit cube */
    ss_vec3 *normals; /* of unit length, or zero */
    bool *faces_sky;  /* optional: these are known to point up */
} ss_oriented_points;

/* Creates `faces_sky`: the points that are not steep. */
surfsim_status ss_find_level(surfsim_context *ctx, ss_oriented_points *cloud);
/* Takes from `faces_sky` the points that another covers. `depth` is that of their spacing. It is a
 * scan if few are covered. */
surfsim_status ss_drop_covered(surfsim_context *ctx, const ss_oriented_points *cloud,
                               uint32_t depth, bool *is_scan);

/* Makes neighbours agree, the surest pairs first (Hoppe et al. 1992). A piece that does not reach
 * the sky is turned so that it encloses a positive volume. */
surfsim_status ss_orient(surfsim_context *ctx, const ss_oriented_points *cloud,
                         const uint32_t *neighbours);

#endif
