#include "tectonics/remesh/side.h"

#include <stdlib.h>
#include <string.h>

/* Those that face outwards, so not the underside of an overhang. `faces` may be NULL. */
static size_t list_faces(const ss_snapshot *mesh, int side, uint32_t (*faces)[3])
{
    size_t count = 0;
    for (uint32_t element = 0; element < mesh->element_count; element++) {
        for (uint32_t corner = 0; corner < 4; corner++) {
            uint32_t face[3], sides = 1U << side;
            for (int k = 0; k < 3; k++) {
                face[k] = mesh->corners[element][ss_face_corners[corner][k]];
                sides &= mesh->boundary[face[k]];
            }
            if (!sides)
                continue;
            const ss_vec3 normal = ss_area_normal(ss_vec3_of(mesh->position_m[face[0]]),
                                                  ss_vec3_of(mesh->position_m[face[1]]),
                                                  ss_vec3_of(mesh->position_m[face[2]]));
            const double along[3] = {normal.x, normal.y, normal.z};
            if ((side % 2 ? along[side / 2] : -along[side / 2]) <= 0)
                continue;
            if (faces)
                memcpy(faces[count], face, sizeof face);
            count++;
        }
    }
    return count;
}

surfsim_status ss_side_open(surfsim_context *ctx, const ss_snapshot *mesh, int side, ss_side *out)
{
    *out = (ss_side){.ctx = ctx, .mesh = mesh, .axis = side / 2};
    SS_TRY(ss_progress(ctx, 0));
    const size_t count = list_faces(mesh, side, NULL);
    if (count == 0)
        return SURFSIM_OK;
    SS_TRY(SS_ALLOC(ctx, out->faces, count));
    out->face_count = list_faces(mesh, side, out->faces);
    out->plane_m = mesh->position_m[out->faces[0][0]][out->axis];
    bool is_flat = true;
    for (size_t i = 0; i < 3 * count; i++)
        is_flat &= mesh->position_m[out->faces[i / 3][i % 3]][out->axis] == out->plane_m;
    if (is_flat)
        return SURFSIM_OK;

    double(*flat_m)[3];
    SS_TRY(SS_ALLOC(ctx, flat_m, mesh->node_count));
    for (uint32_t node = 0; node < mesh->node_count; node++) {
        memcpy(flat_m[node], mesh->position_m[node], sizeof flat_m[0]);
        flat_m[node][out->axis] = 0;
    }
    const surfsim_status status = surfsim_tree_create_triangles(
        ctx, NULL, (double *)flat_m, mesh->node_count, (uint32_t *)out->faces, count, &out->tree);
    free(flat_m);
    return status;
}

void ss_side_close(ss_side *side)
{
    surfsim_tree_destroy(side->tree);
    free(side->faces);
    *side = (ss_side){0};
}

surfsim_status ss_side_project(const ss_side *side, double (*points_m)[3], size_t count)
{
    for (size_t i = 0; i < count; i++)
        points_m[i][side->axis] = side->tree ? 0 : side->plane_m;
    if (!side->tree || count == 0)
        return SURFSIM_OK;
    uint32_t *faces = NULL;
    double(*weights)[3] = NULL;
    surfsim_status status = SS_ALLOC(side->ctx, faces, count);
    if (status == SURFSIM_OK)
        status = SS_ALLOC(side->ctx, weights, count);
    if (status == SURFSIM_OK)
        status = surfsim_tree_locate(side->tree, (double *)points_m, count, faces, NULL,
                                     (double *)weights);
    for (size_t i = 0; status == SURFSIM_OK && i < count; i++)
        for (int k = 0; k < 3; k++)
            points_m[i][side->axis] +=
                weights[i][k] * side->mesh->position_m[side->faces[faces[i]][k]][side->axis];
    free(faces);
    free(weights);
    return status;
}
