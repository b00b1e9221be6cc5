/* A kernel that searches as another part of the library would, with limits that the public searches
 * do not offer. The triangles cover the unit square, and the points are their vertices. */
#include "geometry/tree/queries.h"

KERNEL probe(uint count, KD_PARAMETERS(square), KD_PARAMETERS(vertices), global float *results)
{
    const kd_tree mesh = KD_TREE(square), points = KD_TREE(vertices);
    FOR_ITEMS (i, count) {
        /* A limit just short of the square, then one just beyond it. */
        const float limit = i ? 2.01f : 1.99f;
        const float3 above = (float3)(0, 0, 2), down = (float3)(0.1f, 0.1f, -1);
        uint indices[3];
        float distances2[3];
        results[4 * i] = kd_cast(&mesh, above, down, 0, limit).triangle != KD_NONE;
        results[4 * i + 1] = kd_cast(&mesh, above, down, limit, INFINITY).t;
        results[4 * i + 2] = kd_closest(&mesh, above, limit * limit).distance2;
        results[4 * i + 3] = kd_nearest(&points, above, 3, limit * limit, indices, distances2);
    }
}
