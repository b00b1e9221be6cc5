/* From the top down: the bricks of one depth and their links, from those of the depth above.
 *
 * A brick is in the core if patches act in it or the coarser surface crosses it. The core and its
 * neighbours exist. Outside the core no node changes sign, so the surface stays within a cell of
 * the core, and everything that the next depth needs lies among these bricks. */
#ifndef SS_CL_POISSON_OCTREE_H
#define SS_CL_POISSON_OCTREE_H

#include "geometry/poisson/morton.h"

/* A node from 0 to 4 along each axis. Beyond the cube, the last node stands in. */
INLINE size_t node_near(global const poisson_brick *bricks, uint brick, int x, int y, int z)
{
    global const uint *links = bricks[brick].links;
    x -= x == 4 && links[POISSON_LINK(1, 0, 0)] == POISSON_NONE;
    y -= y == 4 && links[POISSON_LINK(0, 1, 0)] == POISSON_NONE;
    z -= z == 4 && links[POISSON_LINK(0, 0, 1)] == POISSON_NONE;
    const uint owner = links[POISSON_LINK(x >> 2, y >> 2, z >> 2)];
    if (owner == POISSON_NONE)
        return (size_t)brick * POISSON_NODES + min(x, 3) + 4 * min(y, 3) + 16 * min(z, 3);
    return (size_t)owner * POISSON_NODES + (x & 3) + 4 * (y & 3) + 16 * (z & 3);
}

INLINE int3 octant_step(uint octant)
{
    return (int3)(octant & 1, octant >> 1 & 1, octant >> 2 & 1);
}

ITEM_BODY uint nodes_inside(global const poisson_brick *bricks, global const float *field,
                            uint brick, uint octant)
{
    const int3 first = 2 * octant_step(octant);
    uint inside = 0;
    for (int z = 0; z < 3; z++)
        for (int y = 0; y < 3; y++)
            for (int x = 0; x < 3; x++)
                inside +=
                    field[node_near(bricks, brick, first.x + x, first.y + y, first.z + z)] < 0;
    return inside;
}

INLINE bool has_acting_patch(global const poisson_bin *bin, global const poisson_weight *weights)
{
    for (uint at = 0; at < (uint)popcount(filled_cells(bin)); at++)
        if (weights[bin->first + at].share > 0)
            return true;
    return false;
}

/* For each eighth of a brick. The bins and weights are those of the next depth. */
KERNEL survey_octants(uint count, uint from, global const poisson_brick *bricks,
                      global const float *field, global const poisson_bin *bins, uint bin_count,
                      global const poisson_weight *weights, global uint *octants)
{
#pragma nounroll
    FOR_SHARE (i, item_share(from, count)) {
        const uint brick = i / 8, inside = nodes_inside(bricks, field, brick, i % 8);
        bool is_core = inside != 0 && inside != 27;
        if (!is_core && bricks[brick].bin != POISSON_NONE) {
            const uint bin = find_bin(bins, bin_count, bricks[brick].key << 3 | i % 8);
            is_core = bin != POISSON_NONE && has_acting_patch(bins + bin, weights);
        }
        octants[i] = (is_core ? POISSON_OCTANT_CORE : 0) | (inside ? POISSON_OCTANT_INSIDE : 0);
    }
}

/* The octant next to one, or POISSON_NONE. */
INLINE uint linked_octant(global const poisson_brick *bricks, uint octant, uint link)
{
    const int3 there = octant_step(octant) + link_step(link), step = there >> 1, within = there & 1;
    const uint brick = bricks[octant / 8].links[POISSON_LINK(step.x, step.y, step.z)];
    return brick == POISSON_NONE ? brick : 8 * brick + within.x + 2 * within.y + 4 * within.z;
}

KERNEL flag_children(uint count, uint from, global const poisson_brick *bricks,
                     global const uint *octants, global uint *flags)
{
#pragma nounroll
    FOR_SHARE (i, item_share(from, count)) {
        uint near = octants[i];
#pragma nounroll
        for (uint link = 0; link < POISSON_LINKS && !(near & POISSON_OCTANT_CORE); link++) {
            const uint other = linked_octant(bricks, i, link);
            near = other == POISSON_NONE ? 0 : octants[other];
        }
        flags[i] = near & POISSON_OCTANT_CORE;
    }
}

/* `numbers` are the scanned flags. */
KERNEL number_children(uint count, uint from, uint octant_count, global const uint *octants,
                       global const uint *numbers, uint total, global uint *tree, uint first_child)
{
#pragma nounroll
    FOR_SHARE (i, item_share(from, count)) {
        const bool exists = (i + 1 < octant_count ? numbers[i + 1] : total) > numbers[i];
        const uint none = octants[i] & POISSON_OCTANT_INSIDE ? POISSON_NONE_INSIDE : POISSON_NONE;
        tree[first_child + i] = exists ? numbers[i] : none;
    }
}

/* `bins` is 0 at depths that are not solved. */
KERNEL link_children(uint count, uint from, global const poisson_brick *bricks,
                     global const uint *octants, global const uint *tree, uint first_child,
                     global const poisson_bin *bins, uint bin_count, global poisson_brick *children)
{
    global const uint *numbers = tree + first_child;
#pragma nounroll
    FOR_SHARE (i, item_share(from, count)) {
        if (numbers[i] >= POISSON_NONE_INSIDE)
            continue;
        global poisson_brick *child = children + numbers[i];
#pragma nounroll
        for (uint link = 0; link < POISSON_LINKS; link++) {
            const uint other = linked_octant(bricks, i, link);
            const uint number = other == POISSON_NONE ? other : numbers[other];
            child->links[link] = number == POISSON_NONE_INSIDE ? POISSON_NONE : number;
        }
        const uint key = bricks[i / 8].key << 3 | i % 8;
        child->is_core = octants[i] & POISSON_OCTANT_CORE;
        child->bin = bins ? find_bin(bins, bin_count, key) : POISSON_NONE;
        child->key = key;
        child->parent = i / 8;
    }
}

#endif
