/* A mesh of each material of a wafer, made once for its files and its pictures. */
#ifndef SSIO_PICTURE_WAFER_BODIES_H
#define SSIO_PICTURE_WAFER_BODIES_H

#include "io/picture/canvas.h"

#include <surfsim/wafer.h>

typedef struct ssio_body {
    surfsim_layer_info layer; /* the material's first */
    ssio_colour colour;
    bool is_thickened;  /* a layer of it is too thin for the cells */
    surfsim_mesh *mesh; /* NULL if the budget is too small for it */
} ssio_body;

/* Silicon comes first. A zeroed struct may be released. */
typedef struct ssio_bodies {
    ssio_body *items;
    size_t count;
} ssio_bodies;

/* `params` may be NULL. Release `out` even after a failure. */
surfsim_status ssio_bodies_make(surfsim_context *ctx, surfsim_wafer *wafer,
                                const surfsim_mesh_params *params, ssio_bodies *out);
void ssio_bodies_release(ssio_bodies *bodies);

/* Call it once for each material, in the order of the layers, with a count that starts at 0. */
ssio_colour ssio_material_colour(const char *material, size_t *others_seen);

#endif
