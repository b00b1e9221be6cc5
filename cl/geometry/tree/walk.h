/* What the searches share: the tree, rows of a leaf, and a walk from near leaves to far ones. */
#ifndef SS_CL_TREE_WALK_H
#define SS_CL_TREE_WALK_H

#include "core/bits.h"
#include "core/cpu.h"
#include "core/wide.h"
#include "geometry/tree/layout.h"

/* A piece of a leaf's row: eight references in the CPU form, one in the GPU form. KD_BITS turns a
 * comparison into a bit for each. KD_AT_ONCE references are tested before a branch on any. KD_LOAD
 * reads global memory, and KD_OWN private. */
#if LANES == 1

#define KD_WIDTH 8u
#define KD_AT_ONCE 32u
#define KD_PLACES ((int8)(0, 1, 2, 3, 4, 5, 6, 7))
typedef float8 kd_floats;
typedef int8 kd_flags;
#define KD_FIRST(x) ((x).s0)
#define KD_BITS(flags) signs_of_eight(flags)
#define KD_STORE(x, array) vstore8(x, 0, array)
#ifdef __AVX__
typedef float8 __attribute__((aligned(4))) kd_unaligned;
#define KD_LOAD(pointer) (*(global const kd_unaligned *)(pointer))
#define KD_OWN(pointer) (*(const kd_unaligned *)(pointer))
#else
#define KD_LOAD(pointer) vload8(0, pointer)
#define KD_OWN(pointer) vload8(0, pointer)
#endif

INLINE int kd_least_of(int8 eight)
{
    const int4 four = LESSER(eight.lo, eight.hi);
    const int2 two = LESSER(four.lo, four.hi);
    return LESSER(two.x, two.y);
}

#else

#define KD_WIDTH 1u
#define KD_AT_ONCE 1u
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

/* The start of a long leaf is enough to set the CPU's own fetching going. */
INLINE void kd_fetch_leaf(const kd_leaf *leaf, enum kd_kind kind)
{
    const uint words_in_line = 16, words = min(leaf->count, 48u) * KD_ROWS(kind);
#pragma nounroll
    for (uint word = 0; word < words; word += 4 * words_in_line)
#pragma unroll
        for (uint line = 0; line < 4; line++)
            fetch_to_read(leaf->rows + word + line * words_in_line);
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
    const uint number = LOWEST_BIT(*bits);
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
    int ranks[3];
    uint waiting;
    uint nodes[KD_MAX_DEPTH + 1];
    float4 gaps2[KD_MAX_DEPTH + 1];
} kd_walk;

/* Rises with the value. Each step down waits for a comparison, and integers compare soonest. */
INLINE int kd_rank_of(float value)
{
    return as_int(value) ^ (as_int(value) >> 31 & INT_MAX);
}

INLINE void kd_walk_start(const kd_tree *tree, float3 p, kd_walk *walk)
{
    const float3 below = vload3(0, tree->bounds.low) - p, above = p - vload3(0, tree->bounds.high);
    const float3 gap = GREATER(GREATER(below, above), (float3)(0));
    walk->p[0] = p.x, walk->p[1] = p.y, walk->p[2] = p.z;
    for (uint axis = 0; axis < 3; axis++)
        walk->ranks[axis] = kd_rank_of(walk->p[axis] + 0.0f);
    walk->nodes[0] = 0;
    walk->gaps2[0] = (float4)(gap * gap, KD_DOT(gap, gap));
    walk->waiting = 1;
}

/* Finds the next leaf whose cell is no farther than `limit2`, which may shrink between calls. */
INLINE bool kd_walk_next(const kd_tree *tree, enum kd_kind kind, kd_walk *walk, float limit2,
                         kd_leaf *leaf)
{
    global const uint *words = (global const uint *)tree->nodes;
    size_t waiting = walk->waiting;
    while (waiting > 0) {
        const float4 gaps2 = walk->gaps2[--waiting];
        if (!(gaps2.w <= limit2))
            continue;
        size_t node = walk->nodes[waiting];
        uint word;
        while (((word = words[2 * node]) & 3) != KD_LEAF) {
            const uint axis = word & 3, children = word >> 2;
            const float plane = as_float(words[2 * node + 1]), gap = walk->p[axis] - plane;
            const uint beyond = walk->ranks[axis] > kd_rank_of(plane);
            float4 far = (uint4)(0, 1, 2, 3) == axis ? (float4)(gap * gap) : gaps2;
            far.w = far.x + far.y + far.z;
            walk->gaps2[waiting] = far;
            walk->nodes[waiting] = children + 1 - beyond;
            waiting += far.w <= limit2;
            node = children + beyond;
        }
        if (word >> 3) {
            *leaf = kd_leaf_of(tree, kind, (uint2)(word, words[2 * node + 1]));
            walk->waiting = (uint)waiting;
            return true;
        }
    }
    walk->waiting = 0;
    return false;
}

#endif
