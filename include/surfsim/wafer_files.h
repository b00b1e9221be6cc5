/* libsurfsim-io: a wafer's height map and pictures. `ctx` is the wafer's context. */
#ifndef SURFSIM_WAFER_FILES_H
#define SURFSIM_WAFER_FILES_H

#include <surfsim/wafer.h>

#ifdef __cplusplus
extern "C" {
#endif

/** What is cut off a wafer, on the side that faces the camera. */
typedef enum surfsim_cutaway_cut {
    SURFSIM_CUTAWAY_AUTO = 0, /**< a corner; half of a tall or a thin block */
    SURFSIM_CUTAWAY_CORNER = 1,
    SURFSIM_CUTAWAY_X = 2, /**< all beyond a plane of constant x */
    SURFSIM_CUTAWAY_Y = 3,
    SURFSIM_CUTAWAY_NONE = 4
} surfsim_cutaway_cut;

/** A ray-traced view of a wafer. A number that is NaN, the default, is chosen to suit the etch. */
typedef struct surfsim_cutaway_params {
    size_t size;
    int32_t width, height; /**< of a file of its own, 64 to 8192 pixels; default 1600 by 1100 */
    double azimuth_deg;    /**< 0 looks along +y, 90 along -x */
    double elevation_deg;  /**< -90 to 90; below 0 the wafer is shown turned over */
    double at_um[2];       /**< x, y of the point that the cut goes through */
    const char *const *translucent; /**< the materials to draw as glass; default none */
    size_t translucent_count;
    int32_t cut;     /**< a surfsim_cutaway_cut; default auto */
    int32_t quality; /**< 1 to 16: rays and photons grow in proportion; default 1 */
} surfsim_cutaway_params;

SURFSIM_API void surfsim_cutaway_params_init(surfsim_cutaway_params *params, size_t size);

typedef struct surfsim_picture_params {
    size_t size;
    const char *title; /**< optional; ASCII, µ and ° are drawn */
    /** x, y of the point where the two cross-sections meet; NaN (the default): in the etch. */
    double sections_um[2];
    const surfsim_cutaway_params *cutaway; /**< default NULL: the defaults, cut at the sections */
    int32_t cutaway_rows; /**< its height, 100 to 2000 pixels, or 0 to leave it out; default 680 */
    int32_t reserved;     /**< 0 */
} surfsim_picture_params;

SURFSIM_API void surfsim_picture_params_init(surfsim_picture_params *params, size_t size);

/** A float32 TIFF of the field "height": one pixel a cell, first row at y1, NaN in holes. */
SURFSIM_API surfsim_status surfsim_wafer_write_height(surfsim_context *ctx, surfsim_wafer *wafer,
                                                      const char *path);
/** A PNG of a cut-away, the etched faces, cross-sections and a steep wall enlarged. `params` may
 * be NULL. */
SURFSIM_API surfsim_status surfsim_wafer_write_picture(surfsim_context *ctx, surfsim_wafer *wafer,
                                                       const char *path,
                                                       const surfsim_picture_params *params);
/** A PNG of the cut-away alone, with axes, a scale bar and a key. `params` may be NULL. */
SURFSIM_API surfsim_status surfsim_wafer_write_cutaway(surfsim_context *ctx, surfsim_wafer *wafer,
                                                       const char *path,
                                                       const surfsim_cutaway_params *params);

#ifdef __cplusplus
}
#endif
#endif
