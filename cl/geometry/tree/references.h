/* The builder's references and the rules that both of its stages share. Coordinates are the keys of
 * parallel/keys.h, so that integer operations bound, compare and clip them. */
#ifndef SS_CL_TREE_REFERENCES_H
#define SS_CL_TREE_REFERENCES_H

#include "core/shares.h"
#include "geometry/tree/layout.h"
#include "parallel/keys.h"

#include "geometry/tree/build_layout.h"

/* A box is its low ends and the complements of its high ends, so one min() unites two boxes and one
 * max() intersects them. Word 3 is the index, and word 7 is 0 for a sliver. */
#define NO_BOX ((uint8)(UINT_MAX))

#if BOXES
typedef uint8 reference;
#define BOX_OF(r) (r)
#define SMALL KD_SMALL
#else
typedef uint4 reference;
#define BOX_OF(r) ((uint8)(r, ~(r)))
#define SMALL (LANES == 1 ? KD_SMALL_POINTS_ON_CPU : KD_SMALL)
#endif

/* What the stages work on; lib/geometry/tree/builder.h describes the buffers. */
typedef struct build {
    uint kind, task_count;
    global const float *points;
    global const uint *corners;
    global kd_task *tasks;
    global const uint *starts;
    global reference *references, *children;
    global uint8 *rows, *node_bounds, *node_sides;
    global uint2 *drafts;
    global uint *kept;
    global const kd_subtree *subtrees;
    global uint2 *nodes;
    global float *leaves;
} build;

/* Adding 0 turns -0 into 0, so that keys compare as the floats do. */
INLINE uint4 keys_of(float3 p)
{
    p += 0.0f;
    return (uint4)(key_of_float(p.x), key_of_float(p.y), key_of_float(p.z), 0);
}

INLINE float3 floats_of(uint4 keys)
{
    return (float3)(float_of_key(keys.x), float_of_key(keys.y), float_of_key(keys.z));
}

INLINE uint8 box_between(float3 low, float3 high)
{
    return (uint8)(keys_of(low), ~keys_of(high));
}

INLINE kd_box ends_of(uint8 box)
{
    const float3 low = floats_of(box.lo), high = floats_of(~box.hi);
    return (kd_box){{low.x, low.y, low.z}, {high.x, high.y, high.z}};
}

INLINE uint along(uint4 v, uint axis)
{
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

INLINE uint longest_axis(const kd_box *box)
{
    const float3 size = vload3(0, box->high) - vload3(0, box->low);
    return size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
}

/* Below `high` unless the two are equal, since what lies in a plane goes left. */
INLINE float middle(float low, float high)
{
    const float half_way = 0.5f * low + 0.5f * high + 0.0f;
    return half_way < high && half_way > low ? half_way : low;
}

/* Cuts off each end of the cell where over a quarter is empty. Gives the number of cuts. */
INLINE uint cut_empty_space(kd_box *cell, const kd_box *bounds, uint count, uint depth)
{
    if (count <= KD_SMALL || depth + 6 >= KD_MAX_DEPTH)
        return 0;
    uint cuts = 0;
    for (uint axis = 0; axis < 3; axis++) {
        const float quarter = 0.25f * (cell->high[axis] - cell->low[axis]);
        if (bounds->low[axis] - cell->low[axis] > quarter) {
            cell->low[axis] = bounds->low[axis];
            cuts++;
        }
        if (cell->high[axis] - bounds->high[axis] > quarter) {
            cell->high[axis] = bounds->high[axis];
            cuts++;
        }
    }
    return cuts;
}

INLINE uint2 inner_node(uint axis, float plane, uint children)
{
    return (uint2)(children << 2 | axis, as_uint(plane));
}

INLINE uint2 leaf_node(uint first, uint count, bool alike)
{
    return (uint2)(count << 3 | (alike ? KD_ALIKE : 0) | KD_LEAF, first);
}

/* Writes a node and an empty leaf for each end at which `cell` is smaller than `whole`, from `slot`
 * on. Gives the slot that is left open. */
INLINE uint draft_cuts(const kd_box *whole, const kd_box *cell, uint slot, global uint2 *draft,
                       uint *used)
{
    for (uint cut = 0; cut < 6; cut++) {
        const uint axis = cut / 2, high = cut % 2;
        const float plane = high ? cell->high[axis] : cell->low[axis];
        if (plane == (high ? whole->high[axis] : whole->low[axis]))
            continue;
        draft[slot] = inner_node(axis, plane, *used);
        draft[*used + high] = leaf_node(0, 0, false);
        slot = *used + !high;
        *used += 2;
    }
    return slot;
}

#endif
