/* The published plane rates behind the presets. */
#ifndef SS_WAFER_WET_ETCHANT_BATHS_H
#define SS_WAFER_WET_ETCHANT_BATHS_H

#include "wafer/wet/etchant/planes.h"

enum {
    SS_KOH_30,
    SS_KOH_40,
    SS_KOH_50,
    SS_TMAH_20,
    SS_ISOTROPIC,
    SS_BATHS
};

typedef struct ss_bath {
    const char *name, *source;
    double concentration_wt_percent, temperature_c;
    double rate_um_per_min[SS_STANDARD_PLANES];
} ss_bath;

typedef struct ss_site_list {
    const surfsim_site_rate *sites;
    size_t count;
} ss_site_list;

extern const ss_bath ss_baths[SS_BATHS];
/* What ss_fit makes of each. */
extern const ss_site_list ss_bath_sites[SS_BATHS];

void ss_bath_planes(int bath, surfsim_plane_rate planes[SS_STANDARD_PLANES]);

#endif
