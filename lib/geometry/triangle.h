/* Distances to a triangle, and whether two triangles keep clear of each other. */
#ifndef SS_GEOMETRY_TRIANGLE_H
#define SS_GEOMETRY_TRIANGLE_H

#include "geometry/mesh.h"

#include <stdbool.h>

typedef struct ss_triangle {
    uint32_t vertices[3];
    ss_vec3 corners[3];
    ss_vec3 normal;    /* of length 1 */
    ss_vec3 inward[3]; /* in the plane, across the side that leaves each corner; of any length */
} ss_triangle;

/* Fills in the rest from `corners`. */
void ss_triangle_complete(ss_triangle *triangle);
ss_triangle ss_triangle_of(const surfsim_mesh *mesh, size_t number);

static inline ss_vec3 ss_triangle_middle(const ss_triangle *triangle)
{
    const ss_vec3 *corners = triangle->corners;
    return ss_scale(ss_add(ss_add(corners[0], corners[1]), corners[2]), 1.0 / 3);
}

/* Whether the point lies straight above or below the triangle. */
static inline bool ss_triangle_covers(const ss_triangle *triangle, ss_vec3 point)
{
    const int first = ss_dot(ss_sub(point, triangle->corners[0]), triangle->inward[0]) >= 0;
    const int second = ss_dot(ss_sub(point, triangle->corners[1]), triangle->inward[1]) >= 0;
    const int third = ss_dot(ss_sub(point, triangle->corners[2]), triangle->inward[2]) >= 0;
    return first & second & third;
}

static inline double ss_triangle_height_of(const ss_triangle *triangle, ss_vec3 point)
{
    return ss_dot(ss_sub(point, triangle->corners[0]), triangle->normal);
}

double ss_triangle_distance2(const ss_triangle *triangle, ss_vec3 point);

/* True only if they meet nowhere but at the vertices and the side that they share, and by a margin
 * that rounding cannot undo. Lengths are taken to be in cells. */
bool ss_triangles_are_clear(const ss_triangle *a, const ss_triangle *b);

#endif
