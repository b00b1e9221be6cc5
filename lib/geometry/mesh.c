#include "geometry/mesh.h"

#include <stdlib.h>

_Static_assert(sizeof(ss_vec3) == 3 * sizeof(double), "points are lent as an array of doubles");

static const surfsim_mesh_params default_params = {
    .size = sizeof default_params,
    .max_triangles = 200000,
    .tolerance_cells = 0.35,
};

void surfsim_mesh_params_init(surfsim_mesh_params *params, size_t size)
{
    ss_struct_write(params, size, &default_params, sizeof default_params);
}

surfsim_status ss_mesh_params_read(surfsim_context *ctx, const surfsim_mesh_params *caller,
                                   surfsim_mesh_params *out)
{
    *out = default_params;
    SS_TRY(ss_params_read(ctx, out, sizeof *out, caller));
    if (!isfinite(out->tolerance_cells) || out->tolerance_cells < 0)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                       "tolerance_cells is %g; it must be finite and 0 or more",
                       out->tolerance_cells);
    if (out->max_triangles < 4)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                       "max_triangles is %zu; a closed mesh has at least 4", out->max_triangles);
    return SURFSIM_OK;
}

const double *surfsim_mesh_vertices(const surfsim_mesh *mesh, size_t *count)
{
    if (count)
        *count = mesh ? mesh->point_count : 0;
    return mesh ? (const double *)mesh->points : NULL;
}

const uint32_t *surfsim_mesh_triangles(const surfsim_mesh *mesh, size_t *count)
{
    if (count)
        *count = mesh ? mesh->triangle_count : 0;
    return mesh ? mesh->corners : NULL;
}

void surfsim_mesh_destroy(surfsim_mesh *mesh)
{
    if (!mesh)
        return;
    free(mesh->points);
    free(mesh->corners);
    free(mesh);
}
