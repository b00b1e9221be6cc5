/* Batched searches of a tree of triangles or tetrahedra. */
#include "geometry/tree/batch.h"

/* A query is an origin and a direction. */
KERNEL cast(uint count, BATCH, global kd_met *answers)
{
    const kd_tree tree = KD_TREE(scene);
    FOR_ITEMS (i, count) {
        const size_t query = QUERY(i);
        const kd_hit hit =
            kd_cast(&tree, vload3(2 * query, queries), vload3(2 * query + 1, queries), 0, INFINITY);
        answers[query] =
            (kd_met){hit.triangle, hit.t, {hit.weights.x, hit.weights.y, hit.weights.z}};
    }
}

KERNEL closest(uint count, BATCH, global kd_found *answers, uint with_sign)
{
    const kd_tree tree = KD_TREE(scene);
    FOR_ITEMS (i, count) {
        const size_t query = QUERY(i);
        const float3 p = vload3(query, queries);
        const kd_place place = kd_closest(&tree, p, INFINITY);
        const float side = with_sign ? kd_side(&tree, p, &place) : 1;
        answers[query] = (kd_found){place.element, side * sqrt(place.distance2)};
    }
}

KERNEL locate(uint count, BATCH, global kd_found *answers)
{
    const kd_tree tree = KD_TREE(scene);
    FOR_ITEMS (i, count) {
        const size_t query = QUERY(i);
        const kd_place place = kd_locate(&tree, vload3(query, queries));
        answers[query] = (kd_found){place.element, sqrt(place.distance2)};
    }
}
