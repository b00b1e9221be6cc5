#include "io/wafer/output_keys.h"

#include "io/recipe/fields.h"

#include <math.h>
#include <stdlib.h>

enum {
    LEAST_TRIANGLES = 12
};

surfsim_status ssio_check_in_window(surfsim_context *ctx, const ssio_node *node, const double at[2],
                                    const double window[4])
{
    if (node && (at[0] < window[0] || at[1] < window[1] || at[0] > window[2] || at[1] > window[3]))
        return ssio_node_fail(ctx, node,
                              "%s is [%g, %g]; it must lie in the window [%g, %g, %g, %g]",
                              node->key, at[0], at[1], window[0], window[1], window[2], window[3]);
    return SURFSIM_OK;
}

static surfsim_status read_cuts(surfsim_context *ctx, const ssio_node *map, const double window[4],
                                ssio_output_keys *keys)
{
    static const ssio_choice faces[] = {
        {"top", SURFSIM_SIDE_TOP}, {"bottom", SURFSIM_SIDE_BOTTOM}, {NULL, 0}};
    SS_TRY(SSIO_ALLOC(ctx, keys->cuts, map->count));
    for (const ssio_node *entry = map->first; entry; entry = entry->next) {
        keys->cuts[keys->cut_count].node = entry;
        surfsim_profile_params *cut = &keys->cuts[keys->cut_count++].params;
        surfsim_profile_params_init(cut, sizeof *cut);
        if (entry->kind != SSIO_NODE_MAP)
            return ssio_node_fail(ctx, entry, "a cut must look like \"name: {at: [x, y]}\"");
        const ssio_field fields[] = {
            {"at", .number = cut->at_um, .count = 2, .quantity = SSIO_LENGTH_UM, .required = true},
            {"direction", .number = &cut->direction_deg, .quantity = SSIO_ANGLE_DEG},
            {"side", .integer = &cut->side, .choices = faces},
        };
        SS_TRY(ssio_read_fields(ctx, entry, fields, SS_COUNT(fields)));
        SS_TRY(ssio_check_in_window(ctx, ssio_node_find(entry, "at"), cut->at_um, window));
    }
    return SURFSIM_OK;
}

static surfsim_status read_output(surfsim_context *ctx, const ssio_node *map,
                                  const double window[4], ssio_output_keys *keys)
{
    int32_t max_triangles = (int32_t)keys->mesh.max_triangles;
    const ssio_node *cuts = NULL, *cutaway; /* which ssio_cutaway_keys_read reads */
    const ssio_field fields[] = {
        {"stl", .flag = &keys->wants_stl},
        {"max_triangles", .integer = &max_triangles, .range = SSIO_POSITIVE},
        {"sections", .number = keys->sections_um, .count = 2, .quantity = SSIO_LENGTH_UM},
        {"cuts", .map = &cuts},
        {"cutaway", .node = &cutaway},
    };
    SS_TRY(ssio_read_fields(ctx, map, fields, SS_COUNT(fields)));
    if (max_triangles < LEAST_TRIANGLES)
        return ssio_node_fail(ctx, ssio_node_find(map, "max_triangles"),
                              "max_triangles is %d; even a plain slab needs %d", max_triangles,
                              LEAST_TRIANGLES);
    keys->mesh.max_triangles = (size_t)max_triangles;
    SS_TRY(ssio_check_in_window(ctx, ssio_node_find(map, "sections"), keys->sections_um, window));
    return cuts ? read_cuts(ctx, cuts, window, keys) : SURFSIM_OK;
}

surfsim_status ssio_output_keys_read(surfsim_context *ctx, const ssio_node *root,
                                     const ssio_node *map, const double window_um[4],
                                     ssio_output_keys *out)
{
    *out = (ssio_output_keys){.node = map ? map : root, .sections_um = {NAN, NAN}};
    surfsim_mesh_params_init(&out->mesh, sizeof out->mesh);
    return map ? read_output(ctx, map, window_um, out) : SURFSIM_OK;
}

void ssio_output_keys_release(ssio_output_keys *keys)
{
    free(keys->cuts);
}
