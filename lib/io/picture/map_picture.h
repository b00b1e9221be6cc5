/* A picture of a layer over the shaded relief of its terrain. */
#ifndef SSIO_PICTURE_MAP_PICTURE_H
#define SSIO_PICTURE_MAP_PICTURE_H

#include "io/gis/raster.h"

typedef enum ssio_map_scale {
    SSIO_MAP_THICKNESS,  /* in m, from 0 */
    SSIO_MAP_PROBABILITY /* 0 to 1; logarithmic if the values span decades */
} ssio_map_scale;

/* A point or a line, in map coordinates. */
typedef struct ssio_map_mark {
    const double *xy_m;
    size_t point_count;
    bool is_closed;
} ssio_map_mark;

/* All but `terrain` and `layer` may be left zero. */
typedef struct ssio_map_picture {
    const char *title, *subtitle;
    const ssio_raster *terrain;
    ssio_layer layer; /* drawn where it is above 0 */
    ssio_map_scale scale;
    const ssio_map_mark *vents, *barriers;
    size_t vent_count, barrier_count;
    const unsigned char *mapped; /* a mapped flow on the terrain's grid, outlined where it is 1 */
} ssio_map_picture;

/* A PNG of the part of the map that holds the layer, the marks and the mapped flow. */
surfsim_status ssio_write_map_picture(surfsim_context *ctx, const char *path,
                                      const ssio_map_picture *picture);

#endif
