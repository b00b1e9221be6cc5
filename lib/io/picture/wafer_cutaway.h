/* The ray-traced cut-away of a wafer, with its axes, scale bar and key. */
#ifndef SSIO_PICTURE_WAFER_CUTAWAY_H
#define SSIO_PICTURE_WAFER_CUTAWAY_H

#include "io/picture/wafer_bodies.h"
#include "io/picture/wafer_viewpoint.h"

enum {
    SSIO_LEAST_CUTAWAY_PIXELS = 64,
    SSIO_MOST_CUTAWAY_PIXELS = 8192,
    SSIO_LEAST_CUTAWAY_ROWS = 100, /* in a wafer's picture */
    SSIO_MOST_CUTAWAY_ROWS = 2000
};

/* Lays a caller's parameters (or NULL) over the defaults, and checks them against the wafer. */
surfsim_status ssio_cutaway_params_read(surfsim_context *ctx, const surfsim_wafer *wafer,
                                        const surfsim_cutaway_params *caller,
                                        surfsim_cutaway_params *out);

/* A wafer's bodies, cut and ready to be drawn from any side. */
typedef struct ssio_cutaway {
    surfsim_context *ctx;
    const ssio_bodies *bodies;
    const surfsim_cutaway_params *params;
    ssio_viewpoint view;
    double thickness_um;
    double deepest_um[2]; /* the etch of each face, where the silicon's tint is fullest */
    bool is_dry_etched;
    bool has_trenches; /* steep walls, between which the sky is hidden */
    surfsim_scene *scene;
    /* Pictures that follow each other hold this box still in the frame: x0, y0, z0, x1, y1, z1.
     * With NULL, each fills its frame. */
    const double *steady_box;
    bool turns;          /* the box fits from every side */
    const char *caption; /* optional, for a file */
} ssio_cutaway;

/* Makes `scene` from the members before it. Destroy that even after a failure, here and below. */
surfsim_status ssio_cutaway_build(ssio_cutaway *cutaway);
/* Chooses the view too. `bodies` and `params` must outlive the cut-away. */
surfsim_status ssio_cutaway_create(const ssio_wafer_scene *scene, const ssio_bodies *bodies,
                                   const surfsim_cutaway_params *params, ssio_cutaway *out);
/* Of the silicon, where it is etched deepest. */
#define SSIO_DEEP_SILICON ((ssio_colour){142, 168, 202})

/* Grows `box` to hold the part of the bodies that the view keeps. */
void ssio_cutaway_bounds(const ssio_bodies *bodies, const ssio_viewpoint *view, double box[6]);

/* Fills `box`, with the axes, the scale bar and the key along its foot. `zoom` scales those. */
surfsim_status ssio_cutaway_draw(const ssio_cutaway *cutaway, ssio_canvas *canvas, ssio_box box,
                                 double zoom, bool has_key);
/* A file of the parameters' size, with a key. An ssio_result_fn, whose content is a cut-away. */
surfsim_status ssio_cutaway_write(surfsim_context *ctx, const char *path, const void *cutaway);

/* The picture of a wafer, with the cut-away, if there is one, in `rows` rows at its top. */
surfsim_status ssio_write_wafer_picture(const ssio_wafer_scene *scene, const char *title,
                                        const ssio_cutaway *cutaway, int rows, const char *path);

#endif
