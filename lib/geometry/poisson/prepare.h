/* From samples to the patches of the last depth, supplying what a scanner does not: normals, and a
 * height scan's cliffs. */
#ifndef SS_POISSON_PREPARE_H
#define SS_POISSON_PREPARE_H

#include "geometry/poisson/patches.h"

#include <surfsim/reconstruct.h>

/* Works to the depth in `info`, and sets its `normals_estimated`, and its `shape` if that is
 * SURFSIM_CLOUD_AUTO and the points' places settle it. Frees the samples' buffer, and reports
 * progress up to 0.35. The caller releases `out`, whatever the status. */
surfsim_status ss_prepare_patches(surfsim_context *ctx, const surfsim_reconstruction_params *params,
                                  ss_samples *samples, surfsim_reconstruction_info *info,
                                  ss_patches *out);

#endif
