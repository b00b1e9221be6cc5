/* Carries the published baths to the concentration and temperature that a user asks for. */
#ifndef SS_WAFER_WET_ETCHANT_PRESET_H
#define SS_WAFER_WET_ETCHANT_PRESET_H

#include "wafer/wet/etchant/baths.h"

typedef struct ss_preset {
    int nearest_bath;
    bool interpolated; /* if not, the planes are the nearest bath's and its site rates serve */
    surfsim_plane_rate planes[SS_STANDARD_PLANES]; /* at the bath's own temperature */
    double rate_factor;                            /* carries these to the conditions below */
    double concentration_wt_percent, temperature_c;
    double oxide_rate_um_per_min; /* NaN where unknown */
} ss_preset;

/* Looks up the name, and warns of conditions outside the measured range. */
surfsim_status ss_preset_choose(surfsim_context *ctx, const surfsim_etchant_params *params,
                                ss_preset *out);

#endif
