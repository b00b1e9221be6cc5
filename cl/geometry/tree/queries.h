/* Searches of a kd-tree, for any kernel. None has a barrier, so lanes may call them freely. Lengths
 * are in the tree's frame, a name that ends in 2 is a square, and ties go to the lowest index. Each
 * call is inlined, so call each search from one place, or from one OUT_OF_LINE function.
 *
 *     KERNEL shade(uint count, KD_PARAMETERS(scene), ...)     // the host gives SS_KD_ARGUMENTS
 *     {
 *         const kd_tree tree = KD_TREE(scene);
 *         ... kd_cast(&tree, origin, direction, 0, INFINITY) ...
 */
#ifndef SS_CL_TREE_QUERIES_H
#define SS_CL_TREE_QUERIES_H

#include "core/lanes.h"
#include "geometry/tree/layout.h"

typedef struct kd_tree {
    global const uint2 *nodes;
    global const float *leaves;
    global const float *points;
    global const uint *corners;
    kd_box bounds;
} kd_tree;

#define KD_PARAMETERS(name)                                                                        \
    global const uint2 *name##_nodes, global const float *name##_leaves,                           \
        global const float *name##_points, global const uint *name##_corners, kd_box name##_bounds
#define KD_TREE(name)                                                                              \
    {                                                                                              \
        name##_nodes, name##_leaves, name##_points, name##_corners, name##_bounds                  \
    }

/* A point or vertex, by the caller's index. */
INLINE float3 kd_point(const kd_tree *tree, uint index);
/* Where corner `corner` of an element of that `kind` is. */
INLINE float3 kd_corner(const kd_tree *tree, enum kd_kind kind, uint element, uint corner);

/* Points: the `k` nearest no farther than `limit2` (which may be INFINITY), nearest first. Both
 * arrays have room for `k`, from 1 to KD_MAX_NEIGHBOURS. Gives the number found; the other entries
 * are undefined. */
INLINE uint kd_nearest(const kd_tree *tree, float3 p, uint k, float limit2, uint *indices,
                       float *distances2);

/* Points: visits those no farther than `radius2`, in an order that depends on the tree alone.
 *
 *     kd_ball ball;
 *     kd_ball_start(&tree, p, radius2, &ball);
 *     while (kd_ball_next(&tree, &ball, &index, &distance2)) ...
 */
typedef struct kd_ball kd_ball;
INLINE void kd_ball_start(const kd_tree *tree, float3 p, float radius2, kd_ball *ball);
INLINE bool kd_ball_next(const kd_tree *tree, kd_ball *ball, uint *index, float *distance2);

typedef struct kd_hit {
    uint triangle;  /* KD_NONE for a miss, whose t is INFINITY */
    float t;        /* the hit is at origin + t * direction */
    float3 weights; /* of the triangle's corners */
} kd_hit;

/* Triangles: the first hit, from either side, with t from `t_min` (0 or more) to `t_max`. */
INLINE kd_hit kd_cast(const kd_tree *tree, float3 origin, float3 direction, float t_min,
                      float t_max);

typedef struct kd_place {
    uint element; /* KD_NONE if there is none within the limit */
    float distance2;
    float3 point;
    float4 weights; /* of the element's corners at `point`; a triangle's fourth is 0 */
} kd_place;

/* Triangles: the closest point no farther than `limit2`, which may be INFINITY. */
INLINE kd_place kd_closest(const kd_tree *tree, float3 p, float limit2);
/* 1 if `p` is on or in front of the surface and -1 if behind, given its closest point. At an edge
 * or a vertex it weighs the normals that meet there by their angles; the mesh need not be welded.
 */
INLINE float kd_side(const kd_tree *tree, float3 p, const kd_place *closest);

/* Tetrahedra: the one that holds `p`, with a distance of 0, or else the closest point of any. */
INLINE kd_place kd_locate(const kd_tree *tree, float3 p);

#include "geometry/tree/closest.h"
#include "geometry/tree/locate.h"
#include "geometry/tree/neighbours.h"
#include "geometry/tree/rays.h"

#endif
