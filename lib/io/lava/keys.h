/* The readers of a lava recipe's parts. */
#ifndef SSIO_LAVA_KEYS_H
#define SSIO_LAVA_KEYS_H

#include "io/gis/geojson.h"
#include "io/lava/plan.h"

extern const ssio_choice ssio_lava_precisions[];

surfsim_status ssio_lava_plan_read(ssio_job *job, const ssio_node *root, void **plan);
void ssio_lava_plan_destroy(void *plan);

/* `map` may be NULL. Needs the terrain, to warn if the parameters were made for another. */
surfsim_status ssio_lava_read_parameters(ssio_job *job, const ssio_node *map,
                                         ssio_lava_setting *setting);
/* The name of the preset that `model` is, whatever its time step, or NULL. */
const char *ssio_lava_preset_of(const surfsim_lava_model *model);

surfsim_status ssio_lava_read_barriers(ssio_job *job, const ssio_node *list,
                                       ssio_lava_setting *setting);
surfsim_status ssio_lava_read_vents(ssio_job *job, const ssio_node *list, ssio_lava_plan *plan);

/* As ssio_lava_check_vent for each point, with no place in the message. Refuses a polygon. */
surfsim_status ssio_lava_check_vent_shape(surfsim_context *ctx, const ssio_raster *terrain,
                                          const ssio_feature *shape);

/* Appends a time and its rate. */
surfsim_status ssio_lava_rates_add(surfsim_context *ctx, ssio_lava_rates *rates, double time_s,
                                   double rate_m3_per_s);
/* The rows of a CSV file. `column` names that of the rates, and may be NULL. */
surfsim_status ssio_lava_read_rates_file(surfsim_context *ctx, const char *path, const char *column,
                                         ssio_lava_rates *out);

/* The path that `node` gives, as seen from here; free() releases it. */
surfsim_status ssio_lava_read_path(ssio_job *job, const ssio_node *node, char **path);
/* The raster that `node` names. Unless `terrain` is NULL it must lie on that grid. */
surfsim_status ssio_lava_read_raster(ssio_job *job, const ssio_node *node, ssio_raster_kind kind,
                                     const ssio_raster *terrain, ssio_raster *out);

/* Puts the node's place before the message of a failure. */
surfsim_status ssio_lava_blame(surfsim_context *ctx, const ssio_node *node, surfsim_status status);
__attribute__((format(printf, 3, 4))) void ssio_lava_warn(ssio_job *job, const ssio_node *node,
                                                          const char *format, ...);

/* Receives a shape, which lasts as long as the call. */
typedef surfsim_status ssio_shape_fn(void *user, const ssio_feature *shape);

/* Gives `take` the shapes of `place`, which is the key at, line, polygon or file of `item`. Of a
 * file it gives all, or those with the item's `name`. A failure gets the place before its message.
 */
surfsim_status ssio_lava_read_shapes(ssio_job *job, const ssio_node *item, const ssio_node *place,
                                     const ssio_raster *terrain, ssio_shape_fn *take, void *user);
/* Reads the shape's property `field->key`, if it has one, as a number. */
surfsim_status ssio_lava_read_property(surfsim_context *ctx, const ssio_feature *shape,
                                       const ssio_field *field);

#endif
