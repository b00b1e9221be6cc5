/* What the fit aims at: the measured planes, and estimates for a net of planes between them.
 * Without the estimates the fit would be free to make any unmeasured plane absurdly fast. */
#ifndef SS_WAFER_WET_ETCHANT_TARGETS_H
#define SS_WAFER_WET_ETCHANT_TARGETS_H

#include "wafer/wet/etchant/planes.h"

typedef struct ss_target {
    surfsim_plane_rate plane;
    double weight; /* of its relative error in the cost */
} ss_target;

typedef struct ss_targets {
    ss_target *items; /* the measured ones first; released by free() */
    size_t count, measured_count;
    double slowest_um_per_min, fastest_um_per_min, rate_110_um_per_min;
} ss_targets;

/* `planes` have passed ss_planes_check. All but the principal planes are scaled by `minor_scale`.
 */
surfsim_status ss_targets_make(surfsim_context *ctx, const surfsim_plane_rate *planes, size_t count,
                               double minor_scale, ss_targets *out);

#endif
