/* A tectonic model as a recipe or a DynEarthSol file gives it, checked and ready to run. */
#ifndef SSIO_TECTONICS_PLAN_H
#define SSIO_TECTONICS_PLAN_H

#include "io/pass/steps.h"
#include "io/recipe/fields.h"
#include "io/recipe/model.h"
#include "io/tetrahedra/tetrahedra.h"

#include <surfsim/tectonics.h>

enum {
    SSIO_MAX_LAYERS = 64,
    SSIO_MAX_WEAK_ZONES = 256
};

/* Whichever comes first. */
typedef struct ssio_span {
    double time_s;  /* may be INFINITY */
    uint64_t steps; /* may be UINT64_MAX */
} ssio_span;

typedef struct ssio_tectonics_plan {
    const ssio_node *root;
    bool is_cfg;

    surfsim_tectonics_box box;
    const ssio_node *mesh_file; /* NULL for a box */
    ssio_tetrahedra mesh;
    uint32_t *mesh_boundary, *mesh_rocks; /* each may be NULL */
    bool replaces_tetgen;                 /* a .cfg asked for an unstructured box */

    surfsim_tectonics_model model;
    surfsim_remeshing remeshing;
    surfsim_geotherm geotherm;
    surfsim_rock rocks[SURFSIM_MAX_ROCKS];
    char rock_names[SURFSIM_MAX_ROCKS][64];
    surfsim_rock_layer layers[SSIO_MAX_LAYERS], heat_layers[SSIO_MAX_LAYERS];
    surfsim_weak_zone weak_zones[SSIO_MAX_WEAK_ZONES];
    size_t rock_count, layer_count, weak_zone_count;
    int32_t markers_per_element, seed;

    ssio_span end, between_frames;
    int32_t frames_after_remesh, frames_per_checkpoint;
    ssio_pass_list passes;
    ssio_json unused_keys; /* of a .cfg, as the items of a list */
} ssio_tectonics_plan;

extern const ssio_model ssio_tectonics_model;
extern const ssio_choice ssio_rheologies[];

surfsim_status ssio_tectonics_plan_read(ssio_job *job, const ssio_node *root, void **plan);
void ssio_tectonics_plan_destroy(void *plan);
surfsim_status ssio_tectonics_create(surfsim_context *ctx, const ssio_tectonics_plan *plan,
                                     surfsim_tectonics **out);
bool ssio_tectonics_creeps(const ssio_tectonics_plan *plan);

#endif
