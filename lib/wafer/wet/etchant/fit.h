/* Fits monotone site rates to plane rates. */
#ifndef SS_WAFER_WET_ETCHANT_FIT_H
#define SS_WAFER_WET_ETCHANT_FIT_H

#include "wafer/wet/etchant/site_table.h"

enum {
    SS_FITTED_TYPES = 68
};

/* The types that occur on steadily etching planes, each before all that it dominates. The others,
 * on edges, corners and debris, take the rate of the fastest of these that dominates them. */
extern const ss_site_counts ss_fitted_types[SS_FITTED_TYPES];

typedef struct ss_fit_params {
    const surfsim_plane_rate *planes; /* these have passed ss_planes_check */
    size_t plane_count;
    double minor_scale;         /* multiplies the rates of all planes but the principal ones */
    const ss_site_table *start; /* a table near the answer, which saves time; or NULL */
} ss_fit_params;

/* `out` may be the start. Fails only for want of memory. */
surfsim_status ss_fit(surfsim_context *ctx, const ss_fit_params *params, ss_site_table *out);

#endif
