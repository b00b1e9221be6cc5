/* Distances from one mesh to another, in the frame of the second's tree. */
#include "core/shares.h"
#include "geometry/compare/layout.h"
#include "geometry/tree/queries.h"

#include "geometry/compare/pieces.h"

/* Rounding alone gives this much, even between a mesh and itself. */
INLINE float resolved(float distance2, float3 p)
{
    const float distance = sqrt(distance2);
    const float scale = fmax(fmax(1.0f, fabs(p.x)), fmax(fabs(p.y), fabs(p.z)));
    return distance > COMPARE_RESOLUTION * scale ? distance : 0;
}

ITEM_BODY float to_triangles(const kd_tree *tree, float3 p, global uint *nearest)
{
    const kd_place closest = kd_closest(tree, p, INFINITY);
    const float distance = resolved(closest.distance2, p);
    *nearest = closest.element;
    return distance > 0 ? distance * kd_side(tree, p, &closest) : 0;
}

KERNEL measure_to_triangles(uint count, uint first, KD_PARAMETERS(to), global const float *places,
                            global float *distances, global uint *nearest)
{
    const kd_tree tree = KD_TREE(to);
    FOR_SHARE (i, item_share(first, count))
        distances[i] = to_triangles(&tree, vload3(i, places), nearest + i);
}

KERNEL measure_to_points(uint count, uint first, KD_PARAMETERS(to), global const float *places,
                         global float *distances, global uint *nearest)
{
    const kd_tree tree = KD_TREE(to);
    FOR_SHARE (i, item_share(first, count)) {
        const float3 p = vload3(i, places);
        uint index = 0;
        float distance2 = 0;
        kd_nearest(&tree, p, 1, INFINITY, &index, &distance2);
        distances[i] = resolved(distance2, p);
        nearest[i] = index;
    }
}

INLINE piece triangle_of(global const float *points, global const uint *corners, uint triangle)
{
    const uint3 at = vload3(triangle, corners);
    return (piece){vload3(at.x, points), vload3(at.y, points), vload3(at.z, points)};
}

/* Triangle t has samples starts[t] up to starts[t + 1]. They lie in strips of equal area, and along
 * the strips by the golden ratio, which is far more even than at random. */
KERNEL place_samples(uint count, uint first, global const float *points, global const uint *corners,
                     global const uint *starts, uint triangle_count, global float *places)
{
    FOR_ITEMS (i, count) {
        const uint sample = first + i;
        uint triangle = 0;
        for (uint span = triangle_count; span > 1; span -= span / 2)
            triangle += starts[triangle + span / 2] <= sample ? span / 2 : 0;
        const uint rank = sample - starts[triangle], own = starts[triangle + 1] - starts[triangle];
        const float jitter = compare_share(compare_hash(~sample));
        const float out = sqrt(((float)rank + jitter) / (float)own);
        const float along = compare_share(compare_hash(triangle) + rank * 0x9E3779B9u);
        const piece t = triangle_of(points, corners, triangle);
        vstore3(t.a + out * ((t.b - t.a) + along * (t.c - t.b)), i, places);
    }
}

KERNEL start_pieces(uint count, uint first, global const float *points, global const uint *corners,
                    global float *pieces)
{
    FOR_ITEMS (i, count)
        store_piece(triangle_of(points, corners, first + i), i, pieces);
}

KERNEL place_middles(uint count, global const float *pieces, global float *places)
{
    FOR_ITEMS (i, count)
        vstore3(middle_of(load_piece(i, pieces)), i, places);
}

/* Each piece has room for COMPARE_MOST_PARTS in `parts`. */
KERNEL split_pieces(uint count, global const float *pieces, global const uint *nearest,
                    global const float *distances, global const float *to_points,
                    global const uint *to_corners, uint to_kind, float allowed, float noise,
                    global uint *counts, global float *parts)
{
    FOR_ITEMS (i, count) {
        piece target;
        if (to_kind == KD_TRIANGLES)
            target = triangle_of(to_points, to_corners, nearest[i]);
        else
            target.a = target.b = target.c = vload3(nearest[i], to_points);
        piece made[COMPARE_MOST_PARTS];
        counts[i] = split_piece(load_piece(i, pieces), target, distances[i], allowed, noise, made);
        for (uint part = 0; part < counts[i]; part++)
            store_piece(made[part], i * COMPARE_MOST_PARTS + part, parts);
    }
}

/* `starts` is the scan of the counts, and `total` their sum. */
KERNEL push_parts(uint count, global const float *parts, global const uint *starts, uint total,
                  uint waiting, global float *stack)
{
    FOR_ITEMS (i, count)
        for (uint at = starts[i], end = i + 1 < count ? starts[i + 1] : total; at < end; at++)
            store_piece(load_piece(i * COMPARE_MOST_PARTS + at - starts[i], parts), waiting + at,
                        stack);
}
