/* The surface of the solid, cut to a box. A block of marching cubes is a brick of the last depth
 * but one. */
#ifndef SS_CL_POISSON_CONTOUR_H
#define SS_CL_POISSON_CONTOUR_H

#include "geometry/isosurface.h"
#include "geometry/poisson/octree.h"

#define NO_FACE 6
#define LARGEST_SAMPLE (ISO_BEYOND - 1)

typedef struct solid {
    const poisson_outline *outline;
    global const uint *tree;
    global const float *field;
} solid;

/* The brick of the last depth that holds a node, or the code for none. */
ITEM_BODY uint brick_at(const solid *body, int3 node)
{
    uint brick = 0;
    const uint last = body->outline->depth;
#pragma nounroll
    for (uint depth = POISSON_ROOT_DEPTH; depth < last && brick < POISSON_NONE_INSIDE; depth++) {
        const int3 half_of = node >> (int3)(last - depth + 1) & 1;
        brick = body->tree[body->outline->first_child[depth] + 8 * brick + half_of.x +
                           2 * half_of.y + 4 * half_of.z];
    }
    return brick;
}

INLINE float value_in(const solid *body, uint brick, int3 node)
{
    if (brick >= POISSON_NONE_INSIDE)
        return brick == POISSON_NONE ? 1 : -1;
    const int3 within = node & 3;
    return body->field[(size_t)brick * POISSON_NODES + within.x + 4 * within.y + 16 * within.z];
}

INLINE int4 to_samples(float4 values)
{
    const float4 most = 1;
    const int4 size = max(convert_int4(min(fabs(values), most) * LARGEST_SAMPLE + 0.5f), (int4)(1));
    return values < 0 ? -size : size;
}

INLINE float taken_at(const poisson_outline *outline, uint axis, int node)
{
    return node == outline->low[axis]    ? outline->low_at[axis]
           : node == outline->high[axis] ? outline->high_at[axis]
                                         : (float)node;
}

INLINE bool is_between(const poisson_outline *outline, uint axis, int low, int high)
{
    return outline->low[axis] <= low && high <= outline->high[axis];
}

/* The host moves the box's outer nodes onto its faces, so they take the value there. */
ITEM_BODY int sample_at(const solid *body, int3 node)
{
    const poisson_outline *outline = body->outline;
    if (!is_between(outline, 0, node.x, node.x) || !is_between(outline, 1, node.y, node.y) ||
        !is_between(outline, 2, node.z, node.z))
        return ISO_BEYOND;
    const float3 at = (float3)(taken_at(outline, 0, node.x), taken_at(outline, 1, node.y),
                               taken_at(outline, 2, node.z));
    const int3 low = convert_int3(at);
    const float3 past = at - convert_float3(low);
    float value = 0;
#pragma nounroll
    for (int z = 0; z <= (past.z > 0); z++)
#pragma nounroll
        for (int y = 0; y <= (past.y > 0); y++)
#pragma nounroll
            for (int x = 0; x <= (past.x > 0); x++) {
                const int3 corner = low + (int3)(x, y, z);
                value += (x ? past.x : 1 - past.x) * (y ? past.y : 1 - past.y) *
                         (z ? past.z : 1 - past.z) * value_in(body, brick_at(body, corner), corner);
            }
    return to_samples((float4)(value)).x;
}

INLINE int3 block_place(const poisson_outline *outline, uint number)
{
    const uint bits = outline->depth - 3, mask = (1 << bits) - 1;
    return (int3)(number & mask, number >> bits & mask, number >> 2 * bits);
}

/* Four nodes along x, from the start of a brick's row. */
INLINE int4 samples_in(const solid *body, uint brick, int3 node)
{
    if (brick >= POISSON_NONE_INSIDE)
        return brick == POISSON_NONE ? LARGEST_SAMPLE : -LARGEST_SAMPLE;
    return to_samples(
        ((global const float4 *)body->field)[(size_t)brick * 16 + (node.y & 3) + 4 * (node.z & 3)]);
}

/* A block's samples lie in 3 x 3 x 3 bricks. */
INLINE void load_block(const solid *body, uint number, local uint *bricks, local iso_block *block)
{
    const poisson_outline *outline = body->outline;
    const int3 first = block_place(outline, number) * ISO_BLOCK_CUBES;
#pragma nounroll
    FOR_LANES (link, POISSON_LINKS)
        bricks[link] = brick_at(body, first + 4 * (link_step(link) + 1));
    SYNC();
#pragma nounroll
    FOR_LANES (row, ISO_BLOCK_EDGE * ISO_BLOCK_EDGE) {
        const int3 within = (int3)(0, row % ISO_BLOCK_EDGE, row / ISO_BLOCK_EDGE);
        const int3 start = first + within;
        local int *samples = block->samples + row * ISO_BLOCK_EDGE;
        if (is_between(outline, 0, start.x - 1, start.x + ISO_BLOCK_EDGE) &&
            is_between(outline, 1, start.y - 1, start.y + 1) &&
            is_between(outline, 2, start.z - 1, start.z + 1)) {
            local const uint *along = bricks + POISSON_LINK(-1, within.y / 4 - 1, within.z / 4 - 1);
            vstore4(samples_in(body, along[0], start), 0, samples);
            vstore4(samples_in(body, along[1], start), 1, samples);
            samples[ISO_BLOCK_CUBES] = samples_in(body, along[2], start).x;
        } else {
#pragma nounroll
            for (int x = 0; x < ISO_BLOCK_EDGE; x++)
                samples[x] = sample_at(body, start + (int3)(x, 0, 0));
        }
    }
}

