/* Points on known shapes, and what the tests ask of their reconstructions. */
#ifndef TEST_RECONSTRUCT_CLOUDS_H
#define TEST_RECONSTRUCT_CLOUDS_H

#include "geometry/mesh_checks.h"

enum {
    MAX_POINTS = 40000
};

typedef struct cloud {
    size_t count;
    ss_vec3 points[MAX_POINTS], normals[MAX_POINTS];
} cloud;

/* Signed, or near enough close to the surface. */
typedef double distance_fn(ss_vec3 point);
distance_fn to_sphere, to_torus, to_plate, to_pit;

/* Each gives the one cloud that there is. All are about 2 across, round the origin. */
cloud *sample_shape(distance_fn *distance, size_t count);
/* The height of to_pit, {111} walls under an opening 1.2 wide, on a grid from -1 to 1. */
cloud *scan_pit(int columns, int rows);

typedef struct outcome {
    surfsim_reconstruction *result;
    const surfsim_mesh *mesh;
    surfsim_reconstruction_info info;
} outcome;

surfsim_reconstruction_params at_depth(int depth);
/* Fails unless the mesh is a closed 2-manifold with a positive volume. It lasts until the next. */
outcome reconstructed(const cloud *given, bool with_normals, surfsim_reconstruction_params params);
int release_outcome(void **state);
/* Of the vertices, but for a scan's walls and floor; in cells. */
double rms_error(const outcome *made, distance_fn *distance);
ss_box bounds_of(const surfsim_mesh *mesh);

#endif
