/* The samples, merged cell by cell at one depth. See cl/geometry/poisson/layout.h. */
#ifndef SS_POISSON_PATCHES_H
#define SS_POISSON_PATCHES_H

#include "geometry/poisson/samples.h"

typedef struct ss_patches {
    uint32_t depth, count, bin_count;
    ss_buffer patches, weights;
    ss_buffer bins; /* empty until the patches are weighed */
} ss_patches;

/* The caller releases `out`, whatever the status. `fine` need not be weighed. */
surfsim_status ss_patches_merge(surfsim_context *ctx, const ss_patches *fine, uint32_t depth,
                                ss_patches *out);
/* Bins the patches, and gives each its area and its share. */
surfsim_status ss_patches_weigh(surfsim_context *ctx, const ss_samples *samples,
                                ss_patches *patches);
void ss_patches_release(surfsim_context *ctx, ss_patches *patches);

#endif
