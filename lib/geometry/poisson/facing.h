/* What the normals together say of the shape. */
#ifndef SS_POISSON_FACING_H
#define SS_POISSON_FACING_H

#include "geometry/poisson/patches.h"

#include <surfsim/reconstruct.h>

/* Settles `shape` if it is SURFSIM_CLOUD_AUTO, and tells whether the normals of these weighed
 * patches, down to the depth `last`, point into the solid. */
surfsim_status ss_survey_facing(surfsim_context *ctx, const ss_patches *by_depth, uint32_t last,
                                int32_t *shape, bool *point_inwards);

#endif
