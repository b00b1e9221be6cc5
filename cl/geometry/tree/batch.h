/* How the kernels of batched searches take their queries. */
#ifndef SS_CL_TREE_BATCH_H
#define SS_CL_TREE_BATCH_H

#include "core/shares.h"
#include "geometry/tree/answers.h"
#include "geometry/tree/queries.h"
#include "parallel/keys.h"

#define KEY_BITS_PER_AXIS 7

/* A launch takes `count` queries from `first` on, in `order` if there is one. */
#define BATCH                                                                                      \
    uint first, KD_PARAMETERS(scene), global const float *queries, global const uint *order
#define QUERY(i) (order ? order[first + (i)] : first + (i))

/* Ordered queries lie anywhere in their arrays, so a CPU asks for one some way ahead. */
#define QUERY_AHEAD(i) QUERY(min((i) + 8, count - 1))

/* Keys that bring queries near each other together, so that they find the same nodes in the cache.
 * Each query is `stride` floats, the first three its position. */
KERNEL place_keys(uint count, global const float *restrict queries, uint stride, kd_box bounds,
                  global uint *restrict keys)
{
    const float3 low = vload3(0, bounds.low), size = vload3(0, bounds.high) - low;
    const float3 last = (float3)((1 << KEY_BITS_PER_AXIS) - 1);
    const float scale = last.x / fmax(fmax(size.x, size.y), fmax(size.z, FLT_EPSILON));
#pragma nounroll
    FOR_ITEMS (i, count) {
        float3 cell = (vload3(0, queries + (size_t)stride * i) - low) * scale;
        cell = cell > 0 ? cell : (float3)(0);
        keys[i] = morton_key(as_uint3(convert_int3(cell < last ? cell : last)));
    }
}

#endif
