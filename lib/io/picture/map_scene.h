/* What the parts of a map picture are drawn from. */
#ifndef SSIO_PICTURE_MAP_SCENE_H
#define SSIO_PICTURE_MAP_SCENE_H

#include "io/picture/chart.h"
#include "io/picture/map_picture.h"

enum {
    SSIO_MOST_CLASSES = 10
};

#define SSIO_MAPPED_FLOW ((ssio_colour){0, 116, 255})
#define SSIO_NO_DATA ((ssio_colour){206, 222, 236})

/* Class i holds the values above tops[i - 1], up to tops[i]. */
typedef struct ssio_classes {
    double tops[SSIO_MOST_CLASSES];
    int count; /* 0 for a bare layer */
} ssio_classes;

typedef struct ssio_map_scene {
    const ssio_map_picture *picture;
    ssio_cell_bounds window;
    ssio_chart chart; /* shows just the window */
    ssio_classes classes;
} ssio_map_scene;

/* Round classes for the values within `bounds`. */
ssio_classes ssio_choose_classes(const ssio_map_picture *picture, ssio_cell_bounds bounds);
/* From yellow to dark purple, falling steadily in lightness. */
ssio_colour ssio_class_colour(const ssio_classes *classes, int index);

/* The relief, the layer and the mapped flow. `*has_voids` is set if some of it has no data. */
surfsim_status ssio_draw_map(surfsim_context *ctx, ssio_canvas *canvas, const ssio_map_scene *scene,
                             bool *has_voids);

#endif
