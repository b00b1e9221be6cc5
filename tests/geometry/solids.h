/* Shapes to mesh, as distance fields. All lengths are in cells. */
#ifndef TEST_SOLIDS_H
#define TEST_SOLIDS_H

#include "geometry/mesh.h"
#include "support/field_from_function.h"
#include "wafer/surface.h"

typedef struct solid {
    distance_fn *distance; /* receives the solid */
    int32_t nx, ny;
    double thickness;
    double size;      /* what it means is given with each shape */
    double roughness; /* the most that noise adds to the distance from an etched face */
    uint64_t seed;
    bool periodic;
} solid;

distance_fn blank_wafer;
/* {111} walls under a square opening `size` wide, with rounded edges as an etch leaves them. In a
 * thin wafer it is a hole with knife edges. */
distance_fn pyramid_pit;
/* The same opening, with a floor a cell above the wafer's underside. */
distance_fn membrane;
/* A beam two cells thick that reaches to the middle of a pit with a flat floor. */
distance_fn cantilever;
/* A ball of radius `size`, hollow but for a wall a cell thick. */
distance_fn shell;
/* Every voxel of the wafer has a random value, and a third of them the least or the most. */
distance_fn random_voxels;
/* Random boxes, rods and slabs along the axes, which give blocks of every coarseness. */
distance_fn random_boxes;

ss_grid grid_of(const solid *shape);
ss_distance field_of(const solid *shape);
surfsim_mesh *extracted_mesh(const solid *shape);
/* `params` may be NULL. */
surfsim_status merged_mesh(const solid *shape, const surfsim_mesh_params *params,
                           surfsim_mesh **out);

#endif
