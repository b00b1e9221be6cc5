/* Where a wafer is seen from and how it is cut, so that its cut-away shows the most. */
#ifndef SSIO_PICTURE_WAFER_VIEWPOINT_H
#define SSIO_PICTURE_WAFER_VIEWPOINT_H

#include "io/picture/wafer_scene.h"

#include <surfsim/io.h>
#include <surfsim/render.h>

typedef struct ssio_viewpoint {
    surfsim_scene_params cut;
    double azimuth_deg, elevation_deg; /* below the wafer, the picture is turned upside down */
    /* A slice is drawn `stretch` times as long along `thin_axis`, from `from_um` on. `cut` allows
     * for that. */
    int thin_axis;
    double stretch, from_um;
    bool suits_other_face; /* which is etched too, and which the parameters leave open */
} ssio_viewpoint;

static inline double ssio_stretched_um(const ssio_viewpoint *view, int axis, double at_um)
{
    return axis == view->thin_axis ? view->from_um + (at_um - view->from_um) * view->stretch
                                   : at_um;
}

/* Fills in what `params`, which have been checked, leave open. */
surfsim_status ssio_choose_viewpoint(const ssio_wafer_scene *scene,
                                     const surfsim_cutaway_params *params, ssio_viewpoint *out);

#endif
