/* Pieces of the first mesh's triangles, in the search for its farthest point.
 *
 * The distance to one triangle is a convex function of position, so over a piece it is greatest at
 * a corner; and the whole mesh is no farther than that triangle. This bound is never above the one
 * from "distance changes no faster than position", and it settles parallel faces at once. */
#ifndef SS_CL_COMPARE_PIECES_H
#define SS_CL_COMPARE_PIECES_H

#include "geometry/compare/layout.h"
#include "geometry/tree/queries.h"

typedef struct piece {
    float3 a, b, c;
} piece;

INLINE piece load_piece(size_t i, global const float *pieces)
{
    return (piece){vload3(3 * i, pieces), vload3(3 * i + 1, pieces), vload3(3 * i + 2, pieces)};
}

INLINE void store_piece(piece p, size_t i, global float *pieces)
{
    vstore3(p.a, 3 * i, pieces);
    vstore3(p.b, 3 * i + 1, pieces);
    vstore3(p.c, 3 * i + 2, pieces);
}

INLINE float3 middle_of(piece p)
{
    return p.a + ((p.b - p.a) + (p.c - p.a)) * (1.0f / 3);
}

INLINE piece turned(piece p)
{
    return (piece){p.b, p.c, p.a};
}

INLINE float length2(float3 v)
{
    return KD_DOT(v, v);
}

/* A convex polygon, padded to the width of the tree's arithmetic. */
typedef struct outline {
    float x[8], y[8], z[8];
    uint count;
} outline;

INLINE float3 corner_of(const outline *shape, uint i)
{
    return (float3)(shape->x[i], shape->y[i], shape->z[i]);
}

INLINE void add_corner(outline *shape, float3 p)
{
    shape->x[shape->count] = p.x;
    shape->y[shape->count] = p.y;
    shape->z[shape->count++] = p.z;
}

#if KD_WIDTH == 1
#define LOAD_CORNERS(array) (*(array))
#else
#define LOAD_CORNERS(array) vload8(0, array)
#endif

/* Gives the greatest of the squared distances from the corners to the target. */
INLINE float measure_corners(const outline *shape, piece target, float *distances2)
{
    for (uint i = 0; i < shape->count; i += KD_WIDTH) {
        const kd_triple p = {LOAD_CORNERS(shape->x + i), LOAD_CORNERS(shape->y + i),
                             LOAD_CORNERS(shape->z + i)};
        const kd_foot foot =
            kd_to_triangle(kd_less(kd_spread(target.a), p), kd_less(kd_spread(target.b), p),
                           kd_less(kd_spread(target.c), p));
        KD_STORE(foot.distance2, distances2 + i);
    }
    float most = 0;
    for (uint i = 0; i < shape->count; i++)
        most = GREATER(distances2[i], most);
    return most;
}

/* The longest edge is then from a to b. */
INLINE piece longest_first(piece p)
{
    const float ab = length2(p.b - p.a), bc = length2(p.c - p.b), ca = length2(p.a - p.c);
    return ab >= bc && ab >= ca ? p : bc >= ca ? turned(p) : turned(turned(p));
}

INLINE uint add_fan(const outline *shape, piece *parts, uint count)
{
    for (uint i = 2; i < shape->count; i++)
        parts[count++] = (piece){corner_of(shape, 0), corner_of(shape, i - 1), corner_of(shape, i)};
    return count;
}

/* Takes from `shape` what lies beyond the wall that stands on the target's edge from a to b, if
 * that is more than `least` and leaves more than `noise`. */
INLINE void cut_by_wall(outline *shape, piece target, float least, float noise, outline *cut_off)
{
    const float3 edge = target.b - target.a, side = target.c - target.a;
    const float3 across = edge * (KD_DOT(side, edge) / length2(edge)) - side;
    const float3 out = across / sqrt(length2(across));
    const outline whole = *shape;
    float beyond[8];
    uint start = 0, low = 0;
    for (uint i = 0; i < whole.count; i++) {
        const float3 offset = corner_of(&whole, i) - target.a;
        beyond[i] = KD_DOT(offset, out);
        start = beyond[i] > beyond[start] ? i : start;
        low = beyond[i] < beyond[low] ? i : low;
    }
    cut_off->count = 0;
    /* A target without area gives NaN, and so no cut. */
    if (!(beyond[start] > least && beyond[low] < -noise))
        return;
    /* Only the run of corners round the farthest goes, so rounding cannot make a third crossing. */
    for (uint before; before = (start ? start : whole.count) - 1, beyond[before] > 0;)
        start = before;
    shape->count = 0;
    bool is_beyond = true;
    for (uint step = 1, i = start; step <= whole.count; step++) {
        const uint next = i + 1 < whole.count ? i + 1 : 0;
        const float3 here = corner_of(&whole, i);
        add_corner(is_beyond ? cut_off : shape, here);
        if (is_beyond ? beyond[next] <= 0 : step == whole.count) {
            const float share = beyond[i] / (beyond[i] - beyond[next]);
            const float3 crossing = here + (corner_of(&whole, next) - here) * share;
            add_corner(cut_off, crossing);
            add_corner(shape, crossing);
            is_beyond = false;
        }
        i = next;
    }
}

/* `target` is the triangle closest to the piece's middle, which is `distance` from it. Gives the
 * number of parts that could still be farther than `allowed`. */
ITEM_BODY uint split_piece(piece p, piece target, float distance, float allowed, float noise,
                           piece *parts)
{
    p = longest_first(p);
    outline shape = {.count = 0};
    add_corner(&shape, p.a);
    add_corner(&shape, p.b);
    add_corner(&shape, p.c);
    const float3 halfway = 0.5f * (p.a + p.b);
    add_corner(&shape, halfway);
    const float allowed2 = allowed * allowed, size2 = length2(p.b - p.a);
    float distances2[8];
    if (measure_corners(&shape, target, distances2) <= allowed2 || size2 <= noise * noise)
        return 0;
    shape.count = 3;

    /* Halving would follow the target's edges with ever smaller pieces, until they overhang by no
     * more than `room`. Where that would take many, cuts along the edges do it at once. A piece
     * much larger than the target is halved first, or the cuts would make slivers. */
    const float room = sqrt(fmax(allowed2 - distance * distance, 0.0f));
    target = longest_first(target);
    uint count = 0;
    if (size2 > 16 * room * room && size2 < 16 * length2(target.b - target.a))
#pragma nounroll
        for (int edge = 0; edge < 3; edge++, target = turned(target)) {
            outline cut_off;
            cut_by_wall(&shape, target, fmax(0.5f * room, noise), noise, &cut_off);
            count = add_fan(&cut_off, parts, count);
        }
    if (count > 0)
        return measure_corners(&shape, target, distances2) <= allowed2
                   ? count
                   : add_fan(&shape, parts, count);
    const bool is_rest_far = fmax(distances2[2], distances2[3]) > allowed2;
    if (is_rest_far || distances2[0] > allowed2)
        parts[count++] = (piece){p.a, halfway, p.c};
    if (is_rest_far || distances2[1] > allowed2)
        parts[count++] = (piece){halfway, p.b, p.c};
    return count;
}

#endif
