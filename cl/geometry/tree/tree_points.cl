/* Batched searches of a tree of points. */
#include "geometry/tree/batch.h"
#include "geometry/tree/normals.h"

KERNEL nearest(uint count, BATCH, global kd_found *answers, uint k)
{
    const kd_tree tree = KD_TREE(scene);
    FOR_ITEMS (i, count) {
        const size_t query = QUERY(i);
        uint indices[KD_MAX_NEIGHBOURS];
        float distances2[KD_MAX_NEIGHBOURS];
        const uint found =
            kd_nearest(&tree, vload3(query, queries), k, INFINITY, indices, distances2);
        for (uint n = 0; n < k; n++)
            answers[query * k + n] = n < found ? (kd_found){indices[n], sqrt(distances2[n])}
                                               : (kd_found){KD_NONE, INFINITY};
    }
}

/* Counts each query's points or, given their `starts`, lists them with their query. */
KERNEL within(uint count, BATCH, global uint *counts, float radius2, global const uint *starts,
              global uint *indices, global uint *owners)
{
    const kd_tree tree = KD_TREE(scene);
    FOR_ITEMS (i, count) {
        const uint query = QUERY(i);
        uint found = 0, index;
        float distance2;
        kd_ball ball;
        kd_ball_start(&tree, vload3(query, queries), radius2, &ball);
        for (; kd_ball_next(&tree, &ball, &index, &distance2); found++)
            if (starts) {
                indices[starts[query] + found] = index;
                owners[starts[query] + found] = query;
            }
        if (!starts)
            counts[query] = found;
    }
}

KERNEL fit_normals(uint count, BATCH, global float *normals, uint k)
{
    const kd_tree tree = KD_TREE(scene);
    FOR_ITEMS (i, count) {
        const size_t query = QUERY(i);
        const float3 p = vload3(query, queries);
        uint indices[KD_MAX_NEIGHBOURS];
        float distances2[KD_MAX_NEIGHBOURS];
        const uint found = kd_nearest(&tree, p, k, INFINITY, indices, distances2);
        vstore3(fit_normal(&tree, p, indices, found, sqrt(distances2[found - 1])), query, normals);
    }
}
