/* The closest point of a mesh, and the side of it. queries.h describes the searches. */
#ifndef SS_CL_TREE_CLOSEST_H
#define SS_CL_TREE_CLOSEST_H

#include "geometry/tree/walk.h"

/* The closest point of a triangle: how far, and the weights of its corners. */
typedef struct kd_foot {
    kd_floats distance2, a, b, c;
} kd_foot;

INLINE kd_triple kd_plus(kd_triple a, kd_triple b, kd_floats times)
{
    return (kd_triple){a.x + times * b.x, a.y + times * b.y, a.z + times * b.z};
}

INLINE kd_triple kd_less(kd_triple a, kd_triple b)
{
    return (kd_triple){a.x - b.x, a.y - b.y, a.z - b.z};
}

INLINE kd_triple kd_spread(float3 p)
{
    return (kd_triple){(kd_floats)(p.x), (kd_floats)(p.y), (kd_floats)(p.z)};
}

/* The squared distance from the origin to an edge, and how far along it that is. */
INLINE kd_floats kd_to_edge(kd_triple from, kd_triple to, kd_floats *share)
{
    const kd_triple edge = kd_less(to, from);
    const kd_floats free = -KD_DOT(from, edge) / KD_DOT(edge, edge);
    /* An edge of no length gives NaN, and so 0. */
    *share = LESSER(GREATER(free, (kd_floats)(0)), (kd_floats)(1));
    const kd_triple gap = kd_plus(from, edge, *share);
    return free >= 1 ? KD_DOT(to, to) : KD_DOT(gap, gap);
}

INLINE kd_foot kd_foot_where(kd_flags taken, kd_foot other, kd_foot foot)
{
    return (kd_foot){taken ? other.distance2 : foot.distance2, taken ? other.a : foot.a,
                     taken ? other.b : foot.b, taken ? other.c : foot.c};
}

/* From the origin. On an edge or at a corner the other weights are exactly 0. */
INLINE kd_foot kd_to_triangle(kd_triple a, kd_triple b, kd_triple c)
{
    const kd_floats none = 0;
    kd_floats s, gap2 = kd_to_edge(a, b, &s);
    kd_foot foot = {gap2, 1 - s, s, none};
    gap2 = kd_to_edge(b, c, &s);
    foot = kd_foot_where(gap2 < foot.distance2, (kd_foot){gap2, none, 1 - s, s}, foot);
    gap2 = kd_to_edge(c, a, &s);
    foot = kd_foot_where(gap2 < foot.distance2, (kd_foot){gap2, s, none, 1 - s}, foot);

    /* Along one edge and then square to it: unlike a normal, that stays accurate for a sliver. */
    const kd_triple ab = kd_less(b, a), ac = kd_less(c, a);
    const kd_floats inverse = 1 / KD_DOT(ab, ab);
    const kd_floats lean = KD_DOT(ac, ab) * inverse, along = -KD_DOT(a, ab) * inverse;
    const kd_triple height = kd_plus(ac, ab, -lean), rest = kd_plus(a, ab, along);
    const kd_floats w = -KD_DOT(rest, height) / KD_DOT(height, height), v = along - w * lean;
    const kd_triple gap = kd_plus(rest, height, w);
    const kd_foot inner = {KD_DOT(gap, gap), 1 - v - w, v, w};
    return kd_foot_where((inner.a > 0) & (v > 0) & (w > 0) & (inner.distance2 < foot.distance2),
                         inner, foot);
}

/* The weights of one triangle's closest point, then its squared distance. */
OUT_OF_LINE float4 kd_to_one_triangle(float3 a, float3 b, float3 c)
{
    const kd_foot foot = kd_to_triangle(kd_spread(a), kd_spread(b), kd_spread(c));
    return (float4)(KD_FIRST(foot.a), KD_FIRST(foot.b), KD_FIRST(foot.c), KD_FIRST(foot.distance2));
}

/* A floor under the squared distance to corners whose least product with `towards` is `ahead`.
 * Taken towards their middle it is cheap, and nearly the distance itself from afar. */
#define KD_AT_LEAST2(ahead, towards)                                                               \
    ((ahead) > 0 ? 0.99999f * (ahead) * ((ahead) / KD_DOT(towards, towards)) : 0)

INLINE bool kd_is_closer(const kd_place *best, float distance2, uint element)
{
    return distance2 < best->distance2 || (distance2 == best->distance2 && element < best->element);
}

