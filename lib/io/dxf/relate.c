/* Whether one outline runs inside another, outside it or both. */
#include "io/dxf/paths.h"

#include <stdlib.h>

enum {
    BOTH_SIDES = DXF_PARTLY_INSIDE | DXF_PARTLY_OUTSIDE
};

static surfsim_status index_edges(const dxf_drawing *d, dxf_region *region)
{
    const dxf_ring ring = region->ring;
    SS_TRY(ssio_dxf_tree_create(d->ctx, ring.count, &region->edges));
    for (size_t n = 0; n < ring.count; n++)
        region->edges.items[n].box =
            dxf_box_round(ring.points[n], dxf_after(ring, n), DXF_TOUCH_UM);
    return ssio_dxf_tree_build(d->pace, &region->edges);
}

/* 0 if the point touches the boundary. */
static int side_of(dxf_drawing *d, dxf_point point, dxf_region *region)
{
    ssio_dxf_tree_search(d, &region->edges, (dxf_box){point, {INFINITY, point.y}});
    int winding = 0;
    for (size_t n = 0; n < region->edges.found_count; n++) {
        const size_t edge = region->edges.found[n];
        const dxf_point from = region->ring.points[edge], to = dxf_after(region->ring, edge);
        if (dxf_distance_to_edge(point, from, to) <= DXF_TOUCH_UM)
            return 0;
        const int rise = (to.y > point.y) - (from.y > point.y);
        if (rise * dxf_cross(dxf_minus(to, from), dxf_minus(point, from)) > 0)
            winding += rise;
    }
    return winding ? DXF_PARTLY_INSIDE : DXF_PARTLY_OUTSIDE;
}

/* Cuts an edge where the edges just found cross it, and looks at the middle of each part. */
static surfsim_status add_sides_of_edge(dxf_drawing *d, dxf_point from, dxf_point to,
                                        dxf_region *region, int *sides)
{
    double *cuts;
    size_t count = 1;
    SS_TRY(SSIO_ALLOC(d->ctx, cuts, region->edges.found_count + 2));
    const dxf_point edge = dxf_minus(to, from);
    for (size_t n = 0; n < region->edges.found_count; n++) {
        const size_t other = region->edges.found[n];
        const dxf_point a = dxf_minus(region->ring.points[other], from);
        const dxf_point b = dxf_minus(dxf_after(region->ring, other), from);
        const double left_a = dxf_cross(edge, a), left_b = dxf_cross(edge, b);
        if (left_a * left_b > 0 || left_a == left_b)
            continue;
        const double share = dxf_cross(a, b) / (left_b - left_a);
        if (share > 0 && share < 1)
            cuts[count++] = share;
    }
    cuts[count++] = 1;
    qsort(cuts, count, sizeof *cuts, ss_compare_doubles);
    *sides |= side_of(d, from, region);
    surfsim_status status = SURFSIM_OK;
    for (size_t n = 1; n < count && *sides != BOTH_SIDES && status == SURFSIM_OK; n++) {
        *sides |= side_of(d, dxf_step(from, edge, (cuts[n - 1] + cuts[n]) / 2), region);
        status = ssio_dxf_check_effort(d);
    }
    free(cuts);
    return status;
}

surfsim_status ssio_dxf_relate(dxf_drawing *d, const dxf_region *a, dxf_region *b, int *sides)
{
    if (!b->edges.items)
        SS_TRY(index_edges(d, b));
    *sides = side_of(d, a->ring.points[0], b);
    ssio_dxf_tree_search(d, &b->edges, a->box);
    const bool may_meet = b->edges.found_count > 0;
    /* An edge with nothing near it is on the same side as the end of the one before. */
    bool was_near = false;
    for (size_t n = 0; may_meet && n < a->ring.count && *sides != BOTH_SIDES; n++) {
        const dxf_point from = a->ring.points[n], to = dxf_after(a->ring, n);
        ssio_dxf_tree_search(d, &b->edges, dxf_box_round(from, to, 0));
        const bool is_near = b->edges.found_count > 0;
        if (is_near || was_near)
            SS_TRY(add_sides_of_edge(d, from, to, b, sides));
        was_near = is_near;
        SS_TRY(ssio_dxf_check_effort(d));
    }
    return ssio_dxf_check_effort(d);
}
