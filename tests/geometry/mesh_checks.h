/* Slow, plain checks of a mesh whose coordinates are in cells. They share no code with the
 * library's own tests for intersection and distance. */
#ifndef TEST_MESH_CHECKS_H
#define TEST_MESH_CHECKS_H

#include "geometry/mesh.h"
#include "support/support.h"

/* Fails unless the mesh is a closed, oriented 2-manifold that does not touch itself, and every
 * triangle has area. */
void assert_sound(const surfsim_mesh *mesh);
bool is_closed_manifold(const surfsim_mesh *mesh);
/* Exact, for coordinates that are multiples of 2^-17. */
bool touches_itself(const surfsim_mesh *mesh);

int euler_characteristic(const surfsim_mesh *mesh);
double mesh_volume(const surfsim_mesh *mesh);
/* The area that faces within `degrees` of a direction. */
double area_facing(const surfsim_mesh *mesh, ss_vec3 direction, double degrees);
ss_vec3 mesh_corner(const surfsim_mesh *mesh, size_t triangle, size_t corner);
ss_vec3 mesh_middle(const surfsim_mesh *mesh, size_t triangle);
ss_vec3 mesh_area_normal(const surfsim_mesh *mesh, size_t triangle);
/* The largest distance to the mesh `to` from a vertex of `from`. */
double vertex_distance(const surfsim_mesh *from, const surfsim_mesh *to);
/* The same from the middles of `from`'s triangles and edges. */
double middle_distance(const surfsim_mesh *from, const surfsim_mesh *to);
/* The cosine of the largest angle between a triangle of `from` and the triangle of `to` that is
 * nearest its middle. A flipped triangle makes it negative. */
double least_facing(const surfsim_mesh *from, const surfsim_mesh *to);

#endif
