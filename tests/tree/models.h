/* Seeded point sets and meshes for the kd-tree's tests. */
#ifndef TEST_TREE_MODELS_H
#define TEST_TREE_MODELS_H

#include "geometry/tree/tree.h"
#include "support/support.h"

typedef struct model {
    enum kd_kind kind;
    ss_vec3 *points;
    uint32_t *corners;
    uint32_t point_count, count; /* the second of points or elements */
} model;

typedef enum scatter {
    RANDOM,  /* in the cube from -1 to 1 */
    LATTICE, /* many at equal distances, and some twice */
    COLLINEAR,
    ALL_EQUAL,
    HALVING,  /* x = 2^-i, about a centre of 0 */
    CLUSTERS, /* tight, with empty space between */
    ON_SPHERE,
    SCATTER_COUNT
} scatter;

/* But for those on the sphere, the coordinates are exact as floats. */
model point_model(scatter how, uint32_t count, uint64_t seed);
/* Closed, about the origin: `rings` rings of `spokes` vertices and two poles. With `roughness` 0 it
 * is the unit sphere; otherwise each vertex moves in or out by up to that much. */
model ball_model(uint32_t rings, uint32_t spokes, double roughness);
/* Closed, along z, of radius 0.1 and length 2, as CAD programs write it: full-length sides, and
 * fans at the ends. */
model rod_model(uint32_t spokes);
/* Unconnected triangles of all sizes, with some that are lines or points and some that repeat. */
model soup_model(uint32_t count, uint64_t seed);
/* The unit square in 2 n^2 triangles or the unit cube in 6 n^3 tetrahedra, inner vertices shaken.
 */
model block_model(enum kd_kind kind, uint32_t n, uint64_t seed);
void model_free(model *shape);

/* Turns it about no axis in particular. */
void model_turn(model *shape);
void model_move(model *shape, double scale, ss_vec3 shift);
ss_vec3 model_corner(const model *shape, uint32_t element, uint32_t corner);
surfsim_status model_tree_within(const model *shape, uint64_t max_bytes, surfsim_tree **out);
surfsim_tree *model_tree(const model *shape);

/* In the cube from -reach to reach. */
ss_vec3 random_point(uint64_t *seed, double reach);
/* Hashes the tree's nodes and leaves. */
uint64_t tree_digest(const surfsim_tree *tree);
/* The same, from the root down: the forms lay out one tree in different orders. */
uint64_t tree_shape_digest(const surfsim_tree *tree);

#endif
