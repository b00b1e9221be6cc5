/* Tells shapes from holes. Overlapping outlines at one depth form a cluster, which acts as their
 * union. A filled cluster and its holes become one polygon for the nonzero rule: the holes run the
 * other way round, and are reached along lines that are walked there and back. */
#include "io/dxf/paths.h"

#include <stdlib.h>

typedef struct outline {
    dxf_region region;
    double area_um2; /* signed */
    size_t parent, depth;
    size_t cluster; /* a member that is nearer to the one that stands for the cluster */
    bool is_left_out, has_children;
} outline;

/* An outline's turn in the output. */
typedef struct turn {
    size_t polygon, cluster, outline;
} turn;

typedef struct nest {
    dxf_drawing *drawing;
    outline *outlines; /* the largest first */
    size_t count;
    dxf_box_tree tree;
    turn *turns;
    dxf_ring *members;
    dxf_paths trapezoids, polygon, way_back;
} nest;

static int larger_first(const void *first, const void *second)
{
    const outline *a = first, *b = second;
    const int order = SS_ORDER(fabs(b->area_um2), fabs(a->area_um2));
    return order ? order : SS_ORDER(a->region.ring.points, b->region.ring.points);
}

static surfsim_status list_outlines(nest *s, const dxf_paths *set, size_t first)
{
    surfsim_context *ctx = s->drawing->ctx;
    ssio_pace *pace = s->drawing->pace;
    SS_TRY(SSIO_ALLOC(ctx, s->outlines, s->count));
    SS_TRY(SSIO_ALLOC(ctx, s->turns, s->count));
    SS_TRY(SSIO_ALLOC(ctx, s->members, s->count));
    SS_TRY(ssio_dxf_tree_create(ctx, s->count, &s->tree));
    for (size_t n = 0; n < s->count; n++) {
        const dxf_ring ring = dxf_ring_of(set, first + n);
        s->outlines[n] = (outline){.region = {.ring = ring, .box = ssio_dxf_bounds(ring)},
                                   .area_um2 = ssio_dxf_area_um2(ring)};
        SS_TRY(ssio_pace_steps(pace, ring.count));
    }
    SS_TRY(ssio_pace_sort(pace, s->outlines, s->count, sizeof *s->outlines, larger_first));
    for (size_t n = 0; n < s->count; n++) {
        s->outlines[n].cluster = n;
        s->tree.items[n].box = s->outlines[n].region.box;
    }
    return ssio_dxf_tree_build(pace, &s->tree);
}

static int higher_first(const void *a, const void *b)
{
    return SS_ORDER(*(const uint32_t *)b, *(const uint32_t *)a);
}

static bool nearly_holds(const outline *outer, const outline *inner)
{
    return dxf_box_holds(dxf_box_grown(outer->region.box, DXF_TOUCH_UM), inner->region.box);
}

/* The parent is the smallest outline round this one. One that is drawn twice counts once. */
static surfsim_status find_parent(nest *s, size_t index, size_t deepest)
{
    outline *o = &s->outlines[index];
    const dxf_point corner = o->region.box.low;
    ssio_dxf_tree_search(s->drawing, &s->tree, dxf_box_round(corner, corner, DXF_TOUCH_UM));
    uint32_t *found = s->tree.found;
    size_t count = 0;
    for (size_t n = 0; n < s->tree.found_count; n++)
        if (found[n] < index && !s->outlines[found[n]].is_left_out &&
            nearly_holds(&s->outlines[found[n]], o))
            found[count++] = found[n];
    qsort(found, count, sizeof *found, higher_first);
    for (size_t n = 0; n < count; n++) {
        outline *other = &s->outlines[found[n]];
        int sides;
        SS_TRY(ssio_dxf_relate(s->drawing, &o->region, &other->region, &sides));
        if (sides == DXF_PARTLY_INSIDE || (sides == 0 && nearly_holds(o, other))) {
            o->parent = found[n];
            o->depth = other->depth + 1;
            o->is_left_out = sides == 0 || o->depth > deepest;
            other->has_children = other->has_children || !o->is_left_out;
            break;
        }
    }
    return ssio_dxf_check_effort(s->drawing);
}

