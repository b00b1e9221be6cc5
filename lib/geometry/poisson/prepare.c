/* Neighbours are sought among patches as wide as the samples' spacing. There, repeated points and
 * the close points of one scan line count once. */
#include "geometry/poisson/prepare.h"

#include "geometry/poisson/relief.h"

#include <stdlib.h>
#include <string.h>
#include <surfsim/tree.h>

/* Normals may be a height scan's if this share of those that face up or down face one way. */
#define LEAST_ONE_WAY 0.95

typedef struct preparation {
    surfsim_context *ctx;
    const surfsim_reconstruction_params *params;
    ss_samples *samples;
    surfsim_reconstruction_info *info;
    ss_patches fine, spaced; /* `spaced` is empty where `fine` serves */
    uint32_t cloud_depth;
    ss_oriented_points cloud;
    surfsim_tree *tree;
    uint32_t *neighbours;
    ss_relief relief;
    ss_buffer unsorted;
} preparation;

static surfsim_status read_cloud(preparation *work)
{
    const ss_patches *patches = &work->fine;
    if (patches->depth > work->samples->spacing_depth) {
        SS_TRY(ss_patches_merge(work->ctx, patches, work->samples->spacing_depth, &work->spaced));
        patches = &work->spaced;
    }
    ss_oriented_points *cloud = &work->cloud;
    void *memory;
    work->cloud_depth = patches->depth;
    cloud->count = patches->count;
    SS_TRY(SS_ALLOC(work->ctx, cloud->points, cloud->count));
    SS_TRY(SS_ALLOC(work->ctx, cloud->normals, cloud->count));
    SS_TRY(ss_buffer_map(work->ctx, &patches->patches, SS_READ, &memory));
    const poisson_patch *each = memory;
    surfsim_status status = SURFSIM_OK;
    for (uint32_t i = 0; i < cloud->count && status == SURFSIM_OK; i++) {
        status = ss_poll(work->ctx, i);
        cloud->points[i] = ss_widen(each[i].centre);
        cloud->normals[i] = ss_widen(each[i].normal);
    }
    ss_buffer_unmap(work->ctx, &patches->patches, memory);
    return status;
}

/* 1 or -1 if nearly all normals face up or down, and else 0. */
static double one_way(const ss_oriented_points *cloud)
{
    double up = 0, both = 0;
    for (uint32_t i = 0; i < cloud->count; i++) {
        up += SS_MAX(cloud->normals[i].z, 0);
        both += fabs(cloud->normals[i].z);
    }
    return up > LEAST_ONE_WAY * both ? 1 : up < (1 - LEAST_ONE_WAY) * both ? -1 : 0;
}

static surfsim_status fit_normals(preparation *work)
{
    const ss_oriented_points *cloud = &work->cloud;
    work->info->normals_estimated = cloud->count;
    ss_progress_stage(work->ctx, 0.03, 0.05);
    SS_TRY(surfsim_tree_create_points(work->ctx, NULL, (const double *)cloud->points, cloud->count,
                                      &work->tree));
    ss_progress_stage(work->ctx, 0.05, 0.15);
    return surfsim_tree_normals(work->tree, (size_t)work->params->neighbours,
                                (double *)cloud->normals);
}

static void turn_to_viewer(const preparation *work)
{
    const double *at = work->params->sensor;
    const ss_vec3 sensor = ss_in_cube(work->samples, (ss_vec3){at[0], at[1], at[2]});
    const ss_oriented_points *cloud = &work->cloud;
    for (uint32_t i = 0; i < cloud->count; i++) {
        const ss_vec3 view = work->params->orientation == SURFSIM_NORMALS_UP
                                 ? (ss_vec3){0, 0, 1}
                                 : ss_sub(sensor, cloud->points[i]);
        if (ss_dot(cloud->normals[i], view) < 0)
            cloud->normals[i] = ss_scale(cloud->normals[i], -1);
    }
}

static surfsim_status turn_along_tree(preparation *work)
{
    surfsim_context *ctx = work->ctx;
    ss_oriented_points *cloud = &work->cloud;
    int32_t *shape = &work->info->shape;
    if (work->params->orientation == SURFSIM_NORMALS_AUTO && *shape != SURFSIM_CLOUD_CLOSED) {
        bool is_scan = true;
        SS_TRY(ss_find_level(ctx, cloud));
        if (!work->relief.is_height_field)
            SS_TRY(ss_drop_covered(ctx, cloud, work->cloud_depth, &is_scan));
        for (uint32_t i = 0; work->relief.is_height_field && i < cloud->count; i++)
            cloud->faces_sky[i] &= !work->relief.is_layered[i];
        if (*shape == SURFSIM_CLOUD_AUTO)
            *shape = is_scan ? SURFSIM_CLOUD_SCAN : SURFSIM_CLOUD_CLOSED;
        if (*shape == SURFSIM_CLOUD_CLOSED)
            memset(cloud->faces_sky, 0, cloud->count * sizeof *cloud->faces_sky);
    }
    SS_TRY(SS_ALLOC(ctx, work->neighbours, (size_t)cloud->count * SS_ORIENT_NEIGHBOURS));
    ss_progress_stage(ctx, 0.25, 0.35);
    SS_TRY(surfsim_tree_nearest(work->tree, (const double *)cloud->points, cloud->count,
                                SS_ORIENT_NEIGHBOURS, work->neighbours, NULL));
    ss_progress_stage(ctx, 0.35, 0.35);
    return ss_orient(ctx, cloud, work->neighbours);
}

