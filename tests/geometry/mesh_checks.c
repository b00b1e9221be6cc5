#include "mesh_checks.h"

#include <stdlib.h>

typedef struct directed_edge {
    uint32_t from, to, opposite;
} directed_edge;

typedef struct exact_point {
    int64_t at[3];
} exact_point;

typedef struct boxed_triangle {
    ss_box box;
    uint32_t vertices[3];
    exact_point corners[3];
} boxed_triangle;

ss_vec3 mesh_corner(const surfsim_mesh *mesh, size_t triangle, size_t corner)
{
    return mesh->points[mesh->corners[3 * triangle + corner % 3]];
}

ss_vec3 mesh_middle(const surfsim_mesh *mesh, size_t triangle)
{
    const ss_vec3 sum = ss_add(mesh_corner(mesh, triangle, 0), mesh_corner(mesh, triangle, 1));
    return ss_scale(ss_add(sum, mesh_corner(mesh, triangle, 2)), 1.0 / 3);
}

ss_vec3 mesh_area_normal(const surfsim_mesh *mesh, size_t triangle)
{
    return ss_area_normal(mesh_corner(mesh, triangle, 0), mesh_corner(mesh, triangle, 1),
                          mesh_corner(mesh, triangle, 2));
}

double mesh_volume(const surfsim_mesh *mesh)
{
    double volume = 0;
    for (size_t t = 0; t < mesh->triangle_count; t++)
        volume += ss_dot(mesh_corner(mesh, t, 0), mesh_area_normal(mesh, t));
    return volume / 6;
}

double area_facing(const surfsim_mesh *mesh, ss_vec3 direction, double degrees)
{
    double area = 0;
    for (size_t t = 0; t < mesh->triangle_count; t++) {
        const ss_vec3 normal = mesh_area_normal(mesh, t);
        if (ss_dot(ss_unit(normal), ss_unit(direction)) >= cos(degrees * SS_PI / 180) - 1e-15)
            area += sqrt(ss_norm2(normal)) / 2;
    }
    return area;
}

int euler_characteristic(const surfsim_mesh *mesh)
{
    return (int)mesh->point_count - (int)mesh->triangle_count / 2;
}

static int compare_edges(const void *first, const void *second)
{
    const directed_edge *a = first, *b = second;
    if (a->from != b->from)
        return a->from < b->from ? -1 : 1;
    return (a->to > b->to) - (a->to < b->to);
}

/* Whether a vertex's edges, sorted and all different, lead round it in one loop. */
static bool form_one_loop(const directed_edge *edges, size_t count)
{
    const directed_edge *edge = edges;
    size_t steps = 0;
    do {
        const directed_edge next = {.from = edge->from, .to = edge->opposite};
        edge = bsearch(&next, edges, count, sizeof next, compare_edges);
    } while (++steps < count && edge && edge != edges);
    return count >= 3 && steps == count && edge == edges;
}

bool is_closed_manifold(const surfsim_mesh *mesh)
{
    const size_t count = 3 * (size_t)mesh->triangle_count;
    directed_edge *edges = test_malloc((count + 1) * sizeof *edges);
    for (size_t e = 0; e < count; e++) {
        const uint32_t *corners = mesh->corners + e / 3 * 3;
        edges[e] = (directed_edge){corners[e % 3], corners[(e + 1) % 3], corners[(e + 2) % 3]};
    }
    qsort(edges, count, sizeof *edges, compare_edges);
    bool sound = true;
    size_t end = 0;
    for (uint32_t vertex = 0; vertex < mesh->point_count && sound; vertex++) {
        const size_t start = end;
        while (end < count && edges[end].from == vertex)
            end++;
        sound = end > start && form_one_loop(edges + start, end - start);
    }
    test_free(edges);
    return sound && end == count;
}

static int sign_of(__int128 value)
{
    return (value > 0) - (value < 0);
}

