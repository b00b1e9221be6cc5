/* What a wafer recipe's `output:` asks for. */
#ifndef SSIO_WAFER_OUTPUT_KEYS_H
#define SSIO_WAFER_OUTPUT_KEYS_H

#include "io/recipe/tree.h"

#include <surfsim/profile.h>

typedef struct ssio_named_cut {
    const ssio_node *node; /* its key is the name */
    surfsim_profile_params params;
} ssio_named_cut;

/* A zeroed struct may be released. */
typedef struct ssio_output_keys {
    const ssio_node *node; /* the root, if the recipe has no such key */
    surfsim_mesh_params mesh;
    bool wants_stl;
    double sections_um[2];
    ssio_named_cut *cuts;
    size_t cut_count;
} ssio_output_keys;

/* Refuses a point outside the window, unless `node`, which gave it, is NULL. */
surfsim_status ssio_check_in_window(surfsim_context *ctx, const ssio_node *node, const double at[2],
                                    const double window[4]);

/* `map` may be NULL. Release `out` even after a failure. */
surfsim_status ssio_output_keys_read(surfsim_context *ctx, const ssio_node *root,
                                     const ssio_node *map, const double window_um[4],
                                     ssio_output_keys *out);
void ssio_output_keys_release(ssio_output_keys *keys);

#endif
