/* A path tracer in doubles that tries every triangle: no tree, no probes and no photons. It knows
 * matt, opaque, flat facets, and green light alone. */
#ifndef TEST_RENDER_PLAIN_H
#define TEST_RENDER_PLAIN_H

#include "render/stage.h"

/* The radiance through a point of the picture, in pixels from its top left corner, from `rays`
 * paths. NaN if the scene does not cover it. */
double plain_radiance(const surfsim_scene *scene, const surfsim_render_params *view, double x,
                      double y, int rays);

#endif