static bool share_a_cell(ss_vec3 a, ss_vec3 b, uint32_t depth)
{
    const double side = 1 << depth;
    return (int)(a.x * side) == (int)(b.x * side) && (int)(a.y * side) == (int)(b.y * side) &&
           (int)(a.z * side) == (int)(b.z * side);
}

/* Both are in Morton order. */
static void hand_down_normals(const preparation *work, poisson_patch *patches)
{
    const ss_oriented_points *cloud = &work->cloud;
    for (uint32_t i = 0, owner = 0; i < work->fine.count; i++) {
        owner +=
            !share_a_cell(ss_widen(patches[i].centre), cloud->points[owner], work->cloud_depth);
        patches[i].normal[0] = (float)cloud->normals[owner].x;
        patches[i].normal[1] = (float)cloud->normals[owner].y;
        patches[i].normal[2] = (float)cloud->normals[owner].z;
    }
}

/* Puts the fine patches back on the device with their normals, and with the cliffs among them. */
static surfsim_status revise_patches(preparation *work, double outwards, size_t cliffs)
{
    surfsim_context *ctx = work->ctx;
    ss_patches *fine = &work->fine;
    const size_t count = fine->count + cliffs;
    if (count > INT32_MAX)
        return ss_fail(ctx, SURFSIM_ERR_TOO_LARGE,
                       "the scan's cliffs need %zu more points; check the unit of its heights",
                       cliffs);
    poisson_patch *patches;
    SS_TRY(ss_buffer_create_dense(ctx, count * sizeof *patches, &work->unsorted));
    SS_TRY(SS_ALLOC(ctx, patches, count));
    ss_prefer_huge_pages(patches, count * sizeof *patches);
    surfsim_status status =
        ss_buffer_read(ctx, &fine->patches, 0, fine->count * sizeof *patches, patches);
    if (status == SURFSIM_OK && !work->samples->has_normals)
        hand_down_normals(work, patches);
    if (status == SURFSIM_OK && cliffs)
        status = ss_relief_fill(ctx, &work->relief, &work->cloud,
                                (float)work->samples->count / (float)work->cloud.count, outwards,
                                patches + fine->count, &cliffs);
    if (status == SURFSIM_OK)
        status = ss_progress(ctx, 0);
    if (status == SURFSIM_OK)
        status = ss_buffer_write(ctx, &work->unsorted, 0, count * sizeof *patches, patches);
    free(patches);
    SS_TRY(status);
    ss_patches_release(ctx, fine);
    fine->count = (uint32_t)count;
    return ss_sort_patches(ctx, &work->unsorted, fine->count, &fine->patches);
}

static surfsim_status prepare(preparation *work, ss_patches *out)
{
    ss_samples *samples = work->samples;
    const uint32_t depth = (uint32_t)work->info->depth;
    const bool has_normals = samples->has_normals;
    const ss_patches singles = {.count = samples->count, .patches = samples->sorted};
    SS_TRY(ss_patches_merge(work->ctx, &singles,
                            has_normals ? depth : SS_MAX(depth, samples->spacing_depth),
                            &work->fine));
    ss_buffer_release(work->ctx, &samples->sorted);
    SS_TRY(read_cloud(work));
    if (!has_normals)
        SS_TRY(fit_normals(work));
    ss_progress_stage(work->ctx, 0.15, 0.15);

    if (work->info->shape != SURFSIM_CLOUD_CLOSED && (!has_normals || one_way(&work->cloud) != 0))
        SS_TRY(ss_relief_survey(work->ctx, &work->cloud, ldexp(1, -(int)work->cloud_depth),
                                &work->relief));
    const int32_t way = work->params->orientation;
    if (!has_normals && (way == SURFSIM_NORMALS_UP || way == SURFSIM_NORMALS_SENSOR))
        turn_to_viewer(work);
    else if (!has_normals)
        SS_TRY(turn_along_tree(work));

    const double outwards = work->relief.is_height_field ? one_way(&work->cloud) : 0;
    size_t cliffs = 0;
    if (outwards != 0) {
        work->info->shape = SURFSIM_CLOUD_SCAN;
        SS_TRY(ss_relief_fill(work->ctx, &work->relief, &work->cloud, 0, 0, NULL, &cliffs));
    }
    if (has_normals && !cliffs) {
        *out = work->fine;
        work->fine = (ss_patches){0};
        return SURFSIM_OK;
    }
    SS_TRY(revise_patches(work, outwards, cliffs));
    return ss_patches_merge(work->ctx, &work->fine, depth, out);
}

surfsim_status ss_prepare_patches(surfsim_context *ctx, const surfsim_reconstruction_params *params,
                                  ss_samples *samples, surfsim_reconstruction_info *info,
                                  ss_patches *out)
{
    preparation work = {.ctx = ctx, .params = params, .samples = samples, .info = info};
    const surfsim_status status = prepare(&work, out);
    ss_patches_release(ctx, &work.fine);
    ss_patches_release(ctx, &work.spaced);
    ss_buffer_release(ctx, &work.unsorted);
    ss_relief_release(&work.relief);
    surfsim_tree_destroy(work.tree);
    free(work.neighbours);
    free(work.cloud.points);
    free(work.cloud.normals);
    free(work.cloud.faces_sky);
    return status;
}
