/* Where a picture is seen from, and how it is lit. */
#ifndef SS_GEOMETRY_RENDER_CAMERA_H
#define SS_GEOMETRY_RENDER_CAMERA_H

#include "geometry/render/scene.h"

/* Lays a caller's parameters (or NULL) over the defaults, checks them, and frames the scene if
 * they leave that open. */
surfsim_status ss_render_params_read(const surfsim_scene *scene,
                                     const surfsim_render_params *caller,
                                     surfsim_render_params *out);
ss_camera ss_camera_of(const surfsim_render_params *params, const ss_kd_frame *frame);
ss_lights ss_lights_of(const surfsim_render_params *params);

#endif
