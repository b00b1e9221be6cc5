/* Rays against triangles, with the watertight test of Woop, Benthin and Wald (2013). queries.h
 * describes the searches. */
#ifndef SS_CL_TREE_RAYS_H
#define SS_CL_TREE_RAYS_H

#include "geometry/tree/walk.h"

/* The ray's own axes, of which z is its longest component, and the shear that makes it that axis.
 */
typedef struct kd_ray {
    uint x, y, z;
    float3 origin;
    float shear_x, shear_y, scale_z;
} kd_ray;

/* A corner of the triangles from `column` on. It comes out the same in every triangle that has it.
 */
INLINE kd_triple kd_sheared(const kd_ray *ray, const kd_leaf *leaf, size_t corner, size_t column)
{
    const size_t count = leaf->count;
    global const float *rows = leaf->rows + 3 * corner * count + column;
    const kd_floats z = KD_LOAD(rows + ray->z * count) - ray->origin.z;
    return (kd_triple){KD_LOAD(rows + ray->x * count) - ray->origin.x - ray->shear_x * z,
                       KD_LOAD(rows + ray->y * count) - ray->origin.y - ray->shear_y * z, z};
}

/* Twice the area between the ray and an edge. Rounding can make it 0, but not change its sign. */
#define KD_EDGE(a, b) ((a).x * (b).y - (a).y * (b).x)

/* The same with the products' rounding errors, which give the exact sign where that gave 0. */
INLINE kd_floats kd_exact_edge(const kd_triple *a, const kd_triple *b)
{
    const kd_floats plus = a->x * b->y, minus = a->y * b->x;
    return plus != minus ? plus - minus : fma(a->x, b->y, -plus) - fma(a->y, b->x, -minus);
}

INLINE kd_flags kd_same_sign(kd_floats u, kd_floats v, kd_floats w)
{
    return (LESSER(LESSER(u, v), w) >= 0) | (GREATER(GREATER(u, v), w) <= 0);
}

/* Improves on `hit`, whose t is the farthest that is still wanted, with the row from `column` on.
 */
INLINE void kd_meet_row(const kd_ray *ray, const kd_leaf *leaf, uint column, float t_min,
                        kd_hit *hit)
{
    const kd_triple a = kd_sheared(ray, leaf, 0, column), b = kd_sheared(ray, leaf, 1, column);
    const kd_triple c = kd_sheared(ray, leaf, 2, column);
    kd_floats u = KD_EDGE(b, c), v = KD_EDGE(c, a), w = KD_EDGE(a, b);
    uint bits = kd_bits_within(kd_same_sign(u, v, w), column, leaf->count);
    if (!bits)
        return;
    if (bits & KD_BITS((u == 0) | (v == 0) | (w == 0))) {
        u = kd_exact_edge(&b, &c), v = kd_exact_edge(&c, &a), w = kd_exact_edge(&a, &b);
        bits &= KD_BITS(kd_same_sign(u, v, w));
    }
    /* A triangle seen edge on gives NaN, which is no hit. */
    const kd_floats share = 1 / (u + v + w);
    const kd_floats t = (u * a.z + v * b.z + w * c.z) * ray->scale_z * share;
    float each[4][KD_WIDTH];
    KD_STORE(t, each[0]);
    KD_STORE(u * share, each[1]);
    KD_STORE(v * share, each[2]);
    KD_STORE(w * share, each[3]);
    for (bits &= KD_BITS((t >= t_min) & (t <= hit->t)); bits;) {
        const uint bit = kd_take_bit(&bits);
        const uint triangle = kd_index(leaf, KD_TRIANGLES, column + bit);
        if (each[0][bit] < hit->t || (each[0][bit] == hit->t && triangle < hit->triangle))
            *hit = (kd_hit){triangle, each[0][bit],
                            (float3)(each[1][bit], each[2][bit], each[3][bit])};
    }
}

INLINE kd_ray kd_ray_of(float3 origin, float3 direction)
{
    const float3 size = fabs(direction);
    const uint z = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    const float3 d = z == 0 ? direction.yzx : z == 1 ? direction.zxy : direction;
    const float3 o = z == 0 ? origin.yzx : z == 1 ? origin.zxy : origin;
    return (kd_ray){z == 2 ? 0 : z + 1, z == 0 ? 2 : z - 1, z, o, d.x / d.z, d.y / d.z, 1 / d.z};
}

