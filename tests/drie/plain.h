/* Plain, slow versions of the voxel simulator's kernels, on dense fields in double precision. */
#ifndef TEST_PLAIN_H
#define TEST_PLAIN_H

#include "drie/plasma.h"

typedef struct dense {
    ss_extent extent;
    int k_low, k_high;
    float *voxels; /* released by test_free */
} dense;

/* The voxels of a field that a slab's cells have for corners. */
dense dense_of(const ss_distance *field, const ss_slab *slab);
double dense_voxel(const dense *field, int i, int j, int k);
double dense_at(const dense *field, const double point[3]);
bool is_surface_voxel(const dense *field, int i, int j, int k);

/* Marches in small steps, and leaves `point` where the ray ends. True if that is the sky. */
bool plain_trace(const dense *field, int up, double point[3], const double direction[3]);

/* Jacobi sweeps until nothing changes. `kept` is one less the sticking. */
void plain_solve(const uint32_t *hits, const float *open, uint32_t count, uint32_t rays,
                 const double *kept, double *flux);

/* The weighted mean over like elements in the cells round element `e`, between mirror sides. */
double plain_smooth(const ss_element *elements, uint32_t count, const float *values, uint32_t e);

/* A voxel after every element's whole sphere. `layers` are in the table's order. */
double plain_erode(const dense *solid, const dense *layers, size_t layer_count,
                   const ss_element *elements, const ss_stroke *strokes, uint32_t count,
                   const int voxel[3]);

#endif