static size_t cluster_of(nest *s, size_t index)
{
    outline *all = s->outlines;
    while (all[index].cluster != index)
        index = all[index].cluster = all[all[index].cluster].cluster;
    return index;
}

/* Filled outlines without holes need no cluster, as polygons may overlap. */
static bool needs_cluster(const outline *o)
{
    return !o->is_left_out && (o->depth % 2 == 1 || o->has_children);
}

static surfsim_status join_overlapping(nest *s, size_t index)
{
    outline *o = &s->outlines[index];
    ssio_dxf_tree_search(s->drawing, &s->tree, o->region.box);
    for (size_t n = 0; n < s->tree.found_count; n++) {
        const size_t at = s->tree.found[n];
        outline *other = &s->outlines[at];
        if (other->is_left_out || other->depth != o->depth ||
            (at > index && needs_cluster(other)) || cluster_of(s, at) == cluster_of(s, index))
            continue;
        int sides;
        SS_TRY(at < index ? ssio_dxf_relate(s->drawing, &o->region, &other->region, &sides)
                          : ssio_dxf_relate(s->drawing, &other->region, &o->region, &sides));
        if (sides & DXF_PARTLY_INSIDE)
            s->outlines[cluster_of(s, index)].cluster = cluster_of(s, at);
    }
    return ssio_dxf_check_effort(s->drawing);
}

/* Starts at the lower left, since the mask step moves vertices near the window's far sides. */
static surfsim_status append_ring(nest *s, dxf_ring ring, bool is_reversed)
{
    const dxf_point *p = ring.points;
    size_t start = 0;
    for (size_t n = 1; n < ring.count; n++)
        start = p[n].x + p[n].y < p[start].x + p[start].y ? n : start;
    for (size_t n = 0; n <= ring.count; n++) {
        const size_t at = (start + (is_reversed ? ring.count - n : n)) % ring.count;
        SS_TRY(ssio_dxf_add_point(s->drawing->ctx, &s->polygon, p[at]));
    }
    SS_TRY(ssio_pace_steps(s->drawing->pace, ring.count));
    return ssio_dxf_add_point(s->drawing->ctx, &s->way_back, p[start]);
}

/* A figure of eight, or a ring that goes round twice, does not. */
static bool turns_once(dxf_ring ring)
{
    double angle = 0;
    dxf_point before = dxf_minus(ring.points[0], ring.points[ring.count - 1]);
    for (size_t n = 0; n < ring.count; n++) {
        const dxf_point after = dxf_minus(dxf_after(ring, n), ring.points[n]);
        angle += atan2(dxf_cross(before, after), dxf_dot(before, after));
        before = after;
    }
    return fabs(fabs(angle) / DXF_TURN - 1) < 0.25;
}

/* Adds exactly 1 to the winding number within the cluster, or -1 if it is a hole. */
static surfsim_status append_cluster(nest *s, const turn *turns, size_t count)
{
    const outline *first = &s->outlines[turns[0].outline];
    const bool is_hole = first->depth % 2 == 1;
    if (count == 1 && turns_once(first->region.ring))
        return append_ring(s, first->region.ring, is_hole == (first->area_um2 > 0));
    for (size_t n = 0; n < count; n++)
        s->members[n] = s->outlines[turns[n].outline].region.ring;
    ssio_dxf_clear_paths(&s->trapezoids);
    SS_TRY(ssio_dxf_unite(s->drawing, s->members, count, &s->trapezoids));
    for (size_t n = 0; n < s->trapezoids.count; n++)
        SS_TRY(append_ring(s, dxf_ring_of(&s->trapezoids, n), is_hole));
    return SURFSIM_OK;
}

