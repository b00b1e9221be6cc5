/* Lists of crystal planes and their rates. */
#ifndef SS_WAFER_WET_ETCHANT_PLANES_H
#define SS_WAFER_WET_ETCHANT_PLANES_H

#include <surfsim/etchant.h>

/* The planes of the published measurements. The first three are the principal ones. */
enum {
    SS_100,
    SS_110,
    SS_111,
    SS_210,
    SS_211,
    SS_221,
    SS_310,
    SS_311,
    SS_320,
    SS_331,
    SS_530,
    SS_540,
    SS_STANDARD_PLANES,
    SS_PRINCIPAL_PLANES = 3
};

/* Checks a user's list, and warns of principal planes that it lacks. */
surfsim_status ss_planes_check(surfsim_context *ctx, const surfsim_plane_rate *planes,
                               size_t count);

/* The same plane with h ≥ k ≥ l ≥ 0 and no common factor. */
surfsim_plane_rate ss_plane_reduced(surfsim_plane_rate plane);
/* The entry for a plane equivalent to `wanted`, or NULL. */
const surfsim_plane_rate *ss_planes_find(const surfsim_plane_rate *planes, size_t count,
                                         surfsim_plane_rate wanted);
surfsim_plane_rate ss_standard_plane(int index, double rate_um_per_min);
bool ss_plane_is_principal(surfsim_plane_rate plane);

#endif