/* Candidates are first the bricks of the last depth but one, and then a square of blocks for each
 * face of the box. */
INLINE int3 candidate_place(const poisson_outline *outline, global const poisson_brick *parents,
                            uint parent_count, uint candidate, int3 low, int3 high, uint *face)
{
    *face = NO_FACE;
    if (candidate < parent_count)
        return place_of_key(parents[candidate].key);
    const uint bits = outline->depth - 3, index = candidate - parent_count;
    const int2 at = block_place(outline, index).xy;
    *face = index >> 2 * bits;
    const int3 end = *face % 2 ? high : low;
    return *face < 2   ? (int3)(end.x, at)
           : *face < 4 ? (int3)(at.x, end.y, at.y)
                       : (int3)(at, end.z);
}

/* The field changes sign only along edges with an end in the core. */
INLINE bool touches_core(const solid *body, global const poisson_brick *bricks, int3 place)
{
#pragma nounroll
    for (uint link = 0; link < POISSON_LINKS; link++) {
        const uint brick = brick_at(body, 4 * (2 * place + 1 + link_step(link)));
        if (brick < POISSON_NONE_INSIDE && bricks[brick].is_core)
            return true;
    }
    return false;
}

/* Gives each candidate's number, and flags those that may hold triangles, each place once. */
KERNEL flag_blocks(uint count, uint from, poisson_outline outline, global const uint *tree,
                   global const poisson_brick *parents, uint parent_count,
                   global const poisson_brick *bricks, global uint *numbers, global uint *flags)
{
    const solid body = {&outline, tree, 0};
    const int3 low = (int3)(outline.low[0] - 1, outline.low[1] - 1, outline.low[2] - 1) >> 3;
    const int3 high = (int3)(outline.high[0], outline.high[1], outline.high[2]) >> 3;
    const uint bits = outline.depth - 3;
#pragma nounroll
    FOR_SHARE (i, item_share(from, count)) {
        uint face;
        const int3 place = candidate_place(&outline, parents, parent_count, i, low, high, &face);
        const uint first_face = place.x == low.x    ? 0
                                : place.x == high.x ? 1
                                : place.y == low.y  ? 2
                                : place.y == high.y ? 3
                                : place.z == low.z  ? 4
                                : place.z == high.z ? 5
                                                    : NO_FACE;
        bool is_wanted = face == first_face && all(place >= low) && all(place <= high);
        /* At and next to the box's faces, any solid may give triangles. */
        if (is_wanted && face == NO_FACE && all(place > low + 1) && all(place < high - 1)) {
            is_wanted = touches_core(&body, bricks, place);
        } else if (is_wanted) {
            uint outside = 0;
#pragma nounroll
            for (uint octant = 0; octant < 8; octant++)
                outside += brick_at(&body, 8 * place + 4 * octant_step(octant)) == POISSON_NONE;
            is_wanted = outside < 8;
        }
        numbers[i] = place.x | place.y << bits | place.z << 2 * bits;
        flags[i] = is_wanted;
    }
}

KERNEL gather_numbers(uint count, uint from, global const uint *numbers, global uint *listed)
{
#pragma nounroll
    FOR_SHARE (i, item_share(from, count))
        listed[i] = numbers[listed[i]];
}

/* With `corners` 0 this counts each block's triangles. Once those are scanned, it writes them. */
KERNEL march_blocks(uint count, uint from, poisson_outline outline, global const uint *tree,
                    global const float *field, global const uint *numbers,
                    global const uchar *cases, global uint *triangles, global uint *corners)
{
    const solid body = {&outline, tree, field};
    local iso_block block;
    local uint bricks[POISSON_LINKS];
    FOR_SHARE (at, group_share(from, count)) {
        load_block(&body, numbers[at], bricks, &block);
        iso_count_rows(&block, cases);
        if (corners)
            iso_write_rows(&block, cases, corners + 3 * (size_t)triangles[at]);
        else if (LANE == 0)
            triangles[at] = iso_triangles_before(&block, ISO_BLOCK_ROWS);
        SYNC();
    }
}

#endif