static surfsim_status add_polygon(nest *s, const turn *turns, size_t count, ssio_shapes *out)
{
    surfsim_context *ctx = s->drawing->ctx;
    if (count == 1)
        return ssio_dxf_add_shape(s->drawing, s->outlines[turns[0].outline].region.ring, out);
    ssio_dxf_clear_paths(&s->polygon);
    ssio_dxf_clear_paths(&s->way_back);
    SS_TRY(ssio_dxf_begin_path(ctx, &s->polygon, (dxf_path){0}));
    SS_TRY(ssio_dxf_begin_path(ctx, &s->way_back, (dxf_path){0}));
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && turns[end].cluster == turns[first].cluster)
            end++;
        SS_TRY(append_cluster(s, turns + first, end - first));
    }
    for (size_t n = s->way_back.point_count; n > 1; n--)
        SS_TRY(ssio_dxf_add_point(ctx, &s->polygon, s->way_back.points[n - 1]));
    const dxf_ring ring = dxf_ring_of(&s->polygon, 0);
    return ring.count < 3 ? SURFSIM_OK : ssio_dxf_add_shape(s->drawing, ring, out);
}

static int compare_turns(const void *first, const void *second)
{
    const turn *a = first, *b = second;
    return a->polygon != b->polygon   ? SS_ORDER(a->polygon, b->polygon)
           : a->cluster != b->cluster ? SS_ORDER(a->cluster, b->cluster)
                                      : SS_ORDER(a->outline, b->outline);
}

/* Holes are visited in the tree's order, which keeps the lines between them short. */
static surfsim_status add_polygons(nest *s, ssio_shapes *out)
{
    uint32_t *positions = s->tree.found;
    for (size_t n = 0; n < s->count; n++)
        positions[s->tree.items[n].id] = (uint32_t)n;
    size_t count = 0;
    for (size_t n = 0; n < s->count; n++) {
        const outline *o = &s->outlines[n];
        if (!o->is_left_out)
            s->turns[count++] =
                (turn){cluster_of(s, o->depth % 2 ? o->parent : n), positions[cluster_of(s, n)], n};
    }
    SS_TRY(ssio_pace_sort(s->drawing->pace, s->turns, count, sizeof *s->turns, compare_turns));
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && s->turns[end].polygon == s->turns[first].polygon)
            end++;
        SS_TRY(add_polygon(s, s->turns + first, end - first, out));
    }
    return SURFSIM_OK;
}

static surfsim_status nest_outlines(nest *s, size_t deepest, ssio_shapes *out)
{
    for (size_t n = 0; n < s->count; n++)
        SS_TRY(find_parent(s, n, deepest));
    for (size_t n = 0; n < s->count; n++)
        if (needs_cluster(&s->outlines[n]))
            SS_TRY(join_overlapping(s, n));
    return add_polygons(s, out);
}

surfsim_status ssio_dxf_fill(dxf_drawing *drawing, const dxf_paths *outlines, size_t first,
                             size_t count, size_t deepest, ssio_shapes *out)
{
    if (count <= 1 || deepest == 0) {
        for (size_t n = first; n < first + count; n++)
            SS_TRY(ssio_dxf_add_shape(drawing, dxf_ring_of(outlines, n), out));
        return SURFSIM_OK;
    }
    nest s = {.drawing = drawing, .count = count};
    surfsim_status status = list_outlines(&s, outlines, first);
    if (status == SURFSIM_OK)
        status = nest_outlines(&s, deepest, out);
    for (size_t n = 0; s.outlines && n < count; n++)
        ssio_dxf_tree_release(&s.outlines[n].region.edges);
    ssio_dxf_tree_release(&s.tree);
    ssio_dxf_release_paths(&s.trapezoids);
    ssio_dxf_release_paths(&s.polygon);
    ssio_dxf_release_paths(&s.way_back);
    free(s.outlines);
    free(s.turns);
    free(s.members);
    return status;
}