INLINE kd_place kd_closest(const kd_tree *tree, float3 p, float limit2)
{
    kd_place best = {KD_NONE, limit2, p, (float4)(0)};
    kd_walk walk;
    kd_leaf leaf;
    kd_walk_start(tree, p, &walk);
    while (kd_walk_next(tree, KD_TRIANGLES, &walk, best.distance2, &leaf)) {
        for (uint column = 0; column < leaf.count; column += KD_WIDTH) {
            const kd_triple a = kd_rows_from(&leaf, 0, column, p);
            const kd_triple b = kd_rows_from(&leaf, 3, column, p);
            const kd_triple c = kd_rows_from(&leaf, 6, column, p);
            const kd_triple towards = kd_plus(kd_plus(a, b, 1), c, 1);
            const kd_floats ahead = LESSER(KD_DOT(a, towards), KD_DOT(b, towards));
            const kd_floats least2 = KD_AT_LEAST2(LESSER(ahead, KD_DOT(c, towards)), towards);
            if (!kd_bits_within(least2 <= best.distance2, column, leaf.count))
                continue;
            /* So that the answer is the same whether or not the others in a row were passed over.
             */
            kd_floats gap2 = kd_to_triangle(a, b, c).distance2;
            gap2 = GREATER(least2, gap2);
            float each[KD_WIDTH];
            KD_STORE(gap2, each);
            for (uint bits = kd_bits_within(gap2 <= best.distance2, column, leaf.count); bits;) {
                const uint bit = kd_take_bit(&bits);
                const uint triangle = kd_index(&leaf, KD_TRIANGLES, column + bit);
                if (kd_is_closer(&best, each[bit], triangle)) {
                    best.distance2 = each[bit];
                    best.element = triangle;
                }
            }
        }
    }
    if (best.element == KD_NONE) {
        best.distance2 = INFINITY;
        return best;
    }
    const float3 a = kd_corner(tree, KD_TRIANGLES, best.element, 0);
    const float3 b = kd_corner(tree, KD_TRIANGLES, best.element, 1);
    const float3 c = kd_corner(tree, KD_TRIANGLES, best.element, 2);
    best.weights.xyz = kd_to_one_triangle(a - p, b - p, c - p).xyz;
    best.point = best.weights.x * a + best.weights.y * b + best.weights.z * c;
    return best;
}

/* The angle whose cosine and sine are in this ratio, to 1e-5, with the same bits on every device.
 * Abramowitz and Stegun 4.4.47. */
INLINE float kd_angle(float cosine, float sine)
{
    const float r = LESSER(fabs(cosine), sine) / GREATER(fabs(cosine), sine), r2 = r * r;
    const float small =
        r *
        (0.999866f + r2 * (-0.3302995f + r2 * (0.180141f + r2 * (-0.085133f + r2 * 0.0208351f))));
    const float acute = sine > fabs(cosine) ? M_PI_2_F - small : small;
    return cosine < 0 ? M_PI_F - acute : acute;
}

INLINE bool kd_same_point(float3 a, float3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

/* What a triangle with a corner at `from` adds to the normal there, or along the edge to `to`. */
INLINE float3 kd_normal_share(const kd_tree *tree, uint triangle, uint corner, float3 from,
                              float3 to)
{
    const float3 next = kd_corner(tree, KD_TRIANGLES, triangle, (corner + 1) % 3);
    const float3 last = kd_corner(tree, KD_TRIANGLES, triangle, (corner + 2) % 3);
    const float3 u = next - from, v = last - from, normal = kd_cross(u, v);
    const float sine = sqrt(KD_DOT(normal, normal));
    if (!(sine > 0))
        return 0;
    if (kd_same_point(from, to))
        return normal * (kd_angle(KD_DOT(u, v), sine) / sine);
    return kd_same_point(next, to) || kd_same_point(last, to) ? normal / sine : (float3)(0);
}

INLINE bool kd_leaves_hold(const kd_leaf *leaves, uint count, uint triangle)
{
    for (uint n = 0; n < count; n++) {
        uint low = 0;
        for (uint span = leaves[n].count; span > 1; span -= span / 2)
            low += kd_index(leaves + n, KD_TRIANGLES, low + span / 2) <= triangle ? span / 2 : 0;
        if (kd_index(leaves + n, KD_TRIANGLES, low) == triangle)
            return true;
    }
    return false;
}

/* The normal of Baerentzen and Aanaes (2005) at an edge, or at a vertex if both ends are the same.
 * The triangles that meet there are found in the leaves round `from`, of which there are at most
 * eight, so no table of neighbours is needed. */
INLINE float3 kd_pseudonormal(const kd_tree *tree, float3 from, float3 to)
{
    float3 sum = 0;
    kd_walk walk;
    kd_leaf leaves[8];
    kd_walk_start(tree, from, &walk);
    for (uint n = 0; n < 8 && kd_walk_next(tree, KD_TRIANGLES, &walk, 0, leaves + n); n++)
        for (uint corner = 0; corner < 3; corner++)
            for (uint column = 0; column < leaves[n].count; column += KD_WIDTH) {
                const kd_triple gap = kd_rows_from(leaves + n, 3 * corner, column, from);
                const kd_flags here = (gap.x == 0) & (gap.y == 0) & (gap.z == 0);
                for (uint bits = kd_bits_within(here, column, leaves[n].count); bits;) {
                    const uint triangle =
                        kd_index(leaves + n, KD_TRIANGLES, column + kd_take_bit(&bits));
                    if (!kd_leaves_hold(leaves, n, triangle))
                        sum += kd_normal_share(tree, triangle, corner, from, to);
                }
            }
    return sum;
}

INLINE float kd_side(const kd_tree *tree, float3 p, const kd_place *closest)
{
    if (closest->element == KD_NONE || closest->distance2 == 0)
        return 1;
    const float4 w = closest->weights;
    const float3 a = kd_corner(tree, KD_TRIANGLES, closest->element, 0);
    const float3 b = kd_corner(tree, KD_TRIANGLES, closest->element, 1);
    const float3 c = kd_corner(tree, KD_TRIANGLES, closest->element, 2);
    const float3 normal = w.x > 0 && w.y > 0 && w.z > 0 ? kd_cross(b - a, c - a)
                                                        : kd_pseudonormal(tree,
                                                                          w.x > 0   ? a
                                                                          : w.y > 0 ? b
                                                                                    : c,
                                                                          w.z > 0   ? c
                                                                          : w.y > 0 ? b
                                                                                    : a);
    const float3 away = w.x * (p - a) + w.y * (p - b) + w.z * (p - c);
    return KD_DOT(normal, away) < 0 ? -1 : 1;
}

#endif