/* Twice the signed area of the triangle as seen along an axis. */
static __int128 area_along(int axis, exact_point a, exact_point b, exact_point c)
{
    const int u = (axis + 1) % 3, v = (axis + 2) % 3;
    return (__int128)(b.at[u] - a.at[u]) * (c.at[v] - a.at[v]) -
           (__int128)(b.at[v] - a.at[v]) * (c.at[u] - a.at[u]);
}

static int orientation(exact_point a, exact_point b, exact_point c, exact_point d)
{
    __int128 volume = 0;
    for (int axis = 0; axis < 3; axis++)
        volume += area_along(axis, a, b, c) * (d.at[axis] - a.at[axis]);
    return sign_of(volume);
}

/* The side of the line from a to b that c lies on, all in the triangle's plane; 1 is the left. */
static int side_in_plane(const exact_point *triangle, exact_point a, exact_point b, exact_point c)
{
    for (int axis = 0; axis < 3; axis++) {
        const int facing = sign_of(area_along(axis, triangle[0], triangle[1], triangle[2]));
        if (facing)
            return facing * sign_of(area_along(axis, a, b, c));
    }
    return 0;
}

static bool meets_in_plane(exact_point p, exact_point q, const exact_point *t)
{
    int sides = 0;
    for (int i = 0; i < 3; i++) {
        if (side_in_plane(t, t[i], t[(i + 1) % 3], p) < 0 &&
            side_in_plane(t, t[i], t[(i + 1) % 3], q) < 0)
            return false;
        sides += side_in_plane(t, p, q, t[i]);
    }
    return abs(sides) < 3;
}

static bool segment_meets(exact_point p, exact_point q, const exact_point *t)
{
    const int of_p = orientation(t[0], t[1], t[2], p), of_q = orientation(t[0], t[1], t[2], q);
    if (of_p == of_q)
        return of_p == 0 && meets_in_plane(p, q, t);
    bool left = false, right = false;
    for (int i = 0; i < 3; i++) {
        const int side = orientation(p, q, t[i], t[(i + 1) % 3]);
        left |= side > 0;
        right |= side < 0;
    }
    return !(left && right);
}

static bool has_vertex(const boxed_triangle *triangle, uint32_t vertex)
{
    const uint32_t *own = triangle->vertices;
    return own[0] == vertex || own[1] == vertex || own[2] == vertex;
}

/* Whether a side of `a` that has no end in `b` meets it, or `a` is folded flat onto it. */
static bool side_meets(const boxed_triangle *a, const boxed_triangle *b)
{
    const exact_point *t = b->corners;
    for (int i = 0; i < 3; i++) {
        const exact_point p = a->corners[i], q = a->corners[(i + 1) % 3];
        const exact_point r = a->corners[(i + 2) % 3];
        const int shared = has_vertex(b, a->vertices[i]) + has_vertex(b, a->vertices[(i + 1) % 3]);
        if (shared == 0 && segment_meets(p, q, t))
            return true;
        if (shared == 2 && orientation(t[0], t[1], t[2], r) == 0 && side_in_plane(t, p, q, r) < 0)
            return true;
    }
    return false;
}

static int compare_left_ends(const void *first, const void *second)
{
    const boxed_triangle *a = first, *b = second;
    return (a->box.low.x > b->box.low.x) - (a->box.low.x < b->box.low.x);
}

static boxed_triangle box_triangle(const surfsim_mesh *mesh, size_t t)
{
    boxed_triangle boxed = {.box = SS_EMPTY_BOX};
    for (size_t corner = 0; corner < 3; corner++) {
        const ss_vec3 point = mesh_corner(mesh, t, corner), scaled = ss_scale(point, 1 << 17);
        boxed.box = ss_box_with(boxed.box, point);
        boxed.vertices[corner] = mesh->corners[3 * t + corner];
        boxed.corners[corner] =
            (exact_point){{llround(scaled.x), llround(scaled.y), llround(scaled.z)}};
    }
    return boxed;
}

