/* Etchants: the automaton's site rates, fitted to the rates of crystal planes.
 * No device is used, and an etchant never changes once made. */
#ifndef SURFSIM_ETCHANT_H
#define SURFSIM_ETCHANT_H

#include <surfsim/context.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct surfsim_etchant surfsim_etchant;

/** A crystal plane's rate. The indices' order, signs and common factor do not matter. This
 * struct never grows. */
typedef struct surfsim_plane_rate {
    int32_t h, k, l;
    double rate_um_per_min;
} surfsim_plane_rate;

/** The rate of a surface atom, by how many of its 4 first and 12 second neighbours are at the
 * surface or in the bulk. An atom etches at the highest rate among the entries that have at least
 * its neighbours, in all and in the bulk, and never slower than the slowest entry. This
 * struct never grows. */
typedef struct surfsim_site_rate {
    int32_t first_surface, first_bulk, second_surface, second_bulk;
    double rate_um_per_min;
} surfsim_site_rate;

typedef struct surfsim_etchant_params {
    size_t size;
    const char *name; /**< "KOH", "TMAH" or "isotropic", in any case; NULL (the default): KOH */
    double concentration_wt_percent; /**< NaN (the default): the preset's own */
    double temperature_c;            /**< NaN (the default): where the rates were measured */
    double rate_100_um_per_min; /**< scales every rate to this; NaN (the default): as measured */
    /** A convex corner's retreat along the diagonal over depth; NaN (the default): as the plane
     * rates imply. */
    double corner_undercut;
    /** The (100) rate over that of thermal oxide; NaN (the default): the preset's, if known. */
    double oxide_selectivity;

    /** Your own measurements, of 3 to 1000 different planes, in place of a preset. The name (any
     * text), concentration and temperature then only describe the bath. */
    const surfsim_plane_rate *planes;
    size_t plane_count;
    /** With `planes`, optionally: the result of an earlier fit to them, used as it is. */
    const surfsim_site_rate *sites;
    size_t site_count;
    const char *source; /**< with `planes`, optionally: where they come from */
} surfsim_etchant_params;

typedef struct surfsim_etchant_info {
    size_t size;
    const char *name;                /**< lives as long as the etchant */
    const char *source;              /**< where the measurements come from; likewise */
    double concentration_wt_percent; /**< NaN where it has no meaning or is unknown */
    double temperature_c;            /**< likewise */
    double rate_100_um_per_min;
    double corner_undercut;       /**< the ratio that these rates give */
    double worst_fit_error;       /**< the largest relative error over the measured planes */
    double oxide_rate_um_per_min; /**< of thermal oxide; NaN where unknown */
    /** The measurements, scaled to the temperature and `rate_100`, and the site rates in use. They
     * live as long as the etchant, and as parameters they make it again. */
    const surfsim_plane_rate *planes;
    size_t plane_count;
    const surfsim_site_rate *sites;
    size_t site_count;
} surfsim_etchant_info;

SURFSIM_API void surfsim_etchant_params_init(surfsim_etchant_params *params, size_t size);
/** `params` may be NULL, and is needed only during the call. */
SURFSIM_API surfsim_status surfsim_etchant_create(surfsim_context *ctx,
                                                  const surfsim_etchant_params *params,
                                                  surfsim_etchant **out);
SURFSIM_API void surfsim_etchant_destroy(surfsim_etchant *etchant);
SURFSIM_API void surfsim_etchant_describe(const surfsim_etchant *etchant,
                                          surfsim_etchant_info *out);
/** The rate in µm/min at which the automaton etches the plane with this normal, of any length.
 * NaN if the normal is zero or not finite. */
SURFSIM_API double surfsim_etchant_plane_rate(const surfsim_etchant *etchant,
                                              const double normal[3]);

#ifdef __cplusplus
}
#endif
#endif
