/* Batched searches of a tree of points. */
#include "geometry/tree/batch.h"
#include "geometry/tree/normals.h"

ITEM_BODY uint search_near(const kd_tree *tree, float3 p, uint k, uint *indices, float *distances2)
{
    return kd_nearest(tree, p, k, INFINITY, indices, distances2);
}

ITEM_BODY void list_nearest(const kd_tree *tree, float3 p, uint k, global kd_found *answers)
{
    uint indices[KD_MAX_NEIGHBOURS];
    float distances2[KD_MAX_NEIGHBOURS];
    const uint found = search_near(tree, p, k, indices, distances2);
#pragma nounroll
    for (uint n = 0; n < k; n++)
        answers[n] =
            n < found ? (kd_found){indices[n], sqrt(distances2[n])} : (kd_found){KD_NONE, INFINITY};
}

KERNEL nearest(uint count, BATCH, global kd_found *answers, uint k)
{
    const kd_tree tree = KD_TREE(scene);
    FOR_ITEMS (i, count) {
        const size_t query = QUERY(i);
        fetch_to_read(queries + 3 * (size_t)QUERY_AHEAD(i));
        list_nearest(&tree, vload3(query, queries), k, answers + query * k);
    }
}

/* Gives their number, and lists them unless `indices` is NULL. */
ITEM_BODY uint list_within(const kd_tree *tree, float3 p, float radius2, uint query,
                           global uint *indices, global uint *owners)
{
    uint found = 0, index;
    float distance2;
    kd_ball ball;
    kd_ball_start(tree, p, radius2, &ball);
    for (; kd_ball_next(tree, &ball, &index, &distance2); found++)
        if (indices) {
            indices[found] = index;
            owners[found] = query;
        }
    return found;
}

/* Counts each query's points or, given their `starts`, lists them with their query. */
KERNEL within(uint count, BATCH, global uint *counts, float radius2, global const uint *starts,
              global uint *indices, global uint *owners)
{
    const kd_tree tree = KD_TREE(scene);
    FOR_ITEMS (i, count) {
        const uint query = QUERY(i), start = starts ? starts[query] : 0;
        const uint found = list_within(&tree, vload3(query, queries), radius2, query,
                                       starts ? indices + start : 0, starts ? owners + start : 0);
        if (!starts)
            counts[query] = found;
    }
}

/* The tree's own points in the order of its leaves, which keeps neighbours together. */
KERNEL list_by_leaf(uint count, uint first, KD_PARAMETERS(scene), global uint *order)
{
    const kd_tree tree = KD_TREE(scene);
    FOR_GROUP_ITEMS (i, count) {
        const uint2 node = tree.nodes[first + i];
        if ((node.x & 3) != KD_LEAF)
            continue;
        const kd_leaf leaf = kd_leaf_of(&tree, KD_POINTS, node);
#pragma nounroll
        FOR_LANES (column, leaf.count)
            order[node.y + column] = kd_index(&leaf, KD_POINTS, column);
    }
}

ITEM_BODY float3 normal_at(const kd_tree *tree, float3 p, uint k)
{
    uint indices[KD_MAX_NEIGHBOURS];
    float distances2[KD_MAX_NEIGHBOURS];
    const uint found = search_near(tree, p, k, indices, distances2);
    return fit_normal(tree, p, indices, found, sqrt(distances2[found - 1]));
}

KERNEL fit_normals(uint count, BATCH, global float *normals, uint k)
{
    const kd_tree tree = KD_TREE(scene);
    FOR_ITEMS (i, count) {
        const size_t query = QUERY(i);
        vstore3(normal_at(&tree, vload3(query, queries), k), query, normals);
    }
}