bool touches_itself(const surfsim_mesh *mesh)
{
    const size_t count = mesh->triangle_count;
    boxed_triangle *all = test_malloc((count + 1) * sizeof *all);
    for (size_t t = 0; t < count; t++)
        all[t] = box_triangle(mesh, t);
    qsort(all, count, sizeof *all, compare_left_ends);
    bool touches = false;
    for (const boxed_triangle *a = all; a < all + count && !touches; a++)
        for (const boxed_triangle *b = a + 1; b < all + count && b->box.low.x <= a->box.high.x; b++)
            if (a->box.low.y <= b->box.high.y && b->box.low.y <= a->box.high.y &&
                a->box.low.z <= b->box.high.z && b->box.low.z <= a->box.high.z)
                touches |= side_meets(a, b) || side_meets(b, a);
    test_free(all);
    return touches;
}

void assert_sound(const surfsim_mesh *mesh)
{
    assert_true(is_closed_manifold(mesh));
    for (size_t t = 0; t < mesh->triangle_count; t++)
        assert_true(ss_norm2(mesh_area_normal(mesh, t)) > 1e-14);
    assert_false(touches_itself(mesh));
}

static double triangle_distance2(const surfsim_mesh *mesh, size_t t, ss_vec3 point)
{
    const ss_vec3 normal = mesh_area_normal(mesh, t);
    bool is_over = true;
    double nearest2 = INFINITY;
    for (size_t i = 0; i < 3; i++) {
        const ss_vec3 a = mesh_corner(mesh, t, i), b = mesh_corner(mesh, t, i + 1);
        is_over &= ss_dot(ss_area_normal(a, b, point), normal) >= 0;
        const double share = ss_dot(ss_sub(point, a), ss_sub(b, a)) / ss_norm2(ss_sub(b, a));
        const double found2 = ss_norm2(ss_sub(point, ss_lerp(a, b, SS_MAX(SS_MIN(share, 1), 0))));
        nearest2 = SS_MIN(nearest2, found2);
    }
    const double height = ss_dot(ss_sub(point, mesh_corner(mesh, t, 0)), normal);
    return is_over ? height * height / ss_norm2(normal) : nearest2;
}

/* Raises `*most2` to the point's squared distance. The search goes outwards in the mesh's order
 * from `*near`, and ends once the point is known not to be the furthest. */
static void take_point(const surfsim_mesh *mesh, ss_vec3 point, size_t *near, double *most2)
{
    const size_t count = mesh->triangle_count, start = *near;
    double nearest2 = INFINITY;
    for (size_t step = 0; step < count && nearest2 > *most2; step++) {
        const size_t t = (step % 2 ? start + step / 2 + 1 : start + count - step / 2) % count;
        const double found2 = triangle_distance2(mesh, t, point);
        *near = found2 < nearest2 ? t : *near;
        nearest2 = SS_MIN(nearest2, found2);
    }
    *most2 = SS_MAX(*most2, nearest2);
}

double vertex_distance(const surfsim_mesh *from, const surfsim_mesh *to)
{
    size_t near = 0;
    double most2 = 0;
    for (uint32_t vertex = 0; vertex < from->point_count; vertex++)
        take_point(to, from->points[vertex], &near, &most2);
    return sqrt(most2);
}

double middle_distance(const surfsim_mesh *from, const surfsim_mesh *to)
{
    size_t near = 0;
    double most2 = 0;
    for (size_t t = 0; t < from->triangle_count; t++)
        for (size_t i = 0; i < 3; i++) {
            const ss_vec3 middle =
                ss_lerp(mesh_corner(from, t, i), mesh_corner(from, t, i + 1), 0.5);
            take_point(to, middle, &near, &most2);
            if (i == 0)
                take_point(to, mesh_middle(from, t), &near, &most2);
        }
    return sqrt(most2);
}

double least_facing(const surfsim_mesh *from, const surfsim_mesh *to)
{
    double least = 1;
    for (size_t t = 0; t < from->triangle_count; t++) {
        size_t nearest = 0;
        double distance2 = 0;
        take_point(to, mesh_middle(from, t), &nearest, &distance2);
        least = fmin(least, ss_dot(ss_unit(mesh_area_normal(from, t)),
                                   ss_unit(mesh_area_normal(to, nearest))));
    }
    return least;
}
