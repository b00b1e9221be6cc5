/* Batched searches of a tree of triangles or tetrahedra. */
#include "geometry/tree/batch.h"

/* A query is an origin and a direction. */
#if LANES == 1

#include "geometry/tree/packets.h"

ITEM_BODY void cast_share(share own, uint count, uint first, const kd_tree *tree,
                          global const float *queries, global const uint *order,
                          global kd_met *answers)
{
    kd_packet packets[KD_OCTANTS] = {0};
    FOR_SHARE (i, own) {
        const size_t query = QUERY(i), ahead = QUERY_AHEAD(i);
        fetch_to_read(queries + 6 * ahead);
        fetch_to_read(queries + 6 * ahead + 5);
        kd_packet *packet = kd_board(tree, vload3(2 * query, queries),
                                     vload3(2 * query + 1, queries), (uint)query, packets);
        if (packet->count == KD_WIDTH)
            kd_cast_packet(tree, packet, answers);
    }
#pragma nounroll
    for (uint octant = 0; octant < KD_OCTANTS; octant++)
        kd_cast_packet(tree, packets + octant, answers);
}

KERNEL cast(uint count, BATCH, global kd_met *answers)
{
    const kd_tree tree = KD_TREE(scene);
    cast_share(item_share(0, count), count, first, &tree, queries, order, answers);
}

#else

ITEM_BODY void cast_one(const kd_tree *tree, global const float *query, global kd_met *answer)
{
    const kd_hit hit = kd_cast(tree, vload3(0, query), vload3(1, query), 0, INFINITY);
    *answer = (kd_met){hit.triangle, hit.t, {hit.weights.x, hit.weights.y, hit.weights.z}};
}

KERNEL cast(uint count, BATCH, global kd_met *answers)
{
    const kd_tree tree = KD_TREE(scene);
    FOR_ITEMS (i, count) {
        const size_t query = QUERY(i);
        cast_one(&tree, queries + 6 * query, answers + query);
    }
}

#endif

ITEM_BODY kd_found closest_to(const kd_tree *tree, float3 p, bool with_sign)
{
    const kd_place place = kd_closest(tree, p, INFINITY);
    const float side = with_sign ? kd_side(tree, p, &place) : 1;
    return (kd_found){place.element, side * sqrt(place.distance2)};
}

KERNEL closest(uint count, BATCH, global kd_found *answers, uint with_sign)
{
    const kd_tree tree = KD_TREE(scene);
    FOR_ITEMS (i, count) {
        const size_t query = QUERY(i);
        answers[query] = closest_to(&tree, vload3(query, queries), with_sign);
    }
}

ITEM_BODY kd_found element_at(const kd_tree *tree, float3 p)
{
    const kd_place place = kd_locate(tree, p);
    return (kd_found){place.element, sqrt(place.distance2)};
}

KERNEL locate(uint count, BATCH, global kd_found *answers)
{
    const kd_tree tree = KD_TREE(scene);
    FOR_ITEMS (i, count) {
        const size_t query = QUERY(i);
        answers[query] = element_at(&tree, vload3(query, queries));
    }
}
