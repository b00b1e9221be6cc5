#include "io/wafer/output_keys.h"

#include "io/recipe/fields.h"

#include <math.h>

enum {
    LEAST_TRIANGLES = 12
};

static surfsim_status read_output(surfsim_context *ctx, const ssio_node *map,
                                  const double window[4], ssio_output_keys *keys)
{
    int32_t max_triangles = (int32_t)keys->mesh.max_triangles;
    const ssio_field fields[] = {
        {"stl", .flag = &keys->wants_stl},
        {"max_triangles", .integer = &max_triangles, .range = SSIO_POSITIVE},
        {"sections", .number = keys->sections_um, .count = 2, .quantity = SSIO_LENGTH_UM},
    };
    SSIO_TRY(ssio_read_fields(ctx, map, fields, SSIO_COUNT(fields)));
    if (max_triangles < LEAST_TRIANGLES)
        return ssio_node_fail(ctx, ssio_node_find(map, "max_triangles"),
                              "max_triangles is %d; even a plain slab needs %d", max_triangles,
                              LEAST_TRIANGLES);
    keys->mesh.max_triangles = (size_t)max_triangles;
    const double *at = keys->sections_um;
    if (at[0] < window[0] || at[1] < window[1] || at[0] > window[2] || at[1] > window[3])
        return ssio_node_fail(ctx, ssio_node_find(map, "sections"),
                              "sections is [%g, %g]; it must lie in the window [%g, %g, %g, %g]",
                              at[0], at[1], window[0], window[1], window[2], window[3]);
    return SURFSIM_OK;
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
    *keys = (ssio_output_keys){0};
}
