/* What the panels of a wafer's picture are drawn from. */
#ifndef SSIO_PICTURE_WAFER_SCENE_H
#define SSIO_PICTURE_WAFER_SCENE_H

#include "io/picture/chart.h"

#include <surfsim/profile.h>

enum {
    SSIO_TOP_FACE,
    SSIO_BOTTOM_FACE
};

typedef struct ssio_scene_layer {
    surfsim_layer_info info;
    ssio_colour colour;
    bool is_first_of_material;
} ssio_scene_layer;

/* A steep wall in one of the sections, to be shown enlarged. */
typedef struct ssio_wall_view {
    double span_um;          /* the side of each detail; 0 if there is no such wall */
    int axis;                /* that is constant in the section */
    double centres_um[2][2]; /* of the details of its top and its foot: along the section, and z */
    surfsim_profile profile;
} ssio_wall_view;

typedef struct ssio_wafer_scene {
    surfsim_context *ctx;
    surfsim_wafer *wafer;
    surfsim_wafer_info info;
    ssio_scene_layer *layers;
    float *depth_um[2];   /* of each cell below each face as it began; NaN in holes */
    double deepest_um[2]; /* holes aside */
    bool has_holes;
    bool has_thin_films; /* thinner than the wafer stores them */
    bool shows_bottom;
    bool is_slice;         /* so few cells across that one section shows it all */
    double ramp_um;        /* the depth at the dark end of the colour scale */
    double sections_um[2]; /* x, y */
    double z_range_um[2];  /* that the sections show, from low to high */
    ssio_wall_view wall;
} ssio_wafer_scene;

/* Release the scene even after a failure. A NaN in `sections_um` is chosen here. */
surfsim_status ssio_scene_gather(surfsim_context *ctx, surfsim_wafer *wafer,
                                 const double sections_um[2], ssio_wafer_scene *scene);
void ssio_scene_release(ssio_wafer_scene *scene);
/* What both faces have lost at a cell; in a hole, the whole thickness. */
double ssio_scene_etched_um(const ssio_wafer_scene *scene, size_t cell);
/* How far below a face a picture of that face's etch goes. */
double ssio_scene_shown_um(const ssio_wafer_scene *scene, int face);
/* The last stage of ssio_scene_gather. */
surfsim_status ssio_scene_find_wall(ssio_wafer_scene *scene);

enum {
    SSIO_SAMPLES_PER_PIXEL = 2 /* each way */
};

/* The layer at each sample of a chart that lies in the plane `axis` = `position_um`, row by row
 * from the top; -1 where there is none. free() releases `*layers`, even after a failure. */
surfsim_status ssio_scene_slice(const ssio_wafer_scene *scene, const ssio_chart *chart, int axis,
                                double position_um, int32_t **layers);

/* The shaded relief of a face, under the outline of its films; holes are left as they are. If a
 * film hangs free, `*overhang` is set to it. */
surfsim_status ssio_draw_face(ssio_canvas *canvas, const ssio_chart *chart,
                              const ssio_wafer_scene *scene, int face,
                              const ssio_scene_layer **overhang);
/* Stripes of a film's colour, which mark where it hangs free. */
float ssio_overhang_opacity(int x, int y);

/* The materials in the plane where `axis` (0 or 1) has the value in `sections_um`. */
surfsim_status ssio_draw_section(ssio_canvas *canvas, const ssio_chart *chart,
                                 const ssio_wafer_scene *scene, int axis);

#endif
