/* The kd-tree's searches in the caller's coordinates. This follows the prelude where a pass
 * uses them. */
#include "bsp/hit.h"
#include "bsp/layout.h"
#include "geometry/tree/queries.h"

typedef struct bsp_tree {
    kd_tree kd;
    bsp_frame frame;
} bsp_tree;

#define BSP_TREE_PARAMETERS(name) KD_PARAMETERS(name), bsp_frame name##_frame
#define BSP_TREE(name) const bsp_tree name = {KD_TREE(name), name##_frame}
#define BSP_MISS ((tree_hit){-1, INFINITY, (float3)(NAN), (float4)(0)})

INLINE float3 bsp_into(const bsp_tree *tree, float3 p)
{
    return (p - vload3(0, tree->frame.origin) - vload3(0, tree->frame.origin_rest)) /
           tree->frame.unit;
}

INLINE float3 bsp_out_of(const bsp_tree *tree, float3 p)
{
    return p * tree->frame.unit + vload3(0, tree->frame.origin_rest) +
           vload3(0, tree->frame.origin);
}

/* Searches raise lengths to the fourth power. False for NaN too. */
INLINE bool bsp_is_near(float3 p)
{
    return KD_DOT(p, p) < 1e18f;
}

OUT_OF_LINE int bsp_neighbours(const bsp_tree *tree, float3 p, int *indices, float *distances,
                               uint room)
{
    p = bsp_into(tree, p);
    const uint k = min(room, (uint)KD_MAX_NEIGHBOURS);
    const uint found = bsp_is_near(p) && k > 0
                           ? kd_nearest(&tree->kd, p, k, INFINITY, (uint *)indices, distances)
                           : 0;
    for (uint n = 0; n < room; n++) {
        indices[n] = n < found ? indices[n] : -1;
        distances[n] = n < found ? sqrt(distances[n]) * tree->frame.unit : INFINITY;
    }
    return (int)found;
}

OUT_OF_LINE tree_hit bsp_nearest(const bsp_tree *tree, float3 p)
{
    int index;
    float distance;
    if (!bsp_neighbours(tree, p, &index, &distance, 1))
        return BSP_MISS;
    return (tree_hit){index, distance, bsp_out_of(tree, kd_point(&tree->kd, (uint)index)),
                      (float4)(1, 0, 0, 0)};
}

OUT_OF_LINE int bsp_within_radius(const bsp_tree *tree, float3 p, float radius)
{
    p = bsp_into(tree, p);
    radius /= tree->frame.unit;
    if (!bsp_is_near(p) || !(radius >= 0))
        return 0;
    int found = 0;
    uint index;
    float distance2;
    kd_ball ball;
    kd_ball_start(&tree->kd, p, radius * radius, &ball);
    while (kd_ball_next(&tree->kd, &ball, &index, &distance2))
        found++;
    return found;
}

OUT_OF_LINE tree_hit bsp_raycast(const bsp_tree *tree, float3 origin, float3 direction)
{
    origin = bsp_into(tree, origin);
    direction /= fmax(fmax(fabs(direction.x), fabs(direction.y)), fabs(direction.z));
    direction /= sqrt(KD_DOT(direction, direction));
    if (!bsp_is_near(origin) || !bsp_is_near(direction))
        return BSP_MISS;
    const kd_hit hit = kd_cast(&tree->kd, origin, direction, 0, INFINITY);
    if (hit.triangle == KD_NONE)
        return BSP_MISS;
    return (tree_hit){(int)hit.triangle, hit.t * tree->frame.unit,
                      bsp_out_of(tree, origin + hit.t * direction), (float4)(hit.weights, 0)};
}

INLINE tree_hit bsp_hit_of(const bsp_tree *tree, const kd_place *place, float side)
{
    return (tree_hit){(int)place->element, side * sqrt(place->distance2) * tree->frame.unit,
                      bsp_out_of(tree, place->point), place->weights};
}

OUT_OF_LINE tree_hit bsp_closest(const bsp_tree *tree, float3 p)
{
    p = bsp_into(tree, p);
    if (!bsp_is_near(p))
        return BSP_MISS;
    const kd_place place = kd_closest(&tree->kd, p, INFINITY);
    return place.element == KD_NONE ? BSP_MISS
                                    : bsp_hit_of(tree, &place, kd_side(&tree->kd, p, &place));
}

OUT_OF_LINE tree_hit bsp_locate(const bsp_tree *tree, float3 p)
{
    p = bsp_into(tree, p);
    if (!bsp_is_near(p))
        return BSP_MISS;
    const kd_place place = kd_locate(&tree->kd, p);
    return place.element == KD_NONE ? BSP_MISS : bsp_hit_of(tree, &place, 1);
}
