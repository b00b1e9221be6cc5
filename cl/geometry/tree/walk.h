/* What the searches share: the tree, rows of a leaf, and a walk from near leaves to far ones. */
#ifndef SS_CL_TREE_WALK_H
#define SS_CL_TREE_WALK_H

#include "core/wide.h"
#include "geometry/tree/layout.h"

/* A piece of a leaf's row: eight references in the CPU form, one in the GPU form. KD_BITS turns a
 * comparison into a bit for each. */
#if LANES == 1

#define KD_WIDTH 8u
typedef float8 kd_floats;
typedef int8 kd_flags;
#define KD_FIRST(x) ((x).s0)
#define KD_STORE(x, array) vstore8(x, 0, array)
#ifdef __AVX__
typedef float8 __attribute__((aligned(4))) kd_unaligned;
#define KD_LOAD(pointer) (*(global const kd_unaligned *)(pointer))
#define KD_BITS(flags) ((uint)__builtin_ia32_movmskps256(as_float8(flags)))
#else
#define KD_LOAD(pointer) vload8(0, pointer)
INLINE uint KD_BITS(int8 flags)
{
    flags &= (int8)(1, 2, 4, 8, 16, 32, 64, 128);
    const int4 four = flags.lo | flags.hi;
    return (uint)(four.x | four.y | four.z | four.w);
}
#endif

#else

#define KD_WIDTH 1u
typedef float kd_floats;
typedef int kd_flags;
#define KD_FIRST(x) (x)
#define KD_STORE(x, array) (*(array) = (x))
#define KD_LOAD(pointer) (*(pointer))
#define KD_BITS(flags) ((uint)(flags))

#endif

/* Of scalars, vectors or kd_triples. The built-in dot() may round differently on each device. */
#define KD_DOT(a, b) ((a).x * (b).x + (a).y * (b).y + (a).z * (b).z)

typedef struct kd_triple {
    kd_floats x, y, z;
} kd_triple;

typedef struct kd_leaf {
    global const float *rows;
    uint count;
    bool alike;
} kd_leaf;

INLINE kd_leaf kd_leaf_of(const kd_tree *tree, enum kd_kind kind, uint2 node)
{
    return (kd_leaf){tree->leaves + (size_t)node.y * KD_ROWS(kind), node.x >> 3, node.x & KD_ALIKE};
}

INLINE uint kd_index(const kd_leaf *leaf, enum kd_kind kind, size_t column)
{
    return ((global const uint *)leaf->rows)[(KD_ROWS(kind) - 1) * (size_t)leaf->count + column];
}

/* Three rows from `row` on, less `p`. */
INLINE kd_triple kd_rows_from(const kd_leaf *leaf, size_t row, size_t column, float3 p)
{
    const size_t count = leaf->count;
    global const float *x = leaf->rows + row * count + column;
    return (kd_triple){KD_LOAD(x) - p.x, KD_LOAD(x + count) - p.y, KD_LOAD(x + 2 * count) - p.z};
}

/* The bits of `flags`, but for those past the end of a row of `count`. */
INLINE uint kd_bits_within(kd_flags flags, uint column, uint count)
{
    return KD_BITS(flags) & ((1u << min(count - column, KD_WIDTH)) - 1);
}

/* Clears the lowest bit and gives its number. */
INLINE uint kd_take_bit(uint *bits)
{
    const uint number = popcount(~*bits & (*bits - 1));
    *bits &= *bits - 1;
    return number;
}

INLINE float3 kd_cross(float3 a, float3 b)
{
    return a.yzx * b.zxy - a.zxy * b.yzx;
}

INLINE float3 kd_point(const kd_tree *tree, uint index)
{
    return vload3(index, tree->points);
}

INLINE float3 kd_corner(const kd_tree *tree, enum kd_kind kind, uint element, uint corner)
{
    return kd_point(tree, tree->corners[(size_t)kind * element + corner]);
}

/* Each waiting cell has its squared gap from the point along each axis, and their sum. They round
 * as a point's distance does, so no cell seems farther than a point within it. */
typedef struct kd_walk {
    float p[3];
    uint waiting;
    uint nodes[KD_MAX_DEPTH + 1];
    float4 gaps2[KD_MAX_DEPTH + 1];
} kd_walk;

INLINE void kd_walk_start(const kd_tree *tree, float3 p, kd_walk *walk)
{
    const float3 below = vload3(0, tree->bounds.low) - p, above = p - vload3(0, tree->bounds.high);
    const float3 gap = GREATER(GREATER(below, above), (float3)(0));
    walk->p[0] = p.x, walk->p[1] = p.y, walk->p[2] = p.z;
    walk->nodes[0] = 0;
    walk->gaps2[0] = (float4)(gap * gap, KD_DOT(gap, gap));
    walk->waiting = 1;
}

/* Finds the next leaf whose cell is no farther than `limit2`, which may shrink between calls. */
INLINE bool kd_walk_next(const kd_tree *tree, enum kd_kind kind, kd_walk *walk, float limit2,
                         kd_leaf *leaf)
{
    size_t waiting = walk->waiting;
    while (waiting > 0) {
        const float4 gaps2 = walk->gaps2[--waiting];
        if (!(gaps2.w <= limit2))
            continue;
        uint2 node = tree->nodes[walk->nodes[waiting]];
        while ((node.x & 3) != KD_LEAF) {
            const uint axis = node.x & 3, children = node.x >> 2;
            const float gap = walk->p[axis] - as_float(node.y);
            float4 far = (uint4)(0, 1, 2, 3) == axis ? (float4)(gap * gap) : gaps2;
            far.w = far.x + far.y + far.z;
            walk->gaps2[waiting] = far;
            walk->nodes[waiting] = children + !(gap > 0);
            waiting += far.w <= limit2;
            node = tree->nodes[children + (gap > 0)];
        }
        if (node.x >> 3) {
            *leaf = kd_leaf_of(tree, kind, node);
            walk->waiting = (uint)waiting;
            return true;
        }
    }
    walk->waiting = 0;
    return false;
}

#endif
