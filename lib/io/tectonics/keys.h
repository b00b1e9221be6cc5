/* What the readers of a recipe and of a .cfg file share. */
#ifndef SSIO_TECTONICS_KEYS_H
#define SSIO_TECTONICS_KEYS_H

#include "io/tectonics/plan.h"

/* For an int32_t that is on or off. */
extern const ssio_choice ssio_switch[];

/* The key of the map, or the map if the key is absent: the place for a message about it. */
const ssio_node *ssio_key_place(const ssio_node *map, const char *key);
void ssio_warn_at(ssio_job *job, const ssio_node *node, const char *text);
/* What is wrong with a rock, in words, or NULL. `*key` is then 0 for its weakening, 1 for its
 * friction and 2 for its dilation. */
const char *ssio_rock_fault(const surfsim_rock *rock, int *key);

/* Reads the file that `node` names into the plan. */
surfsim_status ssio_read_mesh_file(ssio_job *job, const ssio_node *node, ssio_tectonics_plan *plan);
/* Gives the file's elements their rocks, and checks it against the rest of the plan. `regions` maps
 * rocks' names to the file's regions, and may be NULL. */
surfsim_status ssio_settle_mesh(ssio_job *job, const ssio_node *regions, ssio_tectonics_plan *plan);
/* The lowest and the highest corner of the box or the mesh. */
void ssio_plan_bounds(const ssio_tectonics_plan *plan, double low_m[3], double high_m[3]);

/* The parts of a recipe. */
surfsim_status ssio_read_tectonic_recipe(ssio_job *job, const ssio_node *root,
                                         ssio_tectonics_plan *plan);
surfsim_status ssio_read_rocks(surfsim_context *ctx, const ssio_node *map,
                               ssio_tectonics_plan *plan);
/* The rock called `name`, which was written at `place`. */
surfsim_status ssio_find_rock(surfsim_context *ctx, const ssio_tectonics_plan *plan,
                              const ssio_node *place, const char *name, int32_t *rock);
surfsim_status ssio_read_layers(surfsim_context *ctx, const ssio_tectonics_plan *plan,
                                const ssio_node *list, surfsim_rock_layer *layers, size_t *count);
surfsim_status ssio_read_box(surfsim_context *ctx, const ssio_node *map,
                             surfsim_tectonics_box *box);
surfsim_status ssio_read_geotherm(surfsim_context *ctx, const ssio_node *map,
                                  ssio_tectonics_plan *plan);
surfsim_status ssio_read_weak_zones(surfsim_context *ctx, const ssio_node *list,
                                    ssio_tectonics_plan *plan);

/* Of a plane that runs along `strike_deg`, clockwise from +y, and dips to the right of that. */
void ssio_plane_normal(double strike_deg, double dip_deg, double normal[3]);

#endif
