/* The normal of the plane that best fits some points. */
#ifndef SS_CL_TREE_NORMALS_H
#define SS_CL_TREE_NORMALS_H

#include "geometry/tree/queries.h"

/* A symmetric matrix on its way to being diagonal, and the axes that it is now written in. */
typedef struct spread {
    float3 diagonal, across; /* across.x couples y and z, and so on */
    float3 x, y, z;
} spread;

/* One Jacobi rotation clears the coupling of x and y; then the axes take each other's names. */
INLINE spread rotate_once(spread m)
{
    const float half_gap = 0.5f * (m.diagonal.y - m.diagonal.x), xy = m.across.z;
    const float reach = fabs(half_gap) + sqrt(half_gap * half_gap + xy * xy);
    const float t = fabs(xy) > 1e-12f ? (half_gap < 0 ? -xy : xy) / reach : 0;
    const float c = 1 / sqrt(1 + t * t), s = t * c;
    return (spread){(float3)(m.diagonal.y + t * xy, m.diagonal.z, m.diagonal.x - t * xy),
                    (float3)(c * m.across.y - s * m.across.x, 0, s * m.across.y + c * m.across.x),
                    s * m.x + c * m.y, m.z, c * m.x - s * m.y};
}

/* Zero if the points lie on a line, as far as floats can tell. `reach` is the farthest from `p`. */
INLINE float3 fit_normal(const kd_tree *tree, float3 p, const uint *indices, uint count,
                         float reach)
{
    if (count < 3 || !(reach > 0))
        return 0;
    const float scale = 1 / reach;
    float3 mean = 0;
#pragma nounroll
    for (uint i = 0; i < count; i++)
        mean += kd_point(tree, indices[i]) - p;
    mean /= (float)count;
    spread m = {0, 0, (float3)(1, 0, 0), (float3)(0, 1, 0), (float3)(0, 0, 1)};
#pragma nounroll
    for (uint i = 0; i < count; i++) {
        const float3 d = (kd_point(tree, indices[i]) - p - mean) * scale;
        m.diagonal += d * d;
        m.across += d.yzx * d.zxy;
    }
#pragma nounroll
    for (int turn = 0; turn < 12; turn++)
        m = rotate_once(m);
    const float3 d = m.diagonal;
    const float second = GREATER(LESSER(d.x, d.y), LESSER(GREATER(d.x, d.y), d.z));
    const float3 rounding = p * (0x1p-23f * scale);
    if (second <= 1e-6f * (d.x + d.y + d.z) + count * KD_DOT(rounding, rounding))
        return 0;
    const float3 n = d.x <= d.y && d.x <= d.z ? m.x : d.y <= d.z ? m.y : m.z, size = fabs(n);
    const float largest = size.x >= size.y && size.x >= size.z ? n.x : size.y >= size.z ? n.y : n.z;
    return n * ((largest < 0 ? -1 : 1) / sqrt(KD_DOT(n, n)));
}

#endif