/* How the ray crosses the planes of each axis. The triangle test rounds, so it may find a hit just
 * beside the ray: each plane is a slab, entered before it and left after it. */
typedef struct kd_crossing {
    float enter_from[4], leave_from[4], inverse[4];
    /* Every fourth bit from bit `axis` on tells that the ray runs down that axis, so a node's first
     * word can shift it as it is. The walk waits on each step from one node to the next. */
    uint backwards;
} kd_crossing;

typedef struct kd_stretch {
    uint node;
    float from, to;
} kd_stretch;

/* Fills `crossing`, and narrows the stretch to the tree's bounds. */
INLINE void kd_enter(const kd_tree *tree, float3 origin, float3 direction, kd_crossing *crossing,
                     kd_stretch *stretch)
{
    const float3 low = vload3(0, tree->bounds.low), high = vload3(0, tree->bounds.high);
    const float3 reach = fabs(origin) + GREATER(fabs(low), fabs(high)), size = fabs(direction);
    const float slab = 0x1p-21f * GREATER(GREATER(reach.x, reach.y), reach.z);
    /* A component of 0 becomes one too small to carry the ray out of a slab. */
    const float3 least = (float3)(0x1p-40f * GREATER(GREATER(size.x, size.y), size.z));
    const float3 heading = size < least ? least : direction, inverse = 1 / heading;
    const int3 backwards = heading < 0, bits = backwards & (int3)(1, 2, 4);
    const float3 ahead = backwards ? (float3)(-slab) : (float3)(slab);
    const float3 enter_from = origin + ahead, leave_from = origin - ahead;
    vstore4(enter_from.xyzz, 0, crossing->enter_from);
    vstore4(leave_from.xyzz, 0, crossing->leave_from);
    vstore4(inverse.xyzz, 0, crossing->inverse);
    crossing->backwards = (uint)(bits.x | bits.y | bits.z) * 0x11111111u;
    const float3 enter = ((backwards ? high : low) - enter_from) * inverse;
    const float3 leave = ((backwards ? low : high) - leave_from) * inverse;
    stretch->from = GREATER(GREATER(enter.x, enter.y), GREATER(enter.z, stretch->from));
    stretch->to = LESSER(LESSER(leave.x, leave.y), LESSER(leave.z, stretch->to));
}

INLINE kd_hit kd_cast(const kd_tree *tree, float3 origin, float3 direction, float t_min,
                      float t_max)
{
    const kd_ray ray = kd_ray_of(origin, direction);
    kd_hit hit = {KD_NONE, LESSER(t_max, FLT_MAX), (float3)(0)};
    kd_crossing crossing;
    kd_stretch stack[KD_MAX_DEPTH + 1];
    stack[0] = (kd_stretch){0, t_min, t_max};
    kd_enter(tree, origin, direction, &crossing, stack);
    global const uint *words = (global const uint *)tree->nodes;
    for (size_t waiting = stack[0].from <= stack[0].to; waiting > 0;) {
        float from = stack[--waiting].from, to = LESSER(stack[waiting].to, hit.t);
        if (from > to)
            continue;
        size_t node = stack[waiting].node;
        for (uint word; ((word = words[2 * node]) & 3) != KD_LEAF;) {
            const size_t axis = word & 3, backwards = crossing.backwards >> word & 1;
            const size_t near = (word >> 2) + backwards, far = (word >> 2) + 1 - backwards;
            const float plane = as_float(words[2 * node + 1]);
            const float enter = (plane - crossing.enter_from[axis]) * crossing.inverse[axis];
            const float leave = (plane - crossing.leave_from[axis]) * crossing.inverse[axis];
            node = far;
            if (leave < from)
                continue;
            node = near;
            if (enter > to)
                continue;
            stack[waiting++] = (kd_stretch){(uint)far, GREATER(enter, from), to};
            to = LESSER(leave, to);
        }
        const kd_leaf leaf = kd_leaf_of(tree, KD_TRIANGLES, tree->nodes[node]);
        for (uint column = 0; column < leaf.count; column += KD_WIDTH)
            kd_meet_row(&ray, &leaf, column, t_min, &hit);
    }
    hit.t = hit.triangle == KD_NONE ? INFINITY : hit.t;
    return hit;
}

#endif
