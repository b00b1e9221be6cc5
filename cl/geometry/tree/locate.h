/* The tetrahedron that holds a point. queries.h describes the search. */
#ifndef SS_CL_TREE_LOCATE_H
#define SS_CL_TREE_LOCATE_H

#include "geometry/tree/closest.h"

/* Whether the origin is among the corners, and if so their weights. */
INLINE bool kd_encloses(const float3 *corners, float4 *weights)
{
    const float3 ab = kd_cross(corners[0], corners[1]), cd = kd_cross(corners[2], corners[3]);
    const float4 volumes = (float4)(KD_DOT(corners[1], cd), -KD_DOT(corners[0], cd),
                                    KD_DOT(corners[3], ab), -KD_DOT(corners[2], ab));
    const float4 w = volumes / (volumes.x + volumes.y + volumes.z + volumes.w);
    if (!(w.x >= 0 && w.y >= 0 && w.z >= 0 && w.w >= 0))
        return false;
    /* A flat element's volumes are rounding errors, and weights made of those lead elsewhere. */
    const float3 miss = w.x * corners[0] + w.y * corners[1] + w.z * corners[2] + w.w * corners[3];
    const float3 size = fabs(corners[0]) + fabs(corners[1]) + fabs(corners[2]) + fabs(corners[3]);
    *weights = w;
    return KD_DOT(miss, miss) <= 0x1p-36f * KD_DOT(size, size);
}

/* Improves on `best` with one element: by holding `p`, or with `faces` by a closer face. */
INLINE void kd_try_element(const kd_tree *tree, float3 p, uint element, bool faces, kd_place *best)
{
    float3 corners[4];
    for (uint corner = 0; corner < 4; corner++)
        corners[corner] = kd_corner(tree, KD_TETRAHEDRA, element, corner) - p;
    float4 weights;
    if (!faces && kd_encloses(corners, &weights))
        *best = (kd_place){element, 0, p, weights};
    if (!faces)
        return;
    const float3 towards = corners[0] + corners[1] + corners[2] + corners[3];
    float ahead = INFINITY;
    for (uint corner = 0; corner < 4; corner++)
        ahead = LESSER(KD_DOT(corners[corner], towards), ahead);
    if (KD_AT_LEAST2(ahead, towards) > best->distance2)
        return;
    for (uint face = 0; face < 4; face++) {
        const float3 a = corners[face], b = corners[(face + 1) % 4], c = corners[(face + 2) % 4];
        const float4 foot = kd_to_one_triangle(a, b, c), w = (float4)(foot.xyz, 0);
        if (kd_is_closer(best, foot.w, element))
            *best = (kd_place){element, foot.w, p + (w.x * a + w.y * b + w.z * c),
                               face == 0   ? w
                               : face == 1 ? w.wxyz
                               : face == 2 ? w.zwxy
                                           : w.yzwx};
    }
}

INLINE kd_place kd_locate(const kd_tree *tree, float3 p)
{
    kd_place best = {KD_NONE, 0, p, (float4)(0)};
    for (int faces = 0; faces < 2 && best.element == KD_NONE; faces++) {
        best.distance2 = faces ? INFINITY : 0;
        kd_walk walk;
        kd_leaf leaf;
        kd_walk_start(tree, p, &walk);
        while (kd_walk_next(tree, KD_TETRAHEDRA, &walk, best.distance2, &leaf))
            for (uint column = 0; column < leaf.count; column += KD_WIDTH) {
                const kd_triple low = kd_rows_from(&leaf, 0, column, p);
                const kd_triple high = kd_rows_from(&leaf, 3, column, p);
                const kd_floats none = 0;
                const kd_triple gap = {GREATER(GREATER(low.x, -high.x), none),
                                       GREATER(GREATER(low.y, -high.y), none),
                                       GREATER(GREATER(low.z, -high.z), none)};
                const kd_floats gap2 = KD_DOT(gap, gap);
                float each[KD_WIDTH];
                KD_STORE(gap2, each);
                for (uint bits = kd_bits_within(gap2 <= best.distance2, column, leaf.count);
                     bits;) {
                    const uint bit = kd_take_bit(&bits);
                    const uint element = kd_index(&leaf, KD_TETRAHEDRA, column + bit);
                    if (kd_is_closer(&best, each[bit], element))
                        kd_try_element(tree, p, element, faces, &best);
                }
            }
    }
    return best;
}

#endif
