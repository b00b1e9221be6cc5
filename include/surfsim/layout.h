/* libsurfsim-io: the polygons of a mask, from GDSII, DXF or PNG. */
#ifndef SURFSIM_LAYOUT_H
#define SURFSIM_LAYOUT_H

#include <surfsim/wafer.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct surfsim_layout surfsim_layout;

/** What a DXF outline is that lies wholly inside another. */
typedef enum surfsim_nested {
    SURFSIM_NESTED_AUTO = 0,  /**< a hole, but a file from KLayout is read as KLayout meant it */
    SURFSIM_NESTED_HOLES = 1, /**< a hole; an outline in a hole is filled again */
    SURFSIM_NESTED_FILLED = 2 /**< one more shape, as in GDSII */
} surfsim_nested;

typedef struct surfsim_layout_params {
    size_t size;
    const char *cell;       /**< or DXF block; default NULL: the only top cell, or model space */
    int32_t layer;          /**< GDSII; default -1: the only layer */
    int32_t datatype;       /**< GDSII; default -1: all of the layer's */
    double pixel_um;        /**< PNG; required there. Dark pixels are the shapes */
    double origin_um[2];    /**< PNG: where its lower left corner lies; default 0 0 */
    const char *layer_name; /**< DXF, in UTF-8; default NULL: the only layer */
    double unit_um;         /**< DXF: the length of a drawing unit; default 0: as the file says */
    int32_t nested;         /**< DXF: a surfsim_nested; default auto */
    int32_t reserved;       /**< 0 */
} surfsim_layout_params;

SURFSIM_API void surfsim_layout_params_init(surfsim_layout_params *params, size_t size);

/** Reads PNG or DXF if `path` ends in ".png" or ".dxf", and GDSII otherwise. `params` may be NULL.
 */
SURFSIM_API surfsim_status surfsim_layout_read(surfsim_context *ctx, const char *path,
                                               const surfsim_layout_params *params,
                                               surfsim_layout **out);
/** The arrays live as long as the layout. */
SURFSIM_API surfsim_polygons surfsim_layout_polygons(const surfsim_layout *layout);
SURFSIM_API void surfsim_layout_destroy(surfsim_layout *layout);

#ifdef __cplusplus
}
#endif
#endif
