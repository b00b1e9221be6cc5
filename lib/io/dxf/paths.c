#include "io/dxf/paths.h"

#include "core/memory.h"

#include <stdlib.h>

/* Far below any feature, and above the rounding of coordinates on a wafer. */
#define LEAST_WIDTH_UM 1e-7

static bool is_same_point(dxf_point a, dxf_point b)
{
    return a.x == b.x && a.y == b.y;
}

surfsim_status ssio_dxf_begin_path(surfsim_context *ctx, dxf_paths *set, dxf_path like)
{
    SS_TRY(SS_RESERVE(ctx, set->paths, set->capacity, set->count + 1));
    SS_TRY(SS_RESERVE(ctx, set->points, set->point_capacity, set->point_count + 1));
    set->paths[set->count++] = (dxf_path){set->point_count, 0, like.place, like.is_mirrored};
    return SURFSIM_OK;
}

surfsim_status ssio_dxf_add_point(surfsim_context *ctx, dxf_paths *set, dxf_point point)
{
    dxf_path *path = &set->paths[set->count - 1];
    if (path->count > 0 && is_same_point(point, set->points[set->point_count - 1]))
        return SURFSIM_OK;
    SS_TRY(SS_RESERVE(ctx, set->points, set->point_capacity, set->point_count + 1));
    set->points[set->point_count++] = point;
    path->count++;
    return SURFSIM_OK;
}

void ssio_dxf_close_path(dxf_paths *set)
{
    const dxf_ring ring = dxf_ring_of(set, set->count - 1);
    if (ring.count > 1 && is_same_point(ring.points[0], ring.points[ring.count - 1])) {
        set->paths[set->count - 1].count--;
        set->point_count--;
    }
}

void ssio_dxf_drop_path(dxf_paths *set)
{
    set->point_count = set->paths[--set->count].first;
}

void ssio_dxf_clear_paths(dxf_paths *set)
{
    set->count = set->point_count = 0;
}

void ssio_dxf_release_paths(dxf_paths *set)
{
    free(set->points);
    free(set->paths);
    *set = (dxf_paths){0};
}

static double fan_area_um2(dxf_ring ring, size_t n)
{
    const dxf_point hub = ring.points[0];
    return dxf_cross(dxf_minus(ring.points[n - 1], hub), dxf_minus(ring.points[n], hub)) / 2;
}

double ssio_dxf_area_um2(dxf_ring ring)
{
    double area_um2 = 0;
    for (size_t n = 2; n < ring.count; n++)
        area_um2 += fan_area_um2(ring, n);
    return area_um2;
}

bool ssio_dxf_has_area(dxf_ring ring)
{
    for (size_t n = 2; n < ring.count; n++)
        if (fabs(fan_area_um2(ring, n)) >
            LEAST_WIDTH_UM * dxf_distance(ring.points[0], ring.points[n]))
            return true;
    return false;
}

dxf_box ssio_dxf_bounds(dxf_ring ring)
{
    dxf_box box = DXF_EMPTY_BOX;
    for (size_t n = 0; n < ring.count; n++)
        box = dxf_box_union(box, (dxf_box){ring.points[n], ring.points[n]});
    return box;
}

surfsim_status ssio_dxf_add_shape(const dxf_drawing *d, dxf_ring ring, ssio_shapes *out)
{
    _Static_assert(sizeof(dxf_point) == 2 * sizeof(double), "points are passed as x, y pairs");
    if (out->vertex_count + ring.count > SSIO_MOST_MASK_VERTICES)
        return ssio_fail(d->ctx, SURFSIM_ERR_TOO_LARGE,
                         "%s: with its holes cut, this layer has more than %d vertices", d->path,
                         SSIO_MOST_MASK_VERTICES);
    SS_TRY(ssio_pace_steps(d->pace, ring.count));
    return ssio_shapes_add(d->ctx, out, (const double *)ring.points, ring.count);
}
