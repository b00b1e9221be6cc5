/* Whether a change would make the surface pass through itself.
 *
 * The star and the fan lie in one convex region: their box, cut to their range of heights along
 * `up`. A line crosses a closed surface inwards and outwards by turns. So if every triangle in the
 * region faces up, no line along `up` meets any of them as well as the star, and the change is
 * safe. Only where the surface turns back, as on a membrane, are triangles compared in pairs. */
#include "geometry/fan.h"

#define REGION_MARGIN 1e-3
#define FACES_UP_COSINE 0.01

typedef struct region {
    const ss_fan *fan;
    const surfsim_mesh *mesh;
    double low, high; /* along `up` */
} region;

/* Gives the triangle's corners, unless it is one of the star's or is above or below the region. */
static bool read_if_in_range(const region *near, uint32_t number, ss_triangle *triangle)
{
    const uint32_t centre = near->fan->star->centre;
    double low = INFINITY, high = -INFINITY;
    for (size_t corner = 0; corner < 3; corner++) {
        const uint32_t vertex = near->mesh->corners[3 * (size_t)number + corner];
        if (vertex == centre)
            return false;
        triangle->vertices[corner] = vertex;
        triangle->corners[corner] = ss_sub(near->mesh->points[vertex], near->mesh->points[centre]);
        const double height = ss_dot(triangle->corners[corner], near->fan->up);
        low = SS_MIN(low, height);
        high = SS_MAX(high, height);
    }
    return low <= near->high && high >= near->low;
}

static bool faces_up(void *user, uint32_t number)
{
    const region *near = user;
    ss_triangle triangle;
    if (!read_if_in_range(near, number, &triangle))
        return true;
    const ss_vec3 *corners = triangle.corners;
    const ss_vec3 normal = ss_area_normal(corners[0], corners[1], corners[2]);
    const double along = ss_dot(normal, near->fan->up);
    return along > 0 && along * along > FACES_UP_COSINE * FACES_UP_COSINE * ss_norm2(normal);
}

/* 1 if the point is above the triangle as seen from `up`, -1 if below, and 0 if beside it. */
static int side_along(ss_vec3 up, ss_vec3 a, ss_vec3 b, ss_vec3 c, ss_vec3 point)
{
    if (ss_dot(ss_area_normal(a, b, point), up) < 0 ||
        ss_dot(ss_area_normal(b, c, point), up) < 0 || ss_dot(ss_area_normal(c, a, point), up) < 0)
        return 0;
    return ss_dot(ss_area_normal(a, b, c), ss_sub(point, a)) > 0 ? 1 : -1;
}

/* A small part between the star and the fan would change sides without touching either. */
static bool is_swept(const ss_fan *fan, ss_vec3 point)
{
    const ss_star *star = fan->star;
    int of_fan = 0, of_star = 0;
    for (int i = 0; i < fan->count && !of_fan; i++) {
        const ss_vec3 *corners = fan->triangles[i].corners;
        of_fan = side_along(fan->up, corners[0], corners[1], corners[2], point);
    }
    for (int i = 0; i < star->count && of_fan && !of_star; i++)
        of_star = side_along(fan->up, (ss_vec3){0}, star->offsets[i], star->offsets[i + 1], point);
    return of_fan * of_star < 0;
}

static bool stays_clear(void *user, uint32_t number)
{
    const region *near = user;
    ss_triangle triangle;
    if (!read_if_in_range(near, number, &triangle))
        return true;
    ss_triangle_complete(&triangle);
    for (int i = 0; i < near->fan->count; i++)
        if (!ss_triangles_are_clear(&near->fan->triangles[i], &triangle))
            return false;
    return !is_swept(near->fan, ss_triangle_middle(&triangle));
}

bool ss_fan_is_clear(const ss_fan *fan, const surfsim_mesh *mesh, const ss_triangle_tree *tree)
{
    const ss_star *star = fan->star;
    region near = {.fan = fan, .mesh = mesh};
    ss_box box = {0};
    for (int i = 0; i <= star->count; i++) {
        const ss_vec3 corner = i < star->count ? star->offsets[i] : fan->apex;
        const double height = ss_dot(corner, fan->up);
        near.low = SS_MIN(near.low, height);
        near.high = SS_MAX(near.high, height);
        box = ss_box_with(box, corner);
    }
    near.low -= REGION_MARGIN;
    near.high += REGION_MARGIN;
    const ss_vec3 centre = star->position;
    const ss_vec3 margin = {REGION_MARGIN, REGION_MARGIN, REGION_MARGIN};
    ss_tree_query query = {
        .box = {ss_add(centre, ss_sub(box.low, margin)), ss_add(centre, ss_add(box.high, margin))},
        .direction = fan->up,
        .skip_cosine = FACES_UP_COSINE,
    };
    if (ss_tree_search(tree, mesh, &query, faces_up, &near))
        return true;
    query.skip_cosine = INFINITY;
    return ss_tree_search(tree, mesh, &query, stays_clear, &near);
}
