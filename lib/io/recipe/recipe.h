/* The inside of a recipe, for the calls that do more with one than run it. */
#ifndef SSIO_RECIPE_RECIPE_H
#define SSIO_RECIPE_RECIPE_H

#include "io/recipe/model.h"

struct surfsim_recipe {
    ssio_job job;
    char *path;
    char **overrides;
    size_t override_count;
    const surfsim_recipe *base; /* of a variant: its path and its overrides come first */
    ssio_node *root;
    const ssio_model *model;
    void *plan;
    bool is_loaded;
    double load_s;
    ssio_json load_warnings;
};

/* Writes every result but summary.json. It is called on every rank. */
typedef surfsim_status ssio_action_fn(surfsim_recipe *recipe, void *user);
/* Does `action` as a new run into `folder`, and writes the summary. */
surfsim_status ssio_recipe_act(surfsim_recipe *recipe, ssio_action_fn *action, void *user,
                               const char *folder);

/* A context with no recipe yet. `*out` is to be destroyed even if this fails. */
surfsim_status ssio_recipe_create(const surfsim_recipe_params *params, surfsim_recipe **out);
/* Replaces what `variant` holds by `base` with further overrides. `base` is only read, and must
 * outlive it. */
surfsim_status ssio_recipe_load_variant(surfsim_recipe *variant, const surfsim_recipe *base,
                                        const char *const *overrides, size_t override_count);

#endif
