#include "geometry/poisson/relief.h"

#include "geometry/mesh.h"

#include <stdlib.h>
#include <surfsim/tree.h>

/* A neighbour is in another layer if it lies this steeply off a point's plane, which the walls of
 * a {111} groove do not. */
#define LAYER_SLOPE 1.5
/* The directions to the far side of a cliff have a mean that is longer than this. */
#define ONE_SIDED 0.5
#define MOST_LAYERED 0.05
/* A step is a cliff if it is this steep, and this many spacings high. */
#define CLIFF_SLOPE 2.5
#define FILL_SPACINGS 0.75

static ss_vec3 from_above(ss_vec3 v)
{
    return (ss_vec3){v.x, v.y, 0};
}

static const uint32_t *neighbours_of(const ss_relief *relief, uint32_t point)
{
    return relief->neighbours + (size_t)point * SS_ORIENT_NEIGHBOURS;
}

/* Whether other points lie all round this one, above it if `up` is 1 and below it if that is -1. */
static bool is_ringed(const ss_relief *relief, const ss_oriented_points *cloud, uint32_t point,
                      double up)
{
    const uint32_t *near = neighbours_of(relief, point);
    ss_vec3 directions = {0};
    int count = 0;
    for (int k = 0; k < SS_ORIENT_NEIGHBOURS && near[k] != SURFSIM_TREE_NONE; k++) {
        const ss_vec3 step = ss_sub(cloud->points[near[k]], cloud->points[point]);
        const double across = sqrt(ss_norm2(from_above(step)));
        const double off_plane = fabs(ss_dot(step, cloud->normals[point]));
        const double least = SS_MAX(relief->spacing, LAYER_SLOPE * across);
        if (up * step.z <= least)
            continue;
        if (across < 0.05 * relief->spacing)
            return true;
        /* On a wall that has points, the other layers lie in the point's own plane. */
        if (off_plane > least || fabs(cloud->normals[point].z) < 0.05) {
            directions = ss_add(directions, ss_unit(from_above(step)));
            count++;
        }
    }
    return count >= 3 && sqrt(ss_norm2(directions)) < ONE_SIDED * count;
}

static surfsim_status find_neighbours(surfsim_context *ctx, const ss_oriented_points *cloud,
                                      uint32_t *neighbours)
{
    ss_vec3 *flat;
    SS_TRY(SS_ALLOC(ctx, flat, cloud->count));
    for (uint32_t i = 0; i < cloud->count; i++)
        flat[i] = from_above(cloud->points[i]);
    surfsim_tree *tree = NULL;
    ss_progress_stage(ctx, 0.15, 0.17);
    surfsim_status status =
        surfsim_tree_create_points(ctx, NULL, (const double *)flat, cloud->count, &tree);
    ss_progress_stage(ctx, 0.17, 0.25);
    if (status == SURFSIM_OK)
        status = surfsim_tree_nearest(tree, (const double *)flat, cloud->count,
                                      SS_ORIENT_NEIGHBOURS, neighbours, NULL);
    ss_progress_stage(ctx, 0.25, 0.25);
    surfsim_tree_destroy(tree);
    free(flat);
    return status;
}

static surfsim_status find_layers(surfsim_context *ctx, const ss_oriented_points *cloud,
                                  uint8_t *rings, ss_relief *out)
{
    for (uint32_t i = 0; i < cloud->count; i++) {
        rings[i] = (uint8_t)(is_ringed(out, cloud, i, 1) | is_ringed(out, cloud, i, -1) << 1);
        SS_TRY(ss_poll(ctx, i));
    }
    /* A narrow trench is ringed only from above, and a narrow ridge only from below. */
    uint32_t layered = 0;
    for (uint32_t i = 0; i < cloud->count; i++) {
        const uint32_t *near = neighbours_of(out, i);
        int kinds = 0;
        for (int k = 0; k < SS_ORIENT_NEIGHBOURS && near[k] != SURFSIM_TREE_NONE; k++)
            kinds |= rings[near[k]];
        out->is_layered[i] = kinds == 3;
        layered += out->is_layered[i];
        SS_TRY(ss_poll(ctx, i));
    }
    out->is_height_field = layered < MOST_LAYERED * cloud->count;
    return SURFSIM_OK;
}

