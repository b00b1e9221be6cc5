/* The stages of a reconstruction, in order. */
#include "core/params.h"
#include "geometry/decimate.h"
#include "geometry/poisson/contour.h"
#include "geometry/poisson/facing.h"
#include "geometry/poisson/params.h"
#include "geometry/poisson/prepare.h"

#include <stdlib.h>
#include <surfsim/tree.h>

/* Device memory for each cell that the surface crosses. */
#define BYTES_PER_CELL 300
/* The default floor lies this share of the cube's side below the lowest point. */
#define FLOOR_MARGIN 0.04
#define LEAST_SCAN_CELLS 3

/* The first depth is solved from nothing. Later ones have errors a few cells long to remove. */
static const ss_relaxation FIRST_DEPTH = {160, 0.002}, LATER_DEPTHS = {12, 0.06};

static const ss_span SOLVING = {0.35, 0.6};

struct surfsim_reconstruction {
    surfsim_mesh *mesh;
    double *distances;
    surfsim_reconstruction_info info;
};

typedef struct job {
    surfsim_context *ctx;
    surfsim_reconstruction_params params;
    surfsim_mesh_params merge;
    surfsim_reconstruction_info *info;
    ss_samples samples;
    ss_patches patches[POISSON_MAX_DEPTH + 1]; /* by depth */
    ss_poisson_problem problem;
    ss_octree tree;
    ss_box walls; /* of a scan, in cells */
} job;

static surfsim_status begin_stage(surfsim_context *ctx, double from, double to)
{
    ss_progress_stage(ctx, from, to);
    return ss_progress(ctx, 0);
}

static double bytes_needed(const ss_samples *samples, uint32_t depth)
{
    const uint32_t known = SS_MIN(depth, samples->spacing_depth);
    return BYTES_PER_CELL * ldexp(samples->cells[known], 2 * (int)(depth - known));
}

static surfsim_status choose_depth(job *work)
{
    const ss_samples *samples = &work->samples;
    const uint32_t depth =
        work->params.depth ? (uint32_t)work->params.depth : samples->spacing_depth;
    const double memory = (double)ss_device_of(work->ctx)->memory_bytes;
    uint32_t fitting = depth;
    while (fitting > POISSON_FULL_DEPTH && bytes_needed(samples, fitting) > memory)
        fitting--;
    if (fitting < depth)
        return ss_fail(work->ctx, SURFSIM_ERR_TOO_LARGE,
                       "depth %u needs about %.3g GiB, but the device has %.3g GiB; use a depth of "
                       "%u or less",
                       depth, bytes_needed(samples, depth) / (1 << 30), memory / (1 << 30),
                       fitting);
    work->problem.depth = depth;
    work->info->depth = (int32_t)depth;
    work->info->cell = ldexp(samples->side, -(int)depth);
    work->info->points_used = samples->count;
    return SURFSIM_OK;
}

static surfsim_status weigh_patches(job *work)
{
    for (uint32_t depth = work->problem.depth; depth >= POISSON_FULL_DEPTH; depth--) {
        ss_patches *patches = &work->patches[depth];
        if (depth < work->problem.depth)
            SS_TRY(ss_patches_merge(work->ctx, patches + 1, depth, patches));
        SS_TRY(ss_patches_weigh(work->ctx, &work->samples, patches));
    }
    return SURFSIM_OK;
}

static surfsim_status place_walls(job *work)
{
    const ss_samples *samples = &work->samples;
    const double cells = 1 << work->problem.depth, floor_z = work->params.floor_z;
    ss_box *walls = &work->walls;
    walls->low = ss_scale(ss_in_cube(samples, samples->bounds.low), cells);
    walls->high = ss_scale(ss_in_cube(samples, samples->bounds.high), cells);
    walls->high.z = INFINITY;
    const double width = fmin(walls->high.x - walls->low.x, walls->high.y - walls->low.y);
    if (width < LEAST_SCAN_CELLS)
        return ss_fail(work->ctx, SURFSIM_ERR_ARGUMENT,
                       "the scan is %g wide, less than %d cells of %g; raise the depth, or scan a "
                       "wider strip",
                       width * work->info->cell, LEAST_SCAN_CELLS, work->info->cell);
    if (floor_z >= samples->bounds.low.z)
        return ss_fail(work->ctx, SURFSIM_ERR_ARGUMENT,
                       "the floor is at z = %g; it must lie below the lowest point, at %g", floor_z,
                       samples->bounds.low.z);
    walls->low.z = isnan(floor_z) ? walls->low.z - FLOOR_MARGIN * cells
                                  : (floor_z - samples->corner.z) / work->info->cell;
    return SURFSIM_OK;
}

static surfsim_status pose_problem(job *work)
{
    const uint32_t depth = work->problem.depth;
    bool point_inwards;
    SS_TRY(ss_survey_facing(work->ctx, work->patches, depth, &work->info->shape, &point_inwards));
    const bool is_scan = work->info->shape == SURFSIM_CLOUD_SCAN;
    work->problem.is_scan = is_scan;
    work->problem.outwards = point_inwards ? -1 : 1;
    if (point_inwards)
        ss_warn(work->ctx, "the normals point %s, so they were turned round",
                is_scan ? "downwards" : "inwards");
    if (!is_scan && !isnan(work->params.floor_z))
        ss_warn(work->ctx, "the floor is not used, since the shape is closed and not a scan");
    return is_scan ? place_walls(work) : SURFSIM_OK;
}

