/* A finished kd-tree in memory. Shared by the host and the kernels. */
#ifndef SS_CL_TREE_LAYOUT_H
#define SS_CL_TREE_LAYOUT_H

#define KD_NONE 0xffffffffu
#define KD_MAX_NEIGHBOURS 64
/* No leaf is deeper, so a search's stack has this many entries. */
#define KD_MAX_DEPTH 60

/* The value is the number of corners. */
enum kd_kind {
    KD_POINTS = 1,
    KD_TRIANGLES = 3,
    KD_TETRAHEDRA = 4
};

/* An empty one has `low` above `high`. */
typedef struct kd_box {
    float low[3], high[3];
} kd_box;

/* A node is two words. The first has an axis or KD_LEAF in its low two bits.
 *
 *   inner   (first of two adjacent children) << 2 | axis      the plane, a float
 *   leaf    references << 3 | KD_ALIKE | KD_LEAF              its first reference
 *
 * A leaf of n references is KD_ROWS rows of n words, so that a CPU tests several at once: x, y, z
 * of a point, of a triangle's three corners, or of the low and high ends of a tetrahedron's box,
 * and last the indices, which rise. */
#define KD_LEAF 3u
/* The leaf's points coincide. */
#define KD_ALIKE 4u
#define KD_ROWS(kind) ((kind) == KD_POINTS ? 4u : (kind) == KD_TRIANGLES ? 10u : 7u)
/* Words after the last leaf, for loads that reach past it. */
#define KD_PADDING 8

#endif
