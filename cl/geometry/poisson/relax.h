/* One Jacobi step with Chebyshev's acceleration. Unlike conjugate gradients it needs no sums over
 * the grid, so a step is one launch and the host never waits. */
#ifndef SS_CL_POISSON_RELAX_H
#define SS_CL_POISSON_RELAX_H

#include "geometry/poisson/system.h"

/* In both forms a node stands in for a neighbour that is missing, so nothing flows there. */
#if LANES == 1

INLINE float16 neighbour_sum(global const float16 *field, global const uint *links, uint item)
{
    const uint z = item % 4;
    const float16 own = field[item];
#define PLANE(dx, dy, dz, plane, otherwise)                                                        \
    (links[POISSON_LINK(dx, dy, dz)] == POISSON_NONE                                               \
         ? (otherwise)                                                                             \
         : field[4 * (size_t)links[POISSON_LINK(dx, dy, dz)] + (plane)])
    const float16 west = PLANE(-1, 0, 0, z, own.s32107654ba98fedc);
    const float16 east = PLANE(1, 0, 0, z, own.s32107654ba98fedc);
    const float16 south = PLANE(0, -1, 0, z, own.s0123012301230123);
    const float16 north = PLANE(0, 1, 0, z, own.scdefcdefcdefcdef);
    const float16 below = z > 0 ? field[item - 1] : PLANE(0, 0, -1, 3, own);
    const float16 above = z < 3 ? field[item + 1] : PLANE(0, 0, 1, 0, own);
#undef PLANE
    const int16 x = WIDE_INDEX & 3;
    const float16 before = x == 0 ? west.s33337777bbbbffff : own.s00124456889accde;
    const float16 after = x == 3 ? east.s000044448888cccc : own.s123356779abbdeff;
    const float16 front = (float16)(south.scdef, own.s0123, own.s456789ab);
    const float16 back = (float16)(own.s456789ab, own.scdef, north.s0123);
    return (before + after) + (front + back) + (below + above);
}

#else

INLINE float neighbour(global const float *field, global const uint *links, uint item, uint axis,
                       int step)
{
    const int stride = 1 << 2 * axis, node = item % POISSON_NODES;
    if ((uint)((node >> 2 * axis & 3) + step) < 4)
        return field[item + step * stride];
    const uint brick = links[POISSON_LINK(0, 0, 0) + step * (axis == 0 ? 1 : axis == 1 ? 3 : 9)];
    return field[brick == POISSON_NONE ? item
                                       : (size_t)brick * POISSON_NODES + node - 3 * step * stride];
}

INLINE float neighbour_sum(global const float *field, global const uint *links, uint item)
{
    float pairs[3];
#pragma unroll
    for (uint axis = 0; axis < 3; axis++)
        pairs[axis] =
            neighbour(field, links, item, axis, -1) + neighbour(field, links, item, axis, 1);
    return pairs[0] + pairs[1] + pairs[2];
}

#endif

/* `other` holds the field of the step before, unless `momentum` is 0, and gets the next. */
WIDE_KERNEL relax(uint count, uint from, global const poisson_brick *bricks,
                  global const wide_float *base, global const wide_float *gain, float momentum,
                  float stride, global const wide_float *field, global wide_float *other)
{
#pragma nounroll
    FOR_SHARE (item, item_share(from, count)) {
        global const poisson_brick *brick = bricks + item / ITEMS_PER_BRICK;
        const wide_float own = field[item], before = momentum == 0 ? own : other[item];
        const wide_float jacobi =
            WIDE_FMA(gain[item], neighbour_sum(field, brick->links, item), base[item]);
        wide_float next = WIDE_FMA(stride, jacobi - own, WIDE_FMA(momentum, own - before, own));
        if (!brick->is_core)
            next = (next < 0) != (own < 0) ? own : next;
        other[item] = next;
    }
}

#endif