static surfsim_status solve(job *work)
{
    for (uint32_t depth = POISSON_FULL_DEPTH; depth <= work->problem.depth; depth++) {
        SS_TRY(ss_octree_grow(work->ctx, &work->patches[depth], &work->tree));
        const double done = ss_span_at(SOLVING, ldexp(0.5, (int)depth - (int)work->problem.depth));
        SS_TRY(begin_stage(work->ctx, done, SOLVING.to));
        SS_TRY(ss_octree_solve(work->ctx, &work->problem, &work->patches[depth],
                               depth == POISSON_FULL_DEPTH ? FIRST_DEPTH : LATER_DEPTHS,
                               &work->tree));
        ss_patches_release(work->ctx, &work->patches[depth]);
    }
    return SURFSIM_OK;
}

static surfsim_status make_mesh(job *work, surfsim_mesh *mesh)
{
    const bool is_scan = work->problem.is_scan;
    SS_TRY(ss_octree_contour(work->ctx, &work->tree, is_scan ? &work->walls : NULL, mesh));
    ss_octree_release(work->ctx, &work->tree);
    if (mesh->triangle_count == 0)
        return ss_fail(
            work->ctx, SURFSIM_ERR_ARGUMENT,
            "the %u points enclose nothing as thick as a cell of %g; raise the depth, or "
            "check their normals",
            work->samples.count, work->info->cell);
    if (work->params.merge)
        SS_TRY(ss_decimate_within(work->ctx, work->params.merge,
                                  is_scan ? work->walls : SS_EMPTY_BOX, work->info->cell, "",
                                  mesh));
    for (uint32_t i = 0; i < mesh->point_count; i++)
        mesh->points[i] = ss_add(work->samples.corner, ss_scale(mesh->points[i], work->info->cell));
    return SURFSIM_OK;
}

static surfsim_status measure_distances(surfsim_context *ctx, const double *xyz, size_t count,
                                        surfsim_reconstruction *result)
{
    const surfsim_mesh *mesh = result->mesh;
    SS_TRY(SS_ALLOC(ctx, result->distances, mesh->point_count));
    surfsim_tree *tree;
    SS_TRY(surfsim_tree_create_points(ctx, NULL, xyz, count, &tree));
    ss_progress_stage(ctx, 0.9, 1);
    const surfsim_status status = surfsim_tree_nearest(
        tree, (const double *)mesh->points, mesh->point_count, 1, NULL, result->distances);
    surfsim_tree_destroy(tree);
    return status;
}

static surfsim_status run(job *work, const double *xyz, const double *normals, size_t count,
                          surfsim_reconstruction *result)
{
    surfsim_context *ctx = work->ctx;
    *work->info =
        (surfsim_reconstruction_info){.size = sizeof *work->info, .shape = work->params.shape};
    SS_TRY(ss_samples_create(ctx, xyz, normals, count, &work->samples));
    SS_TRY(choose_depth(work));
    SS_TRY(ss_prepare_patches(ctx, &work->params, &work->samples, work->info,
                              &work->patches[work->problem.depth]));
    SS_TRY(begin_stage(ctx, SOLVING.from, SOLVING.to));
    SS_TRY(weigh_patches(work));
    SS_TRY(pose_problem(work));
    SS_TRY(solve(work));
    SS_TRY(begin_stage(ctx, 0.6, 0.8));
    SS_TRY(SS_ALLOC(ctx, result->mesh, 1));
    SS_TRY(make_mesh(work, result->mesh));
    SS_TRY(begin_stage(ctx, 0.8, 0.9));
    return measure_distances(ctx, xyz, count, result);
}

surfsim_status surfsim_reconstruction_create(surfsim_context *ctx,
                                             const surfsim_reconstruction_params *params,
                                             const double *xyz, const double *normals, size_t count,
                                             surfsim_reconstruction **out)
{
    if (!ctx || !out)
        return SURFSIM_ERR_ARGUMENT;
    *out = NULL;
    job work = {.ctx = ctx};
    SS_TRY(ss_reconstruct_params_read(ctx, params, &work.params, &work.merge));
    surfsim_reconstruction *result;
    SS_TRY(SS_ALLOC(ctx, result, 1));
    work.info = &result->info;
    const surfsim_status status = run(&work, xyz, normals, count, result);
    ss_progress_stage(ctx, 0, 1);
    ss_buffer_release(ctx, &work.samples.sorted);
    for (size_t depth = 0; depth < SS_COUNT(work.patches); depth++)
        ss_patches_release(ctx, &work.patches[depth]);
    ss_octree_release(ctx, &work.tree);
    if (status == SURFSIM_OK)
        *out = result;
    else
        surfsim_reconstruction_destroy(result);
    return status;
}

const surfsim_mesh *surfsim_reconstruction_mesh(const surfsim_reconstruction *result)
{
    return result ? result->mesh : NULL;
}

const double *surfsim_reconstruction_distances(const surfsim_reconstruction *result)
{
    return result ? result->distances : NULL;
}

void surfsim_reconstruction_describe(const surfsim_reconstruction *result,
                                     surfsim_reconstruction_info *out)
{
    if (result && out)
        ss_struct_write(out, out->size, &result->info, sizeof result->info);
}

void surfsim_reconstruction_destroy(surfsim_reconstruction *result)
{
    if (!result)
        return;
    surfsim_mesh_destroy(result->mesh);
    free(result->distances);
    free(result);
}
