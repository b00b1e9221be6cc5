/* The possible vents of a hazard map. */
#ifndef SSIO_HAZARD_VENTS_H
#define SSIO_HAZARD_VENTS_H

#include "io/hazard/plan.h"

/* `out` starts zeroed, and is to be released even if this fails. */
surfsim_status ssio_hazard_read_vents(ssio_job *job, const ssio_node *list,
                                      const ssio_raster *terrain, ssio_hazard_vents *out);
void ssio_hazard_vents_release(ssio_hazard_vents *vents);

/* Fails if only some items of the list have the key: a default beside stated weights is a slip. */
surfsim_status ssio_hazard_check_weights(surfsim_context *ctx, const ssio_node *list,
                                         const char *key);

/* One item of the list, being read. */
typedef struct ssio_vent_source {
    ssio_job *job;
    const ssio_raster *terrain;
    ssio_hazard_vents *vents;
    const ssio_node *place;
    double weight, spacing_m;
    size_t shape_count, weighted_shape_count;
} ssio_vent_source;

/* Copies the points. `weight` is within the source. */
surfsim_status ssio_hazard_add_vent(const ssio_vent_source *source, const double *xy_m,
                                    size_t point_count, double weight);

/* Adds a vent in the middle of each square of `spacing_m` (0: of each cell) of the raster that
 * `place` names, weighted by the raster's sum over the square. */
surfsim_status ssio_hazard_lay_vents(const ssio_vent_source *source);

#endif
