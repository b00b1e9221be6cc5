/* Measurements of an etched profile in a vertical cut, as docs/wafer-results.md defines them. */
#ifndef SURFSIM_PROFILE_H
#define SURFSIM_PROFILE_H

#include <surfsim/wafer.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct surfsim_profile_params {
    size_t size;
    double at_um[2]; /**< x, y of a point in the window, in the opening to measure; required */
    /** Anticlockwise from x; default NaN: the shortest way across the opening at that point. */
    double direction_deg;
    int32_t side;     /**< top (the default) or bottom */
    int32_t reserved; /**< 0 */
} surfsim_profile_params;

/** A figure that cannot be measured is NaN. Depths count from the original face. Walls are those
 * of the silicon, under any coating, and a figure of one wall is the mean of the two. */
typedef struct surfsim_profile {
    size_t size;
    uint64_t step;        /**< that made the mask, counting from 1; 0 if none is open at the cut */
    double at_um[2];      /**< the middle of the mask's opening along the cut */
    double direction_deg; /**< from 0 up to 180 */
    double mask_width_um; /**< of the opening as drawn */
    double depth_um;      /**< to silicon or a buried layer; the wafer's thickness if through */
    double wall_depths_um[2]; /**< of the wall's top and foot, where the two widths are taken */
    double top_width_um;
    double bottom_width_um;
    double wall_angle_deg;   /**< 90 is upright; less narrows with depth */
    double bow_um;           /**< from the line between top and foot; positive into the silicon */
    double undercut_um;      /**< of the wall's top, behind the mask's edge as drawn */
    double scallop_depth_um; /**< peak to valley */
    double scallop_pitch_um;
    double mask_left_um; /**< 0 if worn through, NaN if stripped */
    int32_t side;
    int32_t through;
} surfsim_profile;

/** Both structs are valid during the call. */
typedef void surfsim_profile_fn(void *user, const surfsim_opening *opening,
                                const surfsim_profile *profile);

SURFSIM_API void surfsim_profile_params_init(surfsim_profile_params *params, size_t size);

/** Measures along one cut, against the latest mask that is open there. Set `out->size` first. */
SURFSIM_API surfsim_status surfsim_wafer_profile(surfsim_wafer *wafer,
                                                 const surfsim_profile_params *params,
                                                 surfsim_profile *out);
/** As surfsim_wafer_openings, with the profile across each opening at its widest. */
SURFSIM_API surfsim_status surfsim_wafer_profiles(surfsim_wafer *wafer, surfsim_profile_fn *visit,
                                                  void *user);

#ifdef __cplusplus
}
#endif
#endif
