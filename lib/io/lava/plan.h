/* A lava recipe once it is read and checked, and the parts that other lava models share with it.
 * Whatever a reader fills starts zeroed, and is to be released even if the reader fails. */
#ifndef SSIO_LAVA_PLAN_H
#define SSIO_LAVA_PLAN_H

#include "io/gis/raster.h"
#include "io/pass/steps.h"
#include "io/picture/map_picture.h"
#include "io/recipe/fields.h"
#include "io/recipe/model.h"

#include <surfsim/lava.h>

/* Effusion rates. */

/* As in surfsim_vent: linear between the times, and 0 outside them. */
typedef struct ssio_lava_rates {
    double *times_s, *rates_m3_per_s;
    size_t count;
} ssio_lava_rates;

/* `map` has one of: {constant, duration}, {volume, duration, peak}, {steps, every}, {points} and
 * {file, column, between}; and perhaps `scale`. */
surfsim_status ssio_lava_read_rates(ssio_job *job, const ssio_node *map, ssio_lava_rates *out);
double ssio_lava_rates_volume_m3(const ssio_lava_rates *rates);
void ssio_lava_rates_release(ssio_lava_rates *rates);

/* The setting: all but the eruption. */

typedef struct ssio_lava_barrier {
    const ssio_node *node;
    surfsim_barrier shape; /* owns its points */
    double start_s;        /* 0 if it is there from the start */
} ssio_lava_barrier;

typedef struct ssio_lava_setting {
    ssio_raster terrain;
    surfsim_lava_model model;
    int32_t precision, rule;
    bool whole_space;
    ssio_lava_barrier *barriers;
    size_t barrier_count;
} ssio_lava_setting;

/* Reads the keys model, terrain, parameters, precision, rule, whole_space and barriers of `root`,
 * together with the caller's `own` keys, and refuses any other. */
surfsim_status ssio_lava_read_setting(ssio_job *job, const ssio_node *root, const ssio_field *own,
                                      size_t own_count, ssio_lava_setting *out);
void ssio_lava_setting_release(ssio_lava_setting *setting);

/* Fails at `node` unless lava can be emitted at the point: on the map, on known ground, and not
 * where it would leave the map at once. */
surfsim_status ssio_lava_check_vent(surfsim_context *ctx, const ssio_node *node,
                                    const ssio_raster *terrain, const double xy_m[2]);

/* Grids on the terrain's; each may be NULL. */
typedef struct ssio_lava_initial {
    double *liquid_m, *temperature_k, *solid_m;
} ssio_lava_initial;

/* A simulator with no vents, and the barriers that are there from the start. `initial` may be
 * NULL. `*out` is to be destroyed even if this fails. */
surfsim_status ssio_lava_create(surfsim_context *ctx, const ssio_lava_setting *setting,
                                const ssio_lava_initial *initial, surfsim_lava **out);

/* A number under `parameters`. */
typedef struct ssio_lava_parameter {
    const char *key;
    size_t offset; /* of its double in surfsim_lava_model */
    ssio_quantity quantity;
    ssio_range range;
    const char *unit; /* as a recipe spells it; may be empty */
} ssio_lava_parameter;

/* NULL if there is none with this key, such as "cooling". */
const ssio_lava_parameter *ssio_lava_find_parameter(const char *key);

/* The mapped flow. */

typedef struct ssio_mapped_flow {
    unsigned char *covered; /* 0 or 1 for each cell of the terrain; NULL if there is no flow */
    uint64_t cell_count;    /* of those covered */
} ssio_mapped_flow;

/* A raster on the terrain's grid, covered where above 0, or polygons in GeoJSON. */
surfsim_status ssio_mapped_flow_read(surfsim_context *ctx, const char *path,
                                     const ssio_raster *terrain, ssio_mapped_flow *out);
void ssio_mapped_flow_release(ssio_mapped_flow *flow);

typedef struct ssio_lava_overlap {
    uint64_t shared_cells, union_cells;
    double fitness; /* the square root of their ratio */
} ssio_lava_overlap;

/* `cells` are those that a simulated flow covers, as in surfsim_footprint. */
ssio_lava_overlap ssio_lava_fitness(const ssio_mapped_flow *flow, const uint64_t *cells,
                                    size_t count);

/* The whole recipe. */

typedef struct ssio_lava_new_terrain {
    const ssio_node *node;
    ssio_raster terrain;
    double start_s;
} ssio_lava_new_terrain;

typedef struct ssio_lava_plan {
    ssio_lava_setting setting;
    ssio_lava_initial initial;
    /* Each has one block of memory, at its xy_m. One that opens later just has later times. */
    surfsim_vent *vents;
    const ssio_node **vent_nodes;
    size_t vent_count;
    ssio_lava_new_terrain *new_terrains;
    size_t new_terrain_count;
    double end_s;            /* INFINITY: once the flow has finished */
    double snapshot_every_s; /* 0: none */
    ssio_mapped_flow mapped;
    ssio_pass_list passes;
} ssio_lava_plan;

/* The new terrain that holds at `time_s`, or NULL if the first still does. */
const ssio_lava_new_terrain *ssio_lava_terrain_at(const ssio_lava_plan *plan, double time_s);

/* Its plan is an ssio_lava_plan. */
extern const ssio_model ssio_lava_model;

/* True if ssio_lava_create and one surfsim_eruption of `vents` and `end_s` are all of the plan, so
 * that surfsim_lava_batch can run it: no lava at first, no later change of the ground and no pass.
 */
bool ssio_lava_is_one_eruption(const ssio_lava_plan *plan);

/* Runs the whole plan on `job->ctx` under the job's stopwatch, and writes nothing. `*out` is to be
 * destroyed even if this fails. */
surfsim_status ssio_lava_simulate(ssio_job *job, const ssio_lava_plan *plan, surfsim_lava **out,
                                  surfsim_lava_info *info);

/* The covered cells in rising order; free() releases them. */
surfsim_status ssio_lava_covered_cells(surfsim_context *ctx, surfsim_lava *lava, uint64_t **cells,
                                       size_t *count);

/* Adds to `picture` the terrain, the mapped flow, and the vents and barriers that are there by
 * `time_s`, and writes it. */
surfsim_status ssio_lava_draw(surfsim_context *ctx, const char *path, const ssio_lava_plan *plan,
                              double time_s, ssio_map_picture picture);

/* Whether a value in a lava recipe is a path, relative to the recipe. */
bool ssio_lava_names_file(const ssio_node *node);

#endif
