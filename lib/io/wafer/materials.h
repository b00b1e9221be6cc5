/* The names of materials, which match in either case of letters. */
#ifndef SSIO_WAFER_MATERIALS_H
#define SSIO_WAFER_MATERIALS_H

#include "io/recipe/tree.h"

enum {
    SSIO_MAX_MATERIALS = 64 /* as many as a wafer has layers */
};

typedef struct ssio_materials {
    const char *names[SSIO_MAX_MATERIALS];
    size_t count;
} ssio_materials;

bool ssio_materials_hold(const ssio_materials *materials, const char *name);
/* Does nothing if the name is there already, or the list is full. */
void ssio_materials_add(ssio_materials *materials, const char *name);

/* Refuses a `material` that the wafer would refuse for a film or a buried layer. */
surfsim_status ssio_check_material(surfsim_context *ctx, const ssio_node *map);
/* Refuses a map whose keys are not the names of different materials. */
surfsim_status ssio_check_material_keys(surfsim_context *ctx, const ssio_node *map);
/* The material's entry in such a map, which may be NULL. NULL if there is none. */
const ssio_node *ssio_find_material(const ssio_node *map, const char *material);

#endif
