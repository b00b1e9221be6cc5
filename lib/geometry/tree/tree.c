/* Creates and describes public trees. */
#include "core/memory.h"
#include "core/params.h"
#include "geometry/mesh.h"
#include "geometry/tree/builder.h"
#include "geometry/tree/state.h"

#include <stdlib.h>
#include <string.h>

static const surfsim_tree_params default_params = {
    .size = sizeof default_params,
    .max_bytes = SS_KD_NO_BUDGET,
};

void surfsim_tree_params_init(surfsim_tree_params *params, size_t size)
{
    ss_struct_write(params, size, &default_params, sizeof default_params);
}

static void *copy_of(surfsim_context *ctx, const void *data, size_t bytes)
{
    void *copy = ss_realloc(ctx, NULL, bytes, 1);
    if (!copy || bytes == 0)
        return copy;
    ss_prefer_huge_pages(copy, bytes);
    return memcpy(copy, data, bytes);
}

static surfsim_status build(surfsim_tree *tree, const double *xyz, const uint32_t *corners,
                            uint64_t max_bytes)
{
    surfsim_context *ctx = tree->ctx;
    ss_kd_tree *device = &tree->device;
    const bool is_mesh = device->kind != KD_POINTS;
    const size_t corner_bytes = is_mesh ? sizeof *corners * device->kind * device->count : 0;
    /* An empty buffer takes a word. */
    const size_t input_bytes = SS_MAX(3 * sizeof(float) * tree->vertex_count, sizeof(float)) +
                               SS_MAX(corner_bytes, is_mesh * sizeof *corners);
    SS_TRY(ss_kd_require_budget(ctx, device->kind, input_bytes, device->count, max_bytes));
    tree->frame = ss_kd_frame_of(xyz, tree->vertex_count);
    SS_TRY(ss_kd_upload(ctx, &tree->frame, xyz, tree->vertex_count, 0, &device->points));
    if (is_mesh) {
        tree->xyz = copy_of(ctx, xyz, 3 * sizeof *xyz * tree->vertex_count);
        tree->corners = copy_of(ctx, corners, corner_bytes);
        if (!tree->xyz || !tree->corners)
            return SURFSIM_ERR_MEMORY;
        SS_TRY(ss_buffer_create_from(ctx, corners, corner_bytes, &device->corners));
    }
    ss_buffer points = device->points, own_corners = device->corners;
    return ss_kd_build(ctx, device->kind, &points, &own_corners, device->count, max_bytes,
                       SS_WHOLE_SPAN, device);
}

static surfsim_status create(surfsim_context *ctx, const surfsim_tree_params *caller,
                             enum kd_kind kind, const double *xyz, size_t vertex_count,
                             const uint32_t *corners, size_t count, surfsim_tree **out)
{
    if (!ctx || !out)
        return SURFSIM_ERR_ARGUMENT;
    *out = NULL;
    surfsim_tree_params params = default_params;
    SS_TRY(ss_params_read(ctx, &params, sizeof params, caller));
    const char *item = kind == KD_POINTS      ? "point"
                       : kind == KD_TRIANGLES ? "triangle"
                                              : "tetrahedron";
    if (count > SS_KD_MAX_REFERENCES)
        return ss_fail(ctx, SURFSIM_ERR_TOO_LARGE, "the %s count is %zu; the limit is %u", item,
                       count, SS_KD_MAX_REFERENCES);
    SS_TRY(ss_require_points(ctx, kind == KD_POINTS ? item : "vertex", xyz, vertex_count));
    if (kind != KD_POINTS)
        SS_TRY(ss_require_corners(ctx, item, corners, count, kind, vertex_count));

    surfsim_tree *tree;
    SS_TRY(SS_ALLOC(ctx, tree, 1));
    *tree = (surfsim_tree){
        .ctx = ctx,
        .device = {.kind = kind, .count = (uint32_t)count},
        .vertex_count = vertex_count,
    };
    const surfsim_status status = build(tree, xyz, corners, params.max_bytes);
    if (status == SURFSIM_OK)
        *out = tree;
    else
        surfsim_tree_destroy(tree);
    return status;
}

surfsim_status surfsim_tree_create_points(surfsim_context *ctx, const surfsim_tree_params *params,
                                          const double *xyz, size_t count, surfsim_tree **out)
{
    return create(ctx, params, KD_POINTS, xyz, count, NULL, count, out);
}

surfsim_status surfsim_tree_create_triangles(surfsim_context *ctx,
                                             const surfsim_tree_params *params, const double *xyz,
                                             size_t vertex_count, const uint32_t *corners,
                                             size_t count, surfsim_tree **out)
{
    return create(ctx, params, KD_TRIANGLES, xyz, vertex_count, corners, count, out);
}

surfsim_status surfsim_tree_create_tetrahedra(surfsim_context *ctx,
                                              const surfsim_tree_params *params, const double *xyz,
                                              size_t vertex_count, const uint32_t *corners,
                                              size_t count, surfsim_tree **out)
{
    return create(ctx, params, KD_TETRAHEDRA, xyz, vertex_count, corners, count, out);
}

void surfsim_tree_destroy(surfsim_tree *tree)
{
    if (!tree)
        return;
    ss_kd_release(tree->ctx, &tree->device);
    free(tree->xyz);
    free(tree->corners);
    free(tree->first_around);
    free(tree->around);
    free(tree);
}

void surfsim_tree_describe(const surfsim_tree *tree, surfsim_tree_info *out)
{
    if (!tree || !out)
        return;
    const ss_kd_tree *device = &tree->device;
    const surfsim_tree_info info = {
        .nodes = device->node_count,
        .references = device->reference_count,
        .depth = device->depth,
        .bytes = device->points.bytes + device->corners.bytes + device->nodes.bytes +
                 device->leaves.bytes,
        .peak_bytes = device->peak_bytes,
    };
    ss_struct_write(out, out->size, &info, sizeof info);
}

const ss_kd_tree *ss_kd_of(const surfsim_tree *tree)
{
    return &tree->device;
}

const ss_kd_frame *ss_kd_frame_in(const surfsim_tree *tree)
{
    return &tree->frame;
}

const surfsim_context *ss_kd_context_of(const surfsim_tree *tree)
{
    return tree->ctx;
}