surfsim_status ss_relief_survey(surfsim_context *ctx, const ss_oriented_points *cloud,
                                double spacing, ss_relief *out)
{
    out->spacing = spacing;
    SS_TRY(SS_ALLOC(ctx, out->neighbours, (size_t)cloud->count * SS_ORIENT_NEIGHBOURS));
    SS_TRY(SS_ALLOC(ctx, out->is_layered, cloud->count));
    SS_TRY(find_neighbours(ctx, cloud, out->neighbours));
    uint8_t *rings;
    SS_TRY(SS_ALLOC(ctx, rings, cloud->count));
    const surfsim_status status = find_layers(ctx, cloud, rings, out);
    free(rings);
    return status;
}

/* A spike, as a profilometer's false reading makes, has no others near its height. */
static bool can_end_cliff(const ss_relief *relief, const ss_oriented_points *cloud, uint32_t point,
                          double drop)
{
    const uint32_t *near = neighbours_of(relief, point);
    int level = 0;
    for (int k = 0; k < SS_ORIENT_NEIGHBOURS && near[k] != SURFSIM_TREE_NONE; k++)
        level +=
            near[k] != point && fabs(cloud->points[near[k]].z - cloud->points[point].z) < drop / 2;
    return level >= 2 && !relief->is_layered[point];
}

/* Finds the steepest way down a cliff from its top, and the level direction that the cliff faces.
 */
static bool find_descent(const ss_relief *relief, const ss_oriented_points *cloud, uint32_t top,
                         ss_vec3 *descent, ss_vec3 *facing)
{
    const uint32_t *near = neighbours_of(relief, top);
    double steepest = 0, reach = INFINITY;
    *facing = (ss_vec3){0};
    for (int k = 0; k < SS_ORIENT_NEIGHBOURS && near[k] != SURFSIM_TREE_NONE; k++) {
        const ss_vec3 step = ss_sub(cloud->points[near[k]], cloud->points[top]);
        const double across = sqrt(ss_norm2(from_above(step))), drop = -step.z;
        if (drop < CLIFF_SLOPE * SS_MAX(across, relief->spacing) || across == 0 ||
            !can_end_cliff(relief, cloud, top, drop) ||
            !can_end_cliff(relief, cloud, near[k], drop))
            continue;
        *facing = ss_add(*facing, ss_scale(from_above(step), drop / (across * across)));
        if (drop / across > steepest) {
            steepest = drop / across;
            *descent = step;
            reach = across;
        }
    }
    if (steepest == 0)
        return false;
    /* A point that has another between it and the foot is not on the edge. */
    const ss_vec3 middle = ss_lerp(cloud->points[top], ss_add(cloud->points[top], *descent), 0.5);
    for (int k = 0; k < SS_ORIENT_NEIGHBOURS && near[k] != SURFSIM_TREE_NONE; k++)
        if (ss_norm2(from_above(ss_sub(cloud->points[near[k]], middle))) < 0.2 * reach * reach)
            return false;
    *facing = ss_unit(*facing);
    return true;
}

surfsim_status ss_relief_fill(surfsim_context *ctx, const ss_relief *relief,
                              const ss_oriented_points *cloud, float samples, double outwards,
                              poisson_patch *out, size_t *filled)
{
    size_t count = 0;
    for (uint32_t top = 0; top < cloud->count; top++) {
        SS_TRY(ss_poll(ctx, top));
        ss_vec3 descent = {0}, facing;
        if (!find_descent(relief, cloud, top, &descent, &facing))
            continue;
        facing.z = ss_dot(facing, descent) / -descent.z;
        const ss_vec3 n = ss_scale(ss_unit(facing), outwards);
        const size_t steps = (size_t)(-descent.z / (FILL_SPACINGS * relief->spacing));
        for (size_t step = 0; out && step < steps; step++) {
            const ss_vec3 p =
                ss_add(cloud->points[top], ss_scale(descent, ((double)step + 0.5) / (double)steps));
            out[count + step] = (poisson_patch){{(float)p.x, (float)p.y, (float)p.z},
                                                samples,
                                                {(float)n.x, (float)n.y, (float)n.z},
                                                0};
        }
        count += steps;
    }
    *filled = count;
    return SURFSIM_OK;
}

void ss_relief_release(ss_relief *relief)
{
    free(relief->neighbours);
    free(relief->is_layered);
}
