#include "geometry/mesh.h"

#include "core/params.h"

#include <stdlib.h>
#include <string.h>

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

surfsim_status ss_require_points(surfsim_context *ctx, const char *item, const double *xyz,
                                 size_t count)
{
    if (count >= SS_NO_INDEX)
        return ss_fail(ctx, SURFSIM_ERR_TOO_LARGE, "the %s count is %zu; the limit is %u", item,
                       count, SS_NO_INDEX - 1);
    if (count > 0 && !xyz)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT, "the %s count is %zu, but the array is NULL",
                       item, count);
    for (size_t i = 0; i < count; i++) {
        const double *p = xyz + 3 * i;
        if (!isfinite(p[0]) || !isfinite(p[1]) || !isfinite(p[2]))
            return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                           "%s %zu is (%g, %g, %g); every coordinate must be finite", item, i, p[0],
                           p[1], p[2]);
    }
    return SURFSIM_OK;
}

surfsim_status ss_require_corners(surfsim_context *ctx, const char *item, const uint32_t *corners,
                                  size_t count, size_t corners_each, size_t point_count)
{
    if (count > SS_MAX_TRIANGLES)
        return ss_fail(ctx, SURFSIM_ERR_TOO_LARGE, "the %s count is %zu; the limit is %u", item,
                       count, SS_MAX_TRIANGLES);
    if (count > 0 && !corners)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT, "the %s count is %zu, but the array is NULL",
                       item, count);
    for (size_t i = 0; i < count * corners_each; i++)
        if (corners[i] >= point_count)
            return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                           "%s %zu names vertex %u, but there are %zu, numbered from 0", item,
                           i / corners_each, corners[i], point_count);
    return SURFSIM_OK;
}

surfsim_status surfsim_mesh_create(surfsim_context *ctx, const double *xyz, size_t vertex_count,
                                   const uint32_t *triangles, size_t triangle_count,
                                   surfsim_mesh **out)
{
    if (!ctx || !out)
        return SURFSIM_ERR_ARGUMENT;
    *out = NULL;
    SS_TRY(ss_require_points(ctx, "vertex", xyz, vertex_count));
    SS_TRY(ss_require_corners(ctx, "triangle", triangles, triangle_count, 3, vertex_count));

    surfsim_mesh *mesh;
    SS_TRY(SS_ALLOC(ctx, mesh, 1));
    if (SS_ALLOC(ctx, mesh->points, vertex_count) != SURFSIM_OK ||
        SS_ALLOC(ctx, mesh->corners, 3 * triangle_count) != SURFSIM_OK) {
        surfsim_mesh_destroy(mesh);
        return SURFSIM_ERR_MEMORY;
    }
    mesh->point_count = (uint32_t)vertex_count;
    mesh->triangle_count = (uint32_t)triangle_count;
    if (vertex_count > 0)
        memcpy(mesh->points, xyz, vertex_count * sizeof *mesh->points);
    if (triangle_count > 0)
        memcpy(mesh->corners, triangles, 3 * triangle_count * sizeof *mesh->corners);
    *out = mesh;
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
